// The `problem` section, in Timeloop's form or as an Einsum.
#pragma once

#include "expr/formula.hpp"
#include "input/syntax/fields.hpp"
#include "tilebound/problem.hpp"
#include "tilebound/sparsity.hpp"

namespace tilebound::input {

struct ReadProblem {
    /// After an error it still holds the names, if those could be read, and nothing otherwise.
    Problem problem{};
    bool from_einsum = false;
    std::map<std::string, Density> densities{};
};

/// A size may be an expression over the variables and the other sizes.
[[nodiscard]] ReadProblem read_problem(const Fields& section, const expr::Scope& variables, Reader& reader);

}  // namespace tilebound::input
