// Nodes as numbers, names and lists. Each function takes an entry that may be absent, and gives
// nothing for an absent one, or for a malformed one after logging why.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/syntax/log.hpp"
#include "input/syntax/node.hpp"
#include "support/count.hpp"

namespace tilebound::input {

using Field = std::optional<Entry>;

/// Logs "depth must be EXPECTED, not 'lots'".
void mismatch(Entry entry, std::string_view expected, Log& log);

[[nodiscard]] std::optional<Count> integer(const Field& field, Log& log);
[[nodiscard]] std::optional<Count> integer_from(Count least, const Field& field, Log& log);
/// Always finite.
[[nodiscard]] std::optional<double> number(const Field& field, Log& log);
[[nodiscard]] std::optional<bool> boolean(const Field& field, Log& log);
/// One line of text, not empty, without the spaces around it.
[[nodiscard]] std::optional<std::string> name(const Field& field, Log& log);

/// The items of a list. An empty value has none.
[[nodiscard]] std::vector<Entry> list(const Field& field, Log& log);
/// As `list`, but a lone scalar is a list of one.
[[nodiscard]] std::vector<Entry> one_or_list(const Field& field, Log& log);
/// The entries of a map. An empty value has none.
[[nodiscard]] std::vector<Entry> entries(const Field& field, Log& log);

/// Whether the value asks for nothing: empty, zero or false.
[[nodiscard]] bool is_neutral(const Node& node);

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::optional<double> parse_number(std::string_view text);
/// A whole number in decimal or hexadecimal, or one such as `1e3` or `64.0`.
[[nodiscard]] std::optional<Count> parse_integer(std::string_view text);

}  // namespace tilebound::input
