#include "network/fusion/routes.hpp"

#include <algorithm>
#include <limits>

#include "network/balance.hpp"

namespace tilebound::network {
namespace {

constexpr double same_cost = 1e-11;

/// A cost, and what breaks its ties.
struct RouteCost {
    double first = std::numeric_limits<double>::infinity();
    double second = 0;

    [[nodiscard]] bool beats(const RouteCost& other) const {
        return first < other.first * (1 - same_cost) ||
               (first <= other.first * (1 + same_cost) && second < other.second * (1 - same_cost));
    }
};

/// A corner, and the weights at which it is shortest.
struct ProbedCorner {
    Figures at{};
    Figures weights{};
};

/// The least EDP of any sum between two corners, where their lines cross.
double least_between(const ProbedCorner& fast, const ProbedCorner& slow) {
    const Figures& a = fast.weights;
    const Figures& b = slow.weights;
    const double first = weighed(fast.at, a);
    const double second = weighed(slow.at, b);
    const double determinant = a.energy_pj * b.cycles - a.cycles * b.energy_pj;
    const double energy = (first * b.cycles - second * a.cycles) / determinant;
    const double cycles = (second * a.energy_pj - first * b.energy_pj) / determinant;
    return std::max(slow.at.energy_pj, energy) * std::max(fast.at.cycles, cycles);
}

}  // namespace

Figures weights_at(const Figures& total, Objective objective) {
    if (objective == Objective::edp) return {1, total.energy_pj / total.cycles};
    return {objective == Objective::energy ? 1.0 : 0, objective == Objective::delay ? 1.0 : 0,
            objective == Objective::last_level_accesses ? 1.0 : 0};
}

std::optional<StageRoute> shortest_route(const std::vector<RouteArc>& arcs, std::size_t nodes, std::size_t goal,
                                         const Figures& weights,
                                         const std::function<double(std::size_t, double)>& surcharge) {
    std::vector<RouteCost> least(nodes);
    std::vector<std::optional<StageRoute::Leg>> last(nodes);
    least[0] = {0, 0};
    for (std::size_t i = 0; i < arcs.size(); ++i) {
        const RouteArc& arc = arcs[i];
        if (arc.points.empty() || (arc.from != 0 && !last[arc.from])) continue;
        RouteCost own;
        std::size_t best = 0;
        for (std::size_t p = 0; p < arc.points.size(); ++p) {
            const Figures& point = arc.points[p];
            const RouteCost cost{weighed(point, weights), weights.energy_pj > 0 ? point.cycles : point.energy_pj};
            if (!cost.beats(own)) continue;
            own = cost;
            best = p;
        }
        if (surcharge) own.first += surcharge(i, own.first);
        const RouteCost through{least[arc.from].first + own.first, least[arc.from].second + own.second};
        if (!through.beats(least[arc.to])) continue;
        least[arc.to] = through;
        last[arc.to] = {i, best};
    }
    if (!last[goal]) return std::nullopt;
    StageRoute route;
    for (std::size_t node = goal; node != 0; node = arcs[route.legs.back().arc].from)
        route.legs.push_back(last[node].value());
    std::ranges::reverse(route.legs);
    for (const auto [arc, point] : route.legs) add(route.total, arcs[arc].points[point], 1);
    return route;
}

std::optional<StageRoute> best_route(const std::vector<RouteArc>& arcs, std::size_t nodes, std::size_t goal,
                                     Objective objective) {
    if (objective != Objective::edp) return shortest_route(arcs, nodes, goal, weights_at({}, objective));
    std::optional<StageRoute> best = shortest_route(arcs, nodes, goal, {0, 1});
    if (!best) return std::nullopt;
    const auto edp = [](const Figures& figures) { return Ranking::value(Objective::edp, figures); };
    const auto probe = [&](const Figures& weights) {
        StageRoute route = shortest_route(arcs, nodes, goal, weights).value();
        const ProbedCorner corner{route.total, weights};
        if (edp(route.total) < edp(best->total)) best = std::move(route);
        return corner;
    };
    const ProbedCorner fastest{best->total, {0, 1}};
    std::vector<std::pair<ProbedCorner, ProbedCorner>> between{{fastest, probe({1, 0})}};
    while (!between.empty()) {
        const auto [fast, slow] = between.back();
        between.pop_back();
        const Figures weights{slow.at.cycles - fast.at.cycles, fast.at.energy_pj - slow.at.energy_pj};
        if (weights.energy_pj <= 0 || weights.cycles <= 0 ||
            !(least_between(fast, slow) < edp(best->total) * (1 - same_cost)))
            continue;
        const ProbedCorner middle = probe(weights);
        if (weighed(middle.at, weights) >= weighed(fast.at, weights) * (1 - 10 * same_cost)) continue;
        between.insert(between.end(), {{fast, middle}, {middle, slow}});
        // The side on which the product falls is tried first.
        if (weights.energy_pj * middle.at.energy_pj < weights.cycles * middle.at.cycles)
            std::swap(between[between.size() - 2], between.back());
    }
    return best;
}

}  // namespace tilebound::network
