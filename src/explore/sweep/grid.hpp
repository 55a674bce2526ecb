// The designs of a sweep: their values, and the order in which one shard takes them.
#pragma once

#include <string>
#include <vector>

#include "support/count.hpp"
#include "tilebound/sweep.hpp"

namespace tilebound::explore {

/// Throws InputError for no axis, an empty or repeated one, or too many designs.
[[nodiscard]] Count count_designs(const std::vector<SweepAxis>& axes);

[[nodiscard]] std::vector<std::string> values_of(const std::vector<SweepAxis>& axes, Count design);

/// It strides through the grid, so that any first few designs are spread over all axes and give a useful front.
class Order {
public:
    /// Throws InputError.
    Order(Count designs, Count shard, Count shards);

    [[nodiscard]] Count size() const { return (designs_ - shard_ + shards_) / shards_; }
    [[nodiscard]] Count operator[](Count turn) const { return (turn * shards_ + shard_ - 1) * stride_ % designs_; }

private:
    Count designs_;
    Count shard_;
    Count shards_;
    Count stride_;
};

}  // namespace tilebound::explore
