#include "options/values.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "options/words.hpp"
#include "support/number_format.hpp"

namespace tilebound::opt {

std::uint64_t whole_number(std::string_view option, const std::string& text, std::uint64_t most) {
    const auto number = number_in<std::uint64_t>(text);
    if (!number || *number > most) refuse_value(option, fmt::format("a whole number from 0 to {}", most), text);
    return *number;
}

double positive_number(std::string_view option, const std::string& text) {
    const auto number = number_in<double>(text);
    if (!number || !std::isfinite(*number) || *number <= 0) refuse_value(option, "a number above 0", text);
    return *number;
}

double time_limit(std::string_view option, const std::string& text) {
    return text == "inf" ? HUGE_VAL : positive_number(option, text);
}

std::int64_t token_count(std::string_view option, const std::string& text) {
    const bool thousands = text.ends_with('k') || text.ends_with('K');
    const auto number = number_in<std::int32_t>(text.substr(0, text.size() - (thousands ? 1 : 0)));
    return thousands && number > 0 ? std::int64_t{1024} * number.value_or(0) : positive_count(option, text);
}

std::int64_t positive_count(std::string_view option, const std::string& text) {
    const auto number = number_in<std::int64_t>(text);
    if (!number || *number < 1) refuse_value(option, "a whole number from 1 up", text);
    return *number;
}

double fraction(std::string_view option, const std::string& text) {
    const bool is_percentage = text.ends_with('%');
    const double number = number_in<double>(is_percentage ? text.substr(0, text.size() - 1) : text).value_or(-1);
    const double share = is_percentage ? number / 100 : number;
    if (!(share >= 0 && share < 1))
        refuse_value(option, "a fraction below 1, such as 0.05, or a percentage, such as 5%", text);
    return share;
}

Density density(std::string_view option, const std::string& text) {
    const std::size_t colon = text.find(':');
    const bool is_pattern = colon != std::string::npos;
    const double share = number_in<double>(text.substr(0, colon)).value_or(-1);
    const double of = is_pattern ? number_in<unsigned>(text.substr(colon + 1)).value_or(0) : 1;
    if (!(share >= 0 && share <= of && of > 0))
        refuse_value(option, "a density from 0 to 1, or a pattern such as 2:4", text);
    return {is_pattern ? Density::Kind::structured : Density::Kind::uniform, share / of};
}

Strategy strategy(std::string_view option, const std::string& text) {
    if (text == "heuristic") return Strategy::heuristic;
    if (text == "exhaustive") return Strategy::exhaustive;
    if (text != "exact") refuse_value(option, "exact, heuristic or exhaustive", text);
    return Strategy::exact;
}

MapspaceKind mapspace_kind(std::string_view option, const std::string& text) {
    if (text == "timeloop") return MapspaceKind::timeloop;
    if (text != "full") refuse_value(option, "full or timeloop", text);
    return MapspaceKind::full;
}

std::vector<Objective> objective_list(std::string_view option, const std::string& text) {
    std::vector<Objective> objectives;
    for (std::string_view rest = text;;) {
        const std::size_t comma = rest.find(',');
        const std::string_view name = rest.substr(0, comma);
        const auto objective = objective_named(name);
        if (!objective)
            refuse_value(option, "edp, energy, delay or last-level-accesses, or a list such as delay,energy", name);
        objectives.push_back(*objective);
        if (comma == std::string_view::npos) return objectives;
        rest.remove_prefix(comma + 1);
    }
}

Counting counting(std::string_view option, const std::string& text) {
    if (text != "exact" && text != "timeloop") refuse_value(option, "exact or timeloop", text);
    return text == "exact" ? Counting::exact : Counting::timeloop;
}

WorkloadOptions::Phases phases(std::string_view option, const std::string& text) {
    if (text == "prefill") return WorkloadOptions::Phases::prefill;
    if (text == "decode") return WorkloadOptions::Phases::decode;
    if (text != "both") refuse_value(option, "both, prefill or decode", text);
    return WorkloadOptions::Phases::both;
}

std::optional<Schedule> schedule(std::string_view option, const std::string& text) {
    if (text == "kernel") return Schedule::kernel;
    if (text == "pipeline") return Schedule::pipeline;
    if (text == "bsp") return Schedule::bsp;
    if (text == "best") return std::nullopt;
    throw InputError(fmt::format("{} takes kernel, pipeline, bsp or best, not '{}'", option, text));
}

NumberFormat precision_format(std::string_view option, const std::string& text) {
    if (const auto format = format_named(text)) return *format;
    refuse_value(option, known_formats, text);
}

}  // namespace tilebound::opt
