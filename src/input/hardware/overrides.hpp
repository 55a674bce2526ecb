// The section `calibration`: values by level that replace those of an architecture in any dialect.
#pragma once

#include "input/syntax/fields.hpp"
#include "tilebound/architecture.hpp"

namespace tilebound::input {

/// Of several sections, the later wins.
void apply_overrides(const Fields& top, Architecture& architecture, Reader& reader);

}  // namespace tilebound::input
