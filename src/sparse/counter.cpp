#include "sparse/counter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sparse/instances.hpp"

namespace tilebound::sparse {
namespace {

/// One of reads, fills and updates, in each of the forms in which it is held.
struct ActionMembers {
    Words Transfer::*words;
    Bits ByAction<Bits>::*bits;
    double ByAction<double>::*amount;

    [[nodiscard]] bool reads() const { return words == &Transfer::reads; }
    [[nodiscard]] bool fills() const { return words == &Transfer::fills; }
};

constexpr std::array<ActionMembers, 3> actions{
    {{&Transfer::reads, &ByAction<Bits>::reads, &ByAction<double>::reads},
     {&Transfer::fills, &ByAction<Bits>::fills, &ByAction<double>::fills},
     {&Transfer::updates, &ByAction<Bits>::updates, &ByAction<double>::updates}}};

/// Timeloop takes whole words away, so what is left is rounded up, but for an output's reads.
double whole(double words, bool down = false) {
    return down ? std::floor(words * (1 + 1e-12)) : std::ceil(words * (1 - 1e-12));
}

}  // namespace

SparseCounter::SparseCounter(const Design& design, const Tiling& tiling, Counting counting)
    : design_(design),
      features_(*design.sparse),
      tiling_(tiling),
      counting_(counting),
      eliminator_(design, counting),
      trees_(slot(design.levels, 0)),
      stored_(trees_.size()) {}

double SparseCounter::lay_out(const Nest& nest, const Transfers* dense, std::vector<Diagnostic>* faults) {
    double misfit = mesh_misfit(design_, tiling_, faults);
    for (LevelId level = design_.levels - 1; level >= 0; --level) {
        for (const TensorId t : tiling_.kept(level)) {
            Stored& own = stored_[slot(level, t)] = {1, tiling_.tile(level, t)};
            if (!is_formatted(level, t)) continue;
            const int below = tiling_.keeper_below(level, t);
            const bool has_tree =
                below < design_.levels && is_formatted(below, t) && trees_[slot(below, t)].missing == 0;
            FiberTree& tree = trees_[slot(level, t)];
            grow(design_, tiling_, nest, level, t, has_tree ? &trees_[slot(below, t)] : nullptr, tree);
            misfit += static_cast<double>(tree.missing);
            if (tree.missing == 0) own = stored(design_, tiling_, level, t, tree, counting_);
            if (tree.missing == 0 || faults == nullptr) continue;
            const TensorFormat& format = features_.levels[level].formats[t];
            faults->push_back(
                {Severity::error, format.place,
                 fmt::format(
                     "the format of {} at '{}' has {} rank{}, but its tile needs {}: one for each loop through it, "
                     "and those of its child's tile; add ranks, or flatten dimensions into one",
                     design_.problem.tensors[t].name, design_.architecture.levels[level].name, format.ranks.size(),
                     format.ranks.size() == 1 ? "" : "s", format.ranks.size() + tree.missing)});
        }
        if (!(features_.levels[level].formatted & tiling_.kept(level)).empty())
            misfit += overflow(level, dense, faults);
    }
    return misfit;
}

Bits SparseCounter::tile_bits(LevelId level, TensorId t, const Transfers* dense) const {
    const bool wide = dense != nullptr && design_.widened.has(t) && dense->holds_unfinished(level, t);
    return Words(stored_[slot(level, t)].words) * (wide ? dense->sum_bits[level][t] : design_.room[level].word[t]);
}

Bits SparseCounter::data_bits(LevelId level, const Transfers* dense) const {
    const bool apart = features_.levels[level].given.metadata_width || counting_ == Counting::timeloop;
    Bits bits;
    for (const TensorId t : tiling_.kept(level) - design_.room[level].set_aside)
        bits += tile_bits(level, t, dense) + Bits(apart ? 0 : real(stored_[slot(level, t)].most_bits));
    return bits;
}

double SparseCounter::overflow(LevelId level, const Transfers* dense, std::vector<Diagnostic>* faults) const {
    const Level& given = design_.architecture.levels[level];
    const LevelSparsity& sparsity = features_.levels[level].given;
    double misfit = 0;
    const auto fit = [&](double needed, std::optional<Count> capacity, std::string_view what, std::string_view unit) {
        if (!capacity || needed <= real(*capacity)) return;
        misfit += std::log1p(needed - real(*capacity));
        if (faults == nullptr) return;
        faults->push_back(
            {.message = fmt::format("at a confidence of {}, {} at '{}' need {:.0f} {}, but it holds {}",
                                    sparsity.confidence, what, given.name, std::ceil(needed), unit, *capacity)});
    };
    double metadata = 0;
    for (const TensorId t : tiling_.kept(level)) metadata += real(stored_[slot(level, t)].most_bits);
    if (const Room& room = design_.room[level]; room.bounded()) {
        fit(data_bits(level, dense) / room.own_word, std::llround(room.capacity / room.own_word),
            "the compressed tiles", "words");
    }
    fit(metadata, sparsity.metadata_capacity, "the tiles' metadata", "bits");
    return misfit;
}

SparseTransfer SparseCounter::thinned(LevelId level, TensorId t, const Transfer& words, const Transfers& dense) const {
    const Room& room = design_.room[level];
    const Count block_size = design_.architecture.levels[level].block_size;
    const AccessOdds odds = eliminator_.at(level, t, is_formatted(level, t));
    const double present = stored_[slot(level, t)].present;
    const ByAction<Bits> dense_bits = dense.bits(level, t, words);
    // Only the level that decides to leave an access out pays for doing so.
    const double gated_here =
        odds.filled.actual * odds.served.timed / std::max(odds.filled.timed, 1e-300) - odds.served.actual;
    const double skipped_here = odds.filled.actual - odds.served.actual - gated_here;
    SparseTransfer made;
    for (const ActionMembers& action : actions) {
        const double all = real((words.*action.words).count());
        if (all == 0) continue;
        const Odds& own = action.fills() ? odds.filled : odds.served;
        const Bits width((dense_bits.*action.bits).count() / all);
        const double blocks = room.accesses(dense_bits.*action.bits) * present;
        double& actual = made.words.*action.amount = all * present * own.actual;
        double& gated = made.gated_words.*action.amount = all * present * (own.timed - own.actual);
        double& accesses = made.accesses.*action.amount = blocks * own.actual;
        if (!action.fills()) made.gated_accesses.*action.amount = blocks * gated_here;
        if (!action.fills()) made.skipped_accesses.*action.amount = blocks * skipped_here;
        if (counting_ == Counting::timeloop) {
            const bool down = action.reads() && design_.shapes[t].output;
            const double stored = whole(all * present);
            actual = whole(stored * own.actual, down);
            gated = whole(stored * own.timed, down) - actual;
            accesses = room.accesses(room.word[t] * actual);
            // It also charges each compressed tile for the rest of its last block.
            if (is_formatted(level, t) && features_.levels[level].formats[t].compressed && present > 0) {
                accesses *= features_.zeros[t].blocks(tiling_.extents(level), block_size) * real(block_size) /
                            (real(tiling_.tile(level, t)) * present);
            }
        }
        made.bits.*action.bits = width * actual;
        made.at_ports.*action.bits = width * (actual + gated);
    }
    if (is_formatted(level, t)) add_metadata(level, t, words, odds, made);
    add_conversion(level, t, dense, made);
    return made;
}

// Metadata moves with its tile. The ranks that choose a child's tile are read even if that tile is then left out.
void SparseCounter::add_metadata(LevelId level, TensorId t, const Transfer& words, const AccessOdds& odds,
                                 SparseTransfer& moved) const {
    const LevelSparsity& sparsity = features_.levels[level].given;
    const Stored& own = stored_[slot(level, t)];
    const bool timeloop = counting_ == Counting::timeloop;
    // Metadata with no prices of its own is stored among the data. Timeloop charges only for a store of its own.
    const bool own_store = sparsity.metadata && sparsity.metadata_width;
    const Bits block = own_store ? Bits(real(*sparsity.metadata_width)) : design_.room[level].block;
    for (const ActionMembers& action : actions) {
        const double tiles = real((words.*action.words).count()) / real(tiling_.tile(level, t));
        const Odds& inner = action.fills() ? odds.filled : odds.served;
        const Bits bits(tiles * (own.outer_bits * odds.filled.actual + own.inner_bits * inner.actual));
        moved.metadata.*action.bits = bits;
        moved.metadata_accesses.*action.amount = !timeloop ? bits / block : own_store ? whole(bits / block) : 0;
        moved.at_ports.*action.bits +=
            Bits(tiles * (own.outer_bits * odds.filled.timed + own.inner_bits * inner.timed));
    }
}

void SparseCounter::add_conversion(LevelId level, TensorId t, const Transfers& dense, SparseTransfer& moved) const {
    const int above = tiling_.keeper_above(level, t);
    const auto compressed = [&](int at) { return features_.levels[at].formats[t].compressed; };
    if (above < 0 || compressed(level) || !compressed(above)) return;
    moved.decompressed_words = moved.words.fills;
    if (!design_.shapes[t].output) return;
    moved.compressed_words = real(dense.total(above, t).updates.count()) / real(dense.instances[level]) *
                             stored_[slot(above, t)].present * eliminator_.at(above, t, true).served.actual;
}

// The nonzeros for which a tile has no room stay with the keeper above, which then serves every use of them.
void SparseCounter::add_overflow(LevelId level, TensorId t, Transfers& transfers) const {
    const int above = tiling_.keeper_above(level, t);
    if (above < 0 || stored_[slot(level, t)].words == tiling_.tile(level, t)) return;
    const Zeros& zeros = features_.zeros[t];
    const Count* extents = tiling_.extents(level);
    const double share = zeros.share_beyond(extents, zeros.most(extents, features_.levels[level].given.confidence));
    ByAction<double> again;  // For each instance above.
    for (std::size_t i = 0; i < transfers.size(); ++i) {
        if (transfers[i].level != level) continue;
        const ByAction<double>& words = transfers.sparse.of_class[i][t].words;
        const double weight = share * real(transfers[i].instances) / real(transfers.instances[above]);
        again.reads += weight * std::max(0.0, words.reads - words.fills);
    }
    if (design_.shapes[t].output) again.updates = again.reads;
    for (std::size_t i = 0; i < transfers.size(); ++i) {
        if (transfers[i].level != above) continue;
        SparseTransfer& moved = transfers.sparse.of_class[i][t];
        for (const ActionMembers& action : actions) {
            const Bits bits = transfers.sum_bits[above][t] * again.*action.amount;
            moved.words.*action.amount += again.*action.amount;
            moved.accesses.*action.amount += bits / design_.room[above].block;
            moved.bits.*action.bits += bits;
            moved.at_ports.*action.bits += bits;
        }
    }
}

Eliminator::Operations SparseCounter::operations() const {
    PerTensor<double> present{};
    BitSet formatted;
    for (TensorId t = 0; t < design_.tensors; ++t) {
        const LevelId keeper = tiling_.keeper_above(design_.levels, t);
        present[t] = stored_[slot(keeper, t)].present;
        if (is_formatted(keeper, t)) formatted.add(t);
    }
    return eliminator_.operations(tiling_, present, formatted);
}

void SparseCounter::count(const Nest& nest, Transfers& transfers) {
    eliminator_.assign(tiling_, nest);
    const Eliminator::Operations done = operations();
    const double all = real(design_.operations);
    SparseCounts& counts = transfers.sparse;
    counts.computes = counting_ == Counting::timeloop ? whole(all * done.actual) : all * done.actual;
    counts.gated_computes = all * done.gated_there;
    counts.skipped_computes = all * done.skipped_there;
    counts.timed_steps = done.steps;
    if (counts.of_class.size() < transfers.size()) counts.of_class.resize(transfers.size());
    for (std::size_t i = 0; i < transfers.size(); ++i) {
        const InstanceClass& alike = transfers[i];
        for (const TensorId t : tiling_.kept(alike.level))
            counts.of_class[i][t] = thinned(alike.level, t, alike.traffic[t], transfers);
    }
    for (LevelId level = design_.levels - 1; level > 0 && counting_ == Counting::exact; --level) {
        if (features_.levels[level].given.confidence == 1) continue;
        for (const TensorId t : tiling_.kept(level) & features_.levels[level].formatted)
            add_overflow(level, t, transfers);
    }
    pack_instances(design_, tiling_, transfers);
}

}  // namespace tilebound::sparse
