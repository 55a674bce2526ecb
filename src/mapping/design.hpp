// A problem on an architecture, with names resolved to indices. Immutable, so threads share one.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "arch/mesh.hpp"
#include "mapping/shape.hpp"
#include "tilebound/architecture.hpp"

namespace tilebound {

namespace sparse {
struct Features;
}

template <class T>
using PerTensor = std::array<T, max_tensors>;

/// What room a level has, and how much of it a word of each tensor takes, in one common unit.
struct Room {
    Count capacity = max_count;
    Count word = 1;  ///< One of the level's own words.
    PerTensor<Count> tensor_word{};
    /// What a word of a tile takes: `tensor_word`, or 0 where room for the whole tensor is set aside elsewhere.
    PerTensor<Count> tile_word{};
};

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
    std::shared_ptr<const sparse::Features> sparse;  ///< Null for a dense design. The model does not look at it.

    /// Throws InputError for values that are malformed or beyond the limits.
    Design(Problem given_problem, Architecture given_architecture);

    /// Whether a level that keeps a tensor can take it from neighbours, in even tiles.
    [[nodiscard]] bool forwards_into(int level, int tensor) const {
        return !shapes[tensor].output &&
               !(exceptions[level].no_reuse | exceptions[level - 1].no_forwarding).has(tensor);
    }

    /// The picojoules a cycle that a level, or the compute units, leak. `in_use` is by level.
    [[nodiscard]] double leak_pj(int level, const std::vector<Count>& in_use) const {
        const double each = level < levels ? architecture.levels[level].prices.leak_pj : architecture.compute.leak_pj;
        return each * static_cast<double>(in_use[gates[level].at] * gates[level].each);
    }

    /// The room that these tensors' tiles take at a level, for a block of operations.
    [[nodiscard]] Count footprint(int level, BitSet kept, const Count* extents) const {
        Count total = 0;
        for (const int t : kept) {
            total = saturating_sum(total, saturating_product(shapes[t].tile(extents), room[level].tile_word[t]));
        }
        return total;
    }

    [[nodiscard]] bool fits(int level, BitSet kept, const Count* extents) const {
        return room[level].capacity == max_count || footprint(level, kept, extents) <= room[level].capacity;
    }
};

}  // namespace tilebound
