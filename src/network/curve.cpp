#include "network/curve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "arch/built.hpp"
#include "network/fusion/fusion.hpp"
#include "support/names.hpp"

namespace tilebound::network {

// From a small part of the present capacity, it doubles until more room saves nothing.
CapacityCurve network_curve(const Graph& graph, const NetworkSpec& spec, const NetworkOptions& options) {
    constexpr int most_halvings = 6;
    const Architecture built = spec.design(graph.layer(0).problem).architecture;
    const int level = resolve("level", built.levels, options.search.capacity_curve.value());
    const auto has_room = [](const Level& one) { return one.capacity != 0; };
    if (spec.chip || spec.mapping || level == 0 || !built.levels[level].capacity ||
        std::any_of(built.levels.begin() + 1, built.levels.begin() + level, has_room)) {
        throw InputError(
            fmt::format("a network's capacity curve is of a search on one core, for a bounded level right below '{}'",
                        built.levels.front().name));
    }
    NetworkOptions own = options;
    own.search.objective = Objective::last_level_accesses;
    own.search.tie_breakers = {};
    own.search.counting = Counting::exact;
    const auto point_at = [&](Count capacity) -> std::optional<CapacityPoint> {
        const std::function<Spec(const Problem&)> resized = [&](const Problem& problem) {
            Spec variant = spec.design(problem);
            variant.architecture.levels[level].capacity = capacity;
            return variant;
        };
        Solver solver(resized, own, Lists::objective_alone);
        try {
            const SearchReport found = map_on_core(graph, std::nullopt, solver).search;
            return CapacityPoint{capacity, std::llround(found.value), found.status == SearchStatus::optimal};
        } catch (const MappingError&) {
            return std::nullopt;
        }
    };
    const Count present = std::max<Count>(1, *built.levels[level].capacity);
    // Every value fits in this, in words of up to 64 bits.
    Count enough = present;
    for (const Value& value : graph.workload().values)
        enough = std::min(Count{1} << 52, saturating_sum(enough, saturating_product(words(value), 64)));
    const std::optional<CapacityPoint> least = point_at(enough);
    std::vector<CapacityPoint> points;
    for (int power = -most_halvings; least && !options.search.stop.stop_requested(); ++power) {
        const auto capacity = static_cast<Count>(std::ldexp(real(present), power));
        if (capacity > enough) break;
        const auto point = capacity > 0 ? point_at(capacity) : std::nullopt;
        if (!point) continue;
        if (points.empty() || point->accesses < points.back().accesses) points.push_back(*point);
        if (point->accesses <= least->accesses) break;
    }
    return {built.levels[level].name, std::move(points), built_bytes_per_word(built.levels[level])};
}

}  // namespace tilebound::network
