// The `network` section: a list of Einsums, joined by the names of their tensors.
#pragma once

#include <set>
#include <string>

#include "expr/formula.hpp"
#include "input/syntax/fields.hpp"
#include "input/syntax/jinja.hpp"
#include "tilebound/workload.hpp"

namespace tilebound::input {

/// The shared sizes, which a define replaces.
[[nodiscard]] std::set<std::string> size_names(Entry section);

[[nodiscard]] Workload read_einsum_list(Entry section, const Defines& defines, const expr::Scope& variables,
                                        Store& store, Reader& reader);

}  // namespace tilebound::input
