// The estimators that need nothing installed. docs/energy.md lists their classes.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "tilebound/estimator.hpp"

namespace tilebound::energy {

/// The warning of each estimate that had to choose a node.
inline constexpr std::string_view default_technology_warning = "no 'technology' is given, so it is priced at 65 nm";

/// They answer with specificity 0, so that any plug-in that knows a component wins over them.
[[nodiscard]] std::vector<std::shared_ptr<const Estimator>> builtin_estimators();

[[nodiscard]] bool is_builtin_class(std::string_view name);

}  // namespace tilebound::energy
