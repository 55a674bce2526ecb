#include "input/syntax/formulas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "input/syntax/quantities.hpp"

namespace tilebound::input {
namespace {

std::string attribute_name(const Node& key) {
    std::string text = key.text;
    std::ranges::replace(text, '-', '_');
    return text;
}

bool is_quoted(const Node& node) {
    const std::string& file = node.at.source->text();
    return node.at.offset < file.size() && (file[node.at.offset] == '"' || file[node.at.offset] == '\'');
}

/// The formula in a part of a scalar.
expr::Formula formula_in(const Node& node, std::string_view part, bool quoted = false) {
    part = part.substr(std::min(part.find_first_not_of(" \t\n"), part.size()));
    const auto start = static_cast<std::size_t>(part.data() - node.text.data());
    return {std::string(trimmed(part)), quoted,
            [&node, start](std::size_t offset) { return node.within(start + offset).place(); }};
}

expr::Range range_in(const Node& node, std::string_view part) {
    const std::size_t dots = part.find("..");
    return {formula_in(node, part.substr(0, dots)),
            formula_in(node, dots == std::string_view::npos ? part : part.substr(dots + 2))};
}

/// A literal keeps its node, so that whatever reads it can quote it as it was written.
bool is_literal(const Node& node) {
    const std::string_view text = trimmed(node.text);
    return !node.tag.empty() || parse_number(text) || text == "true" || text == "false" || text == "True" ||
           text == "False";
}

const Node* node_of(const expr::Value& value, const Node* written, Position at, Reader& reader) {
    if (written != nullptr && is_literal(*written)) return written;
    const auto* list = std::get_if<expr::ListPointer>(&value);
    if (list == nullptr) {
        std::string text = expr::to_text(value);
        if (written != nullptr && trimmed(written->text) == text) return written;
        return &reader.keep({Node::Kind::scalar, at, std::move(text)});
    }
    const auto& [items, keys, weight] = **list;
    Node node{keys.empty() ? Node::Kind::list : Node::Kind::map, at};
    const bool same_keys = written != nullptr && written->entries.size() == keys.size();
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (keys.empty()) {
            node.items.push_back(node_of(items[i], nullptr, at, reader));
        } else if (same_keys) {
            const auto [key, item] = written->entries[i];
            node.entries.push_back({key, node_of(items[i], item, item->at, reader)});
        } else {
            node.entries.push_back(
                {&reader.keep({Node::Kind::scalar, at, keys[i]}), node_of(items[i], nullptr, at, reader)});
        }
    }
    return &reader.keep(std::move(node));
}

void record_defined(const std::vector<Entry>& entries, DefineRecord& defines) {
    std::set<std::string> defined = defines.variables;
    for (const Entry& entry : entries) {
        const Position at = entry.value->at;
        std::set<std::string> names;
        if (!defined.empty()) formula(*entry.value).gather_names(names);
        if (defines.sets(entry) ||
            std::ranges::any_of(names, [&](const std::string& name) { return defined.contains(name); }) ||
            (defines.template_values.contains(entry.value->text) && at.source->computed(at.offset))) {
            defines.computed_keys.insert(entry.key);
            defined.insert(attribute_name(*entry.key));
        }
    }
}

Evaluated evaluated_variables(const std::vector<Entry>& sections, Reader& reader) {
    std::vector<Entry> all;
    for (const Entry& section : sections) {
        for (const Entry& entry : entries(section, reader)) {
            if (entry.key->text != "version") all.push_back(entry);
        }
    }
    std::set<std::string> used;
    Evaluated variables = evaluated(std::move(all), {}, used, reader);
    settle_units(variables, false, reader);
    return variables;
}

}  // namespace

expr::Formula formula(const Node& node) {
    if (node.kind == Node::Kind::scalar) return formula_in(node, node.text, is_quoted(node));
    std::vector<expr::Formula> items;
    std::vector<std::string> keys;
    items.reserve(node.items.size() + node.entries.size());
    for (const Node* item : node.items) items.push_back(formula(*item));
    for (const auto& [key, value] : node.entries) {
        keys.push_back(key->text);
        items.push_back(formula(*value));
    }
    return {std::move(items), std::move(keys), [at = node.at](std::size_t /*offset*/) { return at.place(); }};
}

std::vector<expr::Definition> definitions(const std::vector<Entry>& entries, Log& log) {
    std::vector<expr::Definition> result;
    std::map<std::string, Entry> seen;
    for (const Entry& entry : entries) {
        const auto [first, fresh] = seen.emplace(attribute_name(*entry.key), entry);
        if (!same_data(*first->second.value, *entry.value)) {
            log.error(entry.key->at, fmt::format("'{}' is given twice with different values; the other is at {}",
                                                 entry.key->text, first->second.key->at.brief()));
        }
        if (fresh && entry.value->kind != Node::Kind::null) result.push_back({first->first, formula(*entry.value)});
    }
    return result;
}

Evaluated evaluated(std::vector<Entry> entries, const expr::Scope& scope, std::set<std::string>& used, Reader& reader) {
    const std::vector<expr::Definition> written = definitions(entries, reader);
    for (const expr::Definition& definition : written) definition.formula.gather_names(used);
    record_defined(entries, reader.defines());
    Evaluated result{.entries = std::move(entries)};
    if (!reader.attempt({}, [&] { result.values = expr::bind(written, scope); })) return result;
    for (auto& [key, node] : result.entries) {
        const auto found = result.values.find(attribute_name(*key));
        if (found != result.values.end()) node = node_of(found->second, node, node->at, reader);
    }
    return result;
}

expr::Scope read_variables(const std::vector<Entry>& sections, Reader& reader) {
    Evaluated variables = evaluated_variables(sections, reader);
    for (const Entry& entry : variables.entries) {
        if (reader.defines().sets(entry)) reader.defines().variables.insert(attribute_name(*entry.key));
    }
    return {std::move(variables.values)};
}

std::map<std::string, double> numeric_variables(const std::vector<Entry>& sections, Reader& reader) {
    std::map<std::string, double> numbers;
    for (const auto& [key, value] : evaluated_variables(sections, reader).entries) {
        if (const auto number = parse_number(value->text)) numbers[attribute_name(*key)] = *number;
    }
    return numbers;
}

std::optional<expr::Range> range(Entry entry, Log& log) {
    if (entry.value->kind == Node::Kind::scalar) return range_in(*entry.value, entry.value->text);
    mismatch(entry, "a range such as 0..1", log);
    return std::nullopt;
}

RangedName ranged_name(const Field& field, Log& log) {
    if (!field || !name(field, log)) return {};
    const std::string_view text = trimmed(field->value->text);
    const std::size_t open = text.find('[');
    RangedName result{std::string(trimmed(text.substr(0, open)))};
    if (open == std::string_view::npos) return result;
    if (text.back() == ']') {
        result.range = range_in(*field->value, text.substr(open + 1, text.size() - open - 2));
    } else {
        log.error(field->value->within(open),
                  fmt::format("a range is two whole numbers in rising order, as in {}[0..15]", result.name));
    }
    return result;
}

}  // namespace tilebound::input
