// The least traffic of a whole network against the capacity of a level.
#pragma once

#include "network/graph.hpp"
#include "tilebound/network.hpp"

namespace tilebound::network {

/// For the level that the options name. Throws InputError.
[[nodiscard]] CapacityCurve network_curve(const Graph& graph, const NetworkSpec& spec, const NetworkOptions& options);

}  // namespace tilebound::network
