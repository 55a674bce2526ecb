// Files to a Spec. Reading guide: source decodes a file, yaml parses it into the tree of node,
// fields and values read that tree, and one file for each section lowers it to plain values.
#pragma once

#include <string>
#include <vector>

#include "input/syntax/node.hpp"
#include "tilebound/energy.hpp"
#include "tilebound/spec.hpp"

namespace tilebound::input {

[[nodiscard]] Spec read_spec(const std::vector<std::string>& files, const LoadOptions& options);

/// The same, with one more top-level section from elsewhere.
[[nodiscard]] Spec read_spec_with(Entry section, const std::vector<std::string>& files, const LoadOptions& options);

/// What `tilebound energy` reads. Its sections are lowered in `lower_inventory`, where one that
/// refers to components, such as action counts, follows their prices.
struct Inventory {
    std::vector<ComponentPrices> components{};
    std::optional<EnergyUse> use{};
    std::vector<Diagnostic> warnings{};
};

/// Prices every component of the architecture, whatever its class, or takes the rows of an ERT and
/// an ART alone. It needs no problem, mapping or compute unit. Throws InputError.
[[nodiscard]] Inventory read_inventory(const std::vector<std::string>& files, const LoadOptions& options);

}  // namespace tilebound::input
