#include "input/syntax/set_attribute.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <sstream>

#include "input/syntax/sections.hpp"
#include "input/syntax/values.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

bool is_key(Entry entry, std::string_view key) { return same_folded(entry.key->text, key); }

bool is_size(Entry entry) {
    return index_spelt({"depth", "memory_depth", "data_storage_depth", "entries", "sizeKB"}, entry.key->text)
        .has_value();
}

class Setter {
public:
    Setter(Entry define, Store& store) : define_(define), store_(store) {
        std::istringstream parts(define.key->text);
        for (std::string part; std::getline(parts, part, '.');) path_.push_back(part);
        constexpr std::size_t deepest = 100;
        if (path_.size() < 2 || path_.size() > deepest || std::ranges::count(path_, "") > 0)
            refuse("expected a name such as Buffer.depth");
    }

    void apply(std::vector<Entry>& sections) {
        for (Entry& section : sections) {
            if (is_key(section, "architecture") || is_key(section, "arch")) section.value = in_components(section);
        }
        if (found_) return;
        std::vector<Entry*> named;
        for (Entry& section : sections) {
            if (is_key(section, path_.front())) named.push_back(&section);
        }
        if (named.empty()) refuse(unknown_name("component", path_.front(), components_));
        // Several files may share a section, and no key may stand in two of them.
        const auto holder = std::ranges::find_if(named, [&](Entry* one) { return has_key(*one->value, path_[1]); });
        Entry& section = **(holder == named.end() ? named.begin() : holder);
        section.value = with(section.value, keys());
    }

private:
    [[noreturn]] void refuse(const std::string& why) const { throw InputError(why, {define_.key->at.source->name()}); }

    [[nodiscard]] std::span<const std::string> keys() const { return std::span(path_).subspan(1); }

    /// A copy of a map, or a new one, with the value at the end of these keys.
    const Node* with(const Node* map, std::span<const std::string> keys) {
        if (keys.empty()) return define_.value;
        const bool exists = map != nullptr && map->kind != Node::Kind::null;
        if (exists && map->kind != Node::Kind::map)
            refuse(fmt::format("the value at {} is no map, so it has no '{}'", map->at.brief(), keys.front()));
        Node copy = exists ? *map : Node{Node::Kind::map, define_.key->at};
        const auto is_it = [&](Entry entry) { return is_key(entry, keys.front()); };
        const auto old = std::ranges::find_if(copy.entries, is_it);
        const Entry made{&store_.nodes.emplace_back(Node{Node::Kind::scalar, define_.key->at, keys.front()}),
                         with(old == copy.entries.end() ? nullptr : old->value, keys.subspan(1))};
        if (old == copy.entries.end()) {
            // A size replaces one that is given in another unit.
            if (is_size(made)) std::erase_if(copy.entries, is_size);
            copy.entries.push_back(made);
        } else {
            // Later attributes may be computed from this one, so it keeps its position.
            std::ranges::replace_if(copy.entries, is_it, made);
        }
        return &store_.nodes.emplace_back(std::move(copy));
    }

    /// `list` is the key under which the component stands, which tells the dialect.
    const Node* in_component(const Node& component, std::string_view list) {
        found_ = true;
        const std::string& key = path_[1];
        const bool flat = same_folded(list, "storage") || same_folded(list, "arithmetic");
        const bool is_mesh = same_folded(key, "meshX") || same_folded(key, "meshY");
        const bool is_own =
            index_spelt({"attributes", "spatial", "class", "subclass", "enabled", "energy_scale", "area_scale"}, key)
                .has_value();
        std::vector<std::string> inside(keys().begin(), keys().end());
        if (is_mesh && same_folded(list, "nodes")) {
            inside.insert(inside.begin(), "spatial");
        } else if (!is_own && (!flat || has_key(component, "attributes"))) {
            inside.insert(inside.begin(), "attributes");
        }
        return with(&component, inside);
    }

    bool is_wanted(Entry entry) {
        if (entry.value->kind != Node::Kind::map) return false;
        if (is_key(entry, "arithmetic") && is_key(entry, path_.front())) return true;
        const auto name = std::ranges::find_if(entry.value->entries, [](Entry own) { return is_key(own, "name"); });
        if (name == entry.value->entries.end()) return false;
        const std::string_view written = name->value->text;
        return components_.emplace_back(trimmed(written.substr(0, written.find('[')))) == path_.front();
    }

    const Node* in_components(Entry entry) {
        Node copy = *entry.value;
        for (const Node*& item : copy.items) item = in_components({entry.key, item});
        for (Entry& inner : copy.entries) {
            if (index_spelt({"nodes", "subtree", "local", "storage", "arithmetic"}, inner.key->text))
                inner.value = in_components(inner);
        }
        return is_wanted(entry) ? in_component(copy, entry.key->text) : &store_.nodes.emplace_back(std::move(copy));
    }

    Entry define_;
    Store& store_;
    std::vector<std::string> path_;
    std::vector<std::string> components_;
    bool found_ = false;
};

}  // namespace

void set_attribute(std::vector<Entry>& sections, Entry define, Store& store) { Setter(define, store).apply(sections); }

}  // namespace tilebound::input
