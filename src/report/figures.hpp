// Numbers and names as people read them.
#pragma once

#include <string>
#include <string_view>

#include "support/count.hpp"
#include "tilebound/objective.hpp"
#include "tilebound/settings.hpp"

namespace tilebound::report {

/// "1,234,567".
[[nodiscard]] std::string grouped(Count count);

/// Whole and grouped from 100 on, and with its fraction below that.
[[nodiscard]] std::string rounded(double value);

/// "1 instance", "1,024 instances".
[[nodiscard]] std::string counted(Count count, std::string_view noun);

/// Four significant digits, in the unit from pJ to J that suits the size.
[[nodiscard]] std::string energy(double picojoules);

[[nodiscard]] std::string area(double square_microns);

/// A share of 1. Only none reads "0.0%" and only all reads "100.0%", so that a gap is never rounded away.
[[nodiscard]] std::string percent(double share);

/// "2.5x".
[[nodiscard]] std::string times(double ratio);

[[nodiscard]] inline double share_of(double part, double whole) { return whole > 0 ? part / whole : 0; }

/// A share of 1 as a row of marks, padded to the length of the whole.
[[nodiscard]] std::string bar(double share);

/// A value of this objective, with its unit.
[[nodiscard]] std::string value_of(Objective objective, double value);

/// "1.250 ms", "44.10 MB": four significant digits, with the decimal prefix that suits the size.
[[nodiscard]] std::string in_unit(double value, std::string_view unit);

/// "On tpu, batch 2, weights at int4, -D DRAM.depth=9". Empty if nothing is known.
[[nodiscard]] std::string settings_text(const Settings& settings);

/// "1.250 W, 4.1 TOPS, 3.28 TOPS/W", at two operations for each MAC.
[[nodiscard]] std::string rates_text(Count computes, double energy_pj, double seconds);

/// A user's name with its control characters replaced, so that it cannot break a line or steer a terminal.
[[nodiscard]] std::string printable(std::string_view name);

/// The same, as the content of an element in XML or HTML.
[[nodiscard]] std::string xml_text(std::string_view words);

}  // namespace tilebound::report
