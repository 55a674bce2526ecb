#include "input/syntax/typing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "input/syntax/quantities.hpp"
#include "input/syntax/sections.hpp"
#include "support/names.hpp"
#include "support/slips.hpp"

namespace tilebound::input {
namespace {

enum class Null { spelt_out, blank, no_colon };

/// The tree has one node for `a: null`, `a:` and `{a}`, so the text after the key tells them apart.
Null how_written(const Node& key) {
    if (key.at.source == nullptr) return Null::spelt_out;
    std::string_view rest = key.at.source->text();
    rest.remove_prefix(std::min(key.at.offset, rest.size()));
    if (!rest.starts_with(key.text)) return Null::spelt_out;
    rest.remove_prefix(key.text.size());
    const auto next = [&] {
        rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
        return rest.empty() ? '\n' : rest.front();
    };
    if (next() != ':') return Null::no_colon;
    rest.remove_prefix(1);
    return std::string_view("\n,}#").find(next()) == std::string_view::npos ? Null::spelt_out : Null::blank;
}

void report_no_colon(const Node& key, const Node* before, Log& log) {
    if (key.text.find(':') != std::string::npos)
        return log.mistake(key.at, quote(key.text) + " is read as a key without a value; put a space after the colon");
    if (before == nullptr || before->kind != Node::Kind::scalar)
        return log.mistake(key.at, quote(key.text) + " has no value");
    log.mistake(key.at, fmt::format("a comma ends a value inside {{}}, so {} is cut off from {}; write a number "
                                    "without commas, a list in [], or a text in quotes",
                                    quote(key.text), quote(before->text)));
}

/// `optional` says that the keys of this map have defaults, which a blank would stand for.
void check_nulls(const Node& node, bool optional, bool blanks_allowed, Log& log) {
    for (const Node* item : node.items) check_nulls(*item, optional, blanks_allowed, log);
    const Node* before = nullptr;
    for (const auto& [key, value] : node.entries) {
        if (value->kind != Node::Kind::null) {
            const bool holds_optional =
                index_spelt({"attributes", "storage", "arithmetic", "densities", "link", "chip_link"}, key->text)
                    .has_value();
            check_nulls(*value, holds_optional, blanks_allowed, log);
        } else if (const Null null = how_written(*key); null == Null::no_colon) {
            report_no_colon(*key, before, log);
        } else if (null == Null::blank && optional && !blanks_allowed && key->text != "power_gated_at") {
            log.mistake(key->at, quote(key->text) + " is blank; give it a value, or remove it");
        }
        before = value;
    }
}

void check_variable_names(const std::vector<Entry>& sections, Log& log) {
    std::vector<Entry> variables;
    for (const auto& [key, value] : sections) {
        if (same_folded(key->text, "variables"))
            variables.insert(variables.end(), value->entries.begin(), value->entries.end());
    }
    std::vector<std::string> missing{"global_cycle_seconds", "technology", "voltage"};
    for (const Entry& variable : variables) std::erase(missing, folded(variable.key->text));
    for (const auto& [key, value] : variables) {
        if (same_folded(key->text, "clock") && hertz_in(value->text)) continue;
        const bool is_clock = index_spelt({"clock", "cycle_time"}, key->text).has_value();
        const auto meant = near_miss(is_clock ? "global_cycle_seconds" : key->text, missing);
        if (meant && !is_mentioned(sections, key->text)) {
            log.mistake(key->at,
                        fmt::format("nothing uses the variable {}; did you mean '{}'?", quote(key->text), *meant));
        }
    }
}

}  // namespace

void check_typing(const std::vector<Entry>& sections, Log& log) {
    // The front end writes a blank for what is not given, and a class leaves blank what its users must give.
    const bool dumped = std::ranges::any_of(
        sections, [](Entry section) { return section.key->text == "dumped_by_timeloop_front_end"; });
    for (const auto& [key, value] : sections) {
        check_nulls(*value, index_spelt({"variables", "chip"}, key->text).has_value(),
                    dumped || same_folded(key->text, "compound_components"), log);
    }
    check_variable_names(sections, log);
}

}  // namespace tilebound::input
