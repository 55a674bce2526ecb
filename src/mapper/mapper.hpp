// One mapspace under one ranking: joins the strategies, for the best mapping and for lists of them.
#pragma once

#include <optional>

#include "mapper/annealer.hpp"
#include "mapper/proof.hpp"
#include "mapper/sparse_search.hpp"

namespace tilebound {

class Mapper {
public:
    struct Best {
        Candidate candidate;
        double bound = 0;  ///< On the first objective.
        bool proven = false;
    };

    struct List {
        std::vector<Candidate> candidates{};
        bool proven = false;
        /// If it is known: no mapping that the list lacks and wants is lower than all of these.
        std::optional<std::vector<Figures>> open{};
    };

    /// A chain of this many moves takes a few milliseconds, and comes close enough for a proof to start from.
    static constexpr Count usual_warm_up = 12'000;

    /// It keeps references to all of these. Call it within the task arena that is to run it.
    Mapper(const Design& design, const Constraints& constraints, const Ranking& ranking, const SearchOptions& options,
           Budget& budget, Count warm_up_moves = usual_warm_up);

    /// Nothing if it is proven that no mapping is legal. Throws MappingError if the budget ends
    /// before that is known.
    [[nodiscard]] std::optional<Best> best();

    /// A good mapping within milliseconds, from a legal one if that is given. Otherwise as `best`.
    [[nodiscard]] std::optional<Best> rough(std::optional<Candidate> start = {});
    /// Proves or improves a rough result. With `any_tie`, which of several equal mappings it returns
    /// may depend on the seed.
    [[nodiscard]] Best finish(const Best& rough, bool any_tie);

    /// Bounds on the energy and on the cycles of every mapping, for a small part of the time of a search.
    [[nodiscard]] Figures least() const;

    [[nodiscard]] List top(const Candidate& best, std::size_t places);
    [[nodiscard]] List front(const Candidate& best, std::optional<Front::Focus> focus = {});

    /// A better mapping with uneven tiles, if a brief look finds one.
    [[nodiscard]] std::optional<Candidate> try_uneven_tiles(const Candidate& best);

private:
    [[nodiscard]] Task task(const Mapspace& mapspace) const {
        return {mapspace, ranking_, options_.forwarding, budget_};
    }
    [[nodiscard]] std::optional<Candidate> any_legal(const Mapspace& mapspace);
    [[nodiscard]] Annealing until_converged() const;
    [[nodiscard]] Annealing briefly(Count moves) const;
    [[nodiscard]] double unavoidable() const;
    [[nodiscard]] Unfinished bound_sparse(Goal& goal);
    [[nodiscard]] Unfinished complete(Goal& goal);
    [[nodiscard]] List completed(Goal& goal);

    const Design& design_;
    const Constraints& constraints_;
    const Ranking& ranking_;
    const SearchOptions& options_;
    Budget& budget_;
    Count warm_up_moves_;
    Mapspace mapspace_;
    Mapspace even_;  ///< The part of it that the even search covers.
    std::optional<SparseBound> sparse_;
};

}  // namespace tilebound
