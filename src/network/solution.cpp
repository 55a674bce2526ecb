#include "network/solution.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "energy/pricing.hpp"
#include "mapper/conflict.hpp"
#include "mapper/feasibility.hpp"
#include "mapper/run.hpp"
#include "mapper/sparse_search.hpp"
#include "mapping/checker.hpp"
#include "network/results.hpp"
#include "network/stream.hpp"
#include "support/names.hpp"

namespace tilebound::network {
namespace {

std::vector<Objective> objectives_for(const Job& job, const Spec& spec, const SearchOptions& options) {
    if (job.measure == Job::Measure::dynamic_energy) return {Objective::energy};
    if (job.measure == Job::Measure::port_time) return {Objective::delay};
    std::vector<Objective> objectives = objectives_of(spec, options);
    if (job.measure != Job::Measure::cost && objectives.front() != Objective::edp) objectives.resize(1);
    return objectives;
}

/// The corners of a polygon of tangents around all that has at least this EDP and these figures.
std::vector<Figures> around_hyperbola(double edp, const Figures& least) {
    constexpr double spacing = 1.05;
    constexpr std::size_t most_corners = 200;
    if (least.energy_pj * least.cycles >= edp) return {least};
    double cycles = std::max(least.cycles, 1.0);
    std::vector<Figures> corners{{edp / cycles, cycles}};
    for (; corners.size() < most_corners && edp / (cycles * spacing) > least.energy_pj; cycles *= spacing)
        corners.push_back({2 * edp / (cycles * (1 + spacing)), 2 * cycles * spacing / (1 + spacing)});
    corners.push_back({least.energy_pj, 2 * cycles - least.energy_pj * cycles * cycles / edp});
    return corners;
}

Figures only(Objective objective, double value) {
    return {objective == Objective::energy ? value : 0, objective == Objective::delay ? value : 0,
            objective == Objective::last_level_accesses ? value : 0};
}

}  // namespace

Solution::Solution(const Job& job, Spec spec, const SearchOptions& options)
    : job_(job),
      spec_(std::move(spec)),
      design_(apply(job, spec_, options.counting)),
      forwarding_(options.forwarding),
      counting_(options.counting) {
    report_.objective = objectives_for(job_, spec_, options).front();
}

Solution::Solution(const Job& job, Spec spec, const SearchOptions& options, Lists lists)
    : Solution(job, std::move(spec), options) {
    if (job.kind == Layer::Kind::mapped) {
        SearchOptions own = with_mapspace_of(spec_, options);
        // These bound only a part of a cost.
        if (!own.gap && (job.measure == Job::Measure::dynamic_energy || job.measure == Job::Measure::port_time))
            own.gap = 2 * usual_gap;
        search(own, lists);
        return;
    }
    const Result streamed = stream(job_, design_);
    floor_ = options_ = {{streamed.energy_pj, real(streamed.cycles), outer_words(streamed)}};
    report_.status = SearchStatus::optimal;
    report_.bound = Ranking::value(report_.objective, options_.front());
}

Solution::Solution(const Job& job, Spec spec, const SearchOptions& options, const Mapping& mapping)
    : Solution(job, std::move(spec), options) {
    const Nest nest = lower(design_, mapping);
    const int buffer = job.level ? *job.level : buffer_of(architecture()).value_or(0);
    for (int t = 0; t < design_.tensors; ++t) {
        const auto first = std::ranges::find_if(nest.kept, [&](BitSet kept) { return kept.has(t); });
        const int home = job.resident.has(t) ? buffer : 0;
        if (first - nest.kept.begin() == home || (home == 0 && !may_keep(0).has(t))) continue;
        throw MappingError("the schedule has " + job.problem.tensors[t].name + " in '" +
                               architecture().levels[home].name + "', so that must be the first level to keep it",
                           mapping.place);
    }
    if (!is_divided_evenly(nest))
        throw MappingError("the instances must take equal stretches of the dimension under 'spread'", mapping.place);
    Model model(design_, forwarding_);
    const auto figures = Ranking({report_.objective}).figures(model, nest);
    if (!figures) throw MappingError(model.result(nest).warnings.at(0).message, mapping.place);
    nests_ = {nest};
    floor_ = options_ = {*figures};
    report_ = {.status = SearchStatus::optimal, .objective = report_.objective, .mapspace = "the given mapping"};
    add_vector_work_to_figures();
    report_.bound = Ranking::value(report_.objective, options_.front());
    warnings_ = broken_constraints(job.problem, spec_.constraints, mapping);
    spec_.constraints = {};
}

// A network is of no use while one layer has no mapping, so the first is sought even after a stop or a short limit.
std::optional<Nest> Solution::first_legal(const SearchOptions& options) {
    const SearchOptions patient{.time_limit = std::max(options.time_limit, SearchOptions().time_limit)};
    const bool needed = !job_.level;
    Budget patience(needed ? patient : options);
    Feasibility legal = find_legal(Mapspace(design_, spec_.constraints), patience);
    const Mapspace mapspace(design_, spec_.constraints, freedom_of(options));
    if (!legal.nest && mapspace.remainders()) legal = find_legal(mapspace, patience);
    if (legal.nest) return fit_formats(mapspace, *legal.nest, patience);
    report_.status = SearchStatus::infeasible;
    if (!legal.decided()) {
        report_.conflict = {{.message = "the search ended before it found a legal mapping"}};
        floor_ = {Figures()};
    } else if (needed && !job_.room) {
        report_.conflict = smallest_conflict(design_, spec_.constraints, freedom_of(options), patience);
    }
    return std::nullopt;
}

void Solution::search(const SearchOptions& options, Lists lists) {
    const std::optional<Nest> start = first_legal(options);
    if (!start) return;
    Budget budget(options);
    const Ranking ranking(lists == Lists::objective_alone ? std::vector{report_.objective}
                                                          : objectives_for(job_, spec_, options));
    // A network has many small searches, in which a full warm-up would take longer than the proof.
    Mapper mapper(design_, spec_.constraints, ranking, options, budget, Mapper::usual_warm_up / 24);
    Model model(design_, forwarding_);
    const auto figures = ranking.figures(model, *start);
    if (!figures) static_cast<void>(model.result(*start));
    const Mapper::Best best = mapper.finish(mapper.rough(Candidate{*start, figures.value()}).value(), false);
    Mapper::List list{{best.candidate}, best.proven};
    if (report_.objective == Objective::edp && lists == Lists::fronts) {
        const Figures& own = best.candidate.figures;
        list.proven = false;
        if (!design_.sparse && options.strategy != Strategy::heuristic && !budget.expired())
            list = mapper.front(best.candidate, Front::Focus{own.energy_pj / own.cycles, 2});
    }
    for (const Candidate& candidate : list.candidates) {
        options_.push_back(ranking.figures(model, candidate.nest).value());
        nests_.push_back(candidate.nest);
    }
    report_.status = list.proven ? SearchStatus::optimal : SearchStatus::feasible;
    report_.bound = best.bound;
    report_.value = ranking.value(best.candidate.figures);
    report_.gap = gap_of(report_);
    if (!list.proven) report_.notes = {why_unproven(design_, options, budget, report_)};
    report_.mapspace = mapspace_text(options);
    report_.seconds_to_best = budget.seconds_to_best();
    set_floor(mapper, best, list, lists);
    record_effort(budget, report_);
    add_vector_work_to_figures();
    for (std::size_t i = nests_.size(); i-- > 0;) {
        if (is_divided_evenly(nests_[i])) continue;
        nests_.erase(nests_.begin() + static_cast<std::ptrdiff_t>(i));
        options_.erase(options_.begin() + static_cast<std::ptrdiff_t>(i));
    }
}

void Solution::set_floor(const Mapper& mapper, const Mapper::Best& best, const Mapper::List& list, Lists lists) {
    if (report_.objective != Objective::edp) {
        floor_ = {only(report_.objective, best.bound)};
    } else if (list.proven || list.open) {
        floor_ = options_;
        if (!list.proven) floor_.insert(floor_.end(), list.open->begin(), list.open->end());
    } else if (lists == Lists::best_alone) {
        floor_ = {{best.bound / options_.front().cycles, options_.front().cycles}};
    } else {
        floor_ = around_hyperbola(best.bound, mapper.least());
    }
}

// A vector unit takes each word as it is written. The compute units have to stop for it.
double Solution::cycles_with_vector_work(double cycles) const {
    const VectorLanes lanes = lanes_of(job_, architecture());
    const double own = real(lanes.cycles(job_.operations));
    return lanes.level ? std::max(cycles, own) : cycles + own;
}

void Solution::add_vector_work_to_figures() {
    if (job_.operations == 0 || job_.measure == Job::Measure::port_time) return;
    const VectorLanes lanes = lanes_of(job_, architecture());
    const double idle = idle_pj(architecture());
    for (std::vector<Figures>* points : {&options_, &floor_}) {
        for (Figures& point : *points) {
            const double cycles = cycles_with_vector_work(point.cycles);
            // A slower mapping may wait less for a vector unit, so the floor has no leakage for that wait.
            const bool certain = points == &options_ || !lanes.level;
            point.energy_pj +=
                real(job_.operations) * lanes.operation_pj + (certain ? idle * (cycles - point.cycles) : 0);
            point.cycles = cycles;
        }
    }
    double least = Ranking::value(report_.objective, floor_.front());
    for (const Figures& point : floor_) least = std::min(least, Ranking::value(report_.objective, point));
    report_.bound = std::max(report_.bound, least);
}

bool Solution::is_divided_evenly(const Nest& nest) const {
    if (!job_.spread) return true;
    Count inside = 1;
    Count across = 1;
    for (const NestLoop& loop : nest.loops) {
        const bool divided = std::cmp_equal(static_cast<int>(loop.dimension), job_.spread->dimension);
        if (loop.level >= job_.level.value()) {
            inside *= divided ? loop.trips : 1;
        } else if (divided || loop.spatial()) {
            across *= divided && loop.spatial() ? loop.trips : 0;
        }
    }
    return across == job_.spread->instances && inside * across == job_.problem.dimensions[job_.spread->dimension].size;
}

Result Solution::result(std::size_t option) const {
    Result result;
    if (job_.kind == Layer::Kind::streamed) {
        result = stream(job_, design_);
    } else {
        const Mapping mapping = checked(design_, spec_.constraints, nests_[option]);
        result = Model(design_, forwarding_, counting_).result(lower(design_, mapping));
        if (job_.operations > 0) {
            const VectorLanes lanes = lanes_of(job_, architecture());
            add_vector_work(result, lanes, job_.operations);
            if (result.vector->cycles > result.cycles) result.bottleneck = lanes.name;
            retime(result, architecture(), std::llround(cycles_with_vector_work(real(result.cycles))), counting_);
        }
        result.search = report_;
        result.search->value = Ranking::value(report_.objective, options_[option]);
        result.search->gap = gap_of(*result.search);
        result.warnings.insert(result.warnings.end(), warnings_.begin(), warnings_.end());
    }
    trace_prices(spec_, result);
    return result;
}

double Solution::widening(int level) const {
    if (job_.kind == Layer::Kind::streamed) return 1;
    const SumWidths widest = Mapspace(design_, spec_.constraints).widest_sums();
    double most = 1;
    for (const int t : design_.widened) most = std::max(most, widest[level][t] / design_.room[level].word[t]);
    return most;
}

BitSet keepable(const Job& job, const Design& design, const Constraints& constraints, int level) {
    if (job.kind == Layer::Kind::mapped)
        return Mapspace(design, constraints).may_keep(level) - design.exceptions[level].no_coalesce;
    return lanes_of(job, design.architecture).level.value_or(level) >= level ? BitSet::first(design.tensors) : BitSet();
}

}  // namespace tilebound::network
