// The `mapping` section. Whether the mapping can run is not decided here.
#pragma once

#include "input/schedule/directive.hpp"
#include "input/schedule/vocabulary.hpp"
#include "tilebound/mapping.hpp"

namespace tilebound::input {

/// Lists every level, outermost first, and no loop of one trip. Directives for the same loops add up, and
/// what `implied` fixes stands wherever they are silent.
[[nodiscard]] Mapping lower_mapping(const Directives& directives, const Constraints& implied,
                                    const Vocabulary& vocabulary, Log& log);

/// Whether the fixed factors leave nothing of any dimension to place.
[[nodiscard]] bool fixes_every_loop(const Constraints& constraints, const Problem& problem);

}  // namespace tilebound::input
