// What a network must cost, whatever its schedule.
#pragma once

#include "network/graph.hpp"
#include "tilebound/network.hpp"

namespace tilebound::network {

/// The energy and the cycles are each a bound of their own, and the traffic is left at 0.
[[nodiscard]] Totals least_totals(const Graph& graph, const NetworkSpec& spec, const NetworkOptions& options);

}  // namespace tilebound::network
