#include "binding/options.hpp"

#include <pybind11/stl.h>

#include "cli/sweep_values.hpp"
#include "cli/values.hpp"

namespace tilebound::python {
namespace {

bool has(const py::dict& given, const char* key) { return given.contains(key) && !given[key].is_none(); }

template <class Value>
void take(const py::dict& given, const char* key, Value& into) {
    if (!has(given, key)) return;
    try {
        into = given[key].cast<Value>();
    } catch (const py::cast_error&) {
        throw py::type_error(std::string(key) + " cannot be " + std::string(py::repr(given[key])));
    }
}

/// As the command line reads the option of that name.
template <class Value, class Read>
void take(const py::dict& given, const char* key, Value& into, Read read) {
    if (has(given, key)) into = read(key, py::str(given[key]));
}

}  // namespace

std::vector<std::string> files_in(const py::dict& given) { return given["files"].cast<std::vector<std::string>>(); }

LoadOptions load_options(const py::dict& given) {
    LoadOptions options;
    take(given, "constraints", options.constraint_files);
    take(given, "strict", options.strict);
    take(given, "for_search", options.for_search);
    take(given, "defines", options.defines);
    take(given, "texts", options.texts);
    std::vector<std::string> tables;
    std::vector<std::string> programs;
    take(given, "estimator_tables", tables);
    take(given, "estimator_programs", programs);
    double seconds = default_estimator_seconds;
    take(given, "estimator_time_limit", seconds);
    for (const std::string& table : tables) options.estimators.push_back(table_estimator(table));
    for (const std::string& program : programs) options.estimators.push_back(program_estimator({program}, seconds));
    return options;
}

WorkloadOptions workload_options(const py::dict& given) {
    WorkloadOptions options;
    take(given, "precision", options.precision, cli::bits);
    take(given, "weight_precision", options.weight_precision, cli::bits);
    take(given, "weight_density", options.weight_density, cli::density);
    take(given, "activation_density", options.activation_density, cli::density);
    take(given, "phase", options.phase, cli::phases);
    take(given, "batch", options.batch);
    take(given, "context", options.context);
    return options;
}

SearchOptions search_options(const py::dict& given) {
    SearchOptions options;
    std::vector<Objective> objectives;
    take(given, "objective", objectives, cli::objective_list);
    if (!objectives.empty()) {
        options.objective = objectives.front();
        options.tie_breakers.assign(objectives.begin() + 1, objectives.end());
    }
    take(given, "time_limit", options.time_limit);
    take(given, "threads", options.threads);
    take(given, "seed", options.seed);
    take(given, "forwarding", options.forwarding);
    take(given, "strategy", options.strategy, cli::strategy);
    take(given, "gap", options.gap);
    take(given, "work_limit", options.work_limit);
    take(given, "remainders", options.remainders);
    take(given, "top", options.top);
    take(given, "pareto", options.pareto);
    take(given, "capacity_curve", options.capacity_curve);
    take(given, "counting", options.counting, cli::counting);
    return options;
}

NetworkOptions network_options(const py::dict& given) {
    NetworkOptions options{search_options(given)};
    take(given, "fuse", options.fuse);
    take(given, "schedule", options.chip.schedule, cli::schedule);
    take(given, "cores", options.chip.cores);
    take(given, "inputs", options.chip.inputs);
    take(given, "expert_skew", options.chip.expert_skew);
    take(given, "scaling", options.chip.scaling);
    return options;
}

SimulateOptions simulate_options(const py::dict& given) {
    SimulateOptions options;
    take(given, "forwarding", options.forwarding);
    take(given, "values", options.values);
    take(given, "full", options.full);
    take(given, "timeline_steps", options.timeline_steps);
    take(given, "seed", options.seed);
    return options;
}

SweepSpec sweep_spec(const py::dict& given) {
    SweepSpec spec{.files = files_in(given),
                   .load = load_options(given),
                   .workload = workload_options(given),
                   .network = network_options(given)};
    for (const auto& [key, values] : given["vary"].cast<py::dict>()) {
        const std::string name = py::str(key);
        spec.axes.push_back(py::isinstance<py::str>(values)
                                ? cli::sweep_axis("vary", name + "=" + values.cast<std::string>())
                                : SweepAxis{name, values.cast<std::vector<std::string>>()});
    }
    take(given, "max_area_um2", spec.max_area_um2);
    take(given, "max_power_w", spec.max_power_w);
    take(given, "prune", spec.prune);
    return spec;
}

SweepOptions sweep_options(const py::dict& given) {
    SweepOptions options;
    std::optional<std::string> folder;
    take(given, "folder", folder);
    options.folder = folder;
    std::pair shard(options.shard, options.shards);
    take(given, "shard", shard);
    std::tie(options.shard, options.shards) = shard;
    return options;
}

}  // namespace tilebound::python
