// The top-level keys by which Timeloop's front end steers the tools behind it.
#pragma once

#include "input/syntax/fields.hpp"

namespace tilebound::input {

/// None is acted on, since a file never runs code or sets the environment. Each that would have
/// changed a result gets a warning.
void read_globals(const Fields& top, Reader& reader);

}  // namespace tilebound::input
