// A problem's `densities` and `commonDensity`.
#pragma once

#include <map>
#include <vector>

#include "expr/formula.hpp"
#include "input/syntax/fields.hpp"
#include "tilebound/problem.hpp"
#include "tilebound/sparsity.hpp"

namespace tilebound::input {

[[nodiscard]] bool is_about_density(Entry entry);

/// By tensor, without those that are dense.
[[nodiscard]] std::map<std::string, Density> read_densities(const std::vector<Entry>& sections, const Problem& problem,
                                                            const expr::Scope& variables, Reader& reader);

}  // namespace tilebound::input
