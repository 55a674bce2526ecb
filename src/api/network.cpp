#include "tilebound/network.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "api/designs.hpp"
#include "manycore/manycore.hpp"
#include "mapper/budget.hpp"
#include "mapper/run.hpp"
#include "network/curve.hpp"
#include "network/footprint.hpp"
#include "network/fusion/fusion.hpp"
#include "network/results.hpp"
#include "sparse/features.hpp"

namespace tilebound {
namespace {

void refuse_sparse_design(const NetworkSpec& spec) {
    const auto first = std::ranges::find(spec.workload.layers, Layer::Kind::mapped, &Layer::kind);
    if (first != spec.workload.layers.end() && sparse::is_used(spec.design(first->problem).sparsity))
        throw InputError("a chip cannot have sparse cores");
}

NetworkResult mapped(const NetworkSpec& spec, const NetworkOptions& options, network::Lists lists) {
    api::validate(spec, options);
    NetworkResult result;
    run_search(options.search, [&] {
        const Budget clock(options.search);
        const network::Graph graph(spec.workload);
        network::Solver solver(spec.design, options, lists);
        network::check_fits(network::footprint_of(graph, spec, nullptr));
        std::optional<CapacityCurve> curve;
        if (options.search.capacity_curve) curve = network::network_curve(graph, spec, options);
        if (spec.chip) {
            refuse_sparse_design(spec);
            result = manycore::place_network(graph, spec, options, solver);
            result.search.mapspace = "placements on the cores, of which some are tried";
        } else {
            result = network::map_on_core(graph, spec.mapping, solver);
        }
        result.footprint = network::footprint_of(graph, spec, &result);
        network::check_fits(*result.footprint);
        if (spec.workload.request) result.request = network::request_of(*spec.workload.request, result);
        result.settings = spec.settings;
        result.settings.weight_bits = network::usual_weight_bits(graph, spec);
        SearchReport& report = result.search;
        report.mapspace += "; for each layer, " + mapspace_text(options.search);
        const auto first = std::ranges::find(spec.workload.layers, Layer::Kind::mapped, &Layer::kind);
        if (first != spec.workload.layers.end()) report.mapspace += free_dataflow_text(spec.design(first->problem));
        report.capacity_curve = std::move(curve);
        solver.count_work(report);
        report.interrupted = solver.interrupted();
        report.seconds = report.seconds_to_best = clock.seconds();
    });
    return result;
}

}  // namespace

void api::validate(const NetworkSpec& spec, const NetworkOptions& options) {
    if (!spec.design) throw InputError("the network has no design");
    if (spec.workload.layers.empty()) throw InputError("the network has no layer that has a cost");
    tilebound::validate(options.search);
    if (spec.chip && (spec.mapping || options.keep_weights || options.keep_cache)) {
        throw InputError(
            "a given schedule, --keep-weights and --keep-cache are for one core; on a chip, the bsp and pipeline "
            "schedules keep "
            "weights in SRAM");
    }
    const ChipOptions& chip = options.chip;
    if (!spec.chip && (chip.schedule || chip.cores || chip.inputs != 1 || chip.expert_skew != 1)) {
        throw InputError(
            "a schedule, cores, inputs and an expert skew need a design with a 'chip' section; add one, or use "
            "wormhole or ipu");
    }
}

bool NetworkResult::complete() const { return std::ranges::none_of(skipped, &Skipped::missing); }

NetworkResult map_network(const NetworkSpec& spec, const NetworkOptions& options) {
    return mapped(spec, options, network::Lists::fronts);
}

NetworkResult api::map_for_best(const NetworkSpec& spec, const NetworkOptions& options) {
    const std::vector<Layer>& layers = spec.workload.layers;
    const bool lone = layers.size() == 1 && !spec.chip && !layers.front().mask && !layers.front().operations;
    return mapped(spec, options, lone ? network::Lists::best_alone : network::Lists::fronts);
}

}  // namespace tilebound
