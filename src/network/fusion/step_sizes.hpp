// The steps that the search gives a shared loop: for each number of trips from two, the smallest that has it.
#pragma once

#include <algorithm>
#include <vector>

#include "support/primes.hpp"

namespace tilebound::network {

class StepSizes {
public:
    /// Each is a multiple of `unit`, which divides the size. With `even`, each divides the size too.
    StepSizes(Count size, Count unit, bool even)
        : units_(size / unit), unit_(unit), divisors_(even ? divisors(size / unit) : std::vector<Count>()) {}

    [[nodiscard]] bool empty() const { return units_ == 1; }
    [[nodiscard]] Count smallest() const { return unit_; }
    [[nodiscard]] Count largest() const { return at_most((units_ - 1) * unit_); }

    /// The limit is at least the smallest.
    [[nodiscard]] Count at_most(Count limit) const {
        if (!divisors_.empty()) return unit_ * *(std::ranges::upper_bound(divisors_, limit / unit_) - 1);
        return unit_ * divide_up(units_, divide_up(units_, limit / unit_));
    }
    /// After the largest comes the whole size.
    [[nodiscard]] Count after(Count step) const {
        if (!divisors_.empty()) return unit_ * *std::ranges::upper_bound(divisors_, step / unit_);
        return unit_ * divide_up(units_, divide_up(units_, step / unit_) - 1);
    }

private:
    Count units_;
    Count unit_;
    std::vector<Count> divisors_;
};

}  // namespace tilebound::network
