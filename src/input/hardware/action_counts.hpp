// Accelergy's action counts, priced.
#pragma once

#include <vector>

#include "input/syntax/fields.hpp"
#include "tilebound/energy.hpp"

namespace tilebound::input {

/// The counts of all the sections add up. A count under a range is that of the whole range.
[[nodiscard]] EnergyUse read_action_counts(const std::vector<Entry>& sections,
                                           const std::vector<ComponentPrices>& components, Reader& reader);

}  // namespace tilebound::input
