// The values of options, from their text. Each throws an InputError that says what would be right.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tilebound/network.hpp"
#include "tilebound/search.hpp"

namespace tilebound::opt {

[[nodiscard]] std::uint64_t whole_number(std::string_view option, const std::string& text, std::uint64_t most);

/// Finite and above zero.
[[nodiscard]] double positive_number(std::string_view option, const std::string& text);

/// Above zero, or `inf` for none.
[[nodiscard]] double time_limit(std::string_view option, const std::string& text);

/// From 1 up.
[[nodiscard]] std::int64_t positive_count(std::string_view option, const std::string& text);

/// From 0 up to, but without, 1; or a percentage.
[[nodiscard]] double fraction(std::string_view option, const std::string& text);

/// A share, which is uniform, or n of every m as in `2:4`, which is structured.
[[nodiscard]] Density density(std::string_view option, const std::string& text);

[[nodiscard]] Strategy strategy(std::string_view option, const std::string& text);

[[nodiscard]] MapspaceKind mapspace_kind(std::string_view option, const std::string& text);

/// One or more names with commas between them.
[[nodiscard]] std::vector<Objective> objective_list(std::string_view option, const std::string& text);

[[nodiscard]] Counting counting(std::string_view option, const std::string& text);

/// It may end in k, for 1,024.
[[nodiscard]] std::int64_t token_count(std::string_view option, const std::string& text);
[[nodiscard]] WorkloadOptions::Phases phases(std::string_view option, const std::string& text);

/// Nothing for the best.
[[nodiscard]] std::optional<Schedule> schedule(std::string_view option, const std::string& text);

/// A number, or the name of a format such as bf16.
[[nodiscard]] NumberFormat precision_format(std::string_view option, const std::string& text);

}  // namespace tilebound::opt
