// A workload with each repeat written out, since each runs on cores of its own or in a turn of its own.
#pragma once

#include <algorithm>
#include <vector>

#include "network/graph.hpp"

namespace tilebound::manycore {

/// Layers that have the chip to themselves: a phase, or a span of a request's steps.
struct ChipPass {
    std::size_t end = 0;
    Count runs = 1;  ///< Each needs the result of the one before, so they do not overlap.
};

struct Unrolled {
    Workload workload{};                ///< In the order in which its layers run.
    std::vector<std::size_t> origin{};  ///< Of each layer, in the graph that it came from.
    std::vector<ChipPass> passes{};

    [[nodiscard]] const ChipPass& pass_of(std::size_t layer) const {
        return *std::ranges::upper_bound(passes, layer, {}, &ChipPass::end);
    }
};

/// The blocks of a language model each read the output of the one before. Throws InputError beyond a limit.
[[nodiscard]] Unrolled unroll(const network::Graph& graph);

}  // namespace tilebound::manycore
