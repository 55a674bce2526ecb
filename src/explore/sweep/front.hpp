// The designs that no other beats in area, energy and latency.
#pragma once

#include <vector>

#include "support/count.hpp"
#include "tilebound/sweep.hpp"

namespace tilebound::explore {

struct Point {
    double area_um2 = 0;
    double energy_pj = 0;
    double seconds = 0;
    Count design = 0;

    friend auto operator<=>(const Point&, const Point&) = default;
};

/// The first of these that is better in one figure and worse in none, or null.
[[nodiscard]] const Point* beater_of(const Point& point, const std::vector<Point>& rivals);

/// Keeps the front in order. Designs with the same figures all stay, and one that is not mapped never joins.
void add_to_front(const DesignResult& design, std::vector<Point>& front);

}  // namespace tilebound::explore
