#include "report/figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tilebound::report {
namespace {

/// Four significant digits of a value from 1 to 1,000, with the zeros that keep a column even.
std::string four_digits(double value) {
    if (value == 0) return "0";
    if (value < 0.9995 || value >= 1e6) return fmt::format("{:.4g}", value);
    return fmt::format("{:.{}f}", value, value < 9.9995 ? 3 : value < 99.995 ? 2 : 1);
}

}  // namespace

std::string grouped(Count count) {
    std::string text = std::to_string(count);
    const std::size_t sign = count < 0 ? 1 : 0;
    for (std::size_t end = text.size(); end > sign + 3; end -= 3) text.insert(end - 3, ",");
    return text;
}

std::string rounded(double value) {
    return value >= 99.95 && value < 1e18 ? grouped(std::llround(value)) : fmt::format("{:.3g}", value);
}

std::string counted(Count count, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string energy(double picojoules) {
    constexpr std::array units{"pJ", "nJ", "uJ", "mJ", "J"};
    double value = picojoules;
    std::size_t unit = 0;
    for (; value >= 999.95 && unit + 1 < units.size(); ++unit) value /= 1000;
    return fmt::format("{} {}", four_digits(value), units.at(unit));
}

std::string area(double square_microns) {
    if (square_microns >= 1e5) return four_digits(square_microns / 1e6) + " mm^2";
    return rounded(square_microns) + " um^2";
}

std::string percent(double share) {
    if (share > 0 && share < 0.0005) return "<0.1%";
    if (share >= 0.9995 && share < 1 - 1e-12) return ">99.9%";
    return fmt::format("{:.1f}%", 100 * share);
}

std::string times(double ratio) { return ratio >= 99.95 ? rounded(ratio) + "x" : fmt::format("{:.1f}x", ratio); }

std::string bar(double share) {
    constexpr int whole = 25;
    std::string text(share > 0 ? std::lround(std::min(share, 1.0) * whole) : 0, '#');
    text.resize(whole, ' ');
    return text;
}

std::string value_of(Objective objective, double value) {
    if (objective == Objective::energy) return energy(value);
    if (objective == Objective::edp) return fmt::format("{:.3e} pJ x cycles", value);
    const std::string_view unit = objective == Objective::delay ? "cycle" : "word";
    return value < 9e18 ? counted(static_cast<Count>(value), unit) : fmt::format("{:.4g} {}s", value, unit);
}

std::string in_unit(double value, std::string_view unit) {
    constexpr std::array prefixes{"p", "n", "u", "m", "", "k", "M", "G", "T", "P"};
    std::size_t prefix = 4;
    for (; value >= 999.95 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
    for (; value > 0 && value < 0.99995 && prefix > 0; --prefix) value *= 1000;
    return fmt::format("{} {}{}", four_digits(value), prefixes.at(prefix), unit);
}

std::string settings_text(const Settings& settings) {
    std::string text;
    const auto add = [&](const std::string& part) { text += (text.empty() ? "" : ", ") + printable(part); };
    if (!settings.design.empty()) add("On " + settings.design);
    if (settings.batch) add("batch " + grouped(*settings.batch));
    if (settings.context) add("context " + grouped(*settings.context));
    if (settings.generate) add(counted(*settings.generate, "new token"));
    if (settings.precision) add("precision " + settings.precision->name);
    if (settings.weight_precision) add("weights " + settings.weight_precision->name);
    if (settings.kv_precision) add("KV cache " + settings.kv_precision->name);
    for (const auto& [name, value] : settings.defines) add(fmt::format("-D {}={}", name, value));
    return text;
}

std::string rates_text(Count computes, double energy_pj, double seconds) {
    return fmt::format("{}, {:.3g} TOPS, {:.3g} TOPS/W", in_unit(share_of(energy_pj * 1e-12, seconds), "W"),
                       share_of(2e-12 * real(computes), seconds), share_of(2 * real(computes), energy_pj));
}

std::string printable(std::string_view name) {
    std::string text(name);
    for (char& letter : text) {
        if (static_cast<unsigned char>(letter) < ' ' || letter == '\x7f') letter = '?';
    }
    return text;
}

std::string xml_text(std::string_view words) {
    std::string text;
    for (const char letter : printable(words))
        text += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : letter == '&' ? "&amp;" : std::string(1, letter);
    // XML has no U+FFFE and U+FFFF.
    for (const char* banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
        for (std::size_t at = text.find(banned); at != std::string::npos; at = text.find(banned, at))
            text.replace(at, 3, "?");
    }
    return text;
}

}  // namespace tilebound::report
