#include "input/design.hpp"

#include <utility>

#include "input/hardware/overrides.hpp"
#include "input/syntax/sections.hpp"
#include "input/timeloop_run.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

std::vector<Objective> read_objectives(const Fields& mapper, Log& log) {
    mapper.ignore({"version"});
    const std::vector<Entry> superseded = mapper.all({"algorithm",
                                                      "search_size",
                                                      "timeout",
                                                      "victory_condition",
                                                      "sync_interval",
                                                      "live_status",
                                                      "diagnostics",
                                                      "heartbeat",
                                                      "log_all",
                                                      "log_all_mappings",
                                                      "log_interval",
                                                      "log_stats",
                                                      "log_suboptimal",
                                                      "log_oaves",
                                                      "log_orojenesis_mappings",
                                                      "max_permutations_per_if_visit",
                                                      "log_oave_mappings",
                                                      "log_mappings_yaml",
                                                      "log_mappings_verbose",
                                                      "emit_whoop_nest",
                                                      "filter_revisits",
                                                      "penalize_consecutive_bypass_fails"});
    if (!superseded.empty()) {
        std::vector<std::string> keys;
        keys.reserve(superseded.size());
        for (const Entry& entry : superseded) keys.push_back(entry.key->text);
        log.warn(superseded.front().key->at,
                 "superseded, as they only steer Timeloop's random search: " + joined(keys));
    }
    if (const Field most = mapper.given({"max_temporal_loops_in_a_mapping"}); most && integer(most, log) > 0)
        log.warn(most->key->at, "ignoring the limit on temporal loops; the mapping found may have more");
    std::vector<Objective> objectives;
    for (const Entry& item : one_or_list(mapper.find({"optimization_metric", "optimization_metrics"}), log)) {
        const auto written = name(item, log);
        if (!written) continue;
        const auto known =
            log.resolve(item.value->at, "objective", *written, {"edp", "energy", "delay", "last_level_accesses"});
        if (const auto objective = objective_named(known.value_or(""))) objectives.push_back(*objective);
    }
    return objectives;
}

}  // namespace

DesignSections read_design(const Fields& top, const KnownTensors& tensors, bool for_search, Pricer& prices, Spec& spec,
                           Reader& reader) {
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
    } else {
        reader.error({}, "no file has an 'architecture'; add one, or a shipped design such as eyeriss");
    }
    apply_overrides(top, spec.architecture, reader);

    const auto mapper = merged(top.all({"mapper"}), reader);
    if (mapper) spec.objectives = read_objectives(*mapper, reader);
    spec.timeloop = read_timeloop_run(mapper, merged(top.all({"model"}), reader), reader);
    return {std::move(hardware), std::move(schedule)};
}

}  // namespace tilebound::input
