// What the number formats of a problem's tensors make of a design, for single layers and networks alike. The rules are
// in docs/hardware.md.
#pragma once

#include <optional>
#include <vector>

#include "tilebound/spec.hpp"

namespace tilebound {

/// One for each tensor of a problem. Nothing stands for the design's own word.
using TensorFormats = std::vector<std::optional<NumberFormat>>;

/// Whether the level holds this tensor as sums, which are wider than its words in the outermost level.
[[nodiscard]] bool accumulates(const Architecture& architecture, const Level& level, const Tensor& tensor);

/// The room that a word of a tensor in this format takes in the level.
[[nodiscard]] double stored_bits(const Architecture& architecture, const Level& level, const Tensor& tensor,
                                 const std::optional<NumberFormat>& format);

/// Gives the tensors their widths at every level.
void set_widths(Spec& spec, const TensorFormats& formats);

/// The compute unit with the rate and the energy that it has for these operands. Throws InputError if it has none.
[[nodiscard]] Compute compute_for(const Architecture& architecture, const Problem& problem,
                                  const TensorFormats& formats);

/// Makes that the spec's compute unit.
void set_compute(Spec& spec, const TensorFormats& formats);

}  // namespace tilebound
