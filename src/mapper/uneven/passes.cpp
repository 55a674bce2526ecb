#include "mapper/uneven/passes.hpp"

#include <algorithm>

namespace tilebound::uneven {

double Passes::all_trips(int slot, DimensionId d) {
    return std::max(real(std::max<Count>(2, region_->trips(slot, d).least)),
                    indices_.least(d, slots_.temporal() - BitSet::first(slot)));
}

bool Passes::all_full(int slot, DimensionId d) const {
    const auto [trips, extent] = region_->column(d)[slot];
    return outer_loops(slot, d).empty() ||
           (extent.least == extent.most && slots_.design().sizes[d] % extent.least == 0);
}

double Passes::passes_per_trip(int slot, DimensionId d) {
    const double trips = real(std::max<Count>(2, region_->trips(slot, d).least));
    if (all_full(slot, d)) return 1 / trips;
    return std::min(2 / (trips + 1), 1 / trips + 1 / all_trips(slot, d));
}

bool Passes::whole_blocks(int slot, DimensionId d) const {
    const TripRange stride = region_->stride(slot, d);
    return stride.least == stride.most && slots_.design().sizes[d] % stride.least == 0;
}

double Passes::own_steps_of_next(int slot, DimensionId d, BitSet before) {
    const BitSet own = BitSet::only(d);
    const Reach next = reach(slot, BitSet::first(slots_.design().dimensions), Counting::any_loop, before | own);
    double share = 1;
    for (const int at : slots_.temporal() - BitSet::first(slot)) {
        if (at > next.slot) break;
        BitSet possible = region_->loops_at(at).may;
        if (at == next.slot) possible = possible & (next.inside | next.ending);
        if (at == slot && region_->order(slot).placed.has(d)) possible = possible - before;
        for (const DimensionId other : possible - own)
            share = std::min(share, alike_trips(at, other) ? 1 - passes_per_trip(at, other) : 0);
    }
    return share;
}

// The last pass has one trip if what the whole passes leave of the size is no more than a stride.
Passes::LoneTrip Passes::find_lone_trip(int slot, DimensionId d) {
    if (outer_loops(slot, d).empty()) return {};
    const Count size = slots_.design().sizes[d];
    const std::span column = region_->column(d);
    const auto [trips, extent] = column[slot];
    const TripRange stride = region_->stride(slot, d);
    const Count least = std::max(extent.least, saturating_product(stride.least, 2));
    const Count most = std::min(extent.most, size - 1);
    if (least > most) return {};
    Count left = size - least;
    if (const Count passes = (size - 1) / most; passes == (size - 1) / least) {
        if (size - passes * most > stride.most) return {};
        left = size - passes * least;
    }
    const double all = all_trips(slot, d);
    const auto fixed = [](const Region::Cell& cell) { return cell.trips.least == cell.trips.most; };
    if (all < 0x1p53 && std::ranges::all_of(column, fixed) && static_cast<Count>(all) % trips.least != 1) return {};
    return {1 / std::max(all, real(std::max<Count>(2, trips.least) + 1)), real(std::min(left, stride.most))};
}

Reach Passes::reach(int first_slot, BitSet dimensions, Counting counting, BitSet behind) {
    for (const int slot : slots_.temporal() - BitSet::first(first_slot)) {
        BitSet ending = (region_->loops_at(slot).must & dimensions) - (slot == first_slot ? behind : BitSet());
        for (const DimensionId d : counting == Counting::in_every_pass ? ending : BitSet()) {
            if (lone_trip(slot, d).share > 0) ending.remove(d);
        }
        if (ending.empty()) continue;
        Reach found{slot};
        const Region::Order& order = region_->order(slot);
        for (const DimensionId d : std::span(order.innermost).first(order.size)) {
            if (ending.has(d)) return {slot, found.inside, BitSet::only(d)};
            found.inside.add(d);
        }
        found = {slot, region_->loops_at(slot).may, ending};
        const Slot& rules = slots_.rules(slot);
        for (const DimensionId end : ending& rules.pinned) {
            for (const DimensionId d : found.inside) {
                if (rules.rank[d] > rules.rank[end]) found.inside.remove(d);
            }
        }
        return found;
    }
    return {};
}

Reach Passes::nearest(int first_slot, BitSet dimensions, Counting counting) {
    const Reach sure = reach(first_slot, dimensions, counting);
    const auto counts = [&](int slot, DimensionId d) {
        return counting == Counting::any_loop || lone_trip(slot, d).share == 0;
    };
    const BitSet before = (slots_.temporal() & BitSet::first(sure.slot + 1)) - BitSet::first(first_slot);
    int last = sure.slot;
    // An extent can show that there is a loop among several slots.
    for (const DimensionId d : before.several() ? dimensions : BitSet()) {
        const BitSet possible = (region_->loops_over(d).may & BitSet::first(last)) - BitSet::first(first_slot);
        if (!(possible & slots_.temporal()).several()) continue;
        Count without = region_->stride(first_slot, d).most;
        for (const int slot : possible) {
            const Region::Cell& cell = region_->column(d)[slot];
            if (slots_.spatial().has(slot)) {
                without = saturating_product(without, cell.trips.most);
            } else if (!counts(slot, d)) {
                break;
            } else if (cell.extent.least > without) {
                last = slot;
                break;
            }
        }
    }
    for (const int slot : before& BitSet::first(last + 1)) {
        if (region_->order(slot).not_leading.empty() || region_->order(slot).size > 0) continue;
        bool ends = true;
        for_each_leading(slot, [&](int at, DimensionId d) { ends = ends && dimensions.has(d) && counts(at, d); });
        if (ends) return {slot};
    }
    return last < sure.slot ? Reach{last, region_->loops_at(last).may} : sure;
}

}  // namespace tilebound::uneven
