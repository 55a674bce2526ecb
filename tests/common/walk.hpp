// The literal simulator: the reference that the closed-form model is held to.
#pragma once

#include "tilebound/architecture.hpp"
#include "tilebound/mapping.hpp"
#include "tilebound/problem.hpp"
#include "tilebound/result.hpp"

namespace tilebound::sim {

/// Executes a legal mapping, every step of every instance, and counts the words that move. It
/// shares no counting code with the model, and takes time in proportion to the operations.
[[nodiscard]] Result walk(const Problem& problem, const Architecture& architecture, const Mapping& mapping,
                          bool forwarding);

}  // namespace tilebound::sim
