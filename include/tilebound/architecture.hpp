// The hardware: storage levels from the outermost inwards, then the compute units.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tilebound/precision.hpp"

namespace tilebound {

/// Picojoules for one access to a block, and for one instance to leak for one cycle.
struct StoragePrices {
    double read_pj = 0;
    double write_pj = 0;
    std::optional<double> update_pj{};  ///< `write_pj` unless given.
    double leak_pj = 0;

    friend bool operator==(const StoragePrices&, const StoragePrices&) = default;
};

/// The on-chip network from a level to its children, in picojoules for one of the level's words.
struct Wires {
    double hop_pj = 0;      ///< Over the wire between two neighbours.
    double router_pj = 0;   ///< Through one router.
    double ingress_pj = 0;  ///< Into the network.
    double add_pj = 0;      ///< To add two partial sums on their way up.
    double copy_pj = 0;     ///< For each child of a group but the first, beside its hop.

    friend bool operator==(const Wires&, const Wires&) = default;
};

/// Where a level treats one tensor otherwise than the counting rules have it by default.
struct TensorRules {
    bool reuse = true;               ///< False: every step fetches the whole tile, and never from a neighbour.
    bool multicast = true;           ///< False: each child of the fan-out below is served on its own.
    bool forwarding = true;          ///< False: those children do not pass words to each other.
    bool coalesce = true;            ///< False: every word that the level serves, it fetches from the keeper above.
    bool read_first_update = false;  ///< An output's word is filled and read even the first time.
    double bandwidth_scale = 1;      ///< Multiplies the time for which a word holds a port.

    friend bool operator==(const TensorRules&, const TensorRules&) = default;
};

struct Level {
    std::string name{};
    std::int64_t instances = 1;  ///< In the whole design, and a multiple of the level above's.
    /// All instances along X. Unless given, a level with as many instances as the one above has
    /// that one's mesh, and any other lies along X.
    std::optional<std::int64_t> mesh_x{};
    /// Words that the tiles of one instance may take, after multiple buffering. Unbounded unless given.
    std::optional<std::int64_t> capacity{};
    std::int64_t word_bits = 8;
    /// Tensors whose words have another width here. Capacity, block size and bandwidths count
    /// words of `word_bits`, so a word twice as wide takes twice as much of each.
    std::map<std::string, std::int64_t> tensor_word_bits{};
    std::int64_t block_size = 1;    ///< Words in one access.
    std::int64_t cluster_size = 1;  ///< Instances that share an access.
    /// Words a cycle an instance; unbounded unless given.
    std::optional<double> read_bandwidth{};
    std::optional<double> write_bandwidth{};
    std::optional<double> shared_bandwidth{};
    StoragePrices prices{};
    double area_um2 = 0;           ///< Of one cluster.
    std::optional<Wires> wires{};  ///< Free unless given.
    std::map<std::string, TensorRules> tensor_rules{};
    std::int64_t latency = 0;  ///< Cycles that filling and draining the network below add to a run.
    /// The level above, by name, with whose instances this one's are switched off. All instances under
    /// one that is in use then leak. Unless given, each instance has its own switch.
    std::optional<std::string> power_gated_at{};
    std::int64_t buffers = 1;            ///< Tiles of each tensor that it holds at once; 2 for double buffering.
    std::int64_t access_latency = 0;     ///< Cycles until what a child reads or writes arrives. Accesses overlap.
    std::int64_t transfer_overhead = 0;  ///< Cycles that a child loses to each tile that it reads or writes.
    /// The width of an unfinished sum here, if that is more than the level's word. Unless given, it is the width of the
    /// widest keeper at or below this level.
    std::optional<std::int64_t> partial_sum_bits{};
    /// For tensors in a block format: the bits of the block's scale that fall to each word, on top of its own.
    std::map<std::string, double> tensor_scale_bits{};
    // These shape the time, as docs/time.md shows. First, of the tiles that this level takes in:
    /// True: a buffer is refilled only once its tile has been used. False: new words replace old ones as those are
    /// used.
    std::optional<bool> blocking_fills{};
    std::int64_t tile_interval = 0;  ///< The fewest cycles from one tile of a tensor to the next.
    std::int64_t tile_stall = 0;     ///< Cycles for which the compute units stand still at each new tile.
    // And of its ports and the tiles that it serves:
    double stall_share = 0;  ///< Of a transfer's time, for which the compute units stand still even with a buffer free.
    double bandwidth_efficiency = 1;  ///< The share of its bandwidths that can be attained.
    std::int64_t burst_words = 1;     ///< Each row of a tile holds the ports for a whole number of these.
    /// For a tensor: dimensions that name the ranks along which its rows run, innermost first. Unless given, all its
    /// ranks, last first.
    std::map<std::string, std::vector<std::string>> row_layout{};
    std::int64_t cache_words = 0;            ///< Of a cache in front of it.
    std::optional<double> miss_bandwidth{};  ///< Words a cycle. A word that misses the cache takes this time too.

    friend bool operator==(const Level&, const Level&) = default;
};

struct Compute {
    std::string name{};
    std::int64_t instances = 1;
    std::optional<std::int64_t> mesh_x{};  ///< As for a level.
    double compute_pj = 0;
    double leak_pj = 0;
    double area_um2 = 0;                          ///< Of one instance.
    std::optional<std::string> power_gated_at{};  ///< As for a level.
    std::int64_t interval = 1;                    ///< Cycles from the start of one operation to the start of the next.
    std::int64_t latency = 1;                     ///< Cycles from its start to its result; never less than `interval`.
    double rate = 1;  ///< Operations of the run's number format in one interval: 0.25 where each takes four passes.
    /// The width of the operands for which `compute_pj` holds. Unless given, the outermost level's word.
    std::optional<std::int64_t> operand_bits{};
    /// All that it supports beside its own. Without any, it takes wider operands in several passes.
    std::vector<ComputeFormat> formats{};

    friend bool operator==(const Compute&, const Compute&) = default;
};

/// Runs a network's arithmetic other than its products. Its area and leakage are among `Architecture::others`.
struct VectorUnit {
    std::string name{};
    std::string level{};     ///< From which it takes its operands.
    std::int64_t lanes = 1;  ///< Operations a cycle, over all its instances.
    double operation_pj = 0;

    friend bool operator==(const VectorUnit&, const VectorUnit&) = default;
};

/// A component that is neither a level nor a compute unit, or an overhead such as the clock, with all its instances.
struct OtherComponent {
    std::string name{};
    double area_um2 = 0;
    double leak_pj = 0;  ///< In every cycle, whatever runs. Timeloop's counting leaves it out.

    friend bool operator==(const OtherComponent&, const OtherComponent&) = default;
};

struct Architecture {
    std::vector<Level> levels{};
    Compute compute{};
    double cycle_seconds = 1e-9;  ///< Turns cycles into time. It changes no count and no price.
    std::vector<OtherComponent> others{};
    std::vector<VectorUnit> vector_units{};  ///< Without any, the compute units do their work too.

    friend bool operator==(const Architecture&, const Architecture&) = default;
};

}  // namespace tilebound
