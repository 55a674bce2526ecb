#include "mapper/mapper.hpp"

#include <algorithm>
#include <cmath>

#include "mapper/compulsory.hpp"
#include "mapper/exhaustive.hpp"
#include "mapper/feasibility.hpp"
#include "mapper/neighbours.hpp"
#include "mapper/run.hpp"
#include "support/parallel.hpp"

namespace tilebound {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

void offer(Goal& goal, const Candidate& candidate) { goal.offer(candidate.nest, candidate.figures, false); }

const Candidate& leader(const Goal& goal) { return goal.entries().front().candidate; }

}  // namespace

Mapper::Mapper(const Design& design, const Constraints& constraints, const Ranking& ranking,
               const SearchOptions& options, Budget& budget, Count warm_up_moves)
    : design_(design),
      constraints_(constraints),
      ranking_(ranking),
      options_(options),
      budget_(budget),
      warm_up_moves_(warm_up_moves),
      mapspace_(design, constraints, freedom_of(options)),
      even_(design, constraints, even_part(design, freedom_of(options), options.forwarding)) {
    if (design.sparse) sparse_.emplace(mapspace_, constraints, ranking);
}

Annealing Mapper::until_converged() const {
    // More threads run more chains, unless the result must not depend on them.
    const int chains = Annealing().chains;
    return {options_.seed, options_.work_limit ? chains : std::max(chains, thread_count())};
}

Annealing Mapper::briefly(Count moves) const { return {.seed = options_.seed, .rounds = 1, .first_moves = moves}; }

std::optional<Candidate> Mapper::any_legal(const Mapspace& mapspace) {
    const Feasibility found = find_legal(mapspace, budget_);
    if (!found.decided())
        throw MappingError("the search ended before it found a legal mapping or showed that there is none");
    if (!found.nest) return std::nullopt;
    Model model(design_, options_.forwarding);
    const Nest nest = fit_formats(mapspace, *found.nest, budget_);
    const auto figures = ranking_.figures(model, nest);
    // The result of a nest that the formats do not allow is an error that says why.
    if (!figures) static_cast<void>(model.result(nest));
    return Candidate{nest, figures.value()};
}

double Mapper::unavoidable() const {
    return ranking_.value(sparse_ ? sparse_->unavoidable(options_, budget_) : compulsory_figures(task(mapspace_)));
}

Unfinished Mapper::bound_sparse(Goal& goal) {
    const auto& [nest, bound] = sparse_.value().solve(leader(goal).nest, options_, budget_, warm_up_moves_);
    budget_.proved(bound);
    Model model(design_, options_.forwarding);
    if (const auto figures = ranking_.figures_within_limits(model, nest)) {
        goal.offer(nest, *figures, false);
        budget_.found(ranking_.value(*figures));
    }
    return {bound};
}

Unfinished Mapper::complete(Goal& goal) {
    const Unfinished everything{unavoidable()};
    if (options_.strategy == Strategy::heuristic) return everything;
    // The stand-in seldom meets a sparse cost exactly, so a small mapspace is better listed.
    constexpr Count worth_listing = 300'000;
    if (options_.strategy == Strategy::exhaustive || (sparse_ && is_listable(mapspace_, worth_listing)))
        return search_exhaustively(task(mapspace_), goal) ? Unfinished{.least = std::vector<Figures>()} : everything;
    if (sparse_) return bound_sparse(goal);
    return prove(task(mapspace_), even_, goal, {options_.gap, options_.seed, warm_up_moves_});
}

std::optional<Mapper::Best> Mapper::best() {
    const auto first = rough();
    return first ? std::optional(finish(*first, false)) : std::nullopt;
}

std::optional<Mapper::Best> Mapper::rough(std::optional<Candidate> start) {
    if (!start) start = any_legal(even_);
    if (!start && mapspace_.remainders()) start = any_legal(mapspace_);
    if (!start) return std::nullopt;
    Best best{*start, unavoidable()};
    budget_.found(ranking_.value(start->figures));
    budget_.proved(best.bound);
    if (even_.holds_kind_of(start->nest))
        best.candidate =
            anneal(task(even_), best.candidate, briefly(warm_up_moves_ / (mapspace_.remainders() ? 4 : 1)));
    if (mapspace_.remainders()) {
        Annealing annealing = briefly(warm_up_moves_ / 6);
        annealing.good_start = true;
        best.candidate = anneal(task(mapspace_), best.candidate, annealing);
    }
    return best;
}

Mapper::Best Mapper::finish(const Best& rough, bool any_tie) {
    TopK top_k(ranking_, 1, options_.gap.value_or(0));
    top_k.offer(rough.candidate.nest, rough.candidate.figures, any_tie);
    const double unfinished = complete(top_k).bound;
    const double gap = options_.gap.value_or(mapspace_.remainders() ? usual_gap : 0);
    if (unfinished < ranking_.value(leader(top_k).figures) * (1 - gap) && !budget_.expired()) {
        // What no proof reaches is left to the heuristic.
        Annealing annealing = until_converged();
        annealing.good_start = true;
        offer(top_k, anneal(task(mapspace_), leader(top_k), annealing));
    }
    const double open = std::min(unfinished, top_k.forgone());
    return {leader(top_k), std::min(ranking_.value(leader(top_k).figures), std::max(open, rough.bound)),
            open == infinity};
}

Figures Mapper::least() const {
    return sparse_ ? sparse_->least(options_, budget_) : least_figures(task(mapspace_), even_);
}

Mapper::List Mapper::completed(Goal& goal) {
    Unfinished left = complete(goal);
    List list{.proven = left.bound == infinity, .open = std::move(left.least)};
    for (const Goal::Entry& entry : goal.entries()) list.candidates.push_back(entry.candidate);
    return list;
}

Mapper::List Mapper::top(const Candidate& best, std::size_t places) {
    // The list prunes nothing until it is full, so the best mapping's neighbours fill it.
    TopK top_k(ranking_, places);
    offer(top_k, best);
    Model model(design_, options_.forwarding);
    Neighbours neighbours(mapspace_, options_.seed);
    RandomStream random(options_.seed);
    Effort effort(budget_);
    for (Count move = 0; move < warm_up_moves_ && effort.spend(); ++move) {
        Nest nest = random.among(top_k.entries()).candidate.nest;
        if (!neighbours.change(nest)) continue;
        if (const auto figures = ranking_.figures_within_limits(model, nest)) top_k.offer(nest, *figures, false);
    }
    budget_.charge(effort.spent());
    return completed(top_k);
}

Mapper::List Mapper::front(const Candidate& best, std::optional<Front::Focus> focus) {
    Front front(focus);
    offer(front, best);
    for (const Ranking& end :
         {Ranking({Objective::energy, Objective::delay}), Ranking({Objective::delay, Objective::energy})}) {
        Annealing annealing =
            design_.sparse || options_.strategy == Strategy::heuristic ? until_converged() : briefly(warm_up_moves_);
        annealing.good_start = true;
        offer(front, anneal({mapspace_, end, options_.forwarding, budget_}, best, annealing));
    }
    return completed(front);
}

std::optional<Candidate> Mapper::try_uneven_tiles(const Candidate& best) {
    constexpr Count moves = 3'000;
    Annealing annealing = briefly(moves);
    annealing.chains = 2;
    annealing.good_start = true;
    const Mapspace full(design_, constraints_, {true, true});
    Candidate found = anneal(task(full), best, annealing);
    if (mapspace_.holds_kind_of(found.nest)) return std::nullopt;
    return found;
}

}  // namespace tilebound
