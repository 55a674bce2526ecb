// A network on one core: from its graph to its result.
#pragma once

#include "network/solver.hpp"

namespace tilebound::network {

/// Prices the given schedule, or else searches as the solver's options say. It leaves out the effort of the search.
/// Throws InputError or MappingError.
[[nodiscard]] NetworkResult map_on_core(const Graph& graph, const std::optional<NetworkMapping>& given, Solver& solver);

/// Each layer's solution on its own. Throws MappingError if one has no mapping.
[[nodiscard]] std::vector<const Solution*> layers_alone(const Graph& graph, Solver& solver);

}  // namespace tilebound::network
