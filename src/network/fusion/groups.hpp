// The fused groups of a plan, as people read them.
#pragma once

#include "network/fusion/planner.hpp"

namespace tilebound::network {

/// A group is a tiled stage, or stages that resident values join. `layers` are the plan's results.
[[nodiscard]] std::vector<FusedGroup> groups_of(const NetworkPlan& plan, const std::vector<LayerResult>& layers);

}  // namespace tilebound::network
