#include "mapper/capacity_curve.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "arch/built.hpp"
#include "mapper/feasibility.hpp"
#include "mapper/mapper.hpp"
#include "mapper/run.hpp"

namespace tilebound {
namespace {

Count own_words(const Design& design, LevelId level, Bits bits) {
    return static_cast<Count>(std::min(std::ceil(bits / design.room[level].own_word), 0x1p62));
}

/// Ascending, up to the room for every tensor in full.
std::vector<Count> capacities_to_try(const Design& design, LevelId level) {
    SumWidths widest = design.ordinary_widths();
    design.widen(std::vector(design.levels, BitSet::first(design.tensors)), widest);
    Bits whole;
    for (TensorId t = 0; t < design.tensors; ++t)
        whole += Words(design.shapes[t].tile(design.sizes.data())) * widest[level][t];
    const Count all = own_words(design, level, whole);
    std::set<Count> capacities{0, all, std::min(all, design.architecture.levels[level].capacity.value_or(all))};
    for (Count power = 1; power < all; power = saturating_product(power, 2)) {
        capacities.insert({power, std::min(all, saturating_sum(power, power / 2))});
    }
    return {capacities.begin(), capacities.end()};
}

Design resized(const Design& design, LevelId level, Count capacity) {
    Architecture architecture = design.architecture;
    architecture.levels[level].capacity = capacity;
    Design made(design.problem, architecture);
    made.sparse = design.sparse;
    for (LevelId each = 0; each < design.levels; ++each) made.room[each].formatted = design.room[each].formatted;
    return made;
}

bool has_mapping(const Mapspace& mapspace, Budget& budget) {
    const std::optional<Nest> nest = find_legal(mapspace, budget).nest;
    return nest && Model(mapspace.design(), false).cost(fit_formats(mapspace, *nest, budget));
}

struct CapacityTrial {
    Count capacity = 0;
    Mapper::Best best;

    [[nodiscard]] double accesses() const { return best.candidate.figures.accesses; }
};

/// Each trial at the room that its mapping takes, without those that a smaller one equals or beats.
std::vector<CapacityPoint> staircase(const Design& design, LevelId level, const std::vector<CapacityTrial>& trials) {
    std::vector<CapacityPoint> points;
    for (const CapacityTrial& trial : trials) {
        const Design variant = resized(design, level, trial.capacity);
        Model model(variant, false);
        if (!model.cost(trial.best.candidate.nest))
            throw InternalError("the search returned a mapping that does not fit");
        points.push_back({own_words(variant, level, model.room_taken(level)), static_cast<Count>(trial.accesses()),
                          trial.best.proven});
    }
    std::ranges::sort(points, {}, [](const CapacityPoint& point) {
        return std::tuple(point.capacity, point.accesses, !point.proven);
    });
    std::vector<CapacityPoint> steps;
    for (const CapacityPoint& point : points) {
        if (steps.empty() || point.accesses < steps.back().accesses) steps.push_back(point);
    }
    return steps;
}

}  // namespace

// The whole curve is sketched before any point is proven, so that it is all there if the time runs out.
CapacityCurve capacity_curve(const Design& design, const Constraints& constraints, LevelId level,
                             const SearchOptions& options, Budget& budget) {
    const Ranking ranking({Objective::last_level_accesses}, level);
    std::vector<CapacityTrial> trials;
    for (const Count capacity : capacities_to_try(design, level)) {
        const Design variant = resized(design, level, capacity);
        const auto start = trials.empty() ? std::nullopt : std::optional(trials.back().best.candidate);
        Mapper mapper(variant, constraints, ranking, options, budget);
        // A capacity for which the budget ends before any mapping is found is left out.
        if (!start && !has_mapping(Mapspace(variant, constraints, freedom_of(options)), budget)) continue;
        auto best = mapper.rough(start);
        if (!best) continue;
        best->proven = best->candidate.figures.accesses <= best->bound;
        trials.push_back({capacity, *best});
        if (best->proven) break;
    }
    for (auto trial = trials.rbegin(); trial != trials.rend(); ++trial) {
        // Less room never means less traffic, so a proof holds for every smaller trial that equals it.
        const auto equals_it = [&](const CapacityTrial& larger) {
            return larger.best.proven && larger.accesses() == trial->accesses();
        };
        trial->best.proven = trial->best.proven || std::any_of(trials.rbegin(), trial, equals_it);
        if (trial->best.proven || budget.expired()) continue;
        const Design variant = resized(design, level, trial->capacity);
        trial->best = Mapper(variant, constraints, ranking, options, budget).finish(trial->best, true);
    }
    return {design.architecture.levels[level].name, staircase(design, level, trials),
            built_bytes_per_word(design.architecture.levels[level])};
}

}  // namespace tilebound
