// The keys under `mapper` and `model` that set up a run of Timeloop's programs.
#pragma once

#include <optional>

#include "input/syntax/fields.hpp"
#include "tilebound/spec.hpp"

namespace tilebound::input {

[[nodiscard]] TimeloopRun read_timeloop_run(const std::optional<Fields>& mapper, const std::optional<Fields>& model,
                                            Log& log);

}  // namespace tilebound::input
