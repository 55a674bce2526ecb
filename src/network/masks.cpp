#include "network/masks.hpp"

#include <algorithm>

#include "support/names.hpp"

namespace tilebound::network {
namespace {

Count size_of(const Layer& layer, const std::string& dimension) {
    return layer.problem.dimensions[resolve("dimension", layer.problem.dimensions, dimension)].size;
}

/// Of the numbers from 1 to `last`, each counted as `most` at most.
double capped_sum(double last, double most) {
    const double rising = std::min(last, most);
    return rising * (rising + 1) / 2 + (last - rising) * most;
}

}  // namespace

MaskShape::MaskShape(const Layer& layer)
    : mask_(layer.mask.value()), rows_(size_of(layer, mask_.queries)), keys_(size_of(layer, mask_.keys)) {
    const double queries = real(rows_ / mask_.rows_per_query);
    const double most = real(mask_.window.value_or(keys_));
    density_ =
        (capped_sum(real(mask_.past) + queries, most) - capped_sum(real(mask_.past), most)) / queries / real(keys_);
}

Count MaskShape::end_key(Count row) const { return row / mask_.rows_per_query + mask_.past + 1; }

Count MaskShape::first_key(Count row) const {
    return mask_.window ? std::max<Count>(0, end_key(row) - *mask_.window) : 0;
}

TileCounts MaskShape::live_tiles(Count query_step, Count key_step) const {
    TileCounts tiles{};
    for (Count row = 0; row < rows_; row += query_step) {
        const bool is_short = query_step > rows_ - row;
        const Count end = divide_up(end_key((is_short ? rows_ : row + query_step) - 1), key_step);
        const Count short_keys = end > keys_ / key_step ? 1 : 0;
        tiles[is_short ? 1 : 0][0] += end - first_key(row) / key_step - short_keys;
        tiles[is_short ? 1 : 0][1] += short_keys;
    }
    return tiles;
}

double MaskShape::covered(Count query_step, Count key_step) const {
    const TileCounts tiles = live_tiles(query_step, key_step);
    const auto keys = [&](int kind) {
        return real(tiles[kind][0]) * real(key_step) + real(tiles[kind][1]) * real(keys_ % key_step);
    };
    return (keys(0) * real(query_step) + keys(1) * real(rows_ % query_step)) / real(rows_) / real(keys_);
}

// A tile's first query pays for the keys of its last, and its last key for the queries of its first. That waste is
// least where the tiles are equal.
double MaskShape::least_covered(Count query_step, Count key_step) const {
    const auto mean_tile = [](Count size, Count step) { return real(size) / real(divide_up(size, step)); };
    const double group = real(mask_.rows_per_query);
    const double by_queries = (mean_tile(rows_, query_step) - (2 * group - 1)) / (2 * group);
    const bool square = keys_ == rows_ / mask_.rows_per_query;
    const double by_keys = square ? (mean_tile(keys_, key_step) - 1) / 2 : 0;
    return density_ + std::max({0.0, by_queries, by_keys}) / real(keys_);
}

}  // namespace tilebound::network
