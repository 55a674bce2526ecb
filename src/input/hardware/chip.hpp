// The `chip` section: the mesh of cores, its links and its ports.
#pragma once

#include <optional>

#include "expr/formula.hpp"
#include "input/syntax/fields.hpp"
#include "tilebound/chip.hpp"

namespace tilebound::input {

/// Nothing where no file has the section. The cycle turns bytes a second into bytes a cycle.
[[nodiscard]] std::optional<Chip> read_chip(const Fields& top, const expr::Scope& variables, double cycle_seconds,
                                            Reader& reader);

}  // namespace tilebound::input
