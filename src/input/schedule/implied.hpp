// What a version 0.4 architecture implies for constraints and mappings without saying so.
#pragma once

#include <vector>

#include "input/hardware/dialects.hpp"
#include "input/schedule/directive.hpp"
#include "tilebound/spec.hpp"

namespace tilebound::input {

/// A fan-out's level keeps nothing and has no temporal loops, and a branch of a `!Parallel` bypasses
/// what another keeps. Adds these to the constraints, and fills in the bypasses and splits that the
/// mapping's `directives` leave open. The spec has been read without an error.
void add_implied(const NodeRules& rules, const std::vector<Directive>& directives, Spec& spec);

}  // namespace tilebound::input
