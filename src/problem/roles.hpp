// The parts that the tensors and dimensions of any problem play, in the terms of a convolution.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "problem/geometry.hpp"
#include "tilebound/problem.hpp"

namespace tilebound::input {

/// Which of two or more operands is the weights: by its name, by having no sliding window, by not being
/// `computed` by another layer, or else by lacking the output's first index that tells them apart.
[[nodiscard]] std::optional<std::size_t> weights_of(const Problem& problem,
                                                    const std::function<bool(const Tensor&)>& computed = {});

/// To N, M, C, G, P, Q, R and S, for a problem with one output. Of several in one role the largest gets
/// the letter, and the others a number too.
void rename_dimensions(Problem& problem, std::optional<std::size_t> weights);

/// To `Weights`, `Inputs`, `Inputs2` and so on, and `Outputs`.
void rename_tensors(Problem& problem, std::optional<std::size_t> weights);

}  // namespace tilebound::input
