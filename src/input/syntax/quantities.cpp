#include "input/syntax/quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "support/names.hpp"

namespace tilebound::input {
namespace {

std::optional<double> amount_in(std::string_view text,
                                std::initializer_list<std::pair<std::string_view, double>> units) {
    text = trimmed(text);
    for (const auto& [unit, scale] : units) {
        if (!text.ends_with(unit)) continue;
        if (const auto amount = parse_number(text.substr(0, text.size() - unit.size()))) return *amount * scale;
    }
    return std::nullopt;
}

/// Of two that say the same, one from `-D` wins.
void replace(Evaluated& attributes, Entry old, const std::string& key, double value, Reader& reader) {
    std::vector<Entry>& entries = attributes.entries;
    const auto other = std::ranges::find_if(entries, [&](Entry entry) { return same_folded(entry.key->text, key); });
    if (other != entries.end()) {
        const bool keeps_other = is_define(other->key->at);
        if (keeps_other == is_define(old.key->at))
            reader.error(old.key->at, fmt::format("give either '{}' or '{}'", old.key->text, key));
        const Node* const dropped = keeps_other ? old.key : other->key;
        std::erase_if(entries, [&](Entry entry) { return entry.key == dropped; });
        if (keeps_other) return;
    }
    *std::ranges::find(entries, old.key, &Entry::key) = {
        &reader.keep({Node::Kind::scalar, old.key->at, key}),
        &reader.keep({Node::Kind::scalar, old.value->at, fmt::format("{}", value)})};
    attributes.values[key] = value;
}

/// An area or a percentage, in the unit of a bare number.
std::optional<double> bare(Entry entry) {
    if (!same_folded(entry.key->text, "area")) return amount_in(entry.value->text, {{"%", 0.01}});
    return amount_in(entry.value->text, {{"mm2", 1e6}, {"mm²", 1e6}, {"um2", 1}, {"µm²", 1}});
}

}  // namespace

std::optional<double> bytes_in(std::string_view text) {
    return amount_in(text, {{"KiB", 0x1p10},
                            {"MiB", 0x1p20},
                            {"GiB", 0x1p30},
                            {"TiB", 0x1p40},
                            {"kB", 1e3},
                            {"KB", 1e3},
                            {"MB", 1e6},
                            {"GB", 1e9},
                            {"TB", 1e12},
                            {"B", 1}});
}

std::optional<double> bytes_a_second_in(std::string_view text) {
    text = trimmed(text);
    for (const auto& [per, bytes] : {std::pair<std::string_view, double>{"B/s", 1},
                                     {"Bps", 1},
                                     {"b/s", 0.125},
                                     {"bps", 0.125},
                                     {"bit/s", 0.125}}) {
        if (!text.ends_with(per)) continue;
        const auto amount = bytes_in(std::string(text.substr(0, text.size() - per.size())) + "B");
        return amount ? std::optional(*amount * bytes) : std::nullopt;
    }
    return std::nullopt;
}

std::optional<double> seconds_in(std::string_view text) {
    return amount_in(text, {{"ps", 1e-12}, {"ns", 1e-9}, {"us", 1e-6}, {"µs", 1e-6}, {"ms", 1e-3}});
}

std::optional<double> picojoules_in(std::string_view text, double bits) {
    text = trimmed(text);
    const std::size_t slash = text.find('/');
    const std::string_view per = slash == std::string_view::npos ? "" : text.substr(slash);
    const auto energy = amount_in(text.substr(0, slash), {{"fJ", 1e-3}, {"pJ", 1}, {"nJ", 1e3}});
    if (!energy || per.empty()) return energy;
    return (per == "/bit" || per == "/b") && bits > 0 ? std::optional(*energy * bits) : std::nullopt;
}

std::optional<double> hertz_in(std::string_view text) {
    return amount_in(folded(text), {{"khz", 1e3}, {"mhz", 1e6}, {"ghz", 1e9}, {"hz", 1}});
}

void settle_units(Evaluated& attributes, bool sizes, Reader& reader) {
    for (Entry& entry : attributes.entries) {
        const auto number = bare(entry);
        if (!number) continue;
        entry.value = &reader.keep({Node::Kind::scalar, entry.value->at, fmt::format("{}", *number)});
        attributes.values[entry.key->text] = *number;
    }
    for (const Entry entry : std::vector(attributes.entries)) {
        const auto hertz = same_folded(entry.key->text, "clock") ? hertz_in(entry.value->text) : std::nullopt;
        const auto bytes = sizes && same_folded(entry.key->text, "size") ? bytes_in(entry.value->text) : std::nullopt;
        if (hertz <= 0.0 && hertz) {
            mismatch(entry, "above 0", reader);
        } else if (hertz) {
            replace(attributes, entry, "global_cycle_seconds", 1 / *hertz, reader);
        } else if (bytes) {
            replace(attributes, entry, "sizeKB", *bytes / 0x1p10, reader);
        }
    }
}

}  // namespace tilebound::input
