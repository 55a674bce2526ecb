// Files to a NetworkSpec. Reading guide: model_files says which file is the model, one file for each kind of
// model lowers it to a Workload, and network_design applies the rest to any layer.
#pragma once

#include <set>

#include "tilebound/network.hpp"

namespace tilebound::input {

/// Adds the files that it reads to `opened`.
[[nodiscard]] NetworkSpec read_network_spec(const std::vector<std::string>& files, const LoadOptions& options,
                                            const WorkloadOptions& workload, std::set<std::string>& opened);

}  // namespace tilebound::input
