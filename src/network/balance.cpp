#include "network/balance.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace tilebound::network {
namespace {

double slope(const Figures& fast, const Figures& slow) {
    return (slow.energy_pj - fast.energy_pj) / (slow.cycles - fast.cycles);
}

struct HullSegment {
    double slope = 0;
    std::size_t menu = 0;
    std::size_t to = 0;
};

template <class Visit>
void walk_hull(const std::vector<Menu>& menus, Visit visit) {
    Balance corner;
    std::vector<HullSegment> edges;
    for (std::size_t m = 0; m < menus.size(); ++m) {
        const std::vector<Figures>& options = menus[m].options;
        const std::vector<std::size_t> corners = hull(options);
        corner.chosen.push_back(corners.front());
        add(corner.total, options[corners.front()], menus[m].runs);
        for (std::size_t i = 1; i < corners.size(); ++i)
            edges.push_back({slope(options[corners[i - 1]], options[corners[i]]), m, corners[i]});
    }
    std::ranges::stable_sort(edges, {}, &HullSegment::slope);
    visit(corner);
    for (const HullSegment& edge : edges) {
        const Menu& menu = menus[edge.menu];
        add(corner.total, menu.options[edge.to], menu.runs);
        add(corner.total, menu.options[std::exchange(corner.chosen[edge.menu], edge.to)], -menu.runs);
        visit(corner);
    }
}

}  // namespace

void add(Figures& sum, const Figures& part, double times) {
    sum.energy_pj += part.energy_pj * times;
    sum.cycles += part.cycles * times;
    sum.accesses += part.accesses * times;
}

double marginal_cost(Objective objective, const Figures& figures, const Figures& total) {
    if (objective != Objective::edp) return Ranking::value(objective, figures);
    return figures.cycles / total.cycles + (total.energy_pj > 0 ? figures.energy_pj / total.energy_pj : 0);
}

std::vector<std::size_t> hull(const std::vector<Figures>& points) {
    std::vector<std::size_t> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::tuple(points[i].cycles, points[i].energy_pj, i); });
    std::vector<std::size_t> corners;
    for (const std::size_t i : order) {
        if (!corners.empty() && points[i].energy_pj >= points[corners.back()].energy_pj) continue;
        while (corners.size() > 1 && slope(points[corners[corners.size() - 2]], points[corners.back()]) >=
                                         slope(points[corners.back()], points[i]))
            corners.pop_back();
        corners.push_back(i);
    }
    return corners;
}

std::vector<Figures> summed_hull(const std::vector<Menu>& menus) {
    std::vector<Figures> sums;
    walk_hull(menus, [&](const Balance& corner) { sums.push_back(corner.total); });
    return sums;
}

std::vector<Balance> corners_of(const std::vector<Menu>& menus) {
    std::vector<Balance> corners;
    walk_hull(menus, [&](const Balance& corner) { corners.push_back(corner); });
    return corners;
}

Balance balance(const std::vector<Menu>& menus, Objective objective) {
    Balance best;
    if (objective == Objective::edp) {
        walk_hull(menus, [&](const Balance& corner) {
            if (best.chosen.empty() || Ranking::value(objective, corner.total) < Ranking::value(objective, best.total))
                best = corner;
        });
        return best;
    }
    for (const Menu& menu : menus) {
        const auto least = std::ranges::min_element(menu.options, {}, [&](const Figures& option) {
            return std::pair(Ranking::value(objective, option), option.energy_pj * option.cycles);
        });
        best.chosen.push_back(least - menu.options.begin());
        add(best.total, *least, menu.runs);
    }
    return best;
}

}  // namespace tilebound::network
