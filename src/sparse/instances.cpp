#include "sparse/instances.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace tilebound::sparse {
namespace {

/// The first level below this one that keeps anything, or the compute units.
LevelId holder_below(const Design& design, const Tiling& tiling, LevelId level) {
    do ++level;
    while (level < design.levels && tiling.kept(level).empty());
    return level;
}

Count trips_through(const Shape& shape, std::span<const SpatialLoop> loops) {
    Count trips = 1;
    for (const SpatialLoop& loop : loops) trips *= trips_if(shape.moving, loop);
    return trips;
}

double share_with_work(const Design& design, const Tiling& tiling, LevelId level, TensorId leader) {
    const Count parts = trips_through(design.shapes[leader], tiling.fan_out(level));
    if (parts == 1) return 1;
    return design.sparse->zeros[leader].occupied(tiling.extents(holder_below(design, tiling, level)));
}

/// Along one axis. Only structured zeros are sure to be there.
Count instances_needed(const Design& design, const Tiling& tiling, LevelId level, Axis axis) {
    Count all = 1;
    for (const SpatialLoop& loop : tiling.fan_out(level)) all *= loop.axis == axis ? loop.trips : 1;
    Count fewest = all;
    for (const TensorId leader : design.sparse->levels[level].packed_by) {
        // A leader's zeros are saved once, on the axis of the innermost loop through it.
        const auto loops = tiling.fan_out(level);
        const auto first = std::ranges::find_if(loops, [&](const SpatialLoop& loop) {
            return loop.trips > 1 && design.shapes[leader].moving.has(loop.dimension);
        });
        if (first == loops.end() || first->axis != axis || !design.sparse->zeros[leader].is_structured()) continue;
        const double busy = std::ceil(real(first->trips) * share_with_work(design, tiling, level, leader) - 1e-9);
        fewest = std::min(fewest, all / first->trips * std::max<Count>(1, static_cast<Count>(busy)));
    }
    return fewest;
}

}  // namespace

void widen_meshes(Design& design, const Features& features) {
    constexpr double most = 64;
    for (LevelId level = 0; level < design.levels; ++level) {
        Count times = 1;
        for (const TensorId leader : features.levels[level].packed_by) {
            const Zeros& zeros = features.zeros[leader];
            if (zeros.is_structured() && zeros.share() > 0)
                times = std::max(times, static_cast<Count>(std::min(most, std::ceil(1 / zeros.share() - 1e-9))));
        }
        for (Count* side : {&design.fan_out[level].x, &design.fan_out[level].y}) *side *= *side > 1 ? times : 1;
    }
}

PerTensor<double> packed_shares(const Design& design, const Tiling& tiling) {
    PerTensor<double> shares;
    shares.fill(1);
    for (LevelId level = 0; level < design.levels; ++level) {
        for (const TensorId leader : design.sparse->levels[level].packed_by)
            shares[leader] = std::min(shares[leader], share_with_work(design, tiling, level, leader));
    }
    return shares;
}

void pack_instances(const Design& design, const Tiling& tiling, Transfers& transfers) {
    for (LevelId level = 0; level < design.levels; ++level) {
        if (design.sparse->levels[level].packed_by.empty()) continue;
        const Count needed =
            instances_needed(design, tiling, level, Axis::x) * instances_needed(design, tiling, level, Axis::y);
        const double trips_each = real(product_of(tiling.fan_out(level))) / real(needed);
        for (LevelId below = level + 1; below <= design.levels; ++below)
            transfers.instances[below] =
                static_cast<Count>(std::ceil(real(transfers.instances[below]) / trips_each - 1e-9));
        for (std::size_t i = 0; i < transfers.size(); ++i) {
            for (const TensorId t : transfers[i].level > level ? tiling.kept(transfers[i].level) : BitSet()) {
                ByAction<Bits>& bits = transfers.sparse.of_class[i][t].at_ports;
                bits = {bits.reads * trips_each, bits.fills * trips_each, bits.updates * trips_each};
            }
        }
    }
}

double mesh_misfit(const Design& design, const Tiling& tiling, std::vector<Diagnostic>* faults) {
    double misfit = 0;
    for (LevelId level = 0; level < design.levels; ++level) {
        const LevelFeatures& own = design.sparse->levels[level];
        if (own.packed_by.empty()) continue;
        for (const auto& [axis, built] : {std::pair{Axis::x, own.mesh.x}, {Axis::y, own.mesh.y}}) {
            const Count needed = instances_needed(design, tiling, level, axis);
            if (needed <= built) continue;
            misfit += std::log1p(real(needed - built));
            if (faults == nullptr) continue;
            faults->push_back(
                {.message = fmt::format(
                     "after skipping in space, the loops below '{}' need {} instances along {}, but it has {}",
                     design.architecture.levels[level].name, needed, axis == Axis::x ? 'X' : 'Y', built)});
        }
    }
    return misfit;
}

double imbalance(const Design& design, const Tiling& tiling, TensorId leader) {
    const Zeros& zeros = design.sparse->zeros[leader];
    double worst = 1;
    for (LevelId level = 0; level < design.levels && !zeros.is_structured(); ++level) {
        if (trips_through(design.shapes[leader], tiling.fan_out(level)) == 1) continue;
        const LevelId holder = holder_below(design, tiling, level);
        const Count parts = trips_through(design.shapes[leader], tiling.between(level, holder));
        worst = std::max(worst, zeros.fullest_over_mean(tiling.extents(holder), parts));
    }
    return worst;
}

}  // namespace tilebound::sparse
