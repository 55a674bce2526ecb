// How the tensor of a layer walks a value of the network.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/count.hpp"
#include "tilebound/workload.hpp"

namespace tilebound {

/// Saturates at `max_count`.
[[nodiscard]] Count words_in(const std::vector<Count>& shape);
[[nodiscard]] std::string shape_text(const std::vector<Count>& shape);

/// It has no window and no stride.
[[nodiscard]] bool is_plain(const Rank& rank);

/// Empty where only the number of words agrees, and nothing where it cannot be a value of this shape. Padding is even.
[[nodiscard]] std::optional<std::vector<RankAxis>> axes_of(const Tensor& tensor, const Problem& problem,
                                                           const std::vector<Count>& shape);

}  // namespace tilebound
