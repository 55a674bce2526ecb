// Prime factors and divisors of a dimension's size.
#pragma once

#include <vector>

#include "support/count.hpp"

namespace tilebound {

/// Ascending, and each as often as it divides. Quick for any 63-bit number.
[[nodiscard]] std::vector<Count> prime_factors(Count number);

/// Ascending, from 1 to the number itself.
[[nodiscard]] std::vector<Count> divisors(Count number);

}  // namespace tilebound
