#include "network/fusion/fusion.hpp"

#include <fmt/core.h>

#include <cmath>

#include "mapper/run.hpp"
#include "network/balance.hpp"
#include "network/fusion/given.hpp"
#include "network/fusion/groups.hpp"
#include "network/results.hpp"
#include "support/names.hpp"

namespace tilebound::network {
namespace {

void report_search(const NetworkPlan& plan, Objective objective, NetworkResult& network) {
    constexpr double rounding_error = 1e-9;
    SearchReport& report = network.search;
    report.objective = objective;
    report.value = Ranking::value(objective, plan.total);
    const bool proven = plan.bound >= report.value * (1 - rounding_error);
    report.status = proven ? SearchStatus::optimal : SearchStatus::feasible;
    report.bound = proven ? report.value : plan.bound;
    report.gap = gap_of(report);
    std::set<const Solution*> searched;
    std::vector<Menu> menus;
    for (const NetworkPlan::Leg& leg : plan.legs) {
        menus.push_back({leg.alternatives});
        for (const PricedStage::Part& part : leg.stage->parts()) {
            if (part.job.kind == Layer::Kind::mapped) searched.insert(part.solution);
            for (const std::string& note : part.solution->report().notes) {
                if (!proven && !part.job.level) add_once(report.notes, "for some layers " + note);
            }
        }
    }
    if (plan.tired)
        report.notes.emplace_back(
            "the search for fused groups ended at its limit; with --gap it goes on until --time-limit");
    network.distinct_layers = std::ssize(searched);
    for (const Figures& corner : objective == Objective::edp ? summed_hull(menus) : std::vector<Figures>())
        network.pareto.push_back({std::llround(corner.cycles), corner.energy_pj});
}

NetworkResult result_of(const NetworkPlan& plan, const Buffers& buffers, Counting counting) {
    const Workload& workload = buffers.graph().workload();
    NetworkResult network{
        .name = workload.name, .skipped = workload.skipped, .language_model = workload.language_model};
    for (const NetworkPlan::Leg& leg : plan.legs)
        std::ranges::move(leg.stage->results(leg.option, counting), std::back_inserter(network.layers));
    add_up(buffers.graph(), network);
    report_search(plan, buffers.objective(), network);
    for (const LayerResult& layer : network.layers) {
        network.warnings.insert(network.warnings.end(), layer.result.warnings.begin(), layer.result.warnings.end());
        if (layer.result.vector && buffers.architecture().vector_units.empty()) {
            add_once(network.search.notes,
                     fmt::format("the design has no vector_unit, so softmax, norms, activations and "
                                 "pooling run on the lanes of '{}'",
                                 layer.result.vector->unit));
        }
    }
    return network;
}

std::string why_nothing_is_fused(const Buffers& buffers) {
    const Graph& graph = buffers.graph();
    if (buffers.levels().empty()) return "the design has no bounded level below its outermost that layers could share";
    bool any_shared = false;
    std::vector<std::string> able;
    for (std::size_t value = 0; value < graph.workload().values.size(); ++value) {
        const std::vector<Use>& uses = graph.uses(value);
        if (uses.size() < 2 || !run_together(graph, uses[0].layer, uses[1].layer)) continue;
        any_shared = true;
        for (const int level : buffers.levels()) {
            if (buffers.tensor(uses[0], level).may_keep && buffers.tensor(uses[1], level).may_keep)
                add_once(able, "'" + buffers.architecture().levels[level].name + "'");
        }
    }
    if (!any_shared) return "no value passes between the layers";
    if (able.empty()) return "the design's constraints let no level keep a value for both its writer and its reader";
    return fmt::format("no group was found that fits {} and is better", joined(able, " or "));
}

std::vector<std::size_t> values_to_keep(const Graph& graph, const NetworkOptions& options) {
    std::vector<std::size_t> values;
    for (std::size_t value = 0; value < graph.workload().values.size(); ++value) {
        const Value::Kind kind = graph.value(value).kind;
        if ((kind == Value::Kind::weight && options.keep_weights) || (kind == Value::Kind::cache && options.keep_cache))
            values.push_back(value);
    }
    if (options.keep_cache && std::ranges::count(graph.workload().values, Value::Kind::cache, &Value::kind) == 0)
        throw InputError("the cache cannot stay on the chip, since this model has none");
    return values;
}

/// Of the schedules in which these values are always at hand, and take no room. docs/fusion.md has what that assumes.
double bound_with_free(const std::vector<std::size_t>& values, LastingValues at_hand, const Buffers& buffers,
                       StageSpace& space, Solver& solver) {
    at_hand.values.insert(at_hand.values.end(), values.begin(), values.end());
    std::ranges::sort(at_hand.values);
    FusionPlanner planner(buffers, space, at_hand, solver, true);
    return planner.fused().bound;
}

}  // namespace

std::vector<const Solution*> layers_alone(const Graph& graph, Solver& solver) {
    std::vector<Job> jobs;
    jobs.reserve(graph.size());
    for (std::size_t at = 0; at < graph.size(); ++at) jobs.push_back(job_of(graph, at, graph.layer(at).problem));
    std::vector<const Solution*> solutions = solver.solve(jobs);
    for (std::size_t at = 0; at < graph.size(); ++at) {
        if (!solutions[at]->options().empty()) continue;
        std::vector<Diagnostic> why = solutions[at]->report().conflict;
        why.insert(why.begin(),
                   {.message = fmt::format("layer '{}' has no mapping on this design", graph.layer(at).name)});
        throw MappingError(std::move(why));
    }
    return solutions;
}

NetworkResult map_on_core(const Graph& graph, const std::optional<NetworkMapping>& given, Solver& solver) {
    const NetworkOptions& options = solver.options();
    const Buffers buffers(graph, layers_alone(graph, solver));
    StageSpace space(buffers, !freedom_of(options.search).remainders);
    std::vector<std::size_t> kept = values_to_keep(graph, options);
    if (given) {
        const std::vector<std::size_t> named = values_named(graph, given->lasting, given->place);
        if (!std::ranges::includes(named, kept) ||
            (!options.fuse && !(given->resident.empty() && given->tiled.empty())))
            throw InputError(
                "a given schedule says itself what is fused and what stays on the chip; leave out those options",
                given->place);
        kept = named;
    }
    const LastingValues lasting_values = network::lasting_values(buffers, std::move(kept));
    const std::optional<GivenPlan> priced =
        given ? std::optional<GivenPlan>(std::in_place, *given, buffers, space, lasting_values, solver) : std::nullopt;
    FusionPlanner planner(buffers, space, lasting_values, solver, options.fuse && !given);
    const NetworkPlan unfused = planner.layer_by_layer();
    NetworkPlan plan = priced ? priced->plan() : options.fuse ? planner.fused() : unfused;
    if (!planner.crowded_out().empty())
        plan.bound =
            std::min(plan.bound, bound_with_free(planner.crowded_out(), lasting_values, buffers, space, solver));

    NetworkResult network = result_of(plan, buffers, options.search.counting);
    network.mapping = named_plan(plan, lasting_values);
    network.search.mapspace =
        given          ? "the given schedule"
        : options.fuse ? fmt::format("resident values, and shared loops around up to {} layers", most_tiled_layers)
                       : "layer by layer";
    if (!options.fuse || (graph.size() == 1 && !given && network.mapping->resident.empty())) return network;
    const NetworkResult before = result_of(unfused, buffers, options.search.counting);
    network.fusion = {groups_of(plan, network.layers),
                      {before.cycles, before.energy_pj, before.outer_bytes},
                      given ? "The groups and their cuts are the given ones."
                            : "The status, the bound and the gap cover the groups and their cuts too."};
    if (network.fusion->groups.empty() && !given)
        network.search.notes.push_back("nothing is fused: " + why_nothing_is_fused(buffers));
    return network;
}

}  // namespace tilebound::network
