// What a sweep asks of a design beyond the public functions.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "tilebound/network.hpp"

namespace tilebound::api {

/// The positions of the files that are models. Throws InputError.
[[nodiscard]] std::vector<std::size_t> models_among(const std::vector<std::string>& files, const LoadOptions& options);

/// Adds the files that it reads to `opened`, also where it then throws.
[[nodiscard]] NetworkSpec load_network(const std::vector<std::string>& files, const LoadOptions& options,
                                       const WorkloadOptions& workload, std::set<std::string>& opened);

/// Throws InputError.
void validate(const NetworkSpec& spec, const NetworkOptions& options);

/// Of one core.
[[nodiscard]] double area_of(const Architecture& architecture);

/// No schedule of the network on one core has fewer cycles or less energy.
[[nodiscard]] Totals least_totals(const NetworkSpec& spec, const NetworkOptions& options);

/// As `map_network`, but without `pareto` where the best mapping can be had without it.
[[nodiscard]] NetworkResult map_for_best(const NetworkSpec& spec, const NetworkOptions& options);

}  // namespace tilebound::api
