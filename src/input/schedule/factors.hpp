// The factors of a directive, in all their spellings and shorthands.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/schedule/vocabulary.hpp"
#include "input/syntax/fields.hpp"

namespace tilebound::input {

enum class Relation { equal, at_most, at_least, any };

/// `C=4`, `C<=4`, `C>=2`, `P=10,3`, or `C=-1` for any.
struct Factor {
    std::string dimension{};
    Relation relation = Relation::equal;
    Count trips = 1;
    std::optional<Count> residual{};
    Position at{};
};

/// Those of `factors`, and those that the keys for "only", "no iteration" and "must iterate" stand for.
/// A dimension has at most one of each relation.
[[nodiscard]] std::vector<Factor> read_factors(const Fields& directive, Vocabulary& vocabulary, Reader& reader);

/// With its value for an expression over the variables. Nothing, after logging why, for a faulty one.
[[nodiscard]] Field computed(const Field& field, const Vocabulary& vocabulary, Reader& reader);

/// A comment can end up inside a text that is quoted or runs over several lines.
[[nodiscard]] std::string_view without_comment(std::string_view text);

}  // namespace tilebound::input
