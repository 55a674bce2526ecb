#include "sparse/zeros.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "support/names.hpp"

namespace tilebound::sparse {
namespace {

/// More nonzeros than this take too long to count for each size of tile.
constexpr Count most_listed = 50'000'000;

/// A product such as 0.275 x 230,400 must not be rounded up for the error in its last bit.
Count whole_above(double value) { return static_cast<Count>(std::ceil(value * (1 - 1e-14))); }

double log_factorial(Count n) {
    int sign = 0;
    return static_cast<double>(lgammal_r(static_cast<long double>(n) + 1, &sign));
}

/// That none of `drawn` words is among the `marked` of `all`.
double chance_of_none(Count all, Count marked, Count drawn) {
    constexpr Count few = 24;
    constexpr double hopeless = 40;
    if (marked > all - drawn || real(drawn) * real(marked) / real(all) > hopeless) return 0;
    if (marked < drawn) std::swap(marked, drawn);
    if (drawn <= few) {
        double chance = 1;
        for (Count i = 0; i < drawn; ++i) chance *= real(all - marked - i) / real(all - i);
        return chance;
    }
    // Where few of the words are drawn the factorials would cancel to noise, and the middle factor stands for all.
    if (drawn < (all - marked) / 1000)
        return std::exp(real(drawn) * std::log1p(-real(marked) / (real(all) - real(drawn - 1) / 2)));
    return std::exp(log_factorial(all - marked) - log_factorial(all - marked - drawn) + log_factorial(all - drawn) -
                    log_factorial(all));
}

std::vector<std::pair<Count, double>> hypergeometric(Count all, Count marked, Count drawn) {
    constexpr double deviations = 9;
    const double mean = real(drawn) * real(marked) / real(all);
    const auto reach = static_cast<Count>(
        deviations * std::sqrt(mean * (1 - real(marked) / real(all)) * (1 - real(drawn) / real(all))) + deviations);
    const Count last = std::min({marked, drawn, static_cast<Count>(mean) + reach});
    std::vector<std::pair<Count, double>> chances{
        {std::max({Count{0}, drawn - (all - marked), static_cast<Count>(mean) - reach}), 1}};
    double total = 1;
    for (Count k = chances.front().first; k < last; ++k) {
        const double ratio = real(marked - k) * real(drawn - k) / real(k + 1) / real(all - marked - drawn + k + 1);
        total += chances.emplace_back(k + 1, chances.back().second * ratio).second;
    }
    for (auto& [nonzeros, chance] : chances) chance /= total;
    return chances;
}

std::string sizes(const std::vector<Count>& shape) {
    std::vector<std::string> words;
    words.reserve(shape.size());
    for (const Count size : shape) words.push_back(std::to_string(size));
    return joined(words, " x ");
}

}  // namespace

Zeros::Zeros(const Problem& problem, const Tensor& tensor, Density density) : density_(std::move(density)) {
    std::vector<Count> whole;
    whole.reserve(problem.dimensions.size());
    for (const Dimension& dimension : problem.dimensions) whole.push_back(dimension.size);
    for (const Rank& rank : tensor.ranks) {
        IndexedRank& indexed = ranks_.emplace_back();
        for (const Term& term : rank)
            indexed.terms.push_back(
                {static_cast<int>(index_named(problem.dimensions, term.dimension).value()), term.coefficient});
        size_ *= shape_.emplace_back(indexed.length(whole.data()));
    }
    check(tensor.name);
    share_ = density_.share;
    nonzeros_ = std::min(size_, share_ == 1 ? size_ : whole_above(share_ * real(size_)));
    if (density_.kind == Density::Kind::banded || density_.kind == Density::Kind::actual)
        nonzeros_ = counted(shape_).back().first;
    if (density_.kind != Density::Kind::structured) share_ = real(nonzeros_) / real(size_);
}

void Zeros::check(const std::string& name) const {
    const auto require = [&](bool holds, const std::string& what) {
        if (!holds) throw InputError(fmt::format("the density of {} {}", name, what), density_.place);
    };
    require(density_.share >= 0 && density_.share <= 1, fmt::format("must be from 0 to 1, not {}", density_.share));
    if (density_.kind == Density::Kind::banded) {
        require(shape_.size() == 2, fmt::format("is banded, which needs 2 ranks, not {}", shape_.size()));
        require(density_.band_width >= 0, "needs a band width of at least 0");
        const Count across = std::min(shape_[1], 2 * std::min(density_.band_width, shape_[1]) + 1);
        require(saturating_product(shape_[0], across) <= most_listed, "passes the limit of 50 million words in a band");
    }
    if (density_.kind != Density::Kind::actual) return;
    require(density_.nonzeros != nullptr, "lists no tensor");
    const auto& [shape, addresses] = *density_.nonzeros;
    const auto without_ones = [](std::vector<Count> all) {
        std::erase(all, 1);
        return all;
    };
    require(without_ones(shape) == without_ones(shape_),
            fmt::format("is that of a tensor of {}, but it is {}", sizes(shape), sizes(shape_)));
    require(std::ssize(addresses) <= most_listed, "passes the limit of 50 million nonzeros");
    require(addresses.empty() || (addresses.front() >= 0 && addresses.back() < size_ &&
                                  std::ranges::adjacent_find(addresses, std::greater_equal()) == addresses.end()),
            "needs addresses that ascend and lie within it");
}

Count Zeros::words(const Count* extents) const {
    Count words = 1;
    for (std::size_t r = 0; r < ranks_.size(); ++r) words *= std::min(ranks_[r].length(extents), shape_[r]);
    return words;
}

// Over a grid of tiles of these sides.
Zeros::Chances Zeros::counted(const std::vector<Count>& sides) const {
    std::unordered_map<Count, Count> in_tile;
    const auto count = [&](Count address) {
        Count tile = 0;
        for (std::size_t r = shape_.size(); r-- > 0; address /= shape_[r])
            tile = tile * divide_up(shape_[r], sides[r]) + address % shape_[r] / sides[r];
        ++in_tile[tile];
    };
    if (density_.kind == Density::Kind::actual) std::ranges::for_each(density_.nonzeros->addresses, count);
    for (Count row = 0; density_.kind == Density::Kind::banded && row < shape_[0]; ++row) {
        const Count last = std::min(shape_[1] - 1, saturating_sum(row, density_.band_width));
        for (Count column = std::max<Count>(0, row - density_.band_width); column <= last; ++column)
            count(row * shape_[1] + column);
    }
    Count tiles = 1;
    for (std::size_t r = 0; r < shape_.size(); ++r) tiles *= divide_up(shape_[r], sides[r]);
    std::map<Count, double> chances;
    if (tiles > std::ssize(in_tile)) chances[0] = real(tiles - std::ssize(in_tile)) / real(tiles);
    for (const auto& [tile, nonzeros] : in_tile) chances[nonzeros] += 1 / real(tiles);
    return {chances.begin(), chances.end()};
}

const Zeros::Chances& Zeros::chances(const Count* extents) const {
    std::vector<Count> sides{words(extents)};
    const bool by_size = is_even();
    if (!by_size) sides.clear();
    for (std::size_t r = 0; !by_size && r < ranks_.size(); ++r)
        sides.push_back(std::min(ranks_[r].length(extents), shape_[r]));
    const std::scoped_lock lock(mutex_);
    const auto [known, added] = known_.try_emplace(sides);
    if (!added) return known->second;
    if (!by_size) return known->second = counted(sides);
    if (density_.kind == Density::Kind::uniform) return known->second = hypergeometric(size_, nonzeros_, sides.front());
    const double mean = real(sides.front()) * share_;
    const Count above = whole_above(mean);
    return known->second = {{above - 1, std::max(0.0, real(above) - mean)},
                            {above, std::min(1.0, mean - real(above - 1))}};
}

double Zeros::occupied(const Count* extents) const {
    if (share_ == 1 || share_ == 0) return share_;
    if (density_.kind == Density::Kind::structured) return std::min(1.0, real(words(extents)) * share_);
    if (density_.kind == Density::Kind::uniform)
        return std::max(share_, 1 - chance_of_none(size_, nonzeros_, words(extents)));
    const auto [fewest, chance] = chances(extents).front();
    return fewest > 0 ? 1 : std::max(share_, 1 - chance);
}

Count Zeros::most(const Count* extents, double confidence) const {
    if (confidence == 1 && density_.kind == Density::Kind::uniform) return std::min(nonzeros_, words(extents));
    if (confidence == 1 && density_.kind == Density::Kind::structured)
        return whole_above(real(words(extents)) * share_);
    double below = 0;
    for (const auto& [nonzeros, chance] : chances(extents)) {
        if (confidence < 1 && (below += chance) >= confidence) return nonzeros;
    }
    Count fullest = chances(extents).back().first;
    // A sliding or strided tile lies off the grid, and across two of its tiles along that rank.
    for (std::size_t r = 0; r < ranks_.size(); ++r) {
        const IndexedRank& rank = ranks_[r];
        const Count side = rank.length(extents);
        if (side > 1 && side < shape_[r] && (rank.terms.size() > 1 || std::abs(rank.terms.front().coefficient) > 1))
            fullest = std::min(saturating_product(fullest, 2), std::max(fullest, std::min(nonzeros_, words(extents))));
    }
    return fullest;
}

double Zeros::blocks(const Count* extents, Count block) const {
    double mean = 0;
    for (const auto& [nonzeros, chance] : chances(extents)) mean += real(divide_up(nonzeros, block)) * chance;
    return mean;
}

double Zeros::share_beyond(const Count* extents, Count room) const {
    double beyond = 0;
    double all = 0;
    for (const auto& [nonzeros, chance] : chances(extents)) {
        beyond += real(std::max<Count>(0, nonzeros - room)) * chance;
        all += real(nonzeros) * chance;
    }
    return all > 0 ? beyond / all : 0;
}

double Zeros::fullest_over_mean(const Count* extents, Count tiles) const {
    double fullest = 0;
    double mean = 0;
    double one_within = 0;
    double all_within = 0;
    for (const auto& [nonzeros, chance] : chances(extents)) {
        one_within += chance;
        const double before = std::exchange(all_within, std::pow(std::min(1.0, one_within), real(tiles)));
        fullest += real(nonzeros) * (all_within - before);
        mean += real(nonzeros) * chance;
    }
    return mean > 0 ? std::max(1.0, fullest / mean) : 1;
}

}  // namespace tilebound::sparse
