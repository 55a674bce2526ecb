#include "sparse/fibers.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tilebound::sparse {
namespace {

using Kind = RankFormat::Kind;

struct TileLoop {
    DimensionId dimension = 0;
    Count trips = 1;
};

/// The loops that move through a tile, innermost first.
class TileLoops {
public:
    void add(DimensionId dimension, Count trips) { steps_[size_++] = {dimension, trips}; }
    [[nodiscard]] std::span<TileLoop> all() { return {steps_.data(), size_}; }

private:
    // Every loop has two trips or more, and their product is a Count.
    std::array<TileLoop, 64 + max_dimensions> steps_;
    std::size_t size_ = 0;
};

/// With `whole`, the child's tile is no unit of its own: each of its sides joins the nearest loop along that dimension.
TileLoops steps_of(const Design& design, const Tiling& tiling, const Nest& nest, LevelId level, TensorId tensor,
                   bool whole) {
    const LevelId child = tiling.keeper_below(level, tensor);
    const BitSet moving = design.shapes[tensor].moving;
    const auto is_own = [&](const NestLoop& loop) {
        return loop.level >= level && loop.level < child && moving.has(loop.dimension);
    };
    BitSet looped;
    for (const NestLoop& loop : nest.loops) {
        if (is_own(loop)) looped.add(loop.dimension);
    }
    TileLoops steps;
    for (const DimensionId d : moving - looped) {
        if (whole && tiling.extents(child)[d] > 1) steps.add(d, tiling.extents(child)[d]);
    }
    for (const NestLoop& loop : nest.loops) {
        if (!is_own(loop)) continue;
        const bool joins = whole && looped.has(loop.dimension);
        steps.add(loop.dimension, loop.trips * (joins ? tiling.extents(child)[loop.dimension] : 1));
        looped.remove(loop.dimension);
    }
    return steps;
}

/// How many of the next loops a rank takes.
template <class Iterator>
std::size_t taken_by(const RankRule& rule, const Iterator& next, const Iterator& end) {
    if (next == end) return 0;
    if (rule.flattened.empty()) return 1;
    const auto group =
        std::ranges::find_if(rule.flattened, [&](BitSet dimensions) { return dimensions.has(next->dimension); });
    if (group == rule.flattened.end()) return 0;
    return std::find_if(next, end, [&](const TileLoop& step) { return !group->has(step.dimension); }) - next;
}

Count word_bits(const std::optional<Count>& own, const LevelSparsity& level, double values) {
    return own.value_or(
        level.metadata_word_bits.value_or(std::bit_width(static_cast<std::uint64_t>(std::max(1.0, values - 1)))));
}

/// Of a rank that has this many fibers, and this many elements that are not empty.
RankEntries entries_of(const Fibers& rank, double fibers, double length, double filled, bool innermost) {
    const double places = fibers * length;
    // The words follow the innermost rank in order, and need no pointer.
    const double pointed = innermost ? 0 : 1;
    switch (rank.rule->format.kind) {
        case Kind::uncompressed:
            return {};
        case Kind::uncompressed_bitmask:
            return {places};
        case Kind::offset_pairs:
            return {0, (places + fibers) * pointed};
        case Kind::bitmask:
            return {places, filled * pointed};
        case Kind::coordinates:
        case Kind::run_length:
            break;
    }
    return {filled, filled * pointed};
}

double bits_of(const Fibers& rank, const LevelSparsity& level, const RankEntries& entries, double tile) {
    const RankFormat& format = rank.rule->format;
    const bool is_mask = format.kind == Kind::bitmask || format.kind == Kind::uncompressed_bitmask;
    const Count each =
        is_mask ? format.metadata_bits.value_or(1) : word_bits(format.metadata_bits, level, real(rank.length));
    return entries.metadata * real(each) + entries.payloads * real(word_bits(format.payload_bits, level, tile + 1));
}

/// A rank with no loop takes nothing, but a tile of one word keeps the rank that it would have used first.
bool rank_in_use(const FiberTree& tree, const TensorFormat& format, std::size_t rank) {
    return tree.ranks[rank].length > 1 || rank == (format.inner_to_outer ? tree.ranks.size() - 1 : 0);
}

std::size_t innermost_used(const FiberTree& tree, const TensorFormat& format) {
    std::size_t rank = tree.ranks.size() - 1;
    while (rank > 0 && !rank_in_use(tree, format, rank)) --rank;
    return rank;
}

/// `occupied` gives the chance that a block of operations touches a nonzero.
template <class Occupied>
std::pair<double, double> metadata_bits(const FiberTree& tree, const TensorFormat& format, const LevelSparsity& level,
                                        const Count* whole, double tile, Counting counting, Occupied occupied,
                                        std::vector<RankEntries>* by_rank) {
    const std::size_t innermost = innermost_used(tree, format);
    std::pair<double, double> bits;
    double places = 1;
    double fibers = 1;
    double above = counting == Counting::timeloop ? occupied(whole) : 1;
    for (std::size_t r = 0; r <= innermost; ++r) {
        if (!rank_in_use(tree, format, r)) continue;
        const Fibers& rank = tree.ranks[r];
        // The loops of a sliding window reach a word more than once, but it is stored once.
        const double length =
            counting == Counting::exact ? std::min(real(rank.length), tile / places) : real(rank.length);
        const double chance = occupied(rank.element.data());
        double filled = places * length * chance;
        if (counting == Counting::timeloop) {
            // Timeloop drops empty fibers under any rank, and then thins the others as though they might be empty too.
            fibers = places * above;
            filled = fibers * (rank.rule->format.kind == Kind::run_length ? length * chance
                                                                          : std::ceil(length * chance * (1 - 1e-12)));
            above = chance;
        }
        const RankEntries entries = entries_of(rank, fibers, length, filled, r == innermost);
        if (by_rank != nullptr) by_rank->at(r) = entries;
        (r + tree.of_child < tree.ranks.size() ? bits.first : bits.second) += bits_of(rank, level, entries, tile);
        places *= length;
        fibers = rank.rule->compresses() ? filled : fibers * length;
    }
    return bits;
}

}  // namespace

void grow(const Design& design, const Tiling& tiling, const Nest& nest, LevelId level, TensorId tensor,
          const FiberTree* child, FiberTree& tree) {
    const LevelFeatures& features = design.sparse->levels[level];
    const TensorFormat& format = features.formats[tensor];
    const Zeros& zeros = design.sparse->zeros[tensor];
    const int below = tiling.keeper_below(level, tensor);
    // A compressed tile that cannot be cut must already be made of its child's tiles.
    const bool tiled = format.compressed && !features.given.cuts_tiles && tiling.tile(below, tensor) > 1;
    const std::size_t inherited = !tiled ? 0 : child != nullptr ? child->ranks.size() : 1;
    const std::size_t count = format.ranks.size();
    tree.of_child = below == design.levels ? count : child != nullptr ? child->ranks.size() : 0;
    tree.ranks.resize(count);
    TileLoops steps = steps_of(design, tiling, nest, level, tensor, !tiled);
    const std::span<TileLoop> loops = steps.all();
    if (inherited > count) {
        tree.missing = inherited - count + loops.size();
        return;
    }

    const std::size_t own = count - inherited;
    std::size_t used = 0;
    for (std::size_t i = 0; i < own; ++i) {
        const std::size_t r = format.inner_to_outer ? own - 1 - i : i;
        const std::size_t taken = format.inner_to_outer
                                      ? taken_by(format.ranks[r], loops.begin() + used, loops.end())
                                      : taken_by(format.ranks[r], loops.rbegin() + used, loops.rend());
        tree.ranks[r].length = static_cast<Count>(taken);
        used += taken;
    }
    tree.missing = loops.size() - used;
    if (tree.missing > 0) return;

    PerDimension<Count> inside;
    inside.fill(1);
    for (std::size_t r = own; r < count; ++r)
        tree.ranks[r] = child != nullptr ? child->ranks[r - own] : Fibers{nullptr, tiling.tile(below, tensor), inside};
    if (tiled) std::copy_n(tiling.extents(below), design.dimensions, inside.begin());
    auto loop = loops.begin();
    for (std::size_t r = own; r-- > 0;) {
        Fibers& rank = tree.ranks[r];
        rank.element = inside;
        if (rank.length == 0) {
            rank.length = 1;
            continue;
        }
        PerDimension<Count> trips;
        trips.fill(1);
        for (const auto end = loop + rank.length; loop != end; ++loop) {
            trips[loop->dimension] *= loop->trips;
            inside[loop->dimension] = std::min(inside[loop->dimension] * loop->trips, design.sizes[loop->dimension]);
        }
        rank.length = zeros.words(trips.data());
    }
    for (std::size_t r = 0; r < count; ++r) tree.ranks[r].rule = &format.ranks[r];
}

Stored stored(const Design& design, const Tiling& tiling, LevelId level, TensorId tensor, const FiberTree& tree,
              Counting counting, std::vector<RankEntries>* by_rank) {
    if (by_rank != nullptr) by_rank->resize(tree.ranks.size());
    const LevelFeatures& features = design.sparse->levels[level];
    const Zeros& zeros = design.sparse->zeros[tensor];
    const Count* whole = tiling.extents(level);
    const Count tile = tiling.tile(level, tensor);
    const Count nonzeros = zeros.most(whole, features.given.confidence);
    Stored made{zeros.share(), nonzeros};
    if (counting == Counting::exact) {
        made = {1, tile};
        const TensorFormat& format = features.formats[tensor];
        const std::size_t innermost = innermost_used(tree, format);
        for (std::size_t r = 0; r < tree.ranks.size(); ++r) {
            const Fibers& rank = tree.ranks[r];
            // Only a rank that pays for metadata knows which of its elements are empty.
            const RankEntries paid = entries_of(rank, 1, 1, 1, r == innermost);
            if (!rank_in_use(tree, format, r) || paid.metadata + paid.payloads == 0) continue;
            made.present = zeros.occupied(rank.element.data());
            if (rank.rule->compresses())
                made.words = std::min(tile, saturating_product(nonzeros, zeros.words(rank.element.data())));
        }
    }
    const auto bits = [&](std::vector<RankEntries>* entries, auto occupied) {
        return metadata_bits(tree, features.formats[tensor], features.given, whole, static_cast<double>(tile), counting,
                             occupied, entries);
    };
    std::tie(made.outer_bits, made.inner_bits) =
        bits(by_rank, [&](const Count* extents) { return zeros.occupied(extents); });
    // The fullest tile takes most when its nonzeros are spread evenly.
    const auto [outer, inner] = bits(nullptr, [&](const Count* extents) {
        return std::min(
            1.0, static_cast<double>(zeros.words(extents)) * static_cast<double>(nonzeros) / static_cast<double>(tile));
    });
    made.most_bits = static_cast<Count>(std::min(std::ceil((outer + inner) * (1 - 1e-12)), 0x1p62));
    return made;
}

}  // namespace tilebound::sparse
