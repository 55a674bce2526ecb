// A region is a set of mappings: a range for the trips of each loop and for the extent that it reaches, the tensors
// that each level must and may keep, and the first loops of each level in their order.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "mapper/uneven/slots.hpp"

namespace tilebound::uneven {

/// A question that divides a region in two.
struct Question {
    enum class Kind : std::uint8_t {
        keep,    ///< Does the level `place` keep the tensor `subject`?
        next,    ///< Is the next loop of the slot `place` over the dimension `subject`?
        lead,    ///< Does the first loop from that slot outwards move the tensor `subject`?
        spread,  ///< Do that fan-out's loops over the set of kin `subject` have more than `value` children?
        volume,  ///< Do the extents that a temporal slot reaches along that set multiply to more than `value`?
        trips,   ///< Has that slot's loop over that dimension more than `value` trips?
        extent,  ///< Is the extent that it reaches more than `value`?
    };

    Kind kind = Kind::keep;
    std::uint8_t place = 0;
    std::uint8_t subject = 0;
    Count value = 0;
};

class Region {
public:
    struct Cell {
        TripRange trips;
        TripRange extent;  ///< The product of this loop and those inside it, cut at the size.

        friend bool operator==(const Cell&, const Cell&) = default;
    };

    /// Where a loop of more than one trip is possible and where it is certain: slots for a dimension, and dimensions
    /// for a slot. For a level, the tensors that it keeps.
    struct Presence {
        BitSet may;
        BitSet must;
    };

    struct Order {
        BitSet placed;
        BitSet not_next;
        BitSet not_leading;  ///< The first loop from this slot outwards is over none of these.
        int size = 0;
        std::array<std::uint8_t, max_dimensions> innermost{};
    };

    /// The whole mapspace. It keeps a reference to the slots.
    explicit Region(const Slots& slots);

    /// Keeps the mappings that give this answer, and narrows every range by what follows from it.
    void answer(const Question& question, bool yes);
    /// If so, nothing else may be asked. A region that is not known to be empty may still be.
    [[nodiscard]] bool empty() const { return empty_; }

    [[nodiscard]] const Slots& slots() const { return *slots_; }
    [[nodiscard]] std::span<const Cell> column(DimensionId d) const { return {cells_.data() + (d * width_), width_}; }
    [[nodiscard]] TripRange trips(int slot, DimensionId d) const { return cells_[d * width_ + slot].trips; }
    /// Of one trip of a slot's loop, which is the extent of the slots before it.
    [[nodiscard]] TripRange stride(int slot, DimensionId d) const {
        return slot == 0 ? TripRange{1, 1} : cells_[d * width_ + slot - 1].extent;
    }
    [[nodiscard]] TripRange tile(LevelId level, DimensionId d) const { return stride(slots_->first_above(level), d); }
    [[nodiscard]] const Presence& loops_over(DimensionId d) const { return presence_[d]; }
    [[nodiscard]] const Presence& loops_at(int slot) const { return presence_[first_slot_ + slot]; }
    [[nodiscard]] const Presence& kept(LevelId level) const { return presence_[first_level_ + level]; }
    [[nodiscard]] const Order& order(int slot) const { return orders_[slot]; }
    /// The dimensions over which a temporal slot's next loop may run.
    [[nodiscard]] BitSet next_loops(int slot) const;

    /// The children of a fan-out's loops over a set of kin.
    [[nodiscard]] TripRange spread(int slot, std::size_t kin) const {
        return products_[slot * slots_->kin().size() + kin];
    }
    /// The product of the extents that a temporal slot reaches along a set of kin.
    [[nodiscard]] TripRange volume(int slot, std::size_t kin) const {
        return products_[slot * slots_->kin().size() + kin];
    }
    /// The fewest children of a fan-out's loops over these dimensions.
    [[nodiscard]] Count least_children(int slot, BitSet dimensions) const;
    /// The most children that a fan-out's loops over these dimensions can have together.
    [[nodiscard]] Count most_children(int slot, BitSet dimensions) const;
    /// The least width of an output's unfinished sums.
    [[nodiscard]] Bits sum_bits(LevelId level, TensorId tensor) const;
    /// Whether other instances surely add to the words that an instance of this level holds of an output.
    [[nodiscard]] bool reduced_above(LevelId level, TensorId tensor) const;
    /// The dimensions whose loop at a fan-out may be their last.
    [[nodiscard]] BitSet may_end_at(int slot) const;

private:
    Cell& cell(int slot, DimensionId d) { return cells_[d * width_ + slot]; }
    void narrow(TripRange& range, DimensionId d, Count least, Count most);
    void narrow_trips(int slot, DimensionId d, Count least, Count most);
    void place(int slot, DimensionId d);
    TripRange& product(int slot, std::size_t kin) { return products_[slot * slots_->kin().size() + kin]; }

    // In narrowing.cpp.
    void propagate();
    void narrow_column(DimensionId d);
    void note_presence(DimensionId d);
    void narrow_order(int slot);
    void narrow_mesh(int slot);
    void narrow_spread(int slot, std::size_t kin, Count room);
    void narrow_tiles(LevelId level);
    [[nodiscard]] bool read_back(LevelId level, TensorId tensor) const;

    // In volumes.cpp.
    void narrow_volumes();
    void narrow_volume(int slot, std::size_t kin, TripRange limits);
    /// `tiles` has the bits of each kept tensor's tile at the `least` extents.
    void fit_volumes(LevelId level, const PerDimension<Count>& least, const PerTensor<double>& tiles);

    const Slots* slots_;
    std::size_t width_;
    int first_slot_;
    int first_level_;
    std::vector<Cell> cells_;
    std::vector<Presence> presence_;
    std::vector<Order> orders_;
    std::vector<TripRange> products_;  ///< By slot and set of kin: a spread or a volume.
    bool empty_ = false;

    // What propagation has yet to look at.
    BitSet changed_columns_;
    BitSet changed_slots_;
    BitSet grown_slots_;  ///< Whose least extents have risen.
    bool changed_widths_ = true;
};

}  // namespace tilebound::uneven
