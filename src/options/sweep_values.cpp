#include "options/sweep_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "options/words.hpp"

namespace tilebound::opt {
namespace {

/// A number, and any unit after it.
struct Measure {
    std::optional<double> number{};
    std::string unit{};

    explicit Measure(const std::string& text) : number(number_in<double>(text)) {
        const std::size_t end = text.find_first_not_of("0123456789.");
        if (number || end == 0 || end == std::string::npos) return;
        unit = parts_of(text.substr(end), "\n").front();
        const auto is_letter = [](unsigned char c) { return std::isalpha(c) != 0 || c == '/'; };
        if (std::ranges::all_of(unit, is_letter)) number = number_in<double>(text.substr(0, end));
    }

    /// In a unit that differs at most in its prefix.
    [[nodiscard]] std::optional<double> in(const std::string& other) const {
        const auto split = [](const std::string& text) -> std::pair<double, std::string> {
            for (const auto& [prefix, scale] : {std::pair<std::string_view, double>{"Ki", 0x1p10},
                                                {"Mi", 0x1p20},
                                                {"Gi", 0x1p30},
                                                {"Ti", 0x1p40},
                                                {"k", 1e3},
                                                {"K", 1e3},
                                                {"M", 1e6},
                                                {"G", 1e9},
                                                {"T", 1e12}}) {
                if (text.starts_with(prefix)) return {scale, text.substr(prefix.size())};
            }
            return {1, text};
        };
        if (!number || unit.empty() != other.empty() || split(unit).second != split(other).second) return std::nullopt;
        return *number * split(unit).first / split(other).first;
    }
};

void add_item(std::string_view option, const std::string& item, std::vector<std::string>& values) {
    constexpr std::size_t most = 1'000'000;
    const std::vector<std::string> parts = parts_of(item, ":");
    const auto [from, unit] = Measure(parts.front());
    if (parts.size() == 1 || !from) return values.push_back(item);
    const auto to = Measure(parts[1]).in(unit);
    const std::string step_text = parts.size() > 2 ? parts[2] : "1" + unit;
    const bool multiplies = step_text.starts_with('x') || step_text.starts_with('*');
    const double step = Measure(step_text.substr(multiplies ? 1 : 0)).in(multiplies ? "" : unit).value_or(0);
    const bool rises = multiplies ? step > 1 && *from > 0 : step > 0;
    if (parts.size() > 3 || !to || !rises || !(*from <= *to) || !std::isfinite(*to - *from + step))
        refuse_value(option, "a rising range such as 1:8, 0:100:25 or 64:4096:x2", item);
    const double steps = multiplies ? std::log(*to / *from) / std::log(step) : (*to - *from) / step;
    if (steps + static_cast<double>(values.size()) >= most)
        throw InputError(fmt::format("'{}' has more values than the limit of {} designs", item, most));
    // The last value is kept in spite of rounding, and no digits of it are shown.
    for (int i = 0; i <= static_cast<int>(steps + 1e-9); ++i)
        values.push_back(fmt::format("{:.15g}{}", multiplies ? *from * std::pow(step, i) : *from + i * step, unit));
}

double with_unit(std::string_view option, const std::string& text, const std::map<std::string, double>& units,
                 std::string_view wanted) {
    for (const auto& [unit, size] : units) {
        if (!text.ends_with(unit)) continue;
        const double number =
            number_in<double>(parts_of(text.substr(0, text.size() - unit.size()), "\n").front()).value_or(0);
        if (number > 0 && std::isfinite(number * size)) return number * size;
    }
    refuse_value(option, wanted, text);
}

}  // namespace

SweepAxis sweep_axis(std::string_view option, const std::string& text) {
    constexpr std::string_view form = "NAME=VALUES, as in Buffer.depth=512,1024 or rows=4:32:4";
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) refuse_value(option, form, text);
    SweepAxis axis{parts_of(text.substr(0, equals), "=").front()};
    for (const std::string& item : parts_of(text.substr(equals + 1), ",")) {
        if (item.empty() || axis.name.empty()) refuse_value(option, form, text);
        add_item(option, item, axis.values);
    }
    const auto with_unit = std::ranges::find_if(axis.values, [](const std::string& value) {
        const Measure measure(value);
        return measure.number &&
               (measure.unit.ends_with('B') || measure.unit.ends_with("Hz") || measure.unit.ends_with("/s"));
    });
    if (with_unit != axis.values.end() &&
        std::ranges::any_of(axis.values, [](const std::string& value) { return number_in<double>(value).has_value(); }))
        refuse_value(option, fmt::format("a unit on every value, as on {}", *with_unit), text);
    // A list such as 1,024,2,048 repeats a value or starts one with 0.
    std::set<std::string_view> seen;
    for (const std::string& value : axis.values) {
        if (value.size() == 3 && value.starts_with('0') && number_in<int>(value))
            refuse_value(option, "numbers without commas inside them", text);
        if (!seen.insert(value).second)
            throw InputError(fmt::format("{} gives '{}' the value {} twice", option, axis.name, value));
    }
    return axis;
}

double square_microns(std::string_view option, const std::string& text) {
    return with_unit(option, text, {{"mm2", 1e6}, {"mm^2", 1e6}, {"mm²", 1e6}, {"um2", 1}, {"um^2", 1}, {"µm²", 1}},
                     "an area with its unit, such as 12mm2 or 80000um2");
}

double watts(std::string_view option, const std::string& text) {
    return with_unit(option, text, {{"W", 1}, {"mW", 1e-3}, {"uW", 1e-6}, {"µW", 1e-6}},
                     "a power with its unit, such as 2W or 350mW");
}

void read_shard(std::string_view option, const std::string& text, SweepOptions& options) {
    const std::vector<std::string> parts = parts_of(text, "/");
    options.shard = number_in<std::int64_t>(parts.front()).value_or(0);
    options.shards = number_in<std::int64_t>(parts.back()).value_or(0);
    if (parts.size() != 2 || options.shard < 1 || options.shard > options.shards)
        refuse_value(option, "I/N with I from 1 to N, as in 3/8", text);
}

}  // namespace tilebound::opt
