#include "network/fusion/stage_search.hpp"

#include <cmath>

#include "network/balance.hpp"

namespace tilebound::network {
namespace {

/// Of boxes that tie, the one with the fewest tiles comes first, since large tiles are the easiest to map well.
struct LaterBox {
    std::size_t key = 0;

    [[nodiscard]] static double tiles(const StageBox& box) {
        const LoopPlan& plan = box.layout->plan();
        double tiles = 1;
        for (std::size_t loop = 0; loop < plan.loops.size(); ++loop)
            tiles *= real(plan.loops[loop]->sizes.back()) / real(box.most[loop]);
        return tiles;
    }
    bool operator()(const StageBox& a, const StageBox& b) const {
        const double first = rounded(a.floor.least[key]);
        const double second = rounded(b.floor.least[key]);
        if (first != second) return first > second;
        return std::pair(tiles(a), !a.is_single()) > std::pair(tiles(b), !b.is_single());
    }
};

/// The positions of the points that can matter for an objective.
std::vector<std::size_t> useful(const std::vector<Figures>& points, Objective objective) {
    if (points.empty() || objective == Objective::edp) return hull(points);
    return balance({{points}}, objective).chosen;
}

template <class Item>
std::vector<Item> picked(const std::vector<Item>& items, const std::vector<std::size_t>& positions) {
    std::vector<Item> some;
    some.reserve(positions.size());
    for (const std::size_t i : positions) some.push_back(items[i]);
    return some;
}

}  // namespace

std::vector<StageBox> first_boxes(const StageLayout& layout, const Depths& given) {
    const std::vector<const SharedAxis*>& loops = layout.plan().loops;
    StageBox box{.layout = &layout, .depths = given};
    for (std::size_t v = 0; v < given.size(); ++v) {
        const Depths& choices = layout.values()[v].choices;
        if (given[v] == undecided && choices.size() == 1) box.depths[v] = choices.front();
    }
    for (std::size_t loop = 0; loop < loops.size(); ++loop) {
        box.least[loop] = layout.step_sizes(loop).smallest();
        box.most[loop] = layout.step_sizes(loop).largest();
    }
    if (loops.empty() || loops.back()->aligned) return {box};
    std::vector<StageBox> boxes;
    const std::size_t last = loops.size() - 1;
    for (Count step = box.least[last], largest = box.most[last]; step <= largest;
         step = layout.step_sizes(last).after(step)) {
        box.least[last] = box.most[last] = step;
        if (loops.back()->sizes.back() / step <= most_turns) boxes.push_back(box);
    }
    return boxes;
}

// The depths are decided once the steps are known well enough to tell what fits.
std::vector<StageBox> parts_of(const StageBox& box) {
    std::size_t widest = 0;
    double ratio = 1;
    for (std::size_t loop = 0; loop < box.layout->plan().loops.size(); ++loop) {
        if (real(box.most[loop]) / real(box.least[loop]) <= ratio) continue;
        widest = loop;
        ratio = real(box.most[loop]) / real(box.least[loop]);
    }
    const std::vector<StageValue>& values = box.layout->values();
    std::optional<std::size_t> largest;
    for (std::size_t v = 0; v < values.size(); ++v) {
        if (box.depths[v] == undecided && (!largest || values[v].words > values[*largest].words)) largest = v;
    }
    std::vector<StageBox> parts;
    constexpr double well_enough = 4;
    if (largest && (ratio <= well_enough || std::ranges::count(box.depths, undecided) <= 4)) {
        for (const Depth depth : values[*largest].choices) parts.emplace_back(box).depths[*largest] = depth;
    } else if (ratio > 1) {
        const StepSizes& sizes = box.layout->step_sizes(widest);
        const auto middle = static_cast<Count>(real(box.least[widest]) * std::sqrt(ratio));
        parts = {box, box};
        parts[0].most[widest] = sizes.at_most(std::clamp(middle, box.least[widest], box.most[widest] - 1));
        parts[1].least[widest] = sizes.after(parts[0].most[widest]);
    }
    return parts;
}

FusedStage StageSearch::plain() const {
    FusedStage stage{whole_, {}, depths_, free_bits_};
    std::ranges::replace(stage.depths, undecided, fetched);
    return stage;
}

void StageSearch::open(const StageBound& bound) {
    Depths depths = depths_;
    for (std::size_t v = 0; v < depths.size(); ++v) {
        if (depths[v] == undecided && whole_->values()[v].inner && !whole_->values()[v].exported) depths[v] = 0;
    }
    unexpanded_ = bound.for_any_loops(*whole_, depths);
    if (std::isinf(unexpanded_->least[CostFloor::cycles])) unexpanded_.reset();
    update(bound.prices());
}

Count StageSearch::expand(StageSpace& space, const StageBound& bound) {
    Count work = 1;
    unexpanded_.reset();
    for (const StageLayout* layout : space.layouts(plan().first, plan().end, plan().level)) {
        for (StageBox& box : first_boxes(*layout, depths_)) {
            ++work;
            if (bound.narrow(box, free_bits_)) boxes_.push_back(std::move(box));
        }
    }
    return work;
}

void StageSearch::order_by(std::size_t key) {
    if (std::exchange(heap_key_, key) != key) std::ranges::make_heap(boxes_, LaterBox{key});
}

Count StageSearch::divide(std::size_t key, const StageBound& bound) {
    constexpr Count least_batch = 200;
    const Count batch = least_batch + std::ssize(boxes_);
    Count work = 0;
    order_by(key);
    while (!boxes_.empty() && !boxes_.front().is_single() && work < batch) {
        std::ranges::pop_heap(boxes_, LaterBox{key});
        std::vector<StageBox> parts = parts_of(boxes_.back());
        boxes_.pop_back();
        for (StageBox& part : parts) {
            ++work;
            if (!bound.narrow(part, free_bits_)) continue;
            boxes_.push_back(std::move(part));
            std::ranges::push_heap(boxes_, LaterBox{key});
        }
    }
    return work;
}

Count StageSearch::refine(std::size_t corner, StageSpace& space, const StageBound& bound) {
    const std::array<std::size_t, 2> keys = corners_[corner].bounds;
    Count work = std::exchange(divided_, 0);
    work += unexpanded_ ? expand(space, bound) : 0;
    for (const std::size_t key : keys) work += divide(key, bound);
    if (work > 0) update(bound.prices());
    return work;
}

// Of the corner's two bounds it takes the one nearer the network's price, unless a priced stage is lower there.
std::vector<StageBox> StageSearch::take(std::size_t corner, double pj_a_cycle, std::size_t most,
                                        const StageBound& bound) {
    if (corner >= corners_.size() || unexpanded_) return {};
    const CyclePrices& prices = bound.prices();
    const CostFloor priced = CostFloor::of(priced_floor_, prices);
    const auto remoteness = [&](std::size_t key) {
        order_by(key);
        const double price = key < prices.size() ? prices[key] : 0;
        return std::tuple(!boxes_.front().is_single(), boxes_.front().floor.least[key] >= priced.least[key],
                          price > 0 ? std::abs(std::log(price / pj_a_cycle)) : 1e9);
    };
    const auto [one, other] = corners_[corner].bounds;
    const std::size_t key = one == other || remoteness(one) < remoteness(other) ? one : other;
    order_by(key);
    std::vector<StageBox> taken;
    while (!boxes_.empty() && boxes_.front().is_single() && taken.size() < most &&
           (taken.empty() || boxes_.front().floor.least[key] < priced.least[key])) {
        std::ranges::pop_heap(boxes_, LaterBox{key});
        taken.push_back(std::move(boxes_.back()));
        boxes_.pop_back();
        if (taken.size() < most) divided_ += divide(key, bound);
    }
    tries_ += std::ssize(taken);
    return taken;
}

std::vector<StageBox> StageSearch::coarser(const StageBox& single, const StageBound& bound) {
    std::vector<StageBox> found;
    if (std::exchange(tried_coarser_, true)) return found;
    Steps last = single.most;
    for (const double share : {0.2, 0.35, 0.5, 0.65, 0.8}) {
        StageBox box{.layout = single.layout, .depths = single.depths};
        for (std::size_t loop = 0; loop < single.layout->plan().loops.size(); ++loop) {
            const StepSizes& sizes = single.layout->step_sizes(loop);
            const double step = real(single.most[loop]);
            box.least[loop] = box.most[loop] = sizes.at_most(
                std::max(single.most[loop], static_cast<Count>(step * std::pow(real(sizes.largest()) / step, share))));
        }
        if (std::exchange(last, box.most) != box.most && bound.narrow(box, free_bits_)) found.push_back(std::move(box));
    }
    return found;
}

void StageSearch::put_back(StageBox box) {
    if (std::isinf(box.floor.least[CostFloor::cycles])) return;
    boxes_.push_back(std::move(box));
    std::ranges::push_heap(boxes_, LaterBox{heap_key_.value()});
}

void StageSearch::record(std::unique_ptr<PricedStage> stage, const CostFloor& floor, const CyclePrices& prices) {
    const PricedStage::Least least = stage->least();
    CostFloor known = floor;
    known.stretch_to(least.cycles, prices);
    std::vector<Figures> points =
        clipped(least.corners, known.least[CostFloor::energy], known.least[CostFloor::cycles]);
    if (!points.empty()) {
        // Where a tile's search was cut short, the closed form can be the better bound.
        known.raise_to(CostFloor::of(points, prices));
        std::vector<Figures> fenced;
        for (const FloorCorner& corner : known.corners(objective(), prices)) fenced.push_back(corner.figures);
        const auto lowest = [&](const std::vector<Figures>& all) {
            return Ranking::value(objective(), balance({{all}}, objective()).total);
        };
        if (lowest(fenced) > lowest(points)) points = std::move(fenced);
    }
    priced_floor_.insert(priced_floor_.end(), points.begin(), points.end());
    priced_floor_ = picked(priced_floor_, useful(priced_floor_, objective()));
    for (std::size_t option = 0; option < stage->options().size(); ++option) {
        figures_.push_back(stage->options()[option]);
        found_.push_back({stage.get(), option});
    }
    const std::vector<std::size_t> kept = useful(figures_, objective());
    figures_ = picked(figures_, kept);
    found_ = picked(found_, kept);
    if (std::ranges::count(found_, stage.get(), &Found::stage) > 0) priced_.push_back(std::move(stage));
}

void StageSearch::update(const CyclePrices& prices) {
    std::optional<CostFloor> open = unexpanded_;
    if (!boxes_.empty()) open = boxes_.front().floor;
    for (const StageBox& box : boxes_) open->lower_to(box.floor);
    corners_ = open ? open->corners(objective(), prices) : std::vector<FloorCorner>();
    bounds_.clear();
    for (const FloorCorner& corner : corners_) bounds_.push_back(corner.figures);
    bounds_.insert(bounds_.end(), priced_floor_.begin(), priced_floor_.end());
}

}  // namespace tilebound::network
