#include "input/syntax/set_attribute.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <sstream>

#include "arch/attributes.hpp"
#include "input/syntax/define_record.hpp"
#include "input/syntax/sections.hpp"
#include "input/syntax/values.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

bool is_key(Entry entry, std::string_view key) { return same_folded(entry.key->text, key); }

/// Whether two keys are names of one attribute: of the model, or of an estimator or the mapper.
bool are_synonyms(const std::string& a, const std::string& b) {
    static const std::vector<std::vector<std::string>> synonyms{{"n_banks", "num_banks"},
                                                                {"n_ports", "num_ports", "n_rw_ports", "n_rdwr_ports"},
                                                                {"energy", "vector_access_energy"},
                                                                {"area", "cluster_area"},
                                                                {"metadata_datawidth", "metadata_word_bits"},
                                                                {"metadata_storage_width", "metadata_width"},
                                                                {"metadata_storage_depth", "metadata_depth"},
                                                                {"optimization_metric", "optimization_metrics"}};
    const auto is_b = [&](std::string_view name) { return same_folded(name, b); };
    return is_b(a) || std::ranges::any_of(synonyms_of(a), is_b) ||
           std::ranges::any_of(synonyms, [&](const std::vector<std::string>& names) {
               return index_spelt(names, a) && index_spelt(names, b);
           });
}

bool is_size(const std::string& key) {
    return are_synonyms(key, "depth") || index_spelt({"entries", "sizeKB", "size"}, key);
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

    static bool set_before(Entry entry) { return is_define(entry.key->at); }

    Entry made(const std::string& key, const Node* value) {
        return {&store_.nodes.emplace_back(Node{Node::Kind::scalar, define_.key->at, key}), value};
    }

    /// A copy of a map, or a new one, with the value at the end of these keys.
    const Node* with(const Node* map, std::span<const std::string> keys) {
        if (keys.empty()) return define_.value;
        const bool exists = map != nullptr && map->kind != Node::Kind::null;
        if (exists && map->kind != Node::Kind::map)
            refuse(fmt::format("the value at {} is no map, so it has no '{}'", map->at.brief(), keys.front()));
        Node copy = exists ? *map : Node{Node::Kind::map, define_.key->at};
        const std::string& key = keys.front();
        // A size replaces one that is given in another unit.
        std::erase_if(copy.entries, [&](Entry old) {
            return is_size(key) && is_size(old.key->text) && !are_synonyms(key, old.key->text) && !set_before(old);
        });
        // A class or a later attribute may read any of the spellings, so each keeps its name and its position.
        bool found = false;
        for (Entry& old : copy.entries) {
            if (!are_synonyms(key, old.key->text)) continue;
            if (!is_key(old, key) && keys.size() == 1 && set_before(old))
                refuse(fmt::format("{} sets the same thing", old.key->at.source->name()));
            found = found || is_key(old, key);
            old = made(old.key->text, with(old.value, keys.subspan(1)));
        }
        if (!found) copy.entries.push_back(made(key, with(nullptr, keys.subspan(1))));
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
