// The `compound_components` sections.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "energy/compound.hpp"
#include "input/syntax/fields.hpp"

namespace tilebound::input {

/// The sections add up, and a user's class replaces a shipped spec's.
[[nodiscard]] energy::Classes read_classes(const std::vector<Entry>& sections, Reader& reader);

/// The attributes that a class declares, or that its expressions mention.
[[nodiscard]] std::set<std::string> attributes_read_by(const energy::CompoundClass& definition);

}  // namespace tilebound::input
