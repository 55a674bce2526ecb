// Region, second half: what follows from the ranges. Each rule removes only values that no legal mapping has.
#include <algorithm>
#include <utility>

#include "mapper/uneven/region.hpp"

namespace tilebound::uneven {
namespace {

Count quick_divide_up(Count a, Count b) { return b == 1 ? a : a <= b ? 1 : (a - 1) / b + 1; }

}  // namespace

void Region::propagate() {
    const Design& design = slots_->design();
    while (!empty_) {
        while (!changed_columns_.empty() && !empty_) narrow_column(*changed_columns_.begin());
        if (empty_) return;
        for (const int slot : std::exchange(changed_slots_, {}))
            slots_->spatial().has(slot) ? narrow_mesh(slot) : narrow_order(slot);
        if (empty_ || !changed_columns_.empty() || !changed_slots_.empty()) continue;
        narrow_volumes();
        if (empty_ || !changed_columns_.empty()) continue;
        const BitSet grown = std::exchange(grown_slots_, {});
        const bool all = std::exchange(changed_widths_, false);
        for (LevelId level = 0; level < design.levels && !empty_; ++level) {
            if (all || (level > 0 && !(grown & slots_->inside(level)).empty())) narrow_tiles(level);
        }
        if (changed_columns_.empty() && changed_slots_.empty() && !changed_widths_) return;
    }
}

// An extent is the stride times the trips, cut at the size, and no trip lies wholly beyond the size.
void Region::narrow_column(DimensionId d) {
    const Count size = slots_->design().sizes[d];
    const int slots = slots_->size();
    Cell* column = cells_.data() + (d * width_);
    const auto narrow_extent = [&](int slot, Count least, Count most) {
        if (least > column[slot].extent.least) grown_slots_.add(slot);
        narrow(column[slot].extent, d, least, most);
    };
    TripRange inner{1, 1};
    Count multiple = 1;
    for (int slot = 0; slot < slots && !empty_; ++slot) {
        const TripRange& trips = column[slot].trips;
        const TripRange& extent = column[slot].extent;
        if (trips.most > 1) {
            narrow_trips(slot, d, quick_divide_up(extent.least, inner.most),
                         extent.most < size ? extent.most / inner.least : quick_divide_up(size, inner.least));
        }
        if (empty_) return;
        narrow_extent(slot, std::min(size, saturating_product(inner.least, trips.least)),
                      saturating_product(inner.most, trips.most));
        if (trips.least == trips.most) multiple = saturating_product(multiple, trips.least);
        if (multiple > 1 && !empty_ && (trips.most > 1 || extent != inner)) {
            narrow_extent(slot, std::min(size, saturating_product(quick_divide_up(extent.least, multiple), multiple)),
                          extent.most < size ? extent.most - extent.most % multiple : size);
        }
        if (extent.least == extent.most) multiple = extent.least;
        inner = extent;
    }
    changed_columns_.remove(d);
    for (int slot = slots - 1; slot > 0 && !empty_; --slot) {
        const auto [trips, extent] = column[slot];
        const Count most = trips.least == 1     ? extent.most
                           : extent.most < size ? extent.most / trips.least
                                                : (size - 1) / (trips.least - 1);
        narrow_extent(slot - 1, quick_divide_up(extent.least, trips.most), most);
    }
    if (!changed_columns_.has(d)) note_presence(d);
}

void Region::note_presence(DimensionId d) {
    Presence now;
    for (int slot = 0; slot < slots_->size(); ++slot) {
        if (trips(slot, d).most > 1) now.may.add(slot);
        if (trips(slot, d).least > 1) now.must.add(slot);
    }
    const Presence before = std::exchange(presence_[d], now);
    for (const int slot : (before.may - now.may) | (now.may - before.may) | (now.must - before.must)) {
        Presence& at = presence_[first_slot_ + slot];
        now.may.has(slot) ? at.may.add(d) : at.may.remove(d);
        if (now.must.has(slot)) at.must.add(d);
        changed_slots_.add(slot);
    }
    changed_widths_ = changed_widths_ || (now.must != before.must && !slots_->design().widened.empty());
}

void Region::narrow_order(int slot) {
    const BitSet next = next_loops(slot);
    empty_ = empty_ || (orders_[slot].size > 0 && orders_[slot].not_leading.has(orders_[slot].innermost[0]));
    const BitSet placed = orders_[slot].placed;
    if (next.empty()) {
        for (const DimensionId d : loops_at(slot).may - placed) narrow(cell(slot, d).trips, d, 1, 1);
    } else if (!next.several() && !(loops_at(slot).must - placed).empty()) {
        place(slot, *next.begin());
    }
}

void Region::narrow_spread(int slot, std::size_t kin, Count room) {
    const BitSet members = slots_->kin()[kin] & loops_at(slot).may;
    TripRange all{1, 1};
    for (const DimensionId d : members)
        all = {saturating_product(all.least, trips(slot, d).least), saturating_product(all.most, trips(slot, d).most)};
    TripRange& range = product(slot, kin);
    const TripRange before = range;
    range = {std::max(range.least, all.least),
             std::min({range.most, all.most, room / least_children(slot, loops_at(slot).may - members)})};
    empty_ = range.least > range.most;
    if (range.least != before.least) changed_slots_.add(slot);
    for (const DimensionId d : members) {
        const TripRange own = trips(slot, d);
        if (empty_ || own.least == own.most) continue;
        narrow_trips(slot, d, all.most == max_count ? 1 : divide_up(range.least, all.most / own.most),
                     range.most / (all.least / own.least));
    }
}

void Region::narrow_mesh(int slot) {
    const Slot& rules = slots_->rules(slot);
    const FanOut mesh = slots_->design().fan_out[slots_->level(slot)];
    const BitSet present = loops_at(slot).may;
    const auto least_of_kin = [&](BitSet dimensions, DimensionId own) {
        Count least = 1;
        for (const DimensionId d : (dimensions & slots_->kin_of(own)) - BitSet::only(own))
            least *= trips(slot, d).least;
        return least;
    };
    const auto share = [&](BitSet dimensions, Count room) {
        empty_ = empty_ || least_children(slot, dimensions) > room;
        for (const DimensionId d : dimensions) {
            const TripRange range = trips(slot, d);
            if (!empty_ && range.least < range.most)
                narrow_trips(slot, d, 1,
                             room / least_children(slot, dimensions - slots_->kin_of(d)) / least_of_kin(dimensions, d));
        }
    };
    for (std::size_t kin = 0; kin < slots_->kin().size() && !empty_; ++kin) narrow_spread(slot, kin, mesh.x * mesh.y);
    share(present, mesh.x * mesh.y);
    if (mesh.x > 1 && mesh.y > 1) {
        share(present - rules.on_y, mesh.x);
        share(present - rules.on_x, mesh.y);
    }
    std::array<NestLoop, max_dimensions> loops;
    std::size_t count = 0;
    for (const DimensionId d : present) {
        if (empty_ || trips(slot, d).least < trips(slot, d).most) return;
        loops[count++] = {trips(slot, d).least, d};
    }
    const auto fits = [&](BitSet last) {
        return slots_->mapspace().any_arrangement({slots_->level(slot), true, std::span(loops).first(count), last},
                                                  Mapspace::Orders::one, [](auto /*loops*/) { return true; });
    };
    if (empty_ || fits({})) return;
    const BitSet last = may_end_at(slot) & rules.on_both;
    empty_ = !fits(last);
    for (const DimensionId d : empty_ ? BitSet() : last) {
        if (!fits(last - BitSet::only(d))) narrow(cell(slot, d).extent, d, slots_->design().sizes[d], max_count);
    }
}

// A sum comes back if a loop over a summed dimension runs outside one that moves the child's tile.
bool Region::read_back(LevelId level, TensorId tensor) const {
    const Design& design = slots_->design();
    const Shape& shape = design.shapes[tensor];
    if (design.exceptions[level].read_first_update.has(tensor)) return true;
    LevelId child = level + 1;
    while (child < design.levels && !kept(child).may.has(tensor)) ++child;
    bool moved = child == design.levels;
    const BitSet still = BitSet::first(design.dimensions) - shape.moving;
    for (const int slot : slots_->temporal() & slots_->above(child)) {
        const Order& order = orders_[slot];
        for (const DimensionId d : std::span(order.innermost).first(order.size)) {
            if (moved && still.has(d)) return true;
            moved = moved || shape.plain.has(d);
        }
        const BitSet rest = loops_at(slot).must - order.placed;
        if (moved && !(rest & still).empty()) return true;
        moved = moved || !(rest & shape.plain).empty();
    }
    return false;
}

// The room that tiles take is convex in each extent, so its slope at the least extents gives a most for each.
void Region::narrow_tiles(LevelId level) {
    const Design& design = slots_->design();
    const Room& room = design.room[level];
    Presence& keeps = presence_[first_level_ + level];
    if (!room.bounded() || keeps.may.empty()) return;
    PerDimension<Count> least;
    for (DimensionId d = 0; d < design.dimensions; ++d) least[d] = tile(level, d).least;
    const auto bits_of = [&](TensorId t) {
        const Count words = design.shapes[t].tile(least.data());
        const Bits sum = sum_bits(level, t);
        const bool wide = sum > room.word[t] && (reduced_above(level, t) || read_back(level, t));
        return room.taken(t, words) + (wide ? design.widening(level, t, words, sum) : Bits());
    };
    Bits taken;
    PerTensor<double> tiles;
    PerDimension<double> slope;
    std::fill_n(slope.begin(), design.dimensions, 0.0);
    for (const TensorId t : keeps.must) {
        const Bits bits = bits_of(t);
        taken += bits;
        tiles[t] = bits.count();
        if (room.set_aside.has(t)) continue;
        for (const auto [d, step] : design.shapes[t].plain_terms)
            slope[d] += bits.count() * real(step) / real(step * (least[d] - 1) + 1);
        for (const Window& window : design.shapes[t].windows) {
            for (const IndexedRank& rank : window.ranks) {
                const double each = bits.count() / real(rank.length(least.data()));
                for (const auto [d, step] : rank.terms) slope[d] += each * real(std::abs(step));
            }
        }
    }
    constexpr double margin = 1 + 1e-12;
    const double left = room.capacity.count() * margin - taken.count();
    empty_ = left < 0;
    if (empty_) return;
    for (const TensorId t : keeps.may - keeps.must) {
        if (bits_of(t).count() <= left) continue;
        keeps.may.remove(t);
        changed_widths_ = true;
    }
    const int slot = slots_->first_above(level) - 1;
    for (DimensionId d = 0; slot >= 0 && d < design.dimensions; ++d) {
        TripRange& extent = cell(slot, d).extent;
        if (slope[d] * real(extent.most - extent.least) > left)
            narrow(extent, d, 1, extent.least + static_cast<Count>(left / slope[d]));
    }
    if (!empty_ && slot >= 0 && slots_->temporal().has(slot)) fit_volumes(level, least, tiles);
}

}  // namespace tilebound::uneven
