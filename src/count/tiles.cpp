#include "count/tiles.hpp"

#include <algorithm>

namespace tilebound {

Count TileCounter::new_even_tiles(const Tiling& tiling, TensorId tensor, LevelId level) const {
    const Shape& shape = design_.shapes[tensor];
    const auto steps = [](std::span<const TemporalLoop> loops) {
        return loops.empty() ? 1 : loops.front().trips * loops.front().passes;
    };
    auto loops = tiling.above(level);
    if (design_.exceptions[level].no_reuse.has(tensor)) return steps(loops);
    while (!loops.empty() && !shape.moving.has(loops.front().dimension)) loops = loops.subspan(1);
    Count tiles = steps(loops);
    // Within a window, a trip of one loop can undo the rewinding of those inside it.
    Move rewind = 0;
    for (; !loops.empty() && !shape.plain.has(loops.front().dimension); loops = loops.subspan(1)) {
        const Move trip = shape.move[loops.front().dimension] * loops.front().stride;
        if (trip == rewind) tiles -= steps(loops) - steps(loops.subspan(1));
        rewind += trip * (loops.front().trips - 1);
    }
    return tiles;
}

void TileCounter::count_streams(const Tiling& tiling, std::span<const DimensionEdge> edges, Transfers& transfers) {
    transfers.streams.clear();
    for (LevelId child = 1; child < design_.levels; ++child) {
        for (const TensorId t : tiling.kept(child) - design_.exceptions[child].no_coalesce) {
            const LevelId parent = tiling.keeper_above(child, t);
            if (parent < 0) continue;
            Count groups = 1;
            for (LevelId level = parent; level < child; ++level) {
                if (tiling.fan_out(level).empty()) continue;
                groups *= fan_out_.groups(design_.shapes[t], tiling.fan_out(level),
                                          !design_.exceptions[level].no_multicast.has(t));
            }
            const Count tiles =
                tiling.cut().empty() ? new_even_tiles(tiling, t, child) : cut_.new_tiles(tiling, edges, t, child);
            transfers.streams.push_back({t, parent, child, tiles, Words(tiling.tile(child, t)), groups});
        }
    }
}

void TileCounter::count_rows(const Tiling& tiling, Transfers& transfers) const {
    for (const LevelId level : design_.bursty) {
        for (const TensorId t : tiling.kept(level) - design_.exceptions[level].no_coalesce) {
            // The children's tiles are served together.
            const LevelId child = tiling.keeper_below(level, t);
            PerDimension<Count> extents;
            std::copy_n(tiling.extents(child), design_.dimensions, extents.begin());
            for (const SpatialLoop& loop : tiling.between(level, child))
                extents[loop.dimension] = std::min(extents[loop.dimension] * loop.trips, design_.sizes[loop.dimension]);
            transfers.rows[level][t] = design_.row(level, t, extents.data());
        }
    }
}

}  // namespace tilebound
