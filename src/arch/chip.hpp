// The checks of a chip's description.
#pragma once

#include <string>
#include <vector>

#include "support/count.hpp"
#include "tilebound/chip.hpp"

namespace tilebound {

inline constexpr Count max_routers = 1 << 16;

/// Each fault is one sentence.
[[nodiscard]] std::vector<std::string> faults(const Chip& chip);

[[nodiscard]] Count cores_of_one(const Chip& chip);

}  // namespace tilebound
