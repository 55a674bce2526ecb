// From a plan to the network's result: each layer over all its runs, then the sums.
#include <algorithm>
#include <cmath>
#include <map>

#include "mapper/run.hpp"
#include "network/plan.hpp"
#include "support/names.hpp"

namespace tilebound::network {
namespace {

Count checked_count(Count count) {
    if (count == max_count) throw InputError("a count of the network passes the limit of 2^63");
    return count;
}

/// The search saw only the room that the fused values leave.
void show_held_room(Result& result, int buffer, const Step& step) {
    LevelResult& level = result.levels[buffer];
    double bits = static_cast<double>(step.held_bits);
    for (const TensorResult& tensor : level.tensors) {
        const bool from_above = index_named(result.levels.front().tensors, tensor.name).has_value();
        if (from_above) bits += static_cast<double>(tensor.tile) * static_cast<double>(tensor.word_bits);
    }
    level.occupancy = bits / static_cast<double>(level.capacity.value()) / static_cast<double>(level.word_bits);
}

void add_up(const Graph& graph, NetworkResult& network) {
    for (const Phase& phase : graph.workload().phases) network.phases.push_back({phase.name, phase.tokens});
    for (std::size_t at = 0; at < graph.size(); ++at) {
        const Result& layer = network.layers[at].result;
        network.cycles = checked_count(saturating_sum(network.cycles, layer.cycles));
        network.computes = checked_count(saturating_sum(network.computes, layer.computes));
        network.energy_pj += layer.energy_pj;
        for (const TensorResult& tensor : layer.levels.front().tensors) network.outer_bytes += bytes(tensor);
        if (const auto phase = index_named(network.phases, graph.layer(at).phase))
            add_to_phase(graph, at, layer, network.phases[*phase]);
    }
    const Result& any = network.layers.front().result;
    network.area_um2 = any.area_um2;
    network.cycle_seconds = any.cycle_seconds;
    network.utilization = static_cast<double>(network.computes) / static_cast<double>(network.cycles) /
                          static_cast<double>(any.compute.built);
}

void report_search(const Plan& plan, NetworkResult& network) {
    SearchReport& report = network.search;
    report.objective = plan.steps.front().solution->report().objective;
    report.status = plan.balance.proven ? SearchStatus::optimal : SearchStatus::feasible;
    report.value = Ranking::value(report.objective, plan.balance.total);
    report.bound = plan.balance.bound;
    report.gap = gap_of(report);
    if (report.objective != Objective::edp) return;
    for (const Figures& corner : plan.balance.corners)
        network.pareto.push_back({std::llround(corner.cycles), corner.energy_pj});
}

}  // namespace

double bytes(const TensorResult& tensor) {
    const double words = static_cast<double>(tensor.reads) + static_cast<double>(tensor.fills + tensor.updates);
    const AccessCounts metadata = tensor.sparse ? tensor.sparse->metadata_bits : AccessCounts{};
    return (words * static_cast<double>(tensor.word_bits) +
            static_cast<double>(metadata.reads + metadata.fills + metadata.updates)) /
           8;
}

void add_to_phase(const Graph& graph, std::size_t at, const Result& layer, PhaseResult& phase) {
    phase.cycles += layer.cycles;
    phase.energy_pj += layer.energy_pj;
    for (const TensorResult& tensor : layer.levels.front().tensors) {
        const Use use{at, index_named(layer.problem.tensors, tensor.name).value()};
        if (graph.value(graph.operand(use).value).kind == Value::Kind::cache) phase.kv_bytes += bytes(tensor);
    }
    const auto tokens = static_cast<double>(phase.tokens);
    phase.tokens_per_second = tokens / (static_cast<double>(phase.cycles) * layer.cycle_seconds);
    phase.joules_per_token = tokens > 0 ? phase.energy_pj * 1e-12 / tokens : 0;
}

Result repeated(Result result, Count runs) {
    const auto times = static_cast<double>(runs);
    const auto scale = [&](std::initializer_list<Count*> counts, std::initializer_list<double*> amounts) {
        for (Count* count : counts) *count = checked_count(saturating_product(*count, runs));
        for (double* amount : amounts) *amount *= times;
    };
    scale({&result.cycles, &result.computes, &result.compute.cycles},
          {&result.energy_pj, &result.compute.energy_pj, &result.compute.leak_pj});
    if (result.sparse) scale({&result.sparse->gated, &result.sparse->skipped}, {});
    for (LevelResult& level : result.levels) {
        BlockAccesses& accesses = level.accesses;
        scale({&level.cycles}, {&level.energy_pj, &level.leak_pj, &accesses.reads, &accesses.fills, &accesses.updates});
        if (level.wires_pj) *level.wires_pj *= times;
        for (TensorResult& tensor : level.tensors) {
            scale({&tensor.reads, &tensor.fills, &tensor.updates, &tensor.reuse.forwarded}, {&tensor.energy_pj});
            if (!tensor.sparse) continue;
            tensor.sparse->metadata_pj *= times;
            for (AccessCounts* words : {&tensor.sparse->gated, &tensor.sparse->skipped, &tensor.sparse->metadata_bits})
                scale({&words->reads, &words->fills, &words->updates}, {});
        }
    }
    for (ActionCounts& component : result.action_counts) {
        for (CountedAction& action : component.actions) action.count *= times;
    }
    return result;
}

NetworkResult assemble(const Graph& graph, const Plan& plan) {
    const Workload& workload = graph.workload();
    NetworkResult network{.name = workload.name, .skipped = workload.skipped};
    network.language_model = workload.language_model;
    std::map<const Solution*, Result> results;
    for (std::size_t at = 0; at < graph.size(); ++at) {
        const Layer& layer = graph.layer(at);
        const Step& step = plan.steps[at];
        const auto [once, added] = results.try_emplace(step.solution);
        if (added) once->second = step.solution->result(plan.options[at]);
        if (added && layer.kind == Layer::Kind::mapped) ++network.distinct_layers;
        Result result = repeated(once->second, step.runs);
        result.problem.name = layer.problem.name;
        if (step.held_bits > 0) show_held_room(result, buffer_of(step.solution->architecture()).value(), step);
        network.layers.push_back({layer.name, layer.operation, layer.kind, layer.phase, step.runs, std::move(result)});
    }
    add_up(graph, network);
    report_search(plan, network);
    if (plan.groups.empty()) return network;
    network.fusion = {plan.groups};
    const int buffer = buffer_of(plan.steps.front().solution->architecture()).value();
    for (FusedGroup& group : network.fusion->groups) {
        for (const std::size_t at : group.layers)
            group.occupancy = std::max(group.occupancy, network.layers[at].result.levels[buffer].occupancy);
    }
    return network;
}

}  // namespace tilebound::network
