// A Hugging Face config as a workload, by the steps of its family.
#pragma once

#include <vector>

#include "input/syntax/fields.hpp"
#include "tilebound/network.hpp"

namespace tilebound::input {

/// `families` are the user's own `family` sections. Empty after logging why.
[[nodiscard]] Workload read_language_model(const Node& config, const std::vector<Entry>& families,
                                           const WorkloadOptions& options, Store& store, Reader& reader);

}  // namespace tilebound::input
