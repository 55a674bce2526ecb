// How the axes of a view follow from those of the tensor that it shows.
#pragma once

#include <vector>

#include "input/onnx/graph.hpp"

namespace tilebound::input::nn {

/// For each axis of the node's output, the axis of `from` that it was, or -1 if it is merged, split or repeated.
[[nodiscard]] std::vector<int> viewed_axes(const OnnxNode& node, const OnnxTensor& from);

/// The `repeats` of the node's output. An axis that is split loses them.
[[nodiscard]] Sizes viewed_repeats(const OnnxNode& node, const OnnxTensor& from);

}  // namespace tilebound::input::nn
