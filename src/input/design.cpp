#include "input/design.hpp"

#include <utility>

#include "input/hardware/overrides.hpp"
#include "input/schedule/dataflow.hpp"
#include "input/syntax/sections.hpp"
#include "input/timeloop_run.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

/// The keys that steer Timeloop's random search and its logs.
void pass_over_search_settings(const Fields& mapper, Log& log) {
    mapper.pass_over({"algorithm", "search_size", "timeout", "victory_condition", "sync_interval", "live_status",
                      "diagnostics", "heartbeat", "max_permutations_per_if_visit", "filter_revisits"});
    mapper.pass_over({"emit_whoop_nest", "penalize_consecutive_bypass_fails"});
    mapper.select([](Entry entry) { return folded(entry.key->text).starts_with("log_"); });
    if (const Field most = mapper.given({"max_temporal_loops_in_a_mapping"}); most && integer(most, log) > 0)
        log.warn(most->key->at, "the search does not limit the temporal loops; the mapping found may have more");
}

std::vector<Objective> objectives_in(Entry metrics, Log& log) {
    std::vector<Objective> objectives;
    for (const Entry& item : one_or_list(metrics, log)) {
        const auto written = name(item, log);
        if (!written) continue;
        const auto known = log.resolve(item.value->at, "objective", *written,
                                       {"edp", "energy", "delay", "last_level_accesses", "ordered_accesses"});
        if (known == "ordered_accesses") {
            log.warn(item.value->at,
                     "the accesses of the outermost level are minimised; energy breaks their ties, in "
                     "place of the accesses of each inner level");
            objectives.insert(objectives.end(), {Objective::last_level_accesses, Objective::energy});
        } else if (const auto objective = objective_named(known.value_or(""))) {
            objectives.push_back(*objective);
        }
    }
    return objectives;
}

std::vector<Objective> read_objectives(const Fields& mapper, Log& log) {
    mapper.misplaced({"objective", "objectives", "metric", "metrics"}, "write 'optimization_metrics'");
    // The front end adds an empty `optimization_metric` beside the user's `optimization_metrics`.
    std::vector<Objective> objectives;
    for (const Entry& metrics : mapper.all({"optimization_metric", "optimization_metrics"})) {
        const std::vector<Objective> listed = objectives_in(metrics, log);
        if (objectives.empty()) {
            objectives = listed;
        } else if (!listed.empty() && listed != objectives) {
            log.mistake(metrics.key->at, "the objectives are given twice with different values; keep one list");
        }
    }
    return objectives;
}

}  // namespace

DesignSections read_design(const Fields& top, const KnownTensors& tensors, bool for_search, PriceSource& prices,
                           Spec& spec, Reader& reader) {
    ReadArchitecture hardware;
    ScheduleSections schedule{.mappings = top.all({"mapping"}),
                              .constraints = top.all({"architecture_constraints", "arch_constraints",
                                                      "mapspace_constraints", "constraints", "mapspace"}),
                              .for_search = for_search,
                              .sparse = top.all({"sparse_optimizations"})};
    if (const auto section = merged(top.all({"architecture", "arch"}), reader)) {
        hardware = read_architecture(*section, tensors, prices, reader);
        spec.architecture = hardware.architecture;
        spec.components = prices.take();
        for (const Entry& inner : section->all({"constraints"})) schedule.constraints.push_back(inner);
        const Field own = section->find({"dataflow"});
        const Field named = top.find({"dataflow"}) ? top.find({"dataflow"}) : own;
        if (const Field made = named ? dataflow_constraints(*named, spec.architecture, reader) : std::nullopt)
            schedule.constraints.push_back(*made);
    } else {
        reader.error({}, "no file has an 'architecture'; add one, or a shipped design such as eyeriss");
    }
    apply_overrides(top, hardware.defined, spec, reader);

    const auto mapper = merged(top.all({"mapper"}), reader);
    if (mapper) {
        pass_over_search_settings(*mapper, reader);
        spec.objectives = read_objectives(*mapper, reader);
    }
    spec.timeloop = read_timeloop_run(mapper, merged(top.all({"model"}), reader), reader);
    return {std::move(hardware), std::move(schedule)};
}

}  // namespace tilebound::input
