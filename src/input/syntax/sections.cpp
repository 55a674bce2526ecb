#include "input/syntax/sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "input/syntax/named_files.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

bool holds_word(const Node& key, std::string_view word) { return folded(key.text).find(word) != std::string::npos; }

/// Timeloop's front end knows a section by a word in its key, so that several files can each add one.
std::optional<std::string_view> section_by_word(const Entry& entry) {
    if (entry.value->kind == Node::Kind::scalar) return std::nullopt;
    if (index_spelt({"compound_components", "mapping", "network_mapping"}, entry.key->text)) return std::nullopt;
    if (index_spelt({"architecture_constraints", "arch_constraints", "mapspace_constraints", "constraints"},
                    entry.key->text))
        return std::nullopt;
    // One that only holds an anchor is read where its alias stands.
    if (holds_anchor(entry)) return std::nullopt;
    if (holds_word(*entry.key, "components")) return "compound_components";
    for (const std::string_view word : {"constraints", "mapping", "globals"}) {
        if (holds_word(*entry.key, word)) return word;
    }
    return std::nullopt;
}

/// Whether a section holds no more than versions and empty values.
bool asks_for_nothing(const Node& section) {
    if (section.kind != Node::Kind::map) return is_neutral(section);
    return std::ranges::all_of(section.entries, [](Entry entry) {
        return same_folded(entry.key->text, "version") || asks_for_nothing(*entry.value);
    });
}

bool mentions(const Node& node, const std::string& name) {
    const std::string& text = node.text;
    const auto in_word = [&](std::size_t i) {
        return i < text.size() && (std::isalnum(static_cast<unsigned char>(text[i])) != 0 || text[i] == '_');
    };
    for (std::size_t at = text.find(name); at < text.size(); at = text.find(name, at + 1)) {
        if ((at == 0 || !in_word(at - 1)) && !in_word(at + name.size())) return true;
    }
    return std::ranges::any_of(node.entries, [&](Entry entry) { return mentions(*entry.value, name); }) ||
           std::ranges::any_of(node.items, [&](const Node* item) { return mentions(*item, name); });
}

/// The front end takes a list of maps as that many sections.
void add_variables(Entry variables, std::vector<Entry>& sections) {
    if (variables.value->kind != Node::Kind::list) return sections.push_back(variables);
    for (const Node* item : variables.value->items) add_variables({variables.key, item}, sections);
}

void add_document(const Node& root, bool as_constraints, std::vector<Entry>& sections, Store& store, Log& log) {
    const auto add_as = [&](std::string_view section, const Node& value, Position at) {
        sections.push_back({&store.nodes.emplace_back(Node{Node::Kind::scalar, at, std::string(section)}), &value});
    };
    if (as_constraints && (root.kind == Node::Kind::list || has_key(root, "targets")))
        return add_as("constraints", root, root.at);
    if (root.kind != Node::Kind::map) {
        log.error(root.at, root.kind == Node::Kind::list
                               ? "a list of directives goes under 'mapping:' or 'constraints:'"
                               : "expected sections such as 'problem:', 'architecture:' or 'mapping:'");
        return;
    }
    const bool saved_result = has_key(root, "format") && has_key(root, "cycles") && has_key(root, "mapping");
    for (const Entry& entry : root.entries) {
        const bool mapping = same_folded(entry.key->text, "mapping");
        if (saved_result && same_folded(entry.key->text, "format")) check_format(entry, log);
        if (holds_word(*entry.key, "ignore") || (saved_result && !mapping)) continue;
        if (mapping && as_constraints) {
            add_as("constraints", *entry.value, entry.value->at);
        } else if (same_folded(entry.key->text, "variables")) {
            add_variables(entry, sections);
        } else if (const auto section = section_by_word(entry)) {
            add_as(*section, *entry.value, entry.key->at);
        } else {
            sections.push_back(entry);
        }
    }
}

}  // namespace

bool has_key(const Node& map, std::string_view key) {
    return std::ranges::any_of(map.entries, [&](Entry entry) { return same_folded(entry.key->text, key); });
}

bool is_mentioned(const std::vector<Entry>& sections, std::string name) {
    std::ranges::replace(name, '-', '_');
    return std::ranges::any_of(sections, [&](Entry section) { return mentions(*section.value, name); });
}

void check_format(Entry format, Log& log) {
    if (integer(format, log).value_or(1) != 1) mismatch(format, "1, the one that this Tilebound reads", log);
}

void add_sections(const std::vector<const Node*>& roots, bool as_constraints, std::vector<Entry>& sections,
                  Store& store, Log& log) {
    for (const Node* root : roots) add_document(*root, as_constraints, sections, store, log);
}

std::optional<Fields> merged(const std::vector<Entry>& sections, Reader& reader, std::vector<Entry> more) {
    if (sections.empty() && more.empty()) return std::nullopt;
    const Position at = (sections.empty() ? more : sections).front().key->at;
    for (const Entry& section : sections) {
        for (const Entry& entry : entries(section, reader)) more.push_back(entry);
    }
    return reader.open(std::move(more), at);
}

bool is_architecture(Entry section) { return index_spelt({"architecture", "arch"}, section.key->text).has_value(); }

std::string design_name(const std::vector<Entry>& sections) {
    std::vector<std::string> names;
    for (const Entry& section : sections) {
        if (!is_architecture(section)) continue;
        std::filesystem::path file = section.key->at.source->name();
        while (has_ending(file, spec_endings())) file.replace_extension();
        add_once(names, file.filename().string());
    }
    return joined(names, " + ");
}

void settle_other_sections(const Fields& top, Reader& reader) {
    top.ignore({"description", "action_counts", "gpu", "dataflow"});
    top.misplaced({"technology", "global_cycle_seconds"}, "put it under 'variables'");
    top.misplaced({"optimization_metric", "optimization_metrics"}, "put it under 'mapper'");
    top.misplaced({"densities"}, "put it under the problem's 'instance'");
    top.misplaced({"targets"}, "put it under 'constraints' or 'sparse_optimizations'");
    top.misplaced({"nodes", "subtree"}, "put it under 'architecture'");
    for (const auto& [key, value] : top.all({"layout"})) {
        if (!asks_for_nothing(*value)) reader.error(key->at, fmt::format("'{}' is not supported", key->text));
    }
}

}  // namespace tilebound::input
