// What a layer's mask leaves of its plane of queries and keys.
#pragma once

#include <array>

#include "support/count.hpp"
#include "tilebound/workload.hpp"

namespace tilebound::network {

/// Tiles, by whether they are the short last one along the queries, and along the keys.
using TileCounts = std::array<std::array<Count, 2>, 2>;

class MaskShape {
public:
    /// The layer has a mask.
    explicit MaskShape(const Layer& layer);

    /// The share of the plane that is not masked.
    [[nodiscard]] double density() const { return density_; }

    /// Those in which some query sees some key.
    [[nodiscard]] TileCounts live_tiles(Count query_step, Count key_step) const;
    /// The share of the plane that they cover.
    [[nodiscard]] double covered(Count query_step, Count key_step) const;
    /// No tiles as large as these or larger cover less.
    [[nodiscard]] double least_covered(Count query_step, Count key_step) const;

private:
    /// The keys that a row sees are those from `first_key` up to, and without, `end_key`.
    [[nodiscard]] Count first_key(Count row) const;
    [[nodiscard]] Count end_key(Count row) const;

    Mask mask_;
    Count rows_;
    Count keys_;
    double density_ = 1;
};

}  // namespace tilebound::network
