// A network's objective in units that two designs share, with what its search leaves open.
#pragma once

#include "tilebound/network.hpp"

namespace tilebound::explore {

[[nodiscard]] inline double seconds_of(const NetworkResult& result) {
    return static_cast<double>(result.cycles) * result.cycle_seconds;
}

struct Standing {
    double value = 0;
    double bound = 0;

    explicit Standing(const NetworkResult& result) {
        const Objective objective = result.search.objective;
        const double unit = objective == Objective::edp || objective == Objective::delay ? result.cycle_seconds : 1;
        value = result.search.value * unit;
        bound = result.search.bound * unit;
    }

    [[nodiscard]] double over(const Standing& other) const { return other.value > 0 ? value / other.value : 1; }

    /// Whether no better mapping of either could change which is ahead.
    [[nodiscard]] bool differs_from(const Standing& other) const {
        constexpr double rounding = 1 - 1e-9;
        return value < other.bound * rounding || other.value < bound * rounding;
    }
};

}  // namespace tilebound::explore
