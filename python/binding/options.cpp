#include "binding/options.hpp"

#include <pybind11/stl.h>

#include "options/search_options.hpp"
#include "options/sweep_values.hpp"
#include "options/values.hpp"

namespace tilebound::python {
namespace {

bool has(const py::dict& given, const char* key) { return given.contains(key) && !given[key].is_none(); }

[[noreturn]] void refuse_type(const char* key, const py::object& value) {
    throw py::type_error(std::string(key) + " cannot be " + std::string(py::repr(value)));
}

template <class Value>
void take(const py::dict& given, const char* key, Value& into) {
    if (!has(given, key)) return;
    try {
        into = given[key].cast<Value>();
    } catch (const py::cast_error&) {
        refuse_type(key, given[key]);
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
    options.timeloop_prices = has(given, "counting") && py::str("timeloop").equal(given["counting"]);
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

Precision precision_in(const py::dict& given) {
    const WorkloadOptions options = workload_options(given);
    return {options.precision, options.weight_precision};
}

WorkloadOptions workload_options(const py::dict& given) {
    WorkloadOptions options;
    take(given, "precision", options.precision, opt::precision_format);
    take(given, "weight_precision", options.weight_precision, opt::precision_format);
    take(given, "kv_precision", options.kv_precision, opt::precision_format);
    take(given, "weight_density", options.weight_density, opt::density);
    take(given, "activation_density", options.activation_density, opt::density);
    take(given, "phase", options.phase, opt::phases);
    take(given, "batch", options.batch);
    take(given, "context", options.context);
    take(given, "generate", options.generate);
    take(given, "skip_unknown", options.skip_unknown);
    return options;
}

SearchOptions search_options(const py::dict& given) {
    SearchOptions options;
    for (const opt::SearchOption& row : opt::search_options()) {
        const char* const key = row.keyword.c_str();
        if (!has(given, key)) continue;
        const py::object value = given[key];
        if (row.type == opt::SearchOption::Type::flag) {
            bool set = false;
            take(given, key, set);
            row.set(options, key, set ? "true" : "false");
            continue;
        }
        if (row.type == opt::SearchOption::Type::number && PyNumber_Check(value.ptr()) == 0) refuse_type(key, value);
        if (!value.equal(py::cast(row.get({})))) row.set(options, key, py::str(value));
    }
    return options;
}

NetworkOptions network_options(const py::dict& given) {
    NetworkOptions options{search_options(given)};
    take(given, "fuse", options.fuse);
    take(given, "keep_weights", options.keep_weights);
    take(given, "keep_cache", options.keep_cache);
    take(given, "schedule", options.chip.schedule, opt::schedule);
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
    if (auto designs = given["designs"].cast<std::vector<std::string>>(); !designs.empty())
        spec.axes.push_back({std::string(design_axis), std::move(designs)});
    for (const auto& [key, values] : given["vary"].cast<py::dict>()) {
        const std::string name = py::str(key);
        spec.axes.push_back(py::isinstance<py::str>(values)
                                ? opt::sweep_axis("vary", name + "=" + values.cast<std::string>())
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
