// The tensors of a well-formed problem, measured by name.
#pragma once

#include <string>
#include <vector>

#include "support/count.hpp"
#include "tilebound/problem.hpp"

namespace tilebound {

/// The first.
[[nodiscard]] const Tensor& output_of(const Problem& problem);

[[nodiscard]] bool uses(const Tensor& tensor, const std::string& dimension);

/// The indices that each rank spans.
[[nodiscard]] std::vector<Count> extents(const Tensor& tensor, const Problem& problem);

/// The words in a tensor's bounding box.
[[nodiscard]] Count box_words(const Problem& problem, const Tensor& tensor);

}  // namespace tilebound
