// The attributes and prices of a component that go with `sparse_optimizations`.
#pragma once

#include <vector>

#include "input/hardware/component.hpp"
#include "tilebound/component.hpp"
#include "tilebound/sparsity.hpp"

namespace tilebound::input {

[[nodiscard]] LevelSparsity read_sparse_attributes(const Component& level, const std::vector<PricedAction>& actions,
                                                   Log& log);
[[nodiscard]] ComputeSparsity sparse_prices(const std::vector<PricedAction>& actions);

}  // namespace tilebound::input
