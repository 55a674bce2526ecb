// The common dataflows by name, as portable constraints on a design's array and its innermost level.
#pragma once

#include "input/syntax/fields.hpp"
#include "tilebound/architecture.hpp"

namespace tilebound::input {

/// A section of constraints, or nothing for `free` or after logging why.
[[nodiscard]] Field dataflow_constraints(Entry dataflow, const Architecture& architecture, Reader& reader);

}  // namespace tilebound::input
