// The best path through a graph whose arcs each offer some figures.
//
// For EDP the best sum is a corner of the hull of all sums, and each corner is the shortest path at some price of a
// cycle. Between two known corners, their two prices fence in all that is left, so few prices need a path.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "mapper/ranking.hpp"

namespace tilebound::network {

/// Nodes are numbered from 0, and arcs are listed so that each comes after all that lead to its start.
struct RouteArc {
    std::size_t from = 0;
    std::size_t to = 0;
    std::span<const Figures> points{};
};

struct StageRoute {
    struct Leg {
        std::size_t arc = 0;
        std::size_t point = 0;
    };

    std::vector<Leg> legs{};
    Figures total{};
};

/// From node 0 to `goal`. Nothing if there is no path.
[[nodiscard]] std::optional<StageRoute> best_route(const std::vector<RouteArc>& arcs, std::size_t nodes,
                                                   std::size_t goal, Objective objective);

/// By the sum of each figure times its weight. `surcharge` adds to the cost of an arc, given the least of its points'.
[[nodiscard]] std::optional<StageRoute> shortest_route(
    const std::vector<RouteArc>& arcs, std::size_t nodes, std::size_t goal, const Figures& weights,
    const std::function<double(std::size_t, double)>& surcharge = {});

/// The weights under which a small change of `total` counts as it does in the objective.
[[nodiscard]] Figures weights_at(const Figures& total, Objective objective);

[[nodiscard]] inline double weighed(const Figures& figures, const Figures& weights) {
    return figures.energy_pj * weights.energy_pj + figures.cycles * weights.cycles +
           figures.accesses * weights.accesses;
}

}  // namespace tilebound::network
