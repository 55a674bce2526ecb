#include "count/cut_tiles.hpp"

#include <algorithm>

namespace tilebound {

void CutTileCounter::list_changes(const DimensionEdge& edge, Count extent, LevelId level, const TemporalLoop* advancing,
                                  std::vector<Change>& changes) {
    changes.clear();
    edge.steps(level, advancing, steps_);
    edge.instances(BitSet::first(level), instances_);
    for (const EdgeClass& step : steps_) {
        Count growth = -extent;
        bool wakes = false;
        for (const EdgeClass& instance : instances_) {
            const Count now = edge.side(instance.offset + step.offset, extent);
            const Count before = edge.side(instance.offset + step.before, extent);
            wakes = wakes || (now > 0 && before == 0);
            if (now > 0) growth = std::max(growth, now - before);
        }
        if (!wakes) changes.push_back({step.members, step.offset - step.before, growth});
    }
}

Count CutTileCounter::served_steps(const Window& window, BitSet open, const TemporalLoop* slider) {
    const auto is_served = [&](const IndexedRank& rank) {
        Count jump = 0;
        std::array<Count, 2> growth{};  // At the low end of the rank, and at the high one.
        for (const auto [d, coefficient] : rank.terms) {
            jump += coefficient * chosen_[d]->jump;
            growth[coefficient > 0 ? 1 : 0] += std::abs(coefficient) * chosen_[d]->growth;
        }
        return jump == (slider != nullptr ? rank.coefficient(slider->dimension) * slider->stride : 0) &&
               growth[0] <= jump && growth[1] <= -jump;
    };
    if (open.empty()) return std::ranges::all_of(window.ranks, is_served) ? 1 : 0;
    const DimensionId d = *open.begin();
    Count steps = 0;
    for (const Change& change : changes_[d]) {
        chosen_[d] = &change;
        steps += change.steps * served_steps(window, open - BitSet::only(d), slider);
    }
    return steps;
}

Count CutTileCounter::new_tiles(const Tiling& tiling, std::span<const DimensionEdge> edges, TensorId tensor,
                                LevelId level) {
    const Shape& shape = design_.shapes[tensor];
    Count tiles = 1;
    for (const DimensionEdge& edge : edges) {
        edge.steps(level, nullptr, steps_);
        Count steps = 0;
        for (const EdgeClass& alike : steps_) steps += alike.members;
        tiles *= steps;
    }
    if (design_.exceptions[level].no_reuse.has(tensor)) return tiles;
    const TemporalLoop* slider = nullptr;
    for (const TemporalLoop& loop : tiling.above(level)) {
        if (slider == nullptr && shape.moving.has(loop.dimension)) slider = &loop;
        if (shape.plain.has(loop.dimension)) {
            // Outer loops find the tile where they left it only if the edge leaves this loop a single trip.
            if (std::ranges::find(edges[loop.dimension].digits(), &loop, &DimensionEdge::Digit::temporal)->last > 0)
                break;
            continue;
        }
        Count still = 1;
        for (DimensionId d = 0; d < design_.dimensions && still > 0; ++d) {
            list_changes(edges[d], tiling.extents(level)[d], level, &loop, changes_[d]);
            if (shape.windowed.has(d)) continue;
            Count steps = 0;
            for (const Change& change : changes_[d]) steps += shape.plain.has(d) && change.jump != 0 ? 0 : change.steps;
            still *= steps;
        }
        for (const Window& window : shape.windows) {
            if (still == 0) break;
            const bool slides = slider != nullptr && window.dimensions.has(slider->dimension);
            still *= served_steps(window, window.dimensions, nullptr) +
                     (slides ? served_steps(window, window.dimensions, slider) : 0);
        }
        tiles -= still;
    }
    return tiles;
}

}  // namespace tilebound
