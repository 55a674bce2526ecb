#include "input/syntax/fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/names.hpp"

namespace tilebound::input {

Fields Reader::open(std::vector<Entry> entries, Position at) {
    return {*this, scopes_.emplace_back(Scope{std::move(entries)}), at};
}

Fields Reader::open(const Field& map) { return open(entries(map, *this), map ? map->key->at : Position{}); }

std::optional<Fields> Reader::open_item(Entry item, std::string_view example) {
    if (item.value->kind == Node::Kind::map) return open(item.value->entries, item.value->at);
    mismatch(item, fmt::format("a list of maps such as {}", example), *this);
    return std::nullopt;
}

void Reader::warn_of_unread_keys() {
    for (const Scope& scope : scopes_) {
        if (scope.asked.empty()) continue;
        for (const auto& [key, value] : scope.entries) {
            // A key that only holds an anchor has done its job.
            if (value->aliased && value->kind != Node::Kind::scalar) continue;
            if (!takes_warnings() || !read_keys_.insert(key).second) continue;
            const auto nearest = nearest_name(key->text, {scope.asked.begin(), scope.asked.end()});
            if (nearest) {
                warn(key->at, fmt::format("unknown key {} is ignored; did you mean '{}'?", quote(key->text), *nearest));
            } else if (errors() == 0 && !value->aliased) {
                // After an error, a good key may be unread only because its reader gave up.
                warn(key->at, fmt::format("unknown key {} is ignored", quote(key->text)));
            }
        }
    }
}

std::vector<Entry> Fields::matches(Reader::Scope& scope, std::string_view key) const {
    if (std::ranges::find(scope.asked, key) == scope.asked.end()) scope.asked.push_back(key);
    std::vector<Entry> found;
    for (const Entry& entry : scope.entries) {
        if (!same_folded(entry.key->text, key)) continue;
        if (reader_->read_keys_.insert(entry.key).second) reader_->respelt(entry.key->at, entry.key->text, key);
        found.push_back(entry);
    }
    return found;
}

Field Fields::find(Keys synonyms) const {
    Field nearest;
    for (Reader::Scope* scope : scopes_) {
        Field first;
        for (const std::string_view key : synonyms) {
            for (const Entry& entry : matches(*scope, key)) {
                if (!first) first = entry;
                if (same_data(*first->value, *entry.value)) continue;
                const std::string& name = entry.key->text;
                if (same_folded(first->key->text, name)) {
                    reader_->error(entry.key->at,
                                   fmt::format("'{}' is given twice with different values; the other is at {}", name,
                                               first->key->at.brief()));
                } else {
                    reader_->warn(entry.key->at, fmt::format("'{}' is ignored, since '{}' at {} sets the same thing",
                                                             name, first->key->text, first->key->at.brief()));
                }
            }
        }
        if (!nearest) nearest = first;
    }
    return nearest;
}

Field Fields::require(Keys synonyms, std::string_view owner) const {
    const Field found = find(synonyms);
    if (!found) reader_->error(at_, fmt::format("{} has no '{}'", owner, *synonyms.begin()));
    return found;
}

std::vector<Entry> Fields::all(Keys keys) const {
    std::vector<Entry> found;
    for (Reader::Scope* scope : scopes_) {
        for (const std::string_view key : keys) {
            for (const Entry& entry : matches(*scope, key)) found.push_back(entry);
        }
    }
    return found;
}

Field Fields::given(Keys synonyms) const {
    const Field found = find(synonyms);
    return found && found->value->kind != Node::Kind::null ? found : std::nullopt;
}

std::vector<Entry> Fields::select(const std::function<bool(Entry)>& wanted) const {
    std::vector<Entry> found;
    for (const Reader::Scope* scope : scopes_) {
        for (const Entry& entry : scope->entries) {
            if (!reader_->read_keys_.contains(entry.key) && wanted(entry)) found.push_back(entry);
        }
    }
    for (const Entry& entry : found) reader_->read_keys_.insert(entry.key);
    return found;
}

void Fields::ignore(Keys keys) const { all(keys); }

void Fields::accept(const std::set<std::string>& names) const {
    if (names.empty()) return;
    for (const Reader::Scope* scope : scopes_) {
        for (const Entry& entry : scope->entries) {
            std::string name = entry.key->text;
            std::ranges::replace(name, '-', '_');
            if (names.contains(name)) reader_->read_keys_.insert(entry.key);
        }
    }
}

bool Fields::refuse(Keys keys, std::string_view advice) const {
    bool refused = false;
    for (const auto& [key, value] : all(keys)) {
        if (is_neutral(*value)) continue;
        reader_->error(key->at,
                       fmt::format("'{}' is not supported{}{}", key->text, advice.empty() ? "" : "; ", advice));
        refused = true;
    }
    return refused;
}

Fields Fields::inheriting(const Fields& outer) const {
    Fields both = *this;
    both.scopes_.insert(both.scopes_.end(), outer.scopes_.begin(), outer.scopes_.end());
    return both;
}

}  // namespace tilebound::input
