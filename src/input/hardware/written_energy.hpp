// The energies that a component's own attribute gives.
#pragma once

#include <string>
#include <vector>

#include "input/hardware/component.hpp"
#include "tilebound/component.hpp"

namespace tilebound::input {

/// The actions that a hierarchy of levels cannot do without.
[[nodiscard]] std::vector<std::string> essential_actions(const Component& component);

/// One figure for every access or compute, or one for each action.
[[nodiscard]] std::vector<PricedAction> written_actions(Entry written, const Component& component, Log& log);

}  // namespace tilebound::input
