// A component's attributes as a level or a compute unit, still without prices.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "input/hardware/component.hpp"
#include "tilebound/architecture.hpp"

namespace tilebound::input {

/// The tensors that an attribute may name.
struct KnownTensors {
    std::vector<std::string> names{};
    bool of_network = false;  ///< Then an unlike name only gets a warning, as the design may serve other networks.
};

[[nodiscard]] Level read_level(const Component& component, const KnownTensors& tensors, double cycle_seconds, Log& log);
[[nodiscard]] Compute read_compute(const Component& component, Log& log);

/// For a run that only prices components, and has no use for those that describe a level.
void accept_model_attributes(const Fields& attributes);

/// For the keys beside a node's `name`, among which an attribute has lost its indent.
void expect_no_attributes(const Fields& node);

/// Where this member of a Level or a Compute was written.
[[nodiscard]] Position position_of(const Component& component, std::string_view member);

/// Whether the level only stands for a fan-out, and costs nothing.
[[nodiscard]] bool is_dummy(const Component& component);

}  // namespace tilebound::input
