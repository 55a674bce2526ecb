// How a tile slides along a window a*x + b*y whose coefficients have one sign, where a loop over x is the first to move
// it.
//
// That loop's own steps fetch a slab. A step of an outer loop fetches the whole tile, unless its jump is the slide or
// zero. Only a loop over x can carry the slide on, and only one over y can undo the rewinding of x, or the reverse.
#pragma once

#include <array>

#include "mapper/uneven/passes.hpp"
#include "mapper/uneven/window_words.hpp"

namespace tilebound::uneven {

class Slide {
public:
    /// `end` is where the loops over other ranks have surely begun.
    Slide(const Region& region, Passes& passes, const Shape& shape, LevelId child, int slot, DimensionId x,
          const Reach& end);

    /// Whether it can fetch less than every tile whole.
    [[nodiscard]] bool saves() const { return overlaps_ || moving_share() < 1; }
    struct Words {
        double all = 0;   ///< If no pass has one trip.
        double sure = 0;  ///< Whatever such a pass saves.
    };
    /// Along the window, for the instances that the `counted` slots tell apart.
    [[nodiscard]] Words words(Indices& indices, BitSet counted) const;
    /// The least share of the steps that bring new words.
    [[nodiscard]] double moving_share() const { return moving_share_; }
    /// Whether a pass of one trip may cost less than `words` has for it, even once.
    [[nodiscard]] bool hides_lone_trip() const { return beyond_ < 1; }
    /// The most of those words that a pass of one trip takes, given its share of the trips.
    [[nodiscard]] double lone_share(double of_trips) const;

private:
    /// The best that an outer loop's jump can be.
    enum class Landing { elsewhere, slide, zero };

    /// The loops up to one that makes the tile start anew.
    struct Run {
        BitSet slots;  ///< Over x, that can carry the slide on.
        Landing landing = Landing::elsewhere;
    };

    /// The most steps that bring no new word, as a share. Loops over `before` may lie inside the sliding one.
    [[nodiscard]] double still_share(Passes& passes, BitSet before) const;
    [[nodiscard]] Run run_until(Passes& passes, const Reach& end, const Reach& other_end) const;
    [[nodiscard]] Landing landing(const Passes& passes, BitSet over_x, BitSet over_y) const;

    const Region* region_;
    int slot_;
    DimensionId x_;
    DimensionId y_;
    BitSet inside_;
    WindowSide along_x_;
    WindowSide along_y_;
    double gap_ = 0;
    bool overlaps_ = false;
    double moving_share_ = 1;
    /// Most runs end at a loop that moves nothing. The share `beyond_` of them passes it.
    std::array<Run, 2> runs_;
    double beyond_ = 1;
};

}  // namespace tilebound::uneven
