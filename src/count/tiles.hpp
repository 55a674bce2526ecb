// The tiles and rows that carry the transfers, for a design whose time depends on more than the words.
#pragma once

#include "count/cut_tiles.hpp"
#include "count/fan_out.hpp"
#include "count/transfers.hpp"

namespace tilebound {

/// Holds only scratch memory.
class TileCounter {
public:
    explicit TileCounter(const Design& design) : design_(design), cut_(design) {}

    /// The edges are read only if the tiling is cut.
    void count_streams(const Tiling& tiling, std::span<const DimensionEdge> edges, Transfers& transfers);
    void count_rows(const Tiling& tiling, Transfers& transfers) const;

private:
    [[nodiscard]] Count new_even_tiles(const Tiling& tiling, TensorId tensor, LevelId level) const;

    const Design& design_;
    FanOutCounter fan_out_;
    CutTileCounter cut_;
};

}  // namespace tilebound
