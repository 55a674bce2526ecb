#include "mapper/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mapping/checker.hpp"
#include "model/model.hpp"
#include "support/parallel.hpp"

namespace tilebound {

void validate(const SearchOptions& options) {
    constexpr std::int64_t most_listed = 10'000;
    if (!(options.time_limit > 0)) throw InputError("the time limit must be more than 0 seconds");
    if (options.threads < 0) throw InputError("the number of threads cannot be negative");
    if (options.gap && !(*options.gap >= 0 && *options.gap < 1))
        throw InputError("the gap must be at least 0 and less than 1");
    if (options.work_limit && *options.work_limit < 1) throw InputError("the work limit must be at least 1");
    if (options.top < 0 || options.top > most_listed) {
        throw InputError(
            fmt::format("the limit for a list of the best mappings is {}, not {}", most_listed, options.top));
    }
}

void run_search(const SearchOptions& options, const std::function<void()>& work) {
    validate(options);
    with_threads(options.threads, work);
}

std::vector<Objective> objectives_of(const Spec& spec, const SearchOptions& options) {
    std::vector objectives = options.objective ? std::vector{*options.objective} : spec.objectives;
    if (objectives.empty()) objectives.push_back(Objective::edp);
    objectives.insert(objectives.end(), options.tie_breakers.begin(), options.tie_breakers.end());
    const auto has = [&](Objective objective) { return std::ranges::count(objectives, objective) > 0; };
    if (!has(Objective::edp) && !(has(Objective::energy) && has(Objective::delay)))
        objectives.push_back(Objective::edp);
    return objectives;
}

SearchOptions with_mapspace_of(const Spec& spec, SearchOptions options) {
    options.remainders = options.remainders || spec.constraints.remainders;
    return options;
}

Freedom freedom_of(const SearchOptions& options) {
    const bool full = options.mapspace == MapspaceKind::full;
    return {full || options.remainders, full};
}

std::string mapspace_text(const SearchOptions& options) {
    const Freedom freedom = freedom_of(options);
    return fmt::format(
        "{} tiles, with a dimension on {} of a mesh; every factor, order and bypass that the constraints allow; "
        "forwarding {}",
        freedom.remainders ? "even and uneven" : "even", freedom.both_axes ? "one or both axes" : "one axis",
        options.forwarding ? "on" : "off");
}

std::string free_dataflow_text(const Spec& spec) {
    const auto is_spatial = [](const auto& rule) { return rule.kind == LoopKind::spatial; };
    const bool is_free = spec.architecture.compute.instances > 1 &&
                         std::ranges::none_of(spec.constraints.factors, is_spatial) &&
                         std::ranges::none_of(spec.constraints.orders, is_spatial);
    return is_free ? "; no constraint spreads these dimensions, so the dataflow was left free" : "";
}

std::string why_unproven(const Design& design, const SearchOptions& options, const Budget& budget,
                         const SearchReport& report) {
    const auto cause = [&]() -> std::string {
        if (budget.interrupted()) return "the search was interrupted";
        if (options.strategy == Strategy::heuristic) return "--search heuristic proves nothing";
        if (options.gap > 0 && report.gap <= *options.gap)
            return "the search stopped within the --gap that was asked for";
        if (budget.work_left() <= 0) return "the search reached its --work-limit";
        if (budget.seconds() >= options.time_limit)
            return fmt::format("the search reached its --time-limit of {} s", options.time_limit);
        if (!options.gap && freedom_of(options).remainders && report.gap <= usual_gap)
            return "the search stops within 1% unless it is given --gap 0";
        if (design.sparse)
            return "the bound of a sparse design assumes that every mapping gains all that zeros can give";
        return "part of the mapspace is too large for the exact search to hold in memory; constraints on the factors "
               "or on the bypass would make it smaller";
    };
    return "there is no proof, because " + cause();
}

void record_effort(const Budget& budget, SearchReport& report) {
    report.seconds = budget.seconds();
    report.evaluated = budget.evaluated();
    report.work = budget.work();
    report.nodes = budget.proof_work();
    report.interrupted = budget.interrupted();
}

Mapping checked(const Design& design, const Constraints& constraints, const Nest& nest) {
    Mapping mapping = named(design, nest);
    std::vector<Diagnostic> faults = broken_constraints(design.problem, constraints, mapping);
    try {
        const Nest again = lower(design, mapping);
        if (faults.empty() && !design.widened.empty()) faults = Model(design, false).result(again).warnings;
    } catch (const Error& error) {
        faults = error.diagnostics();
    }
    if (!faults.empty()) throw InternalError("the search chose a mapping that it must not: " + faults.front().message);
    return mapping;
}

}  // namespace tilebound
