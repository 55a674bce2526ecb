// What a search needs beyond the dense one where a design makes use of zeros.
#pragma once

#include <optional>

#include "mapper/task.hpp"
#include "sparse/stand_in.hpp"

namespace tilebound {

/// From a nest that is legal but for its formats, walks to one whose formats have enough ranks and fit. If it finds
/// none, it returns the nearest.
[[nodiscard]] Nest fit_formats(const Mapspace& mapspace, Nest nest, Budget& budget);

/// Bounds on a sparse design's costs, from dense searches of its stand-in. It keeps references to its arguments.
class SparseBound {
public:
    struct Solved {
        Nest nest;         ///< The stand-in's best, which is often the design's too.
        double bound = 0;  ///< On the first objective.
    };

    SparseBound(const Mapspace& mapspace, const Constraints& constraints, const Ranking& ranking);

    // These are ever tighter and slower.
    [[nodiscard]] Figures unavoidable(const SearchOptions& options, Budget& budget) const;
    [[nodiscard]] Figures least(const SearchOptions& options, Budget& budget) const;
    [[nodiscard]] const Solved& solve(const Nest& legal, const SearchOptions& options, Budget& budget,
                                      Count warm_up_moves);

private:
    [[nodiscard]] Figures thinned(Figures figures) const;

    const Constraints& constraints_;
    const Ranking& ranking_;
    sparse::StandIn stand_in_;
    std::optional<Solved> solved_;
};

}  // namespace tilebound
