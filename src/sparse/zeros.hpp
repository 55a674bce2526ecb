// What a tensor's density says about its tiles.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "mapping/shape.hpp"
#include "tilebound/sparsity.hpp"

namespace tilebound::sparse {

/// A tile is given by the extents of the operations that touch it. Threads may share one.
class Zeros {
public:
    /// Throws InputError for a density that is malformed or does not suit the tensor.
    Zeros(const Problem& problem, const Tensor& tensor, Density density);

    [[nodiscard]] double share() const { return share_; }
    /// Whether the fullest tile of any size has at least the tensor's share of nonzeros.
    [[nodiscard]] bool is_even() const {
        return density_.kind == Density::Kind::structured || density_.kind == Density::Kind::uniform;
    }
    [[nodiscard]] bool is_structured() const { return density_.kind == Density::Kind::structured; }
    [[nodiscard]] Count words(const Count* extents) const;

    /// The chance that a tile has a nonzero. It is never below the share.
    [[nodiscard]] double occupied(const Count* extents) const;
    /// The nonzeros that a tile does not exceed, with this chance.
    [[nodiscard]] Count most(const Count* extents, double confidence) const;
    /// The mean number of blocks that a tile's nonzeros fill, the last perhaps in part.
    [[nodiscard]] double blocks(const Count* extents, Count block) const;
    /// The share of all nonzeros that tiles with room for this many cannot hold.
    [[nodiscard]] double share_beyond(const Count* extents, Count room) const;
    /// The mean nonzeros of the fullest of so many independent tiles, over those of any tile.
    [[nodiscard]] double fullest_over_mean(const Count* extents, Count tiles) const;

private:
    /// The chance of each number of nonzeros in a tile, fewest first.
    using Chances = std::vector<std::pair<Count, double>>;

    [[nodiscard]] const Chances& chances(const Count* extents) const;
    [[nodiscard]] Chances counted(const std::vector<Count>& sides) const;
    void check(const std::string& name) const;

    Density density_;
    std::vector<IndexedRank> ranks_;
    std::vector<Count> shape_;
    Count size_ = 1;
    Count nonzeros_ = 0;
    double share_ = 1;
    mutable std::mutex mutex_;
    mutable std::map<std::vector<Count>, Chances> known_;
};

}  // namespace tilebound::sparse
