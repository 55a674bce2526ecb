// How Nsight Compute spells metrics, units and numbers.
#pragma once

#include <optional>
#include <string_view>

#include "gpu/roofline_launch.hpp"

namespace tilebound::input::ncu {

/// By its name or its label on a section's page, where only the unit tells some apart. Nothing if it is of no use.
[[nodiscard]] std::optional<gpu::Metric> metric_named(std::string_view name, std::string_view unit);

/// 1e3 for "Kbyte", and 1e9 for "cycle/nsecond".
[[nodiscard]] std::optional<double> unit_scale(std::string_view unit);

struct Number {
    double value = 0;
    char decimal_mark = 0;  ///< The one that its spelling proves.
    /// The mark of a number like 1,234. `value` takes it for a decimal one, and is otherwise a thousand times more.
    char doubtful_mark = 0;
};

/// From 0 up, in any locale.
[[nodiscard]] std::optional<Number> number_in(std::string_view text);

}  // namespace tilebound::input::ncu
