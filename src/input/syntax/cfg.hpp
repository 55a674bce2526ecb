// Timeloop's old .cfg files, in the syntax of libconfig, to the document tree.
#pragma once

#include "input/syntax/node.hpp"

namespace tilebound::input {

/// Follows `@include`. Throws InputError for bad syntax, and as soon as a limit is passed.
[[nodiscard]] const Node& parse_cfg(const Source& source, Store& store);

}  // namespace tilebound::input
