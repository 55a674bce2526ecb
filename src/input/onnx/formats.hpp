// The number formats of quantised tensors. A tensor of any other type has the design's word.
#pragma once

#include <optional>

#include "input/onnx/graph.hpp"

namespace tilebound::input::nn {

/// For a type of ONNX's `TensorProto`.
[[nodiscard]] std::optional<NumberFormat> format_of_type(Count type);

/// Throws Malformed unless it has 1 to 16 bits.
[[nodiscard]] NumberFormat integer_format(Count bits);
/// With a scale for each so many words, unless that is 0.
[[nodiscard]] NumberFormat in_blocks(const NumberFormat& word, Count block);
[[nodiscard]] NumberFormat bitsandbytes_format(bool normal, Count block);

/// Of the node's first output.
[[nodiscard]] std::optional<NumberFormat> output_format(const OnnxNode& node);

}  // namespace tilebound::input::nn
