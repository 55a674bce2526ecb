#include "network/fusion/stage_space.hpp"

#include <algorithm>

namespace tilebound::network {

const std::vector<SharedAxis>& StageSpace::axes(std::size_t first, std::size_t end) {
    const auto [known, added] = axes_.try_emplace({first, end});
    if (added) known->second = shared_axes(buffers_.graph(), first, end);
    return known->second;
}

const StageLayout& StageSpace::make(LoopPlan plan) {
    plan.even = even_;
    return made_.emplace_back(buffers_, std::move(plan));
}

const StageLayout& StageSpace::whole(std::size_t first, std::size_t end, int level) {
    const auto [known, added] = wholes_.try_emplace({first, end, level});
    if (added) known->second = &make({first, end, level});
    return *known->second;
}

Count StageSpace::instances_for(Count size, int level) const {
    const FanOut mesh = buffers_.alone(0).design().fan_out[level - 1];
    Count most = 1;
    for (const Count along_x : divisors(size)) {
        for (const Count along_y : along_x <= mesh.x ? divisors(size / along_x) : std::vector<Count>()) {
            if (along_y <= mesh.y && (!even_ || along_x == 1 || along_y == 1)) most = std::max(most, along_x * along_y);
        }
    }
    return most;
}

bool StageSpace::may_spread(const SharedAxis& axis) const {
    for (std::size_t at = axis.first; at < axis.end; ++at) {
        if (sums_over(buffers_.graph(), at, axis.dimension(at))) return false;
    }
    return axis.aligned;
}

bool StageSpace::cuts_everything(const SharedAxis& axis) const {
    for (std::size_t at = axis.first; at < axis.end; ++at) {
        const Problem& problem = buffers_.graph().layer(at).problem;
        const Rank plain{{problem.dimensions[axis.dimension(at)].name}};
        if (std::ranges::any_of(problem.tensors,
                                [&](const Tensor& tensor) { return std::ranges::count(tensor.ranks, plain) == 0; }))
            return false;
    }
    return true;
}

/// Those with windows, and those that pass as many of the layers as they can but not all.
std::vector<const SharedAxis*> StageSpace::innermost_axes(std::size_t first, std::size_t end) {
    std::vector<const SharedAxis*> found;
    std::vector<const SharedAxis*> seen;
    for (std::size_t length = end - first; length > 1; --length) {
        for (std::size_t from = first; from + length <= end; ++from) {
            for (const SharedAxis& axis : axes(from, from + length)) {
                const auto contains_it = [&](const SharedAxis* wider) {
                    return wider->passes(from) && wider->passes(axis.end - 1) &&
                           wider->dimension(axis.end - 1) == axis.dimensions.back();
                };
                if (std::ranges::any_of(seen, contains_it)) continue;
                seen.push_back(&axis);
                if (axis.aligned == (length < end - first)) found.push_back(&axis);
            }
        }
    }
    return found;
}

void StageSpace::offer(const LoopPlan& plan, std::vector<const StageLayout*>& found) {
    if (plan.loops.empty() && plan.spread == nullptr) return;
    const StageLayout& layout = make(plan);
    bool usable = plan.end - plan.first > 1 || layout.skipping(plan.first);
    for (const StageValue& value : layout.values()) usable = usable && !value.choices.empty();
    for (std::size_t loop = 0; loop < plan.loops.size(); ++loop) usable = usable && !layout.step_sizes(loop).empty();
    if (usable) {
        found.push_back(&layout);
    } else {
        made_.pop_back();
    }
}

void StageSpace::add_orders(LoopPlan& plan, const std::vector<const SharedAxis*>& free, std::size_t more,
                            const std::vector<const SharedAxis*>& last, std::vector<const StageLayout*>& found) {
    offer(plan, found);
    for (const SharedAxis* axis : last) {
        // A dimension has one shared loop, and a loop around some of the layers lies inside one around all.
        const auto repeats_it = [&](const SharedAxis* outer) {
            for (std::size_t at = axis->first; outer != nullptr && at < axis->end; ++at) {
                if (outer->dimension(at) == axis->dimension(at)) return true;
            }
            return false;
        };
        if ((axis->aligned && plan.loops.empty()) || std::ranges::any_of(plan.loops, repeats_it) ||
            repeats_it(plan.spread))
            continue;
        plan.loops.push_back(axis);
        offer(plan, found);
        plan.loops.pop_back();
    }
    for (const SharedAxis* axis : free) {
        if (more == 0 || std::ranges::count(plan.loops, axis) > 0) continue;
        plan.loops.push_back(axis);
        add_orders(plan, free, more - 1, last, found);
        plan.loops.pop_back();
    }
}

// A loop that cuts every tensor costs no traffic wherever it stands, and saves the most room outermost.
const std::vector<const StageLayout*>& StageSpace::layouts(std::size_t first, std::size_t end, int level) {
    constexpr std::size_t most_outermost = 2;
    constexpr std::size_t most_ordered = most_shared_loops - most_outermost - 1;
    const auto [known, added] = layouts_.try_emplace({first, end, level});
    std::vector<const StageLayout*>& found = known->second;
    if (!added) return found;
    if (end - first == 1) {
        found.push_back(&whole(first, end, level));
        const Layer& layer = buffers_.graph().layer(first);
        if (!layer.mask || layer.kind == Layer::Kind::streamed) return found;
    }
    std::vector<const SharedAxis*> outermost;
    std::vector<const SharedAxis*> ordered;
    std::vector<LoopPlan> spreads;
    const bool divides = buffers_.architecture().levels[level].instances > 1;
    for (const SharedAxis& axis : axes(first, end)) {
        if (!axis.aligned) continue;
        // A lone layer's own mapping has the other loops.
        const Layer& last = buffers_.graph().layer(end - 1);
        const std::string& name = last.problem.dimensions[axis.dimensions.back()].name;
        if (end - first == 1 && !cuts_everything(axis) && name != last.mask->queries && name != last.mask->keys)
            continue;
        (outermost.size() < most_outermost && cuts_everything(axis) ? outermost : ordered).push_back(&axis);
        if (divides && may_spread(axis))
            spreads.push_back({first, end, level, {}, &axis, instances_for(axis.sizes.back(), level)});
    }
    if (!divides) spreads.push_back({first, end, level});
    const std::vector<const SharedAxis*> last = innermost_axes(first, end);
    for (LoopPlan& plan : spreads) {
        for (std::size_t subset = 0; subset < std::size_t{1} << outermost.size(); ++subset) {
            plan.loops.clear();
            for (std::size_t i = 0; i < outermost.size(); ++i) {
                if (((subset >> i) & 1U) != 0) plan.loops.push_back(outermost[i]);
            }
            add_orders(plan, ordered, most_ordered, last, found);
        }
    }
    return found;
}

}  // namespace tilebound::network
