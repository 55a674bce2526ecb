#include "explore/sweep/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "api/designs.hpp"
#include "explore/sweep/grid.hpp"
#include "explore/sweep/warnings.hpp"
#include "support/names.hpp"

namespace tilebound::explore {
namespace {

using Status = DesignResult::Status;

std::string reason_of(const Error& error) {
    std::vector<std::string> parts;
    for (const Diagnostic& diagnostic : error.diagnostics()) {
        if (diagnostic.severity == Severity::error) parts.push_back(on_one_line(diagnostic));
    }
    return joined(parts, "; ");
}

/// Of the energy and the seconds.
WorkloadCost sum_of(const std::vector<WorkloadCost>& costs) {
    WorkloadCost sum;
    for (const WorkloadCost& cost : costs) {
        sum.energy_pj += cost.energy_pj;
        sum.seconds += cost.seconds;
    }
    return sum;
}

/// The name of the define that this error is about as a whole, as when nothing uses it.
std::optional<std::string> define_of(const Diagnostic& error) {
    constexpr std::string_view mark = "-D ";
    if (error.severity != Severity::error || error.place.line > 0 || !error.place.file.starts_with(mark))
        return std::nullopt;
    return error.place.file.substr(mark.size());
}

/// Loads one of several workloads. A define may be meant for another one, so it is a fault only once all have refused
/// it. `takers` counts, for each define, the workloads that have not.
NetworkSpec load_workload(const SweepSpec& spec, const std::vector<std::string>& files, LoadOptions options,
                          std::map<std::string, std::size_t>& takers, std::set<std::string>& opened) {
    while (true) {
        try {
            return api::load_network(files, options, spec.workload, opened);
        } catch (const InputError& error) {
            bool has_fewer = false;
            for (const Diagnostic& diagnostic : error.diagnostics()) {
                const auto name = define_of(diagnostic);
                if (!name || options.defines.erase(*name) == 0) continue;
                if (--takers[*name] == 0) throw;
                has_fewer = true;
            }
            if (!has_fewer) throw;
        }
    }
}

class TrialRunner {
public:
    TrialRunner(const SweepSpec& spec, const Trial& trial, DesignResult& result)
        : spec_(spec), trial_(trial), result_(result), options_(spec.network) {
        options_.progress = {};
        options_.search.progress = {};
        options_.search.threads = trial.threads;
        options_.search.capacity_curve.reset();
        options_.chip.scaling = false;
    }

    void run(const std::vector<NetworkSpec>& networks) {
        const NetworkSpec& first = networks.front();
        for (const NetworkSpec& network : networks) keep(network.warnings);
        const Architecture core = first.design(first.workload.layers.front().problem).architecture;
        // The area of a chip depends on the cores that are asked for.
        if (!first.chip && (is_too_large(api::area_of(core)) || is_dropped(networks, core.cycle_seconds))) return;
        std::vector<WorkloadCost> costs;
        double area = 0;
        for (const NetworkSpec& network : networks) {
            const NetworkResult mapped = api::map_for_best(network, options_);
            costs.push_back({mapped.cycles, static_cast<double>(mapped.cycles) * mapped.cycle_seconds, mapped.energy_pj,
                             mapped.utilization, mapped.search.gap});
            keep(mapped.warnings);
            area = std::max(area, mapped.area_um2);
        }
        result_.energy_pj = sum_of(costs).energy_pj;
        result_.seconds = sum_of(costs).seconds;
        result_.workloads = std::move(costs);
        if (first.chip && is_too_large(area)) return;
        for (std::size_t i = 0; i < networks.size(); ++i) check_power(result_.workloads[i], networks[i].workload.name);
    }

private:
    void keep(const std::vector<Diagnostic>& warnings) {
        for (const Diagnostic& warning : warnings) add_once(result_.warnings, on_one_line(warning));
    }

    bool ends_as(Status status, std::string reason) {
        result_.status = status;
        result_.reason = std::move(reason);
        return true;
    }

    bool is_too_large(double area_um2) {
        result_.area_um2 = area_um2;
        return spec_.max_area_um2 && area_um2 > *spec_.max_area_um2 &&
               ends_as(Status::over_limit, fmt::format("its area is {:.4g} mm2, and the limit is {:.4g}",
                                                       area_um2 / 1e6, *spec_.max_area_um2 / 1e6));
    }

    void check_power(const WorkloadCost& cost, const std::string& workload) {
        const double watts = cost.energy_pj * 1e-12 / cost.seconds;
        if (!spec_.max_power_w || watts <= *spec_.max_power_w || result_.status != Status::mapped) return;
        ends_as(Status::over_limit,
                fmt::format("it draws {:.4g} W on {}, and the limit is {:.4g}", watts, workload, *spec_.max_power_w));
    }

    /// The bounds are those of exact counts.
    bool is_dropped(const std::vector<NetworkSpec>& networks, double cycle_seconds) {
        const auto is_no_larger = [&](const DesignPoint& rival) { return rival.area_um2 <= result_.area_um2; };
        if (options_.search.counting != Counting::exact || std::ranges::none_of(trial_.rivals, is_no_larger))
            return false;
        std::vector<WorkloadCost> bounds;
        for (const NetworkSpec& network : networks) {
            const Totals least = api::least_totals(network, options_);
            bounds.push_back({least.cycles, static_cast<double>(least.cycles) * cycle_seconds, least.energy_pj});
        }
        const WorkloadCost least = sum_of(bounds);
        const DesignPoint* rival = beater_of({*result_.area_um2, least.energy_pj, least.seconds}, trial_.rivals);
        if (rival == nullptr) return false;
        result_.bound_energy_pj = least.energy_pj;
        result_.bound_seconds = least.seconds;
        return ends_as(Status::dropped, fmt::format("design {} beats it, whatever its mapping", rival->design));
    }

    const SweepSpec& spec_;
    const Trial& trial_;
    DesignResult& result_;
    NetworkOptions options_;
};

}  // namespace

LoadOptions options_for(const SweepSpec& spec, Count design) {
    LoadOptions options = spec.load;
    // A warning about one design is no reason to lose it.
    options.strict = false;
    options.stop = spec.network.search.stop;
    const std::vector<std::string> values = values_of(spec.axes, design);
    for (std::size_t i = 0; i < values.size(); ++i) options.defines[spec.axes[i].name] = values[i];
    options.defines.erase(std::string(design_axis));
    return options;
}

std::vector<NetworkSpec> load_design(const SweepSpec& spec, const Trial& trial, std::set<std::string>& opened) {
    const LoadOptions options = options_for(spec, trial.design);
    std::map<std::string, std::size_t> takers;
    for (const auto& define : options.defines) takers[define.first] = std::max<std::size_t>(trial.models.size(), 1);
    std::vector<NetworkSpec> networks;
    for (const std::size_t model : trial.models.empty() ? std::vector<std::size_t>{0} : trial.models) {
        std::vector<std::string> files;
        if (const auto axis = index_named(spec.axes, design_axis))
            files.push_back(values_of(spec.axes, trial.design)[*axis]);
        for (std::size_t i = 0; i < spec.files.size(); ++i) {
            if (i == model || std::ranges::count(trial.models, i) == 0) files.push_back(spec.files[i]);
        }
        api::validate(networks.emplace_back(load_workload(spec, files, options, takers, opened)), spec.network);
    }
    return networks;
}

DesignResult run_trial(const SweepSpec& spec, const Trial& trial, std::set<std::string>& opened) {
    DesignResult result{trial.design};
    const auto fail = [&](Status status, const Error& error) {
        result = {.design = trial.design,
                  .status = status,
                  .reason = reason_of(error),
                  .area_um2 = result.area_um2,
                  .warnings = result.warnings};
    };
    try {
        TrialRunner(spec, trial, result).run(load_design(spec, trial, opened));
    } catch (const InputError& error) {
        fail(Status::invalid, error);
    } catch (const MappingError& error) {
        fail(Status::infeasible, error);
    }
    if (spec.network.search.stop.stop_requested()) throw Interrupted("the sweep was interrupted");
    return result;
}

}  // namespace tilebound::explore
