// Finding a thing by its name, and suggesting one where a name is misspelt.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tilebound/error.hpp"

namespace tilebound {

/// The position of the item whose `name` this is.
template <class Items>
[[nodiscard]] std::optional<std::size_t> index_named(const Items& items, std::string_view name) {
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (items[i].name == name) return i;
    }
    return std::nullopt;
}

template <class Items>
[[nodiscard]] std::vector<std::string> names_of(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.push_back(item.name);
    return names;
}

/// In lower case, with underscores for hyphens: equal for two spellings of one name.
[[nodiscard]] std::string folded(std::string_view name);

/// Whether two names are equal once folded.
[[nodiscard]] bool same_folded(std::string_view a, std::string_view b);

/// The position of this name, or else of the only one that is equal to it once folded.
[[nodiscard]] std::optional<std::size_t> index_spelt(const std::vector<std::string>& known, std::string_view name);

[[nodiscard]] std::string joined(const std::vector<std::string>& words, std::string_view between = ", ");

/// The known name that a few slips of the hand turn into this one.
[[nodiscard]] std::optional<std::string> nearest_name(std::string_view name, const std::vector<std::string>& known);

/// "unknown level 'Bufer'; did you mean 'Buffer'?", or the known names where none is near.
[[nodiscard]] std::string unknown_name(std::string_view kind, std::string_view name,
                                       const std::vector<std::string>& known);

/// The position of the item with this name. Throws InputError.
template <class Items>
[[nodiscard]] int resolve(std::string_view kind, const Items& items, const std::string& name, const Place& place = {}) {
    const auto index = index_named(items, name);
    if (!index) throw InputError(unknown_name(kind, name, names_of(items)), place);
    return static_cast<int>(*index);
}

inline void add_once(std::vector<std::string>& texts, const std::string& text) {
    if (std::ranges::find(texts, text) == texts.end()) texts.push_back(text);
}

}  // namespace tilebound
