// The top-level keys of a run's files, each under the name of the section that it stands for.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/syntax/fields.hpp"

namespace tilebound::input {

/// Whether a map has this key, in any letter case.
[[nodiscard]] bool has_key(const Node& map, std::string_view key);

/// Whether a value in any of the sections holds this name as a word, as an expression that uses it would.
[[nodiscard]] bool is_mentioned(const std::vector<Entry>& sections, std::string name);

/// An error unless the `format` of a JSON file is one that this release reads.
void check_format(Entry format, Log& log);

/// Appends those of one file's documents. `as_constraints` is for a file of `LoadOptions::constraint_files`.
void add_sections(const std::vector<const Node*>& roots, bool as_constraints, std::vector<Entry>& sections,
                  Store& store, Log& log);

/// The keys of sections that several files may share, with `more` among them.
[[nodiscard]] std::optional<Fields> merged(const std::vector<Entry>& sections, Reader& reader,
                                           std::vector<Entry> more = {});

/// Accepts the sections that have no bearing on a mapping's cost, and refuses those that are not supported.
void settle_other_sections(const Fields& top, Reader& reader);

[[nodiscard]] bool is_architecture(Entry section);

/// After the files that have its architecture.
[[nodiscard]] std::string design_name(const std::vector<Entry>& sections);

}  // namespace tilebound::input
