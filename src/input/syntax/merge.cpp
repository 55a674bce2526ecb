#include "input/syntax/merge.hpp"

#include <map>
#include <string>
#include <vector>

#include "support/names.hpp"
#include "tilebound/error.hpp"

namespace tilebound::input {
namespace {

using NodeList = std::vector<const Node*>;

/// `HStride` is read as `Hstride`, so it must override it too. Only lone letters differ by their case.
std::string identity(const std::string& key) { return key.size() > 1 ? folded(key) : key; }

/// Removes the entries with this key, and gives the maps that they name.
NodeList take_sources(Node& map, const std::string& merge_key) {
    NodeList sources;
    for (const auto& [key, value] : map.entries) {
        if (key->text != merge_key) continue;
        if (value->kind != Node::Kind::list) sources.push_back(value);
        sources.insert(sources.end(), value->items.begin(), value->items.end());
    }
    for (const Node* source : sources) {
        if (source->kind != Node::Kind::map)
            throw InputError("'" + merge_key + "' merges a map, or a list of maps", source->at.place());
    }
    std::erase_if(map.entries, [&](Entry entry) { return entry.key->text == merge_key; });
    return sources;
}

/// Appends the keys that the map lacks. Gives the values that lost, by the position of the entry that won.
std::map<std::size_t, NodeList> add_missing(Node& map, const NodeList& sources) {
    std::map<std::size_t, NodeList> beaten;
    std::map<std::string, std::size_t> taken;
    std::size_t noted = 0;
    for (const Node* source : sources) {
        for (; noted < map.entries.size(); ++noted) taken.emplace(identity(map.entries[noted].key->text), noted);
        for (const Entry& entry : source->entries) {
            const auto winner = taken.find(identity(entry.key->text));
            if (winner == taken.end()) {
                map.entries.push_back(entry);
            } else {
                beaten[winner->second].push_back(entry.value);
            }
        }
    }
    return beaten;
}

void merge_deeply(Node& map, const NodeList& sources, Store& store) {
    for (auto& [position, losers] : add_missing(map, sources)) {
        const Node*& winner = map.entries[position].value;
        std::erase_if(losers, [&](const Node* loser) { return loser->kind != winner->kind; });
        if (losers.empty() || winner->kind == Node::Kind::scalar || winner->tag == "!nomerge") continue;
        // A copy, since an alias may share the winner.
        Node& both = store.nodes.emplace_back(*winner);
        for (const Node* loser : losers) both.items.insert(both.items.end(), loser->items.begin(), loser->items.end());
        merge_deeply(both, losers, store);
        winner = &both;
    }
}

}  // namespace

void apply_merges(Node& map, Store& store) {
    const NodeList shallow = take_sources(map, "<<");
    const NodeList deep = take_sources(map, "<<<");
    add_missing(map, shallow);
    merge_deeply(map, deep, store);
}

}  // namespace tilebound::input
