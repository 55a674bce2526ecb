#include "tilebound/simulate.hpp"

#include "arch/timing.hpp"
#include "energy/pricing.hpp"
#include "sim/timing/timing.hpp"
#include "sim/values/check.hpp"
#include "sim/values/dram_trace.hpp"
#include "sparse/features.hpp"
#include "tilebound/evaluate.hpp"

namespace tilebound {
namespace {

double bits_at_ports(const TensorResult& tensor) {
    const double actual = tensor.bits.reads + tensor.bits.fills + tensor.bits.updates;
    if (!tensor.sparse) return actual;
    const auto all = [](const AccessCounts& counts) { return real(counts.reads + counts.fills + counts.updates); };
    return actual + all(tensor.sparse->gated) * real(tensor.word_bits) + all(tensor.sparse->metadata_bits);
}

/// Dense hardware on which each tile and each step of this mapping takes the mean time that it takes on the sparse one.
Architecture at_mean_rates(const Spec& spec, const Mapping& mapping, const Result& sparse, bool forwarding) {
    Architecture architecture = spec.architecture;
    for (Level& level : architecture.levels) {
        if (level.capacity > 0) level.capacity.reset();
    }
    const Result dense = evaluate({spec.problem, architecture}, mapping, {forwarding});
    for (std::size_t level = 0; level < dense.levels.size(); ++level) {
        for (std::size_t t = 0; t < dense.levels[level].tensors.size(); ++t) {
            const TensorResult& tensor = dense.levels[level].tensors[t];
            if (bits_at_ports(tensor) == 0) continue;
            architecture.levels[level].tensor_rules[tensor.name].bandwidth_scale *=
                bits_at_ports(sparse.levels[level].tensors[t]) / bits_at_ports(tensor);
        }
    }
    architecture.compute.rate *= real(dense.compute.cycles) / real(sparse.compute.cycles);
    return architecture;
}

/// Only the leakage follows the time.
Result lasting(Result result, Count cycles) {
    const double longer = real(cycles) / real(result.cycles) - 1;
    const auto stretch = [&](double& leak_pj, double& energy_pj) {
        const double more = leak_pj * longer;
        if (&energy_pj != &leak_pj) energy_pj += more;
        leak_pj += more;
        result.energy_pj += more;
    };
    stretch(result.compute.leak_pj, result.compute.energy_pj);
    for (LevelResult& level : result.levels) stretch(level.leak_pj, level.energy_pj);
    for (OtherResult& other : result.others) stretch(other.energy_pj, other.energy_pj);
    result.utilization /= 1 + longer;
    result.cycles = cycles;
    return result;
}

}  // namespace

Simulation simulate(const Spec& spec, const Mapping& mapping, const SimulateOptions& options) {
    const Result counted = evaluate(spec, mapping, {options.forwarding});
    const Architecture architecture =
        counted.sparse ? at_mean_rates(spec, mapping, counted, options.forwarding) : spec.architecture;
    Simulation simulation = sim::run_in_time(spec.problem, architecture, mapping, options);
    if (counted.sparse) simulation.result = lasting(counted, simulation.result.cycles);
    const Spec ideal{spec.problem, without_waits(architecture)};
    simulation.bound_cycles = evaluate(ideal, mapping, {options.forwarding}).cycles;
    simulation.result.warnings = counted.warnings;
    simulation.result.settings = spec.settings;
    trace_prices(spec, simulation.result);
    if (options.values) {
        const sim::Execution run(spec.problem, architecture, mapping, options.forwarding);
        simulation.outputs_match = sim::check_values(run, options.seed, options.stop).outputs_match;
    }
    return simulation;
}

void write_dram_trace(const Spec& spec, const Mapping& mapping, std::ostream& out, const DramTraceOptions& options) {
    if (sparse::is_used(spec.sparsity))
        throw InputError("a sparse design has no DRAM trace, since its addresses depend on where the zeros are");
    // It refuses what cannot run.
    static_cast<void>(evaluate(spec, mapping, {options.forwarding}));
    sim::trace_outermost({spec.problem, spec.architecture, mapping, options.forwarding}, out, options);
}

}  // namespace tilebound
