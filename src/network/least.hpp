// What a network must cost, whatever the mappings of its layers.
#pragma once

#include "network/graph.hpp"
#include "tilebound/network.hpp"

namespace tilebound::network {

/// Layer by layer. The energy and the cycles are each a bound of their own, and the traffic is left at 0.
[[nodiscard]] Totals least_totals(const Graph& graph, const NetworkSpec& spec, const SearchOptions& options);

}  // namespace tilebound::network
