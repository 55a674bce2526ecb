// Consecutive layers that are on the chip together: stages of cores, each of which runs its layers in turn.
#pragma once

#include <vector>

#include "manycore/placer.hpp"

namespace tilebound::manycore {

/// Weights and the KV cache may take this much of an SRAM. The rest is for values and tiles.
inline constexpr double lasting_share = 0.75;

struct Stage {
    std::size_t first = 0;  ///< Layers of the unrolled graph.
    std::size_t end = 0;
    std::span<const Endpoint> cores{};
};

struct Placed {
    const Choice* choice = nullptr;
    Count stage = 0;
    double held_bits = 0;  ///< Of a core's SRAM while it runs, beside its tiles.
};

struct SegmentTimes {
    std::vector<double> stages{};  ///< The cycles of each for one piece.
    double interval = 0;           ///< From one piece to the next.
    double loading = 0;
    double dispatching = 0;
    Count runs = 1;  ///< Of its pass. Only the figures are those of all.
    Figures figures{};
};

struct Segment {
    std::size_t first = 0;
    std::vector<Placed> layers{};
    Count pieces = 1;  ///< That pass through it: the inputs, each perhaps cut in parts.
    bool loads_weights = false;
    Count barrier = 0;     ///< After each layer that has several cores.
    SegmentTimes times{};  ///< Set by `time`.

    [[nodiscard]] double wait_after(const Choice& choice) const {
        return choice.way->cores.size() > 1 ? real(barrier) : 0;
    }
};

/// How one of several choices is picked: the least of this.
using Cost = std::function<double(const Figures&)>;

/// Shares out each stage's SRAM, and takes the best choice for each layer in turn. `pieces` has each layer's problem
/// for one piece.
[[nodiscard]] std::vector<Placed> place(const Machine& machine, Placer& placer, const std::vector<Stage>& stages,
                                        const std::vector<Problem>& pieces, const Cost& cost, bool takes_turns = false);

/// What loading a layer's lasting tensors from memory moves, in bytes for each tensor, and on the NoC.
struct Loading {
    std::vector<double> bytes{};
    NocLoad load{};
    double memory_pj = 0;  ///< For each byte.
};
[[nodiscard]] Loading loading_of(const Machine& machine, std::size_t layer, const Way& way);

/// All messages of one piece.
[[nodiscard]] NocLoad load_of(const Choice& choice);

/// The first piece passes every stage, and each further one follows at the pace of the slowest stage or link.
void time(const Machine& machine, Segment& segment);

}  // namespace tilebound::manycore
