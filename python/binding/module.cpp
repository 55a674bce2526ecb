// tilebound._core, which only the package itself calls. _core.pyi declares it.
#include <pybind11/functional.h>
#include <pybind11/stl.h>

#include "binding/options.hpp"
#include "binding/watch.hpp"
#include "explore/sweep/tasks.hpp"
#include "options/search_options.hpp"
#include "options/values.hpp"
#include "report/files.hpp"
#include "support/settings.hpp"

namespace tilebound::python {
namespace {

/// A name from a user's file need not be UTF-8.
py::str decoded(const std::string& text) {
    return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

py::list texts_of(const std::vector<Diagnostic>& warnings) {
    py::list texts;
    for (const Diagnostic& warning : warnings) texts.append(decoded(to_text(warning)));
    return texts;
}

void set_error(const char* kind, const Error& error) {
    py::list diagnostics;
    for (const auto& [severity, place, message] : error.diagnostics())
        diagnostics.append(py::make_tuple(decoded(place.file), place.line, place.column, decoded(message)));
    const py::object type = py::module_::import("tilebound._errors").attr(kind);
    PyErr_SetObject(type.ptr(), type(decoded(error.what()), diagnostics).ptr());
}

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature.
    try {
        if (thrown) std::rethrow_exception(thrown);
    } catch (const InputError& error) {
        set_error("InputError", error);
    } catch (const MappingError& error) {
        set_error("MappingError", error);
    } catch (const OutputError& error) {
        set_error("OutputError", error);
    } catch (const Error& error) {
        set_error("InternalError", error);
    }
}

template <class Value>
const Settings& settings_in(const Value& value) {
    return value.settings;
}

const Settings& settings_in(const Simulation& simulation) { return simulation.result.settings; }

/// By their whole paths, as bytes.
py::list files_read(const Settings& settings) {
    py::list paths;
    for (const std::string& file : settings.files)
        paths.append(py::bytes((std::filesystem::path(settings.folder) / file).string()));
    return paths;
}

/// For an unpickled result, which is only its files.
void save_files(const std::string& folder, const std::vector<std::pair<std::string, std::string>>& texts,
                const std::vector<std::string>& read) {
    std::vector<report::File> files;
    files.reserve(texts.size());
    for (const auto& [name, text] : texts) files.push_back({name, text});
    report::write_files(folder, files, {read});
}

template <class Value>
py::class_<Value> define_output(py::module_& module, const char* name) {
    return py::class_<Value>(module, name)
        .def("json", [](const Value& value) { return to_json(value); })
        .def("text", [](const Value& value) { return decoded(to_text(value)); })
        .def("files_read", [](const Value& value) { return files_read(settings_in(value)); })
        .def("save", [](const Value& value, const std::string& folder) {
            std::vector<std::string> names;
            for (const std::filesystem::path& file : save(value, folder)) names.push_back(file.filename().string());
            return names;
        });
}

using PlainLoops = std::vector<std::tuple<std::string, std::int64_t, std::optional<std::int64_t>>>;
using PlainLevels = std::vector<std::tuple<std::string, PlainLoops, PlainLoops, PlainLoops, std::vector<std::string>>>;

PlainLevels plain(const Mapping& mapping) {
    const auto loops = [](const std::vector<Loop>& given) {
        PlainLoops made;
        for (const Loop& loop : given) made.emplace_back(loop.dimension, loop.trips, loop.residual);
        return made;
    };
    PlainLevels levels;
    for (const LevelMapping& one : mapping.levels)
        levels.emplace_back(one.level, loops(one.temporal), loops(one.spatial_x), loops(one.spatial_y), one.bypass);
    return levels;
}

Mapping from_plain(const PlainLevels& levels) {
    const auto loops = [](const PlainLoops& given) {
        std::vector<Loop> made;
        for (const auto& [dimension, trips, residual] : given) made.push_back({dimension, trips, residual});
        return made;
    };
    Mapping mapping;
    for (const auto& [level, temporal, x, y, bypass] : levels)
        mapping.levels.push_back({level, loops(temporal), loops(x), loops(y), bypass});
    return mapping;
}

void define_values(py::module_& module) {
    py::class_<Mapping>(module, "Mapping").def(py::init(&from_plain)).def("levels", &plain);
    py::class_<Spec>(module, "Spec").def_readonly("mapping", &Spec::mapping).def("warnings", [](const Spec& spec) {
        return texts_of(spec.warnings);
    });
    define_output<Result>(module, "Result")
        .def_readonly("cycles", &Result::cycles)
        .def_readonly("computes", &Result::computes)
        .def_readonly("energy_pj", &Result::energy_pj)
        .def_readonly("area_um2", &Result::area_um2)
        .def_readonly("utilization", &Result::utilization)
        .def("mapping", [](const Result& result) { return result.mapping; })
        .def("warnings", [](const Result& result) { return texts_of(result.warnings); });
    define_output<NetworkResult>(module, "NetworkResult").def("warnings", [](const NetworkResult& result) {
        return texts_of(result.warnings);
    });
    define_output<Simulation>(module, "Simulation")
        .def("mapping", [](const Simulation& simulation) { return simulation.result.mapping; })
        .def("warnings", [](const Simulation& simulation) { return texts_of(simulation.result.warnings); });
    define_output<Comparison>(module, "Comparison").def("warnings", [](const Comparison& result) {
        return texts_of(result.warnings);
    });
    define_output<SweepResult>(module, "SweepResult").def("warnings", [](const SweepResult& result) {
        return texts_of(result.warnings);
    });
}

std::vector<std::string> shipped_names() {
    std::vector<std::string> names;
    for (const ShippedSpec& spec : shipped_specs()) names.push_back(spec.name);
    return names;
}

/// Each with its default.
py::dict search_keywords(bool with_trade_offs) {
    py::dict keywords;
    for (const opt::SearchOption& row : opt::search_options()) {
        if (with_trade_offs || row.group != opt::SearchOption::Group::trade_offs)
            keywords[row.keyword.c_str()] = row.get({});
    }
    return keywords;
}

Spec run_load(const py::dict& given) {
    const std::vector<std::string> files = files_in(given);
    Watch watch;
    LoadOptions options = load_options(given);
    options.stop = watch.token();
    const Precision precision = precision_in(given);
    return watch.run([&] { return with_precision(load(files, options), precision); });
}

Result run_evaluate(const Spec& spec, const Mapping& mapping, bool forwarding, const std::string& counting) {
    return evaluate(spec, mapping, {forwarding, opt::counting("counting", counting)});
}

Result run_search(const Spec& spec, const py::dict& given) {
    Watch watch(given["progress"]);
    SearchOptions options = search_options(given);
    options.stop = watch.token();
    options.progress = [&](const SearchProgress& now) {
        watch.report(now.seconds, now.value, now.bound, now.evaluated);
    };
    return watch.run([&] { return search(spec, options); });
}

NetworkResult run_network(const py::dict& given) {
    Watch watch(given["progress"]);
    const std::vector<std::string> files = files_in(given);
    LoadOptions loading = load_options(given);
    loading.stop = watch.token();
    const WorkloadOptions workload = workload_options(given);
    NetworkOptions options = network_options(given);
    options.search.stop = watch.token();
    options.progress = [&](std::int64_t done, std::int64_t total) { watch.report(done, total); };
    const bool advises = given["advise"].cast<bool>();
    return watch.run([&] {
        const NetworkSpec spec = load_network(files, loading, workload);
        NetworkResult result = map_network(spec, options);
        if (advises && !result.search.interrupted) advise(result, files, loading, workload, options);
        result.warnings.insert(result.warnings.begin(), spec.warnings.begin(), spec.warnings.end());
        return result;
    });
}

Comparison run_compare(const py::dict& given) {
    using Defines = std::map<std::string, std::string>;
    Watch watch;
    CompareSpec spec{.load = load_options(given), .network = network_options(given)};
    spec.load.stop = spec.network.search.stop = watch.token();
    for (const py::dict& one : given["designs"].cast<std::vector<py::dict>>())
        spec.designs.push_back({files_in(one), one["defines"].cast<Defines>()});
    for (const py::dict& one : given["workloads"].cast<std::vector<py::dict>>()) {
        spec.workloads.push_back(
            {files_in(one), one["defines"].cast<Defines>(), workload_options(one), one["weight"].cast<double>()});
    }
    return watch.run([&] { return compare(spec); });
}

Simulation run_simulate(const Spec& spec, const Mapping& mapping, const py::dict& given) {
    Watch watch;
    SimulateOptions options = simulate_options(given);
    options.stop = watch.token();
    return watch.run([&] { return simulate(spec, mapping, options); });
}

SweepResult run_sweep(const py::dict& given, const py::object& executor) {
    Watch watch(given["progress"]);
    SweepSpec spec = sweep_spec(given);
    spec.network.search.stop = watch.token();
    SweepOptions options = sweep_options(given);
    options.progress = [&](const SweepProgress& now) { watch.report(now.done, now.total, now.seconds_left); };
    const explore::Executor elsewhere = [&](const explore::Batch& batch) {
        const py::gil_scoped_acquire acquire;
        const std::function<bool()> stopped = [token = watch.token()] { return token.stop_requested(); };
        executor(batch.files, batch.next, py::cpp_function(batch.finish, py::call_guard<py::gil_scoped_release>()),
                 stopped);
    };
    return watch.run(
        [&] { return explore::sweep(spec, options, executor.is_none() ? explore::Executor() : elsewhere); });
}

std::string run_task(const py::dict& given, const std::string& task) {
    const SweepSpec spec = sweep_spec(given);
    const py::gil_scoped_release release;
    return explore::run_task(spec, task);
}

SweepResult run_merge(const std::vector<std::string>& checkpoints, const std::optional<std::string>& folder) {
    return merge_sweeps({checkpoints.begin(), checkpoints.end()}, folder);
}

}  // namespace
}  // namespace tilebound::python

PYBIND11_MODULE(_core, module) {
    using namespace tilebound::python;
    using WithoutGil = py::call_guard<py::gil_scoped_release>;
    py::register_local_exception_translator(translate);
    module.attr("version") = tilebound::release();
    define_values(module);
    module.def("shipped_names", shipped_names);
    module.def("save_files", save_files);
    module.def("search_keywords", search_keywords);
    module.def("load", run_load);
    module.def("evaluate", run_evaluate, WithoutGil());
    module.def("search", run_search);
    module.def("network", run_network);
    module.def("compare", run_compare);
    module.def("simulate", run_simulate);
    module.def("sweep", run_sweep);
    module.def("run_sweep_task", run_task);
    module.def("merge_sweeps", run_merge, WithoutGil());
}
