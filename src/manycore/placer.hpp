// The ways to run one layer on some cores, each priced by the mapper and on the NoC.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "manycore/flows.hpp"
#include "manycore/unroll.hpp"
#include "network/solver.hpp"

namespace tilebound::manycore {

/// What all placements on one number of cores share.
struct Machine {
    const network::Graph& graph;  ///< Unrolled.
    const Unrolled& unrolled;
    network::Solver& solver;
    const Architecture& core;
    const ChipOptions& options;
    Noc& noc;
    Count cores = 1;

    [[nodiscard]] const Level& sram() const { return core.levels[network::buffer_of(core).value()]; }
    [[nodiscard]] Count sram_bits() const { return saturating_product(*sram().capacity, sram().word_bits); }
    /// Of one word in the SRAM, with its share of a scale.
    [[nodiscard]] double bits(network::Use use) const;
    /// A core's compute units, at the layer's number formats.
    [[nodiscard]] Compute units(std::size_t layer) const;
    /// Of one of a core's `others`, in a cycle.
    [[nodiscard]] double leak_pj(std::size_t other) const;
    [[nodiscard]] bool is_cache(network::Use use) const;
    /// Weights and the KV cache stay from one input to the next. For any other tensor it is 0.
    [[nodiscard]] double lasting_bits(network::Use use, Count words) const;
};

/// Where a tensor of a layer is.
enum class Home {
    memory,   ///< It streams through the ports.
    lasting,  ///< In the cores' SRAM, for the whole segment.
    sram,     ///< An output that stays with its writers, or an input that is sent whole before the layer starts.
    remote,   ///< An input that streams from its writers' SRAM.
};

/// A split with its tensors' homes, before a mapping is chosen.
struct Way {
    Problem whole{};  ///< Of one piece.
    Split split{};
    std::vector<Endpoint> cores{};
    std::vector<Home> homes{};
    std::vector<Count> bits{};     ///< That each tensor's part takes of a core's SRAM, whole.
    std::vector<NocLoad> loads{};  ///< Of each tensor, for parts of one byte; for a lasting one, to load it.
    NocLoad refill{};              ///< Likewise, for an output's sums that come back from memory.
    Spread output{};
    Exchange reduction{};
    double imbalance = 1;
    const network::Solution* solution = nullptr;
    std::size_t layer = 0;
    std::span<const Endpoint> offered{};
    std::vector<const Way*> writers{};  ///< As in the offer.
};

/// A way with one of its mappings. The figures are for one piece, on all its cores.
struct Choice {
    std::shared_ptr<const Way> way{};
    std::size_t option = 0;
    Figures figures{};
    double computing = 0;  ///< Cycles of a core, on average.
    double waiting = 0;    ///< For the busiest.
    double idle_pj = 0;    ///< That one core's `others` take in a cycle, whether or not it works.
    double others_pj = 0;  ///< The part of the energy that they take on all the cores offered.
};

/// What a layer is given. Bits are of one core's SRAM.
struct Offer {
    std::size_t layer = 0;
    Problem whole{};
    std::span<const Endpoint> cores{};
    std::vector<const Way*> writers{};  ///< Of each input that is in SRAM; otherwise null.
    std::vector<double> lasting{};      ///< The most that each tensor may take for the whole segment.
    Count output = 0;                   ///< The most that the output may take to stay in SRAM.
    Count free = 0;                     ///< For that output, the inputs and the tiles; 0 for the whole SRAM, unshared.
};

/// The messages of one piece.
struct PieceMessages {
    NocLoad exchange{};            ///< Between cores, before the layer computes.
    NocLoad stream{};              ///< While it does.
    std::vector<double> copies{};  ///< For each tensor, the cores' outer accesses that reach memory, in cores' worth.
};

[[nodiscard]] PieceMessages traffic_of(const Way& way, const Result& part);
/// Of links, and of the SRAM at both ends.
[[nodiscard]] double energy_of(const Machine& machine, const NocLoad& load);

class Placer {
public:
    explicit Placer(const Machine& machine) : machine_(machine) {}

    /// Valid for as long as the placer is. Throws MappingError if there is none.
    const std::vector<Choice>& choices(const Offer& offer);
    /// Those choices have the static estimate of the NoC. This is one of them with its messages replayed.
    const Choice& replayed(const Choice& choice);

private:
    [[nodiscard]] std::string key_of(const Offer& offer) const;
    void route(Way& way) const;
    [[nodiscard]] Choice priced(const std::shared_ptr<const Way>& way, std::size_t option) const;

    const Machine& machine_;
    std::map<std::string, std::vector<Choice>> known_;
    std::map<const Choice*, Choice> replayed_;
};

/// A few splits that a rough cost finds best, with their homes and bits.
[[nodiscard]] std::vector<Way> shortlist(const Machine& machine, const Offer& offer);

}  // namespace tilebound::manycore
