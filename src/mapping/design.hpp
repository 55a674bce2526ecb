// A problem on an architecture, with names resolved to indices. Immutable, so threads share one.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "arch/mesh.hpp"
#include "mapping/room.hpp"
#include "mapping/shape.hpp"
#include "tilebound/architecture.hpp"
#include "tilebound/sparsity.hpp"

namespace tilebound {

namespace sparse {
struct Features;
}

/// By level and tensor: the width of an unfinished sum, or for an operand that of its word.
using SumWidths = std::vector<PerTensor<Bits>>;

/// The tensors for which a level departs from each default rule.
struct Exceptions {
    BitSet no_reuse;
    BitSet no_multicast;
    BitSet no_forwarding;
    BitSet no_coalesce;  ///< Empty at the outermost level, which has nothing to fetch from.
    BitSet read_first_update;
};

/// How many instances of a level leak: `each` for each instance of level `at` that is in use.
struct PowerGate {
    int at = 0;
    Count each = 1;
};

struct Design {
    Problem problem;
    Architecture architecture;
    int dimensions = 0;
    int tensors = 0;
    int levels = 0;  ///< Of storage. As a level's index, it stands for the compute units.
    Count operations = 1;
    BitSet wired;  ///< The levels whose network has a price.
    PerDimension<Count> sizes{};
    std::vector<Shape> shapes;
    std::vector<FanOut> fan_out;  ///< Below each level.
    std::vector<Room> room;
    std::vector<Exceptions> exceptions;  ///< Of each level, and last an empty one for the compute units.
    std::vector<PowerGate> gates;        ///< Likewise.
    Count latency = 0;
    std::shared_ptr<const sparse::Features> sparse;  ///< Null for a dense design.
    /// By level and tensor, for the dense stand-in of a sparse design. Its accesses are not rounded to whole blocks.
    std::vector<PerTensor<AccessPrices>> least_prices;
    BitSet widened;  ///< The outputs whose unfinished sums can be wider than their words at some level.
    /// From this level inwards the sums are added to those of other copies of the design, as on the cores of a chip.
    int reduced_from = max_levels + 1;
    BitSet bursty;                                               ///< The levels that round rows up to bursts.
    std::vector<PerTensor<std::vector<IndexedRank>>> row_ranks;  ///< Of those levels, innermost first.

    /// Throws InputError for values that are malformed or beyond the limits.
    Design(Problem given_problem, Architecture given_architecture);

    /// Whether a level that keeps a tensor can take it from neighbours, in even tiles.
    [[nodiscard]] bool forwards_into(LevelId level, TensorId tensor) const {
        return !shapes[tensor].output &&
               !(exceptions[level].no_reuse | exceptions[level - 1].no_forwarding).has(tensor);
    }

    /// The room that these tensors' tiles take at a level, for a block of operations, in ordinary words.
    [[nodiscard]] Bits footprint(LevelId level, BitSet kept, const Count* extents) const {
        Bits total;
        for (const TensorId t : kept) total += room[level].taken(t, shapes[t].tile(extents));
        return total;
    }

    [[nodiscard]] bool fits(LevelId level, BitSet kept, const Count* extents) const {
        return !room[level].bounded() || footprint(level, kept, extents) <= room[level].capacity;
    }

    /// The room that a tile takes beyond that, if it holds unfinished sums of this width.
    [[nodiscard]] Bits widening(LevelId level, TensorId tensor, Count tile, Bits sum) const {
        const Room& here = room[level];
        if (here.formatted.has(tensor)) return {};
        if (here.set_aside.has(tensor)) tile = shapes[tensor].tile(sizes.data()) / here.sharers;
        return Words(tile) * (sum - here.word[tensor]);
    }

    /// The words that lie side by side in what a level with bursts serves for a block of operations. A row runs on
    /// through the next rank only if it spans this one.
    [[nodiscard]] Count row(LevelId level, TensorId tensor, const Count* extents) const {
        Count words = 1;
        for (const IndexedRank& rank : row_ranks[level][tensor]) {
            words *= rank.length(extents);
            if (rank.length(extents) < rank.length(sizes.data())) break;
        }
        return words;
    }

    /// The widths where no sum is wider than a word.
    [[nodiscard]] SumWidths ordinary_widths() const;
    /// Rule 10, for the tensors that each level keeps. It sets only the widths that can differ from those.
    void widen(const std::vector<BitSet>& kept, SumWidths& widths) const;
};

}  // namespace tilebound
