// The vector operations that one word of an operator's output takes.
#pragma once

#include <optional>
#include <string_view>

namespace tilebound {

/// By the operator's ONNX name, in any letter case. Nothing for one that only joins its operands.
[[nodiscard]] std::optional<double> vector_operations(std::string_view name);

}  // namespace tilebound
