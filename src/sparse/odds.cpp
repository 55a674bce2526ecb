#include "sparse/odds.hpp"

#include <algorithm>

#include "sparse/instances.hpp"

namespace tilebound::sparse {

void Survival::meet(const Survival& other, int tensors) {
    for (TensorId t = 0; t < tensors; ++t) {
        unskipped[t] = std::min(unskipped[t], other.unskipped[t]);
        actual[t] = std::min(actual[t], other.actual[t]);
    }
}

Eliminator::Eliminator(const Design& design, Counting counting)
    : design_(design), counting_(counting), survivals_(static_cast<std::size_t>(design.levels) * design.tensors) {}

// The operations that need one transfer: those of the child's tile, on all children that share the read, for as long
// as they keep any of it.
PerDimension<Count> Eliminator::served_by(const Tiling& tiling, const Nest& nest, LevelId keeper,
                                          TensorId tensor) const {
    const Shape& shape = design_.shapes[tensor];
    const LevelId child = tiling.keeper_below(keeper, tensor);
    const bool timeloop = counting_ == Counting::timeloop;
    PerDimension<Count> extents;
    std::copy_n(tiling.extents(child), design_.dimensions, extents.begin());
    const auto widen = [&](DimensionId d, Count times) {
        extents[d] = std::min(saturating_product(extents[d], times), design_.sizes[d]);
    };
    // Timeloop takes all the compute units' operands as one, unless the innermost level fans out.
    const bool as_one = timeloop && child == design_.levels && tiling.fan_out(design_.levels - 1).empty();
    const bool multicasts = timeloop || !design_.exceptions[keeper].no_multicast.has(tensor);
    for (const SpatialLoop& loop : tiling.between(keeper, child)) {
        if (as_one || (multicasts && !(timeloop ? shape.moving : shape.plain).has(loop.dimension)))
            widen(loop.dimension, loop.trips);
    }
    int moved = nest.loops.empty() ? DimensionId() : nest.loops.front().dimension;
    const bool stores = child < design_.levels && !design_.exceptions[child].no_reuse.has(tensor);
    for (const TemporalLoop& loop : stores ? tiling.above(child) : std::span<const TemporalLoop>{}) {
        if (timeloop && loop.level < keeper) break;
        moved = loop.dimension;
        const bool slides = !timeloop && shape.windowed.has(moved) &&
                            shape.window_overlap(tiling.extents(child), moved, loop.stride) > 0;
        if (slides || !shape.moving.has(moved)) widen(moved, loop.trips);
        if (shape.moving.has(moved)) break;
    }
    // Timeloop leaves out only whole blocks, which it takes to lie along the innermost loop.
    if (timeloop && design_.dimensions > 0)
        widen(moved, divide_up(design_.architecture.levels[keeper].block_size, tiling.tile(child, tensor)));
    return extents;
}

void Eliminator::assign(const Tiling& tiling, const Nest& nest) {
    const Features& features = *design_.sparse;
    if (features.rules.empty()) return;
    std::ranges::fill(survivals_, Survival{});
    for (const EliminationRule& rule : features.rules) {
        Survival best;
        double least = 2;
        std::size_t where = 0;
        for (const auto& [target, leaders] : rule.options) {
            // A level that the target bypasses has the rule carried out by the keeper above.
            const LevelId keeper = tiling.keeper_above(rule.level + 1, target);
            if (keeper < 0) continue;
            const PerDimension<Count> extents = served_by(tiling, nest, keeper, target);
            Survival own;
            double chance = 1;
            for (const int leader : leaders) {
                chance *= own.actual[leader] = features.zeros[leader].occupied(extents.data());
                if (rule.skips) own.unskipped[leader] = own.actual[leader];
            }
            if (chance >= least) continue;
            least = chance;
            best = own;
            where = static_cast<std::size_t>(keeper) * design_.tensors + target;
        }
        survivals_[where].meet(best, design_.tensors);
    }
    for (std::size_t at = design_.tensors; at < survivals_.size(); ++at)
        survivals_[at].meet(survivals_[at - design_.tensors], design_.tensors);
}

Odds Eliminator::odds(const Survival& survival, int but) const {
    Odds odds;
    for (TensorId t = 0; t < design_.tensors; ++t) {
        if (t != but) odds = {odds.timed * survival.unskipped[t], odds.actual * survival.actual[t]};
    }
    return odds;
}

AccessOdds Eliminator::at(LevelId level, TensorId tensor, bool formatted) const {
    const std::size_t here = static_cast<std::size_t>(level) * design_.tensors + tensor;
    const TensorId but = formatted ? tensor : TensorId(-1);
    AccessOdds made{level > 0 ? odds(survivals_[here - design_.tensors], but) : Odds{}, odds(survivals_[here], but)};
    if (counting_ == Counting::timeloop) {
        // In Timeloop, what a level gates takes no time at the levels below.
        made.served.timed = std::max(made.served.actual, std::min(made.served.timed, made.filled.actual));
        made.filled.timed = made.filled.actual;
    }
    return made;
}

Eliminator::Operations Eliminator::operations(const Tiling& tiling, const PerTensor<double>& present,
                                              BitSet formatted) const {
    const Features& features = *design_.sparse;
    Survival all;
    BitSet inputs;
    for (TensorId t = 0; t < design_.tensors; ++t) {
        if (design_.shapes[t].output) continue;
        inputs.add(t);
        all.meet(survivals_[survivals_.size() - design_.tensors + t], design_.tensors);
    }
    Survival packed;
    packed.actual = packed.unskipped = packed_shares(design_, tiling);
    all.meet(packed, design_.tensors);
    // An operation of which every operand is absent is never issued. One that lacks some is skipped only if it may be.
    const auto issued = [&](const PerTensor<double>& arriving, bool skipping) {
        double some = 1;
        double none = inputs.empty() || !(inputs - formatted).empty() || skipping ? 0 : 1;
        for (TensorId t = 0; t < design_.tensors; ++t) {
            const double there = inputs.has(t) ? std::min(present[t], arriving[t]) : arriving[t];
            some *= skipping ? there : arriving[t];
            none *= inputs.has(t) ? arriving[t] - there : arriving[t];
        }
        return some - none;
    };
    const double reached = issued(all.actual, features.compute.skipping);
    double effectual = 1;
    for (TensorId t = 0; t < design_.tensors; ++t)
        effectual *= inputs.has(t) ? features.zeros[t].share() : all.actual[t];
    Operations made{features.compute.gating ? std::min(effectual, reached) : reached};
    made.timed = counting_ == Counting::timeloop ? reached : issued(all.unskipped, features.compute.skipping);
    made.steps = made.timed;
    const bool skips_absent = features.compute.skipping || inputs == formatted;
    for (TensorId t = 0; t < design_.tensors; ++t) {
        // What is skipped in space has saved instances, and so saves no steps.
        if (packed.unskipped[t] > 0) made.steps /= packed.unskipped[t];
        const double kept = std::min(all.unskipped[t], skips_absent && inputs.has(t) ? present[t] : 1);
        const bool by_word = kept < 1 && kept <= features.zeros[t].share() * (1 + 1e-9);
        if (counting_ == Counting::exact && by_word && packed.unskipped[t] == 1)
            made.steps *= imbalance(design_, tiling, t);
    }
    made.steps = std::min(made.steps, 1.0);
    made.gated = made.timed - made.actual;
    made.gated_there = reached - made.actual;
    made.skipped_there = issued(all.actual, false) - reached;
    return made;
}

}  // namespace tilebound::sparse
