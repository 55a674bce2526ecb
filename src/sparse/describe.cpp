// SparseCounter::describe: a priced result, with the sparse counts in place of the dense ones.
#include <algorithm>
#include <cmath>

#include "arch/built.hpp"
#include "sparse/counter.hpp"
#include "sparse/instances.hpp"

namespace tilebound::sparse {
namespace {

/// A share of a count, exact at 1 however large the count is.
Count part_of(Count all, double share) { return share >= 1 ? all : std::llround(real(all) * share); }

double number(double amount) { return amount; }
double number(Bits bits) { return bits.count(); }

/// Over the instances of a level.
template <class Amount>
AccessCounts total(const Transfers& transfers, LevelId level, TensorId tensor, ByAction<Amount> SparseTransfer::*kind) {
    ByAction<double> sum;
    for (std::size_t i = 0; i < transfers.size(); ++i) {
        if (transfers[i].level != level) continue;
        const ByAction<Amount>& each = transfers.sparse.of_class[i][tensor].*kind;
        const double instances = real(transfers[i].instances);
        sum = {sum.reads + number(each.reads) * instances, sum.fills + number(each.fills) * instances,
               sum.updates + number(each.updates) * instances};
    }
    return {std::llround(sum.reads), std::llround(sum.fills), std::llround(sum.updates)};
}

}  // namespace

void SparseCounter::describe(const Transfers& transfers, Result& result) const {
    const Eliminator::Operations done = operations();
    const Count all = design_.operations;
    result.computes =
        counting_ == Counting::exact ? part_of(all, done.actual) : static_cast<Count>(transfers.sparse.computes);
    const Count gated = std::max<Count>(0, part_of(all, done.timed) - result.computes);
    result.sparse = {gated, all - result.computes - gated};
    result.utilization = utilization_of(result.computes, real(result.cycles), result.compute);

    for (LevelId level = 0; level < design_.levels; ++level) {
        LevelResult& own = result.levels[level];
        auto tensor = own.tensors.begin();
        for (const TensorId t : tiling_.kept(level)) {
            const Stored& tile = stored_[slot(level, t)];
            const AccessCounts actual = total(transfers, level, t, &SparseTransfer::words);
            AccessCounts held = total(transfers, level, t, &SparseTransfer::gated_words);
            // An overflow below can bring the actual count above the dense one.
            const AccessCounts saved{std::max<Count>(0, tensor->reads - actual.reads),
                                     std::max<Count>(0, tensor->fills - actual.fills),
                                     std::max<Count>(0, tensor->updates - actual.updates)};
            held = {std::min(held.reads, saved.reads), std::min(held.fills, saved.fills),
                    std::min(held.updates, saved.updates)};
            const AccessCounts skipped{saved.reads - held.reads, saved.fills - held.fills,
                                       saved.updates - held.updates};
            tensor->sparse = {features_.zeros[t].share(),
                              features_.levels[level].formats[t].name,
                              tensor->tile,
                              tile.most_bits,
                              held,
                              skipped,
                              total(transfers, level, t, &SparseTransfer::metadata),
                              tensor->sparse->metadata_pj};
            if (is_formatted(level, t))
                static_cast<void>(
                    stored(design_, tiling_, level, t, trees_[slot(level, t)], counting_, &tensor->sparse->ranks));
            if (tensor->sums && actual.updates < tensor->updates)
                tensor->sums->finished = part_of(tensor->sums->finished, real(actual.updates) / real(tensor->updates));
            tensor->tile = tile.words;
            tensor->bits.tile = tile_bits(level, t, &transfers).count();
            tensor->reads = actual.reads;
            tensor->fills = actual.fills;
            tensor++->updates = actual.updates;
        }
        if (own.capacity > 0) own.occupancy = data_bits(level, &transfers) / design_.room[level].capacity;
    }
}

}  // namespace tilebound::sparse
