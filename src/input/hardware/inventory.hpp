// The prices of every component, whether or not it has a place in the hierarchy of levels.
#pragma once

#include <optional>
#include <vector>

#include "input/syntax/fields.hpp"
#include "tilebound/spec.hpp"

namespace tilebound::input {

/// Those of the architecture or, without one, the rows of the ERT and the ART.
[[nodiscard]] std::vector<ComponentPrices> read_all_prices(const Fields& top, const std::optional<Fields>& architecture,
                                                           const LoadOptions& options, Reader& reader);

}  // namespace tilebound::input
