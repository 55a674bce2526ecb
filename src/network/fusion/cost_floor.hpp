// A lower bound on the figures of a set of schedules, as one bound on the energy plus the cycles for each of a few
// prices of a cycle. Such bounds add up over layers, and together they fence in the energy-delay product.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "mapper/ranking.hpp"

namespace tilebound::network {

/// Picojoules a cycle, ascending. The first takes the idle leakage out of the energy, and the second is 0.
using CyclePrices = std::array<double, 7>;

[[nodiscard]] CyclePrices prices_around(double pj_a_cycle, double idle_pj);

/// A corner of the region that a floor fences in, and the two bounds that meet there.
struct FloorCorner {
    Figures figures{};
    std::array<std::size_t, 2> bounds{};
};

struct CostFloor {
    /// Positions in `least`, beside those of the prices.
    static constexpr std::size_t dynamic_energy = 0;
    static constexpr std::size_t energy = 1;
    static constexpr std::size_t cycles = std::tuple_size_v<CyclePrices>;
    static constexpr std::size_t accesses = cycles + 1;

    std::array<double, accesses + 1> least{};

    /// Of all that lies on or above the hull of some points. Where the design leaks, they say nothing of the dynamic
    /// energy.
    [[nodiscard]] static CostFloor of(const std::vector<Figures>& points, const CyclePrices& prices);

    CostFloor& add(const CostFloor& part, double times) {
        for (std::size_t i = 0; i < least.size() && times > 0; ++i) least[i] += part.least[i] * times;
        return *this;
    }
    /// The design leaks for the added cycles too.
    void add(double dynamic_pj, double more_cycles, const CyclePrices& prices) {
        for (std::size_t i = 0; i < prices.size(); ++i) least[i] += dynamic_pj + (prices[i] - prices[0]) * more_cycles;
        least[cycles] += more_cycles;
    }
    /// Each schedule is made to last at least so long.
    void stretch_to(double least_cycles, const CyclePrices& prices) {
        least[cycles] = std::max(least[cycles], least_cycles);
        for (std::size_t i = 1; i < prices.size(); ++i)
            least[i] = std::max(least[i], least[i - 1] + (prices[i] - prices[i - 1]) * least[cycles]);
    }
    void raise_to(const CostFloor& other) {
        for (std::size_t i = 0; i < least.size(); ++i) least[i] = std::max(least[i], other.least[i]);
    }
    void lower_to(const CostFloor& other) {
        for (std::size_t i = 0; i < least.size(); ++i) least[i] = std::min(least[i], other.least[i]);
    }

    /// Fastest first. For any objective but EDP there is one.
    [[nodiscard]] std::vector<FloorCorner> corners(Objective objective, const CyclePrices& prices) const;
};

/// The corners of what lies above a hull, fastest first, and has at least this energy and these cycles.
[[nodiscard]] std::vector<Figures> clipped(const std::vector<Figures>& corners, double energy_pj, double cycles);

}  // namespace tilebound::network
