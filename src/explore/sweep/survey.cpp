#include "explore/sweep/survey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "api/designs.hpp"
#include "explore/sweep/grid.hpp"
#include "explore/sweep/idle_axes.hpp"
#include "explore/sweep/trial.hpp"
#include "support/settings.hpp"

namespace tilebound::explore {
namespace {

void check_options(const SweepSpec& spec) {
    for (const auto& limit : {spec.max_area_um2, spec.max_power_w}) {
        if (limit && !(*limit > 0)) throw InputError("a limit on area or power must be above 0");
    }
    for (const auto* files : {&spec.files, &spec.load.constraint_files}) {
        for (const std::string& file : *files) {
            std::error_code unreadable;
            if (std::filesystem::is_other(file, unreadable))
                throw InputError("a sweep reads its files again for each design, so this cannot be a pipe or a device",
                                 {file});
        }
    }
    for (const SweepAxis& axis : spec.axes) {
        if (spec.load.defines.contains(axis.name))
            throw InputError(fmt::format("'{}' is both set and varied", axis.name));
    }
}

std::vector<Diagnostic> warnings_of(const SweepSpec& spec, const std::vector<NetworkSpec>& networks) {
    std::vector<Diagnostic> all;
    std::set<std::string> seen;
    for (const NetworkSpec& network : networks) {
        for (Diagnostic warning : network.warnings) {
            if (spec.load.strict) warning.severity = Severity::error;
            if (seen.insert(to_text(warning)).second) all.push_back(std::move(warning));
        }
    }
    if (spec.load.strict && !all.empty()) throw InputError(std::move(all));
    return all;
}

/// An axis reaches the files as a define, but its user wrote `--vary`.
void name_axes_as_written(const SweepSpec& spec, std::vector<Diagnostic>& errors) {
    for (Diagnostic& error : errors) {
        for (const SweepAxis& axis : spec.axes) {
            if (error.place.file == "-D " + axis.name) error.place.file = "--vary " + axis.name;
        }
    }
}

/// Says what would make the front mislead, if one axis takes another value.
std::string pitfall(const std::vector<NetworkSpec>& before, const std::vector<NetworkSpec>& after) {
    const auto sizes = [](const NetworkSpec& network) {
        std::vector<Count> all;
        for (const Layer& layer : network.workload.layers) {
            for (const Dimension& dimension : layer.problem.dimensions) all.push_back(dimension.size);
        }
        return all;
    };
    if (!std::ranges::equal(before, after, {}, sizes, sizes))
        return "this changes the workload, so the front compares designs that do different work";
    return "";
}

void warn_of_pitfalls(const SweepSpec& spec, Count design, const std::vector<NetworkSpec>& networks, Survey& found) {
    Count stride = count_designs(spec.axes);
    for (const SweepAxis& axis : spec.axes) {
        const Count size = std::ssize(axis.values);
        stride /= size;
        const Count at = design / stride % size;
        const Count other = at == size - 1 ? size / 2 - (size == 2 ? 1 : 0) : size - 1;
        std::set<std::string> opened;
        try {
            std::string why =
                pitfall(networks, load_design(spec, {design + (other - at) * stride, found.models}, opened));
            if (!why.empty()) found.warnings.push_back({Severity::warning, {"--vary " + axis.name}, std::move(why)});
        } catch (const InputError&) {
            continue;  // That design's row will say why.
        }
    }
}

std::vector<std::string> distinct_names(const std::vector<NetworkSpec>& networks) {
    std::vector<std::string> names;
    for (const NetworkSpec& network : networks) {
        std::string name = network.workload.name;
        for (int copy = 2; std::ranges::count(names, name) > 0; ++copy)
            name = fmt::format("{}-{}", network.workload.name, copy);
        names.push_back(std::move(name));
    }
    return names;
}

}  // namespace

Survey survey(const SweepSpec& spec) {
    // So many designs with one and the same error show that it does not come from their values.
    constexpr Count enough_alike = 32;
    const Order order(count_designs(spec.axes), 1, 1);
    check_options(spec);
    std::vector<Diagnostic> first_error;
    std::set<std::string> messages;
    for (Count turn = 0; turn < order.size() && (turn < enough_alike || messages.size() > first_error.size()); ++turn) {
        if (spec.network.search.stop.stop_requested()) throw Interrupted("the sweep was interrupted");
        Survey found;
        std::vector<NetworkSpec> networks;
        try {
            found.models = api::models_among(spec.files, options_for(spec, order[turn]));
            networks = load_design(spec, {order[turn], found.models}, found.opened);
        } catch (const InputError& error) {
            if (turn == 0) first_error = error.diagnostics();
            for (const Diagnostic& diagnostic : error.diagnostics()) messages.insert(diagnostic.message);
            continue;
        }
        if (std::ranges::count(spec.axes, design_axis, &SweepAxis::name) == 0)
            found.common.design = networks.front().settings.design;
        for (const auto& network : networks) add_sizes(found.common, network.settings);
        found.workloads = distinct_names(networks);
        found.warnings = warnings_of(spec, networks);
        refuse_idle_axes(spec, found.models);
        warn_of_pitfalls(spec, order[turn], networks, found);
        return found;
    }
    name_axes_as_written(spec, first_error);
    throw InputError(std::move(first_error));
}

}  // namespace tilebound::explore
