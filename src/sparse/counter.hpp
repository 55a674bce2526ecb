// What zeros leave of the dense transfers.
//
// Reading guide: `zeros` knows the densities, `fibers` what a format stores, and `odds` what gating and
// skipping leave. This joins them.
#pragma once

#include <vector>

#include "count/transfers.hpp"
#include "sparse/fibers.hpp"
#include "sparse/odds.hpp"

namespace tilebound::sparse {

/// It keeps references to the design and the tiling, and works on the nest that the tiling was given last.
class SparseCounter {
public:
    SparseCounter(const Design& design, const Tiling& tiling, Counting counting);

    /// Gives each tile its format. Returns 0 if all have enough ranks and fit, and otherwise more, with the reasons.
    /// Without `dense`, unfinished sums take the room of ordinary words.
    double lay_out(const Nest& nest, const Transfers* dense, std::vector<Diagnostic>* faults = nullptr);
    /// What all tiles then take of the level's room for data.
    [[nodiscard]] Bits data_bits(LevelId level, const Transfers* dense) const;

    /// Sets `transfers.sparse`, after a lay-out in which all have enough ranks.
    void count(const Nest& nest, Transfers& transfers);
    /// Puts the sparse counts and tiles in place of the dense ones, after `count`.
    void describe(const Transfers& transfers, Result& result) const;

private:
    [[nodiscard]] bool is_formatted(LevelId level, TensorId tensor) const {
        return features_.levels[level].formatted.has(tensor);
    }
    [[nodiscard]] std::size_t slot(LevelId level, TensorId tensor) const {
        return static_cast<std::size_t>(level) * design_.tensors + tensor;
    }
    [[nodiscard]] double overflow(LevelId level, const Transfers* dense, std::vector<Diagnostic>* faults) const;
    /// What a tile's words take, without its metadata.
    [[nodiscard]] Bits tile_bits(LevelId level, TensorId tensor, const Transfers* dense) const;
    [[nodiscard]] SparseTransfer thinned(LevelId level, TensorId tensor, const Transfer& words,
                                         const Transfers& dense) const;
    void add_metadata(LevelId level, TensorId tensor, const Transfer& words, const AccessOdds& odds,
                      SparseTransfer& moved) const;
    void add_conversion(LevelId level, TensorId tensor, const Transfers& dense, SparseTransfer& moved) const;
    void add_overflow(LevelId level, TensorId tensor, Transfers& transfers) const;
    [[nodiscard]] Eliminator::Operations operations() const;

    const Design& design_;
    const Features& features_;
    const Tiling& tiling_;
    Counting counting_;
    Eliminator eliminator_;
    std::vector<FiberTree> trees_;  ///< By level and tensor.
    std::vector<Stored> stored_;    ///< Likewise.
};

}  // namespace tilebound::sparse
