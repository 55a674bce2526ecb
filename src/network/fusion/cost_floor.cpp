#include "network/fusion/cost_floor.hpp"

#include <limits>

namespace tilebound::network {

CyclePrices prices_around(double pj_a_cycle, double idle_pj) {
    const double middle = pj_a_cycle > 0 ? pj_a_cycle : 1;
    return {-idle_pj, 0, middle / 4, middle / 1.6, middle, middle * 1.6, middle * 4};
}

CostFloor CostFloor::of(const std::vector<Figures>& points, const CyclePrices& prices) {
    CostFloor floor;
    floor.least.fill(std::numeric_limits<double>::infinity());
    for (const Figures& point : points) {
        CostFloor own;
        for (std::size_t i = energy; i < prices.size(); ++i) own.least[i] = point.energy_pj + prices[i] * point.cycles;
        if (prices[dynamic_energy] == 0) own.least[dynamic_energy] = point.energy_pj;
        own.least[cycles] = point.cycles;
        own.least[accesses] = point.accesses;
        floor.lower_to(own);
    }
    return floor;
}

std::vector<FloorCorner> CostFloor::corners(Objective objective, const CyclePrices& prices) const {
    if (objective != Objective::edp) {
        const std::size_t own = objective == Objective::energy  ? energy
                                : objective == Objective::delay ? cycles
                                                                : accesses;
        return {{{least[energy], least[cycles], least[accesses]}, {own, own}}};
    }
    const auto height = [&](std::size_t line, double at) { return least[line] - prices[line] * at; };
    double at = least[cycles];
    std::size_t line = energy;
    for (std::size_t i = energy; i < prices.size(); ++i) line = height(i, at) > height(line, at) ? i : line;
    std::vector<FloorCorner> found{{{height(line, at), at}, {cycles, line}}};
    while (line != energy) {
        const auto crossing = [&](std::size_t i) { return (least[line] - least[i]) / (prices[line] - prices[i]); };
        std::size_t next = energy;
        for (std::size_t i = energy; i < line; ++i) next = crossing(i) < crossing(next) ? i : next;
        at = std::max(at, crossing(next));
        found.push_back({{height(next, at), at}, {line, next}});
        line = next;
    }
    return found;
}

std::vector<Figures> clipped(const std::vector<Figures>& corners, double energy_pj, double cycles) {
    std::vector<Figures> points;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        points.push_back(corners[i]);
        if (i == 0) continue;
        const Figures& fast = corners[i - 1];
        const Figures& slow = corners[i];
        for (const double share : {(cycles - fast.cycles) / (slow.cycles - fast.cycles),
                                   (energy_pj - fast.energy_pj) / (slow.energy_pj - fast.energy_pj)}) {
            if (share > 0 && share < 1) {
                points.push_back({fast.energy_pj + share * (slow.energy_pj - fast.energy_pj),
                                  fast.cycles + share * (slow.cycles - fast.cycles)});
            }
        }
    }
    for (Figures& point : points) point = greater_of(point, {energy_pj, cycles});
    return points;
}

}  // namespace tilebound::network
