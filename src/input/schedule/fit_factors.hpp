// Factors that were fixed for a whole network, made to fit one of its layers.
#pragma once

#include "input/schedule/directive.hpp"

namespace tilebound::input {

/// From the innermost level outwards, a fixed factor falls to the largest divisor of what is left of its
/// dimension, and a lower bound to no more than is left.
void fit_factors(Directives& directives, const Architecture& architecture, const Vocabulary& vocabulary);

}  // namespace tilebound::input
