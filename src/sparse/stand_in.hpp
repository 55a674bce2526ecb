// A dense design on which no mapping costs more than it does on a sparse one, so that its optimum is a bound.
#pragma once

#include <vector>

#include "sparse/features.hpp"

namespace tilebound::sparse {

struct StandIn {
    Design design;
    /// For each level, the least share of its dense accesses that take place.
    std::vector<double> least_shares;
};

/// `must_keep` has, for each level, the tensors that it keeps in every mapping. Every mapping that is legal on the
/// design is legal on its stand-in.
[[nodiscard]] StandIn stand_in_for(const Design& design, const std::vector<BitSet>& must_keep);

}  // namespace tilebound::sparse
