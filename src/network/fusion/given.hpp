// Between a plan and the `NetworkMapping` that names it.
#pragma once

#include "network/fusion/planner.hpp"

namespace tilebound::network {

[[nodiscard]] NetworkMapping named_plan(const NetworkPlan& plan, const LastingValues& lasting_values);

/// Throws InputError for a name that the graph lacks.
[[nodiscard]] std::vector<std::size_t> values_named(const Graph& graph, const std::vector<std::string>& names,
                                                    const Place& place);

/// A schedule that the user gave. It searches only the tiles that have no mapping.
class GivenPlan {
public:
    /// Throws InputError for a malformed schedule, and MappingError for one that cannot run.
    GivenPlan(const NetworkMapping& mapping, const Buffers& buffers, StageSpace& space,
              const LastingValues& lasting_values, Solver& solver);

    [[nodiscard]] const NetworkPlan& plan() const { return plan_; }

private:
    std::vector<std::unique_ptr<PricedStage>> stages_;
    NetworkPlan plan_;
};

}  // namespace tilebound::network
