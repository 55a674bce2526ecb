// Many cores on a mesh, and how a network is placed on them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tilebound/simulate.hpp"

namespace tilebound {

/// A router's column and row, from 0.
struct Site {
    std::int64_t x = 0;
    std::int64_t y = 0;

    friend bool operator==(const Site&, const Site&) = default;
};

struct ChipLink {
    double bandwidth = 1;      ///< Bytes a cycle, each way.
    std::int64_t latency = 0;  ///< Cycles a hop.
    double energy_pj = 0;      ///< For a byte and a hop.

    friend bool operator==(const ChipLink&, const ChipLink&) = default;
};

struct MemoryPort {
    Site site{};
    double bandwidth = 1;  ///< Bytes a cycle, read and written together.

    friend bool operator==(const MemoryPort&, const MemoryPort&) = default;
};

/// Each core is the design itself. Its outermost level is the memory behind the ports, with the bandwidth that one
/// core can draw, and its largest level with one instance is its SRAM.
struct Chip {
    std::int64_t columns = 1;
    std::int64_t rows = 1;
    bool torus = false;
    std::vector<Site> without_core{};
    ChipLink link{};
    std::optional<double> core_bandwidth{};  ///< Bytes a cycle that a core sends, and receives; unbounded unless given.
    std::int64_t message_latency = 0;        ///< Cycles that a message takes beside its hops.
    std::vector<MemoryPort> ports{};
    std::optional<std::int64_t> memory_bytes{};  ///< Behind one chip's ports; unbounded unless given.
    std::int64_t chips = 1;                      ///< Side by side, in a grid as near to square as can be.
    ChipLink chip_link{};                        ///< All that joins two neighbouring chips.
    /// The torus is two networks: one goes up X and then up Y, and the other down Y and then down X. A message takes
    /// the one with fewer hops.
    bool one_way = false;
    /// A core asks for a packet of at most `packet_bytes` every so many cycles, so it receives no faster.
    std::int64_t issue_interval = 0;
    std::int64_t packet_bytes = 1;
    std::int64_t dispatch_cycles = 0;  ///< To start a layer on its cores. Only the barrier before it overlaps this.

    friend bool operator==(const Chip&, const Chip&) = default;
};

enum class Schedule {
    kernel,    ///< One layer after another over all cores, through memory.
    pipeline,  ///< Layers on groups of cores that work at once, with their weights in SRAM.
    bsp,       ///< Exchange, compute and barrier for each layer over all cores, with values in SRAM.
};

struct ChipOptions {
    std::optional<Schedule> schedule{};   ///< The best unless given.
    std::optional<std::int64_t> cores{};  ///< On as many chips as that takes. All of the description's unless given.
    std::int64_t inputs = 1;              ///< Independent runs of the network, which a pipeline overlaps.
    double expert_skew = 1;               ///< The busiest expert's share of tokens over an even share.
    bool scaling = false;                 ///< Also place the network on other numbers of cores.
};

/// Cycles, as a mean over all cores. They add up to the run's.
struct CycleSplit {
    double compute = 0;
    double communication = 0;  ///< With other cores and with memory, where computing does not hide it.
    double waiting = 0;        ///< At barriers, for a slower core or stage, or with no work.
};

/// Where one of `NetworkResult::layers` runs. For one that repeats, this is its first run.
struct Placement {
    std::int64_t segment = 0;  ///< Segments run one after another, and pass values through memory.
    std::int64_t stage = 0;    ///< Within the segment.
    std::string partition{};   ///< Such as "M=8 C=4".
    std::string all_reduce{};  ///< "ring", "tree" or "mesh" where a sum is split, and otherwise empty.
    std::vector<Site> cores{};
    std::vector<std::string> in_sram{};  ///< The tensors that stay there.
    double occupancy = 0;                ///< Of the fullest core's SRAM.
};

struct LinkLoad {
    Site from{};
    Site to{};
    double bytes = 0;
    double utilization = 0;  ///< Over the whole run.
};

struct ScheduleResult {
    Schedule schedule = Schedule::kernel;
    std::int64_t cores = 0;
    std::int64_t cycles = 0;
    double energy_pj = 0;
    CycleSplit cycle_split{};
};

struct ChipResult {
    Schedule schedule = Schedule::kernel;
    std::int64_t chips = 0;
    std::int64_t columns = 0;  ///< Of one chip. Sites count on across the chips.
    std::int64_t rows = 0;
    std::int64_t inputs = 1;
    std::vector<Site> core_sites{};
    std::vector<Site> port_sites{};
    CycleSplit cycle_split{};
    double noc_bytes = 0;           ///< Delivered to cores and ports.
    double noc_pj = 0;              ///< Of the links, and of the SRAM at a message's ends.
    std::int64_t cores_to_fit = 0;  ///< The fewest whose SRAM holds all weights and the KV cache.
    std::int64_t chips_to_fit = 0;
    std::vector<Placement> placements{};
    std::vector<LinkLoad> links{};            ///< Those that carry anything.
    std::vector<Track> timeline{};            ///< Of the first segments: a track for each stage.
    std::vector<ScheduleResult> schedules{};  ///< Each that was tried.
    std::vector<ScheduleResult> scaling{};    ///< Fewest cores first.
};

}  // namespace tilebound
