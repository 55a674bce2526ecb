// A network's JSON result. Users' scripts read these keys: add to them, but never rename or redefine one.
#include "report/figures.hpp"
#include "report/json.hpp"
#include "report/outcome.hpp"
#include "report/sparsity.hpp"
#include "tilebound/report.hpp"

namespace tilebound {
namespace report {
namespace {

Json json_of(const LayerResult& layer) {
    Json json;
    json["name"] = layer.name;
    json["operation"] = layer.operation;
    json["kind"] = name_of(layer.kind);
    json["phase"] = layer.phase.empty() ? Json() : Json(layer.phase);
    json["runs"] = layer.runs;
    json.update(result_json(layer.result));
    return json;
}

Json json_of(const Skipped& node) {
    Json json;
    json["name"] = node.name;
    json["operation"] = node.operation;
    json["reason"] = node.reason;
    json["missing"] = node.missing;
    return json;
}

Json json_of(const FrontPoint& point) {
    Json json;
    json["cycles"] = point.cycles;
    json["energy_pj"] = point.energy_pj;
    return json;
}

Json json_of(const FusedGroup& group) {
    Json json;
    json["layers"] = group.layers;
    json["level"] = group.level;
    json["values"] = group.values;
    json["cut"] = group.cut;
    json["occupancy"] = group.occupancy;
    json["tree"] = list_json(group.tree, [](const TreeLine& line) {
        constexpr std::array kinds{"loop", "value", "layer"};
        return Json{{"kind", kinds.at(static_cast<std::size_t>(line.kind))},
                    {"depth", line.depth},
                    {"name", line.name},
                    {"detail", line.detail},
                    {"bytes", line.bytes}};
    });
    return json;
}

Json json_of(const PhaseResult& phase) {
    Json json;
    json["name"] = phase.name;
    json["tokens"] = phase.tokens;
    json["cycles"] = phase.cycles;
    json["energy_pj"] = phase.energy_pj;
    json["kv_bytes"] = phase.kv_bytes;
    json["tokens_per_second"] = phase.tokens_per_second;
    json["joules_per_token"] = phase.joules_per_token;
    return json;
}

template <class Item>
Json network_list(const std::vector<Item>& items) {
    return list_json(items, [](const Item& item) { return json_of(item); });
}

Json json_of(const FusionResult& fusion) {
    Json json;
    json["groups"] = network_list(fusion.groups);
    json["unfused"]["cycles"] = fusion.unfused.cycles;
    json["unfused"]["energy_pj"] = fusion.unfused.energy_pj;
    json["unfused"]["outer_bytes"] = fusion.unfused.outer_bytes;
    json["proof"] = fusion.proof;
    return json;
}

}  // namespace

Json network_json(const NetworkResult& network) {
    Json json;
    json["format"] = format_version;
    json["name"] = network.name;
    json["cycles"] = network.cycles;
    json["computes"] = network.computes;
    if (const auto spared = spared_computes(network.layers))
        json["sparse"] = {{"gated", spared->gated}, {"skipped", spared->skipped}};
    json["energy_pj"] = network.energy_pj;
    json["area_um2"] = network.area_um2;
    json["utilization"] = network.utilization;
    json["outer_bytes"] = network.outer_bytes;
    json["cycle_seconds"] = network.cycle_seconds;
    json["seconds"] = static_cast<double>(network.cycles) * network.cycle_seconds;
    json["power_w"] = share_of(network.energy_pj * 1e-12, static_cast<double>(network.cycles) * network.cycle_seconds);
    json["complete"] = network.complete();
    if (const auto& request = network.request) {
        json["request"] = {{"sequences", request->sequences},
                           {"tokens", request->tokens},
                           {"seconds_to_first_token", request->seconds_to_first_token},
                           {"tokens_per_second_per_user", request->tokens_per_second_per_user},
                           {"tokens_per_second", request->tokens_per_second},
                           {"joules_per_request", request->joules_per_request}};
    }
    if (const auto& memory = network.footprint) {
        json["footprint"] = {{"weight_bytes", memory->weight_bytes},
                             {"cache_bytes", memory->cache_bytes},
                             {"live_bytes", memory->live_bytes},
                             {"capacity_bytes", memory->capacity_bytes ? Json(*memory->capacity_bytes) : Json()}};
    }
    if (network.language_model) {
        json["parameters"] = network.language_model->parameters;
        json["kv_bytes_per_token"] = network.language_model->kv_bytes_per_token;
    }
    if (!network.advice.empty()) {
        json["advice"] = list_json(network.advice, [](const Advice& one) {
            return Json{{"change", one.change},   {"gain", one.gain},           {"more_area", one.more_area},
                        {"seconds", one.seconds}, {"energy_pj", one.energy_pj}, {"decided", one.decided}};
        });
    }
    json["distinct_layers"] = network.distinct_layers;
    json["search"] = search_json(network.search);
    json["pareto"] = network_list(network.pareto);
    json["phases"] = network_list(network.phases);
    if (network.fusion) json["fusion"] = json_of(*network.fusion);
    json["skipped"] = network_list(network.skipped);
    json["settings"] = settings_json(network.settings);
    json["warnings"] = messages_json(network.warnings);
    Json layers = network_list(network.layers);
    if (network.chip) json["chip"] = chip_json(*network.chip, layers);
    json["layers"] = std::move(layers);
    return json;
}

}  // namespace report

std::string to_json(const NetworkResult& network) { return report::text_of(report::network_json(network)); }

}  // namespace tilebound
