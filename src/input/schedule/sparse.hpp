// `sparse_optimizations`.
#pragma once

#include <vector>

#include "input/hardware/dialects.hpp"
#include "input/schedule/vocabulary.hpp"
#include "tilebound/sparsity.hpp"

namespace tilebound::input {

/// Adds the formats, gating and skipping of top-level sections and of nodes. `built` has each level's attributes.
void read_sparse_optimizations(const std::vector<Entry>& sections, const std::vector<InlineConstraints>& of_nodes,
                               const Sparsity& built, const Architecture& architecture, Vocabulary& vocabulary,
                               Sparsity& sparsity, Reader& reader);

}  // namespace tilebound::input
