// Chooses one option for each job so that their sum is best.
//
// Energy times cycles is least at a corner of the convex hull of all sums, and the sums' hull is the
// jobs' own hulls with their edges merged by slope. So the choice is exact, in time n log n.
#pragma once

#include <vector>

#include "mapper/ranking.hpp"
#include "tilebound/network.hpp"

namespace tilebound::network {

struct Menu {
    std::vector<Figures> options{};  ///< At least one.
    double runs = 1;
};

struct Balance {
    std::vector<std::size_t> chosen{};  ///< For each menu.
    Figures total{};
};

void add(Figures& sum, const Figures& part, double times);

/// A cost that adds up over layers. For EDP it is the two figures' shares of a known total: where that sum falls, so
/// does their product.
[[nodiscard]] double marginal_cost(Objective objective, const Figures& figures, const Figures& total);

/// Of the lower hull of energy against cycles, fastest first.
[[nodiscard]] std::vector<std::size_t> hull(const std::vector<Figures>& points);

/// The same for all sums.
[[nodiscard]] std::vector<Figures> summed_hull(const std::vector<Menu>& menus);
/// And the options that give each corner.
[[nodiscard]] std::vector<Balance> corners_of(const std::vector<Menu>& menus);

[[nodiscard]] Balance balance(const std::vector<Menu>& menus, Objective objective);

}  // namespace tilebound::network
