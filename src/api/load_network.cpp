#include <algorithm>

#include "api/designs.hpp"
#include "input/workload/network_spec.hpp"
#include "sparse/features.hpp"
#include "support/process.hpp"
#include "support/settings.hpp"

namespace tilebound {
namespace {

/// A problem's own densities get no warning, since one file may serve dense and sparse designs alike.
bool has_idle_densities(const NetworkSpec& spec, const WorkloadOptions& options) {
    return (options.weight_density || options.activation_density) &&
           std::ranges::none_of(spec.workload.layers, [&](const Layer& layer) {
               return layer.kind == Layer::Kind::mapped && sparse::is_used(spec.design(layer.problem).sparsity);
           });
}

}  // namespace

NetworkSpec api::load_network(const std::vector<std::string>& files, const LoadOptions& options,
                              const WorkloadOptions& workload, std::set<std::string>& opened) {
    const ProcessStop stop(options.stop);
    NetworkSpec spec = input::read_network_spec(files, options, workload, opened);
    const std::string design = spec.settings.design;
    spec.settings = settings_of(opened, options);
    spec.settings.design = design;
    spec.settings.batch = spec.workload.batch;
    if (spec.workload.language_model) {
        spec.settings.batch = workload.batch;
        spec.settings.context = workload.context;
        if (workload.generate > 0) spec.settings.generate = workload.generate;
    }
    add_precisions(spec.settings, workload);
    if (has_idle_densities(spec, workload)) {
        spec.warnings.push_back({options.strict ? Severity::error : Severity::warning,
                                 {},
                                 "the densities change nothing, since the design has no 'sparse_optimizations' for "
                                 "these layers; add some, or use sparse-tensor-core or eyeriss-gated"});
        if (options.strict) throw InputError(spec.warnings);
    }
    return spec;
}

NetworkSpec load_network(const std::vector<std::string>& files, const LoadOptions& options,
                         const WorkloadOptions& workload) {
    std::set<std::string> opened;
    return api::load_network(files, options, workload, opened);
}

}  // namespace tilebound
