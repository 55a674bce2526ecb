// The JSON result. Users' scripts read these keys: add to them, but never rename or redefine one.
#include "report/json.hpp"

#include "report/action_prices.hpp"
#include "report/directives.hpp"
#include "report/loop_nest.hpp"
#include "report/outcome.hpp"
#include "support/settings.hpp"
#include "tilebound/report.hpp"

namespace tilebound {
namespace report {
namespace {

Json json_of(const AccessCounts& counts) {
    return {{"reads", counts.reads}, {"fills", counts.fills}, {"updates", counts.updates}};
}

Json json_of(const SparseTensorResult& sparse) {
    Json json;
    json["density"] = sparse.density;
    json["format"] = sparse.format.empty() ? Json() : Json(sparse.format);
    json["dense_tile"] = sparse.dense_tile;
    json["gated"] = json_of(sparse.gated);
    json["skipped"] = json_of(sparse.skipped);
    json["metadata_tile_bits"] = sparse.metadata_tile_bits;
    json["metadata_bits"] = json_of(sparse.metadata_bits);
    json["metadata_pj"] = sparse.metadata_pj;
    return json;
}

Json json_of(const TensorResult& tensor) {
    Json json;
    json["tile"] = tensor.tile;
    json["instances"] = tensor.instances;
    json["reads"] = tensor.reads;
    json["fills"] = tensor.fills;
    json["updates"] = tensor.updates;
    json["energy_pj"] = tensor.energy_pj;
    json["word_bits"] = tensor.word_bits;
    json["bits"] = {{"reads", tensor.bits.reads},
                    {"fills", tensor.bits.fills},
                    {"updates", tensor.bits.updates},
                    {"tile", tensor.bits.tile}};
    if (tensor.sums) {
        json["sums"] = {{"unfinished_bits", tensor.sums->unfinished_bits},
                        {"finished", tensor.sums->finished},
                        {"spilled", tensor.updates - tensor.sums->finished}};
    }
    json["reuse"]["temporal"] = tensor.reuse.temporal;
    json["reuse"]["multicast"] = tensor.reuse.multicast;
    json["reuse"]["forwarded"] = tensor.reuse.forwarded;
    if (tensor.sparse) json["sparse"] = json_of(*tensor.sparse);
    return json;
}

/// What a level and the compute unit have in common.
template <class Component>
Json component_json(const Component& component) {
    Json json;
    json["name"] = component.name;
    json["instances"] = component.instances;
    json["built"] = component.built;
    json["cycles"] = component.cycles;
    json["leak_pj"] = component.leak_pj;
    json["energy_pj"] = component.energy_pj;
    json["area_um2"] = component.area_um2;
    json["source"] = component.source;
    return json;
}

Json json_of(const LevelResult& level) {
    Json json = component_json(level);
    json["word_bits"] = level.word_bits;
    json["capacity"] = or_null(level.capacity);
    json["bandwidth"] = or_null(level.bandwidth);
    json["occupancy"] = level.occupancy;
    json["stall_cycles"] = level.stall_cycles;
    json["wires_pj"] = or_null(level.wires_pj);
    json["tensors"] = Json::object();
    for (const TensorResult& tensor : level.tensors) json["tensors"][tensor.name] = json_of(tensor);
    return json;
}

Json json_of(const Directive& directive) {
    Json json;
    for (const Field& field : directive) {
        std::visit([&](const auto& value) { json[field.key] = value; }, field.value);
    }
    return json;
}

Json json_of(const Problem& problem) {
    Json json;
    json["name"] = problem.name;
    json["einsum"] = operation_of(problem);
    json["dimensions"] = Json::object();
    for (const Dimension& dimension : problem.dimensions) json["dimensions"][dimension.name] = dimension.size;
    json["tensors"] = Json::object();
    for (const Tensor& tensor : problem.tensors) {
        Json& entry = json["tensors"][tensor.name];
        entry["output"] = tensor.output;
        entry["ranks"] = Json::array();
        for (const Rank& rank : tensor.ranks) {
            Json& terms = entry["ranks"].emplace_back(Json::object());
            for (const Term& term : rank)
                terms[term.dimension] = terms.value(term.dimension, std::int64_t{0}) + term.coefficient;
        }
    }
    return json;
}

Json json_of(const Diagnostic& diagnostic) {
    Json json;
    json["message"] = diagnostic.message;
    if (!diagnostic.place.file.empty()) json["file"] = diagnostic.place.file;
    if (diagnostic.place.line > 0) {
        json["line"] = diagnostic.place.line;
        json["column"] = diagnostic.place.column;
    }
    return json;
}

Json json_of(const CapacityPoint& point) {
    Json json;
    json["capacity"] = point.capacity;
    json["accesses"] = point.accesses;
    json["proven"] = point.proven;
    return json;
}

Json json_of(const ComponentPrices& component) {
    Json json;
    json["name"] = component.name;
    json["instances"] = component.instances;
    json["area_um2"] = component.area_um2;
    json["actions"] = Json::object();
    for (const ActionPrice& price : action_prices(component)) json["actions"][price.name] = price.most_pj;
    json["source"] = component.source;
    json["energy_pj"] = nullptr;
    return json;
}

template <class Item>
Json list_of(const std::vector<Item>& items) {
    return list_json(items, [](const Item& item) { return json_of(item); });
}

/// Null where there is no mapping, since a zero would win any comparison that a script makes.
Json figure(bool known, const Json& value) { return known ? value : Json(); }

Json alternatives_json(const Alternatives& alternatives, const Result& result) {
    Json json;
    json["proven"] = alternatives.proven;
    json["mappings"] = Json::array();
    for (const Alternative& alternative : alternatives.mappings) {
        Json& entry = json["mappings"].emplace_back();
        entry["cycles"] = alternative.cycles;
        entry["energy_pj"] = alternative.energy_pj;
        if (alternative.simulated_cycles) entry["simulated_cycles"] = *alternative.simulated_cycles;
        entry["mapping"] = list_of(directives(alternative.mapping, result.problem, result.levels));
    }
    return json;
}

}  // namespace

Json search_json(const SearchReport& search) {
    const bool known = search.status != SearchStatus::infeasible;
    Json json;
    json["status"] = name_of(search.status);
    json["objective"] = to_text(search.objective);
    json["value"] = figure(known, search.value);
    json["bound"] = figure(known, search.bound);
    json["gap"] = figure(known, search.gap);
    json["mapspace"] = search.mapspace;
    json["seconds"] = search.seconds;
    json["seconds_to_best"] = figure(known, search.seconds_to_best);
    json["evaluated"] = search.evaluated;
    json["interrupted"] = search.interrupted;
    json["conflict"] = list_of(search.conflict);
    json["work"] = search.work;
    json["nodes"] = search.nodes;
    json["notes"] = search.notes;
    if (search.capacity_curve) {
        json["capacity_curve"]["level"] = search.capacity_curve->level;
        json["capacity_curve"]["bytes_per_word"] = search.capacity_curve->bytes_per_word;
        json["capacity_curve"]["points"] = list_of(search.capacity_curve->points);
    }
    return json;
}

Json messages_json(const std::vector<Diagnostic>& messages) { return list_of(messages); }

Json settings_json(const Settings& settings) {
    Json json{{"release", release()},
              {"cost_model", settings.cost_model},
              {"files", settings.files},
              {"defines", settings.defines}};
    if (settings.precision) json["precision"] = settings.precision->name;
    if (const auto& weights = settings.weight_precision ? settings.weight_precision : settings.precision) {
        json["weight_precision"] = weights->name;
        json["weight_bits"] = weights->bits;
    }
    if (settings.kv_precision) json["kv_precision"] = settings.kv_precision->name;
    if (!settings.design.empty()) json["design"] = settings.design;
    if (settings.batch) json["batch"] = *settings.batch;
    if (settings.context) json["context"] = *settings.context;
    if (settings.generate) json["generate"] = *settings.generate;
    if (settings.weight_bits) json["weight_bits"] = *settings.weight_bits;
    return json;
}

Json result_json(const Result& result) {
    const bool known = has_figures(result);
    Json json;
    json["format"] = format_version;
    json["counting"] = result.counting == Counting::exact ? "exact" : "timeloop";
    json["cycles"] = figure(known, result.cycles);
    json["computes"] = figure(known, result.computes);
    if (const auto& work = result.vector) {
        json["vector"] = {{"unit", work->unit},
                          {"operations", work->operations},
                          {"cycles", work->cycles},
                          {"energy_pj", work->energy_pj}};
    }
    if (const auto& spared = result.sparse) json["sparse"] = {{"gated", spared->gated}, {"skipped", spared->skipped}};
    json["energy_pj"] = figure(known, result.energy_pj);
    json["area_um2"] = figure(known, result.area_um2);
    json["utilization"] = figure(known, result.utilization);
    json["bottleneck"] = figure(known, result.bottleneck);
    json["cycle_seconds"] = figure(known, result.cycle_seconds);
    json["problem"] = json_of(result.problem);
    json["levels"] = list_of(result.levels);
    json["compute"] = figure(known, component_json(result.compute));
    if (known) json["compute"]["rate"] = result.compute.rate;
    json["others"] = Json::array();
    for (const OtherResult& other : result.others) {
        json["others"].push_back({{"name", other.name},
                                  {"area_um2", other.area_um2},
                                  {"energy_pj", other.energy_pj},
                                  {"source", other.source}});
    }
    json["mapping"] = list_of(directives(result.mapping, result.problem, result.levels));
    if (const auto& search = result.search) {
        json["search"] = search_json(*search);
        if (search->top) json["search"]["top"] = alternatives_json(*search->top, result);
        if (search->pareto) json["search"]["pareto"] = alternatives_json(*search->pareto, result);
    }
    json["warnings"] = list_of(result.warnings);
    return json;
}

std::string one_line(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string text_of(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace report

std::string to_json(const Result& result) {
    report::Json json = report::result_json(result);
    json["settings"] = report::settings_json(result.settings);
    return report::text_of(json);
}

std::string to_json(const EnergyReport& report) {
    using namespace report;
    Json json;
    json["format"] = format_version;
    json["components"] = list_of(report.components);
    for (std::size_t i = 0; report.use && i < report.use->component_pj.size(); ++i)
        json["components"][i]["energy_pj"] = report.use->component_pj[i];
    json["total_pj"] = report.use ? Json(report.use->total_pj) : Json();
    json["settings"] = settings_json(report.settings);
    json["warnings"] = list_of(report.warnings);
    return text_of(json);
}

}  // namespace tilebound
