// The axes along which consecutive layers can take turns tile by tile, so that no word is computed twice.
#pragma once

#include <vector>

#include "network/graph.hpp"

namespace tilebound::network {

/// How a reader follows its writer along an axis: index i needs the `span` rows from `stride * i + offset` on.
struct RowWindow {
    std::size_t writer = 0;  ///< A layer.
    std::size_t reader = 0;
    Count stride = 1;
    Count offset = 0;
    Count span = 1;
};

/// One dimension of each of the layers from `first` up to `end`.
struct SharedAxis {
    std::size_t first = 0;
    std::size_t end = 0;
    std::vector<std::size_t> dimensions{};
    std::vector<Count> sizes{};
    bool aligned = true;  ///< Index i of each reader needs index i of its writer, and no other.
    std::vector<RowWindow> windows{};

    [[nodiscard]] bool passes(std::size_t layer) const { return first <= layer && layer < end; }
    [[nodiscard]] std::size_t dimension(std::size_t layer) const { return dimensions[layer - first]; }
    [[nodiscard]] Count size(std::size_t layer) const { return sizes[layer - first]; }
    /// A layer's tile, where the last layer's is `step`.
    [[nodiscard]] Count step(std::size_t layer, Count step) const;
};

/// An axis may split the sum of a layer whose output is read outside these layers alone. It may cut a softmax only if
/// it splits the sum of the one product that reads it.
[[nodiscard]] std::vector<SharedAxis> shared_axes(const Graph& graph, std::size_t first, std::size_t end);

/// The value's axis that a tensor walks index by index with this dimension, and with no other rank. Negative for none.
[[nodiscard]] int walked_axis(const Graph& graph, Use use, std::size_t dimension);

/// Whether the layer's output lacks the dimension.
[[nodiscard]] bool sums_over(const Graph& graph, std::size_t layer, std::size_t dimension);

}  // namespace tilebound::network
