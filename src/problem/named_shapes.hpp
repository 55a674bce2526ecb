// The shapes that Timeloop's files may name without defining them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "problem/shape.hpp"

namespace tilebound {

/// What Timeloop assumes of a problem that names no shape.
inline constexpr std::string_view default_shape = "cnn-layer";

[[nodiscard]] std::vector<std::string> shape_names();

/// Letter case, hyphens and underscores make no difference. A coefficient is 1 unless it is given.
[[nodiscard]] std::optional<ProblemShape> named_shape(std::string_view name);

}  // namespace tilebound
