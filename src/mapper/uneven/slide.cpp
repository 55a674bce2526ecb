#include "mapper/uneven/slide.hpp"

#include <algorithm>

namespace tilebound::uneven {

Slide::Slide(const Region& region, Passes& passes, const Shape& shape, LevelId child, int slot, DimensionId x,
             const Reach& end)
    : region_(&region), slot_(slot), x_(x), inside_(region.slots().inside(child)) {
    const Slots& slots = region.slots();
    const IndexedRank& rank = shape.window_of(x).ranks.front();
    y_ = *(rank.dimensions - BitSet::only(x)).begin();
    along_x_ = {real(std::abs(rank.coefficient(x))), 1, region.tile(child, x)};
    along_y_ = {real(std::abs(rank.coefficient(y_))), 1, region.tile(child, y_)};
    double spread = 1;
    for (const int between : (slots.spatial() & BitSet::first(slot)) - inside_)
        spread *= real(region.trips(between, x).least);
    gap_ =
        std::max(real(along_x_.extent.least) * (spread - 1), real(region.stride(slot, x).least - along_x_.extent.most));
    overlaps_ = along_y_.step * real(along_y_.extent.most - 1) + 1 > along_x_.step * (gap_ + 1);

    const Region::Order& order = region.order(slot);
    BitSet before = BitSet::first(max_dimensions);
    if (order.placed.has(x)) {
        before = {};
        for (int i = 0; order.innermost[i] != x; ++i) before.add(order.innermost[i]);
    }
    runs_[0] = runs_[1] = run_until(passes, end, {});
    // A tile that the edge cuts along y may slide without leaving the one before.
    const TripRange rows = along_y_.extent;
    const bool may_shrink = rows.most > 1 && (rows.least < rows.most || slots.design().sizes[y_] % rows.least != 0);
    if (runs_[1].landing == Landing::zero || (runs_[1].landing == Landing::slide && may_shrink))
        moving_share_ = std::max(0.0, 1 - still_share(passes, before - shape.moving));
    if (runs_[1].landing == Landing::elsewhere && !(overlaps_ && runs_[1].slots.several())) return;

    const BitSet still = BitSet::first(slots.design().dimensions) - shape.moving;
    const Reach pause = passes.reach(slot, still, Passes::Counting::any_loop, before);
    if (pause.ending.empty()) return;
    runs_[0] = run_until(passes, end, pause);
    for (const DimensionId d : pause.ending& pause.inside)
        beyond_ = std::min(beyond_, passes.passes_per_trip(pause.slot, d));
    if (!pause.ending.several()) beyond_ = passes.passes_per_trip(pause.slot, *pause.ending.begin());
}

// Only the first trip of a pass can find the tile in place. A short last pass is rewound less than the others, so the
// steps of the next loop cannot land on zero after both kinds.
double Slide::still_share(Passes& passes, BitSet before) const {
    const TripRange trips = region_->trips(slot_, x_);
    const Count least = std::max<Count>(2, trips.least);
    if (!passes.alike_trips(slot_, x_)) {
        const double all = passes.all_trips(slot_, x_);
        const double firsts =
            passes.one_instance(slot_, x_) ? passes.passes_per_trip(slot_, x_) : 1 / real(least) + 1 / all;
        return firsts * (passes.whole_blocks(slot_, x_) ? 1 : all / (all - 1));
    }
    const double firsts = passes.passes_per_trip(slot_, x_);
    if (passes.all_full(slot_, x_)) return firsts;
    const double spoilt = passes.own_steps_of_next(slot_, x_, before);
    const Count all = region_->slots().design().sizes[x_] / region_->stride(slot_, x_).least;
    const double of_least = (real(divide_up(all, least)) - (all > least && all % least != 0 ? spoilt : 0)) / real(all);
    const double of_longer = trips.most > least ? std::max(1 / real(least + 1), (2 - spoilt) / real(least + 2)) : 0;
    return std::min(firsts, std::max(of_least, of_longer));
}

Slide::Run Slide::run_until(Passes& passes, const Reach& end, const Reach& other_end) const {
    const Slots& slots = region_->slots();
    const auto loops_over = [&](DimensionId d) {
        return (region_->loops_over(d).may & slots.temporal() & end.slots_of(d) & other_end.slots_of(d)) -
               BitSet::first(slot_);
    };
    Run run{loops_over(x_) | BitSet::only(slot_)};
    run.landing = landing(passes, run.slots, loops_over(y_));
    if (!run.slots.several()) return run;
    // Across a fan-out, or after y has been rewound, the jump of a loop over x is not the slide.
    if (const BitSet spread = region_->loops_over(x_).must & slots.spatial() & outside(slot_); !spread.empty())
        run.slots = run.slots & BitSet::first(innermost(spread));
    const Reach rewound = passes.reach(slot_, BitSet::only(y_), Passes::Counting::in_every_pass);
    run.slots = (run.slots & rewound.slots_of(x_)) | BitSet::only(slot_);
    return run;
}

Slide::Landing Slide::landing(const Passes& passes, BitSet over_x, BitSet over_y) const {
    if (over_y.empty()) return Landing::elsewhere;
    const Design& design = region_->slots().design();
    // The loops of a run rewind less than they reach. Those cut by the edge count their whole trips.
    const auto most_rewound = [&](DimensionId d, BitSet slots) {
        const auto [trips, extent] = region_->column(d)[outermost(slots)];
        const TripRange stride = region_->stride(innermost(slots), d);
        if (extent.most < design.sizes[d]) return real(extent.most - stride.least);
        if (slots.several()) return 2 * real(design.sizes[d]);
        return std::min(real(design.sizes[d] - 1), real(trips.most - 1) * real(stride.most));
    };
    const auto spread_within = [&](DimensionId d, BitSet slots) {
        const BitSet within = outside(innermost(slots)) & BitSet::first(outermost(slots));
        return !(region_->loops_over(d).may & region_->slots().spatial() & within).empty();
    };
    const double a = along_x_.step;
    const double b = along_y_.step;
    const TripRange stride = region_->stride(slot_, x_);
    if (over_x.several() && a * real(stride.least) <= b * most_rewound(y_, over_y)) return Landing::zero;

    const Count trips = passes.all_full(slot_, x_) ? std::max<Count>(2, region_->trips(slot_, x_).least) : 2;
    const double least_back = a * real(stride.least) * real(trips - 1);
    const double most_back = a * most_rewound(x_, over_x);
    const double least_on = b * real(region_->stride(innermost(over_y), y_).least);
    const double most_on =
        b * real(region_->stride(spread_within(y_, over_y) ? outermost(over_y) : innermost(over_y), y_).most);
    if (least_on <= most_back && least_back <= most_on) return Landing::zero;
    const bool slides = least_on <= most_back + a * real(stride.most) && least_back + a * real(stride.least) <= most_on;
    return slides ? Landing::slide : Landing::elsewhere;
}

Slide::Words Slide::words(Indices& indices, BitSet counted) const {
    WindowSide x = along_x_;
    WindowSide y = along_y_;
    x.indices = indices.least(x_, counted);
    y.indices = indices.least(y_, counted);
    const auto of = [&](const Run& run) {
        const bool restarts = overlaps_ && run.landing == Landing::elsewhere;
        const double passes = restarts ? indices.least(x_, counted - inside_ - run.slots) : 0;
        return window_words(x, y, {gap_, passes}) * (run.landing == Landing::zero ? moving_share_ : 1);
    };
    const double far = of(runs_[1]);
    return {beyond_ == 1 ? far : (1 - beyond_) * of(runs_[0]) + beyond_ * far,
            runs_[1].landing == Landing::zero ? far : 0};
}

// That pass fetches at most one whole tile. So does the first, and every other trip fetches a slab.
double Slide::lone_share(double of_trips) const {
    if (!overlaps_ || of_trips == 0) return of_trips;
    const double own = along_x_.step * real(along_x_.extent.least);
    const double halo = along_y_.step * real(along_y_.extent.most - 1) + 1 - along_x_.step;
    return 1 / (2 + (1 / of_trips - 2) * (own + along_x_.step * gap_) / (own + halo));
}

}  // namespace tilebound::uneven
