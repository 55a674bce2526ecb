// The chances that gating and skipping let an access, or an operation, take place.
#pragma once

#include <vector>

#include "count/tiling.hpp"
#include "sparse/features.hpp"
#include "tilebound/result.hpp"

namespace tilebound::sparse {

/// For each leader, the chance that it has a nonzero in what an access would meet. Leaders are independent, and a
/// smaller tile of one lies within a larger, so only the least chance for each counts.
struct Survival {
    PerTensor<double> unskipped;
    PerTensor<double> actual;  ///< Neither skipped nor gated.

    Survival() {
        unskipped.fill(1);
        actual.fill(1);
    }
    void meet(const Survival& other, int tensors);
};

/// The shares of a tensor's dense accesses that take time, and that take place.
struct Odds {
    double timed = 1;
    double actual = 1;
};

struct AccessOdds {
    Odds filled{};  ///< By the rules of the levels above.
    Odds served{};  ///< By this level's too.
};

class Eliminator {
public:
    Eliminator(const Design& design, Counting counting);

    void assign(const Tiling& tiling, const Nest& nest);

    /// With `formatted`, the tensor's own zeros are left to its format.
    [[nodiscard]] AccessOdds at(LevelId level, TensorId tensor, bool formatted) const;

    struct Operations {
        double actual = 1;
        double gated = 0;
        double timed = 1;
        double steps = 1;  ///< The share of the mapping's steps that take time.
        /// Those that the compute units gate and skip themselves, and pay for.
        double gated_there = 0;
        double skipped_there = 0;
    };
    /// `present` is the share of each input that its innermost keeper's format hands over.
    [[nodiscard]] Operations operations(const Tiling& tiling, const PerTensor<double>& present, BitSet formatted) const;

private:
    [[nodiscard]] PerDimension<Count> served_by(const Tiling& tiling, const Nest& nest, LevelId keeper,
                                                TensorId tensor) const;
    [[nodiscard]] Odds odds(const Survival& survival, int but) const;

    const Design& design_;
    Counting counting_;
    std::vector<Survival> survivals_;  ///< By level and tensor, with those of the levels above.
};

}  // namespace tilebound::sparse
