#include "mapping/capacity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "arch/built.hpp"
#include "support/names.hpp"

namespace tilebound {
namespace {

double tile_words(const Problem& problem, const Tensor& tensor, const Count* extents) {
    double words = 1;
    for (const Rank& rank : tensor.ranks) {
        double side = 1;
        for (std::size_t d = 0; d < problem.dimensions.size(); ++d) {
            Count step = 0;
            for (const Term& term : rank) step += term.dimension == problem.dimensions[d].name ? term.coefficient : 0;
            side += std::abs(real(step)) * real(extents[d] - 1);
        }
        words *= side;
    }
    return words;
}

PerDimension<Count> extents_at(const Design& design, const Nest& nest, LevelId level) {
    PerDimension<Count> extents;
    extents.fill(1);
    for (const NestLoop& loop : nest.loops) {
        Count& extent = extents[loop.dimension];
        if (loop.level >= level)
            extent = std::min(saturating_product(extent, loop.trips), design.sizes[loop.dimension]);
    }
    return extents;
}

/// The bits that each tensor takes, of a level's capacity.
class TileBits {
public:
    TileBits(const Design& design, LevelId level, BitSet kept, const Count* extents)
        : design_(design), level_(level), kept_(kept), extents_(extents) {
        const Room& room = design.room[level];
        for (const TensorId t : kept - room.set_aside - room.formatted) bits_[t] = words(t, extents) * width(t, level);
    }

    void widen(TensorId t, const Nest& nest) {
        const std::vector<Level>& levels = design_.architecture.levels;
        const Room& room = design_.room[level_];
        double wide = std::max(width(t, level_), real(levels[level_].partial_sum_bits.value_or(0)));
        for (LevelId below = level_ + 1; below < design_.levels && !levels[level_].partial_sum_bits; ++below) {
            if (nest.kept[below].has(t))
                wide = std::max({wide, width(t, below), real(levels[below].partial_sum_bits.value_or(0))});
        }
        if (room.formatted.has(t)) return;
        const double tile =
            room.set_aside.has(t) ? words(t, design_.sizes.data()) / real(room.sharers) : words(t, extents_);
        bits_[t] += tile * (wide - width(t, level_));
    }

    [[nodiscard]] bool fits() const { return total() <= design_.room[level_].capacity.count(); }

    [[nodiscard]] std::string shortage() const {
        const double word = real(design_.architecture.levels[level_].word_bits);
        std::vector<std::string> parts;
        for (const TensorId t : kept_)
            parts.push_back(fmt::format("{} {:.0f}", design_.problem.tensors[t].name, std::ceil(bits_[t] / word)));
        return fmt::format("need {:.0f} words ({}), but it holds {:.0f}", std::ceil(total() / word), joined(parts),
                           design_.room[level_].capacity.count() / word);
    }

private:
    [[nodiscard]] double total() const { return std::reduce(bits_.begin(), bits_.end()); }
    [[nodiscard]] double words(TensorId t, const Count* extents) const {
        return tile_words(design_.problem, design_.problem.tensors[t], extents);
    }
    [[nodiscard]] double width(TensorId t, LevelId level) const {
        return stored_bits(design_.architecture.levels[level], design_.problem.tensors[t].name);
    }

    const Design& design_;
    LevelId level_;
    BitSet kept_;
    const Count* extents_;
    PerTensor<double> bits_{};
};

}  // namespace

std::vector<std::string> overflows(const Design& design, const Nest& nest) {
    std::vector<std::string> found;
    for (LevelId level = 0; level < design.levels; ++level) {
        if (!design.room[level].bounded() || nest.kept[level].empty()) continue;
        const PerDimension<Count> extents = extents_at(design, nest, level);
        const TileBits tiles(design, level, nest.kept[level], extents.data());
        if (!tiles.fits())
            found.push_back(
                fmt::format("the tiles at '{}' {}", design.architecture.levels[level].name, tiles.shortage()));
    }
    return found;
}

std::vector<std::string> overflows_by_sums(const Design& design, const Nest& nest,
                                           const std::vector<BitSet>& unfinished) {
    std::vector<std::string> found;
    for (LevelId level = 0; level < design.levels; ++level) {
        if (unfinished[level].empty()) continue;
        const PerDimension<Count> extents = extents_at(design, nest, level);
        TileBits tiles(design, level, nest.kept[level], extents.data());
        for (const TensorId t : unfinished[level]) tiles.widen(t, nest);
        if (tiles.fits()) continue;
        found.push_back(
            fmt::format("with unfinished sums at their full width, the tiles at '{}' {}; if the hardware truncates "
                        "them there, give 'partial_sum_bits'",
                        design.architecture.levels[level].name, tiles.shortage()));
    }
    return found;
}

std::string shortage(const Design& design, LevelId level, BitSet kept, const Count* extents) {
    return TileBits(design, level, kept, extents).shortage();
}

}  // namespace tilebound
