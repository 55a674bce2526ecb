#include "explore/sweep/records.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/names.hpp"

namespace tilebound::explore {
namespace {

using nlohmann::json;

constexpr int checkpoint_format = 1;

std::string line_of(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

template <class Read>
auto parsed(const std::string& line, Read read) {
    constexpr int deepest = 8;
    const auto is_shallow = [](int depth, json::parse_event_t, json&) { return depth < deepest; };
    try {
        return read(json::parse(line, is_shallow));
    } catch (const json::exception&) {
        throw InputError("this is not a line of a sweep's checkpoint");
    }
}

std::map<std::string, std::string> all_settings(const SweepSpec& spec) {
    std::map<std::string, std::string> all;
    const auto set = [&](const std::string& name, const auto& value) { all[name] = line_of(value); };
    const auto set_given = [&](const std::string& name, const auto& value) {
        if (value) set(name, *value);
    };
    const SearchOptions& search = spec.network.search;
    std::vector<Objective> objectives = search.tie_breakers;
    if (search.objective) objectives.insert(objectives.begin(), *search.objective);
    for (const Objective objective : objectives) all["objective"].append(to_text(objective)).append(" ");
    for (const auto& [name, value] : spec.load.defines) set("-D " + name, value);
    set_given("max_area_um2", spec.max_area_um2);
    set_given("max_power_w", spec.max_power_w);
    set("time_limit", search.time_limit);
    set("seed", search.seed);
    set("forwarding", search.forwarding);
    set("strategy", search.strategy);
    set("gap", search.gap);
    set_given("work_limit", search.work_limit);
    set("remainders", search.remainders);
    set("counting", search.counting);
    set("fuse", spec.network.fuse);
    set_given("schedule", spec.network.chip.schedule);
    set_given("cores", spec.network.chip.cores);
    set("inputs", spec.network.chip.inputs);
    set("expert_skew", spec.network.chip.expert_skew);
    const WorkloadOptions& workload = spec.workload;
    set_given("precision", workload.precision);
    set_given("weight_precision", workload.weight_precision);
    if (const auto& density = workload.weight_density) set("weight_density", json{density->kind, density->share});
    if (const auto& density = workload.activation_density)
        set("activation_density", json{density->kind, density->share});
    set("phase", workload.phases);
    set("batch", workload.batch);
    set("context", workload.context);
    return all;
}

json design_json(const DesignResult& design) {
    json made{{"design", design.design}, {"status", to_text(design.status)}};
    if (!design.reason.empty()) made["reason"] = design.reason;
    if (design.area_um2) made["area_um2"] = *design.area_um2;
    if (design.energy_pj) made["energy_pj"] = *design.energy_pj;
    if (design.seconds) made["seconds"] = *design.seconds;
    for (const WorkloadCost& cost : design.workloads) {
        made["workloads"].push_back({{"cycles", cost.cycles},
                                     {"seconds", cost.seconds},
                                     {"energy_pj", cost.energy_pj},
                                     {"utilization", cost.utilization},
                                     {"gap", cost.gap}});
    }
    return made;
}

Count whole_in(const json& value) {
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() > max_count) throw InputError("expected a count");
    return value.get<Count>();
}

DesignResult design_in(const json& line) {
    DesignResult design{.design = whole_in(line.at("design")), .reason = line.value("reason", "")};
    while (to_text(design.status) != line.at("status").get<std::string>()) {
        if (design.status == DesignResult::Status::invalid) throw InputError("the status is not known");
        design.status = static_cast<DesignResult::Status>(static_cast<int>(design.status) + 1);
    }
    const auto figure = [&](const char* key) -> std::optional<double> {
        if (design.status != DesignResult::Status::mapped && !line.contains(key)) return std::nullopt;
        return line.at(key).get<double>();
    };
    design.area_um2 = figure("area_um2");
    design.energy_pj = figure("energy_pj");
    design.seconds = figure("seconds");
    for (const json& cost : line.value("workloads", json::array())) {
        design.workloads.push_back({whole_in(cost.at("cycles")), cost.at("seconds"), cost.at("energy_pj"),
                                    cost.at("utilization"), cost.at("gap")});
    }
    return design;
}

}  // namespace

std::map<std::string, std::string> settings_of(const SweepSpec& spec) {
    std::map<std::string, std::string> settings = all_settings(spec);
    for (const auto& [name, usual] : all_settings({})) {
        if (settings.at(name) == usual) settings.erase(name);
    }
    return settings;
}

std::string difference(const Header& stored, const Header& given) {
    if (names_of(stored.axes) != names_of(given.axes)) return "it varies " + joined(names_of(stored.axes));
    for (std::size_t i = 0; i < stored.axes.size(); ++i) {
        if (stored.axes[i].values != given.axes[i].values)
            return fmt::format("it has other values of {}", stored.axes[i].name);
    }
    if (stored.workloads != given.workloads) return "its workloads are " + joined(stored.workloads);
    for (const auto& [name, value] : stored.settings) {
        const auto now = given.settings.find(name);
        if (now == given.settings.end() || now->second != value) return fmt::format("it was run with another {}", name);
    }
    for (const auto& [name, value] : given.settings) {
        if (!stored.settings.contains(name)) return fmt::format("it was run without {}", name);
    }
    return "";
}

std::string to_line(const Header& header) {
    json made{{"format", checkpoint_format}, {"workloads", header.workloads}, {"settings", header.settings}};
    for (const SweepAxis& axis : header.axes) made["axes"].push_back({{"name", axis.name}, {"values", axis.values}});
    return line_of(made);
}

std::string to_line(const Record& record) {
    json made = record.design ? design_json(*record.design) : json::object();
    if (!record.files.empty()) made["files"] = record.files;
    return line_of(made);
}

std::string to_line(const Trial& trial) {
    json made{{"design", trial.design}, {"models", trial.models}, {"rivals", json::array()}};
    for (const Point& rival : trial.rivals)
        made["rivals"].push_back({rival.area_um2, rival.energy_pj, rival.seconds, rival.design});
    return line_of(made);
}

Header read_header(const std::string& line) {
    return parsed(line, [](const json& made) {
        if (made.at("format") != checkpoint_format) {
            throw InputError(fmt::format("this checkpoint has format {}, and this Tilebound reads {}",
                                         line_of(made.at("format")), checkpoint_format));
        }
        Header header;
        made.at("workloads").get_to(header.workloads);
        made.at("settings").get_to(header.settings);
        for (const json& axis : made.at("axes"))
            header.axes.push_back({axis.at("name"), axis.at("values").get<std::vector<std::string>>()});
        return header;
    });
}

Record read_record(const std::string& line) {
    return parsed(line, [](const json& made) {
        Record record{.files = made.value("files", Checksums())};
        if (made.contains("design") || record.files.empty()) record.design = design_in(made);
        return record;
    });
}

Trial read_trial(const std::string& line) {
    return parsed(line, [](const json& made) {
        Trial trial{whole_in(made.at("design")), made.at("models").get<std::vector<std::size_t>>()};
        for (const json& rival : made.at("rivals"))
            trial.rivals.push_back({rival.at(0), rival.at(1), rival.at(2), whole_in(rival.at(3))});
        return trial;
    });
}

}  // namespace tilebound::explore
