// What a region says about the passes of its temporal loops: how far out a run of them reaches, and whether the last
// pass of one can be a single trip. Such a pass moves no tile, so the tile survives into the next step of an outer
// loop.
#pragma once

#include <vector>

#include "mapper/uneven/indices.hpp"

namespace tilebound::uneven {

/// The farthest place in the nest at which some kind of loop can first occur.
struct Reach {
    int slot = Slots::most;  ///< Beyond all slots, where there need be no such loop.
    BitSet inside{};         ///< The dimensions whose loops in that slot can come before it.
    BitSet ending{};         ///< Those whose loops there are sure to end the run, unless one has before.

    /// The slots in which a dimension's loops can come before it.
    [[nodiscard]] BitSet slots_of(DimensionId d) const { return BitSet::first(slot + (inside.has(d) ? 1 : 0)); }
};

class Passes {
public:
    /// The most of a dimension that lies in a loop's pass of one trip. Both are 0 where there is no such pass.
    struct LoneTrip {
        double share = 0;  ///< Of the trips of one instance.
        double indices = 0;
    };

    Passes(const Slots& slots, Indices& indices)
        : slots_(slots),
          indices_(indices),
          known_(slots.design().dimensions),
          lone_trips_(known_.size() * slots.size()) {}

    void set(const Region& region) {
        region_ = &region;
        std::ranges::fill(known_, BitSet());
    }

    /// If the loop exists.
    [[nodiscard]] const LoneTrip& lone_trip(int slot, DimensionId d) {
        LoneTrip& lone = lone_trips_[d * slots_.size() + slot];
        if (!known_[d].has(slot)) lone = find_lone_trip(slot, d);
        known_[d].add(slot);
        return lone;
    }

    /// The fewest trips that a loop makes at one instance, in all its passes together.
    [[nodiscard]] double all_trips(int slot, DimensionId d);
    /// The most passes that it makes for each of those trips.
    [[nodiscard]] double passes_per_trip(int slot, DimensionId d);
    /// Whether none of its passes is cut short.
    [[nodiscard]] bool all_full(int slot, DimensionId d) const;
    /// Whether its stride is known, and divides the size.
    [[nodiscard]] bool whole_blocks(int slot, DimensionId d) const;
    /// Whether no fan-out outside it divides the dimension.
    [[nodiscard]] bool one_instance(int slot, DimensionId d) const {
        return (region_->loops_over(d).may & slots_.spatial() & outside(slot)).empty();
    }
    /// Whether every instance makes all its trips, with tiles of one size.
    [[nodiscard]] bool alike_trips(int slot, DimensionId d) const {
        return whole_blocks(slot, d) && one_instance(slot, d);
    }
    /// The least share of its passes that begin with a step of the very next loop. Only loops over `before` may lie
    /// inside it in its slot.
    [[nodiscard]] double own_steps_of_next(int slot, DimensionId d, BitSet before);

    enum class Counting { any_loop, in_every_pass };
    /// Of the loops over these dimensions from a slot outwards. Those that the slot has `behind` it are passed over.
    [[nodiscard]] Reach reach(int first_slot, BitSet dimensions, Counting counting, BitSet behind = {});
    /// The same, or a nearer place that such a loop is sure to follow at once, or to lie before, in whatever slot it
    /// is.
    [[nodiscard]] Reach nearest(int first_slot, BitSet dimensions, Counting counting);
    /// Calls `visit(slot, dimension)` with each loop that may be the first from a slot outwards. False if there may be
    /// none.
    template <class Visit>
    bool for_each_leading(int first_slot, const Visit& visit) const {
        BitSet excluded;
        for (const int slot : slots_.temporal() - BitSet::first(first_slot)) {
            const Region::Order& order = region_->order(slot);
            excluded = excluded | order.not_leading;
            for (const DimensionId d :
                 (order.size > 0 ? BitSet::only(order.innermost[0]) : region_->next_loops(slot)) - excluded)
                visit(slot, d);
            if (!region_->loops_at(slot).must.empty()) return true;
        }
        return false;
    }

private:
    [[nodiscard]] LoneTrip find_lone_trip(int slot, DimensionId d);
    [[nodiscard]] BitSet outer_loops(int slot, DimensionId d) const {
        return region_->loops_over(d).may & slots_.temporal() & outside(slot);
    }

    const Slots& slots_;
    Indices& indices_;
    const Region* region_ = nullptr;
    std::vector<BitSet> known_;
    std::vector<LoneTrip> lone_trips_;
};

}  // namespace tilebound::uneven
