#include "mapper/sparse_search.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "mapper/compulsory.hpp"
#include "mapper/mapper.hpp"
#include "mapper/neighbours.hpp"
#include "mapper/run.hpp"

namespace tilebound {

Nest fit_formats(const Mapspace& mapspace, Nest nest, Budget& budget) {
    constexpr Count most_moves = 400'000;
    constexpr double temperature = 0.3;
    if (!mapspace.design().sparse) return nest;
    Model model(mapspace.design(), false);
    Neighbours neighbours(mapspace, 1);
    RandomStream random(1);
    Effort effort(budget);
    Nest best = nest;
    double least = model.misfit(nest).value();
    double current = least;
    for (Count move = 0; least > 0 && move < most_moves && effort.spend(); ++move) {
        Nest proposal = nest;
        const auto misfit = neighbours.change(proposal) ? model.misfit(proposal) : std::nullopt;
        if (!misfit || random.fraction() > std::exp((current - *misfit) / temperature)) continue;
        nest = std::move(proposal);
        current = *misfit;
        if (current >= least) continue;
        least = current;
        best = nest;
    }
    return best;
}

SparseBound::SparseBound(const Mapspace& mapspace, const Constraints& constraints, const Ranking& ranking)
    : constraints_(constraints), ranking_(ranking), stand_in_([&] {
          std::vector<BitSet> must_keep(mapspace.design().levels);
          for (LevelId level = 0; level < mapspace.design().levels; ++level)
              must_keep[level] = mapspace.must_keep(level);
          return sparse::stand_in_for(mapspace.design(), must_keep);
      }()) {}

Figures SparseBound::thinned(Figures figures) const {
    const auto outer = std::span(stand_in_.least_shares).first(std::max(1, static_cast<int>(ranking_.outer_levels())));
    figures.accesses *= std::ranges::min(outer);
    return figures;
}

Figures SparseBound::unavoidable(const SearchOptions& options, Budget& budget) const {
    const Mapspace mapspace(stand_in_.design, constraints_, freedom_of(options));
    return thinned(compulsory_figures({mapspace, ranking_, options.forwarding, budget}));
}

Figures SparseBound::least(const SearchOptions& options, Budget& budget) const {
    return thinned(Mapper(stand_in_.design, constraints_, ranking_, options, budget).least());
}

const SparseBound::Solved& SparseBound::solve(const Nest& legal, const SearchOptions& options, Budget& budget,
                                              Count warm_up_moves) {
    if (solved_) return *solved_;
    // The rest of the gap, of the time and of the work is left for the sparse design's own search.
    constexpr double share_of_gap = 0.5;
    constexpr double share_of_effort = 0.6;
    SearchOptions own = options;
    own.progress = nullptr;
    if (options.gap || freedom_of(options).remainders) own.gap = options.gap.value_or(usual_gap) * share_of_gap;
    own.time_limit = std::max(0.0, options.time_limit - budget.seconds()) * share_of_effort;
    if (options.work_limit) own.work_limit = static_cast<Count>(real(budget.work_left()) * share_of_effort);
    Budget side(own);
    Mapper mapper(stand_in_.design, constraints_, ranking_, own, side, warm_up_moves);
    Model model(stand_in_.design, options.forwarding);
    const auto figures = ranking_.figures(model, legal);
    if (!figures) throw InternalError("a legal mapping does not fit the stand-in of its sparse design");
    const Mapper::Best best = mapper.finish(mapper.rough(Candidate{legal, *figures}).value(), false);
    budget.charge_proof(side.work());
    budget.count_evaluated(side.evaluated());
    const bool counts_words = ranking_.objectives().front() == Objective::last_level_accesses;
    return solved_.emplace(
        Solved{best.candidate.nest, counts_words ? thinned({0, 0, best.bound}).accesses : best.bound});
}

}  // namespace tilebound
