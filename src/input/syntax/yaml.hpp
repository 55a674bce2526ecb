// YAML and JSON text to the document tree.
#pragma once

#include <functional>
#include <vector>

#include "input/syntax/node.hpp"

namespace tilebound::input {

/// The tree that a scalar with a tag such as `!include` stands for, or null to keep the scalar.
using Includer = std::function<const Node*(const Node& tagged)>;

/// The root of each document. Throws InputError for bad syntax, and as soon as a limit is passed.
[[nodiscard]] std::vector<const Node*> parse_yaml(const Source& source, Store& store, const Includer& include = {});

}  // namespace tilebound::input
