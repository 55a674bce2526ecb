// The steps in which some instance of a level needs a new tile, where edges cut the tiles.
//
// A step needs none if its jump is zero or the slide, no instance wakes from being idle, and each tile lies within the
// one before. That is decided dimension by dimension, or window by window, so such steps of one loop are a product.
#pragma once

#include <span>
#include <vector>

#include "count/edges.hpp"

namespace tilebound {

/// Holds only scratch memory.
class CutTileCounter {
public:
    explicit CutTileCounter(const Design& design) : design_(design) {}

    [[nodiscard]] Count new_tiles(const Tiling& tiling, std::span<const DimensionEdge> edges, TensorId tensor,
                                  LevelId level);

private:
    /// Steps that do the same along one dimension, and wake no instance.
    struct Change {
        Count steps = 0;
        Count jump = 0;
        Count growth = 0;  ///< The most by which the side of an instance's block grows.
    };

    void list_changes(const DimensionEdge& edge, Count extent, LevelId level, const TemporalLoop* advancing,
                      std::vector<Change>& changes);
    /// Over the combinations of changes along the `open` dimensions, with the others as chosen. The jump must be
    /// that of one trip of `slider`, or without one zero.
    [[nodiscard]] Count served_steps(const Window& window, BitSet open, const TemporalLoop* slider);

    const Design& design_;
    EdgeClasses steps_;
    EdgeClasses instances_;
    PerDimension<std::vector<Change>> changes_;
    PerDimension<const Change*> chosen_{};
};

}  // namespace tilebound
