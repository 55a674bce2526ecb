// Counts of words, operations and cycles, and arithmetic on them that cannot silently overflow.
#pragma once

#include <cstdint>
#include <limits>

namespace tilebound {

using Count = std::int64_t;

inline constexpr Count max_count = std::numeric_limits<Count>::max();

/// The product of two counts, or `max_count` where that is too large.
[[nodiscard]] inline Count saturating_product(Count a, Count b) {
    Count product = 0;
    return __builtin_mul_overflow(a, b, &product) ? max_count : product;
}

/// The sum of two counts, or `max_count` where that is too large.
[[nodiscard]] inline Count saturating_sum(Count a, Count b) {
    Count sum = 0;
    return __builtin_add_overflow(a, b, &sum) ? max_count : sum;
}

[[nodiscard]] constexpr Count divide_up(Count a, Count b) { return a / b + (a % b != 0 ? 1 : 0); }

[[nodiscard]] constexpr double real(Count count) { return static_cast<double>(count); }

}  // namespace tilebound
