// Figures as a datasheet writes them. Each function gives nothing for a text without such a unit.
#pragma once

#include <optional>
#include <string_view>

#include "input/syntax/formulas.hpp"

namespace tilebound::input {

/// "12 GiB", "64 kB".
[[nodiscard]] std::optional<double> bytes_in(std::string_view text);
/// "51.2 GB/s", "100 Gb/s".
[[nodiscard]] std::optional<double> bytes_a_second_in(std::string_view text);
/// "100 ns".
[[nodiscard]] std::optional<double> seconds_in(std::string_view text);
/// "0.25 pJ", or "5 pJ/bit" for an access of so many bits.
[[nodiscard]] std::optional<double> picojoules_in(std::string_view text, double bits);
/// "500 MHz".
[[nodiscard]] std::optional<double> hertz_in(std::string_view text);

/// Replaces a `clock` that has a unit by `global_cycle_seconds`, and with `sizes` such a `size` by `sizeKB`, which are
/// what classes and estimators read. An `area` with a unit and a percentage become bare numbers.
void settle_units(Evaluated& attributes, bool sizes, Reader& reader);

}  // namespace tilebound::input
