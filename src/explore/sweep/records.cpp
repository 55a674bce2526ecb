#include "explore/sweep/records.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "options/search_options.hpp"
#include "support/names.hpp"
#include "support/settings.hpp"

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

std::string base_name(const std::string& file) { return std::filesystem::path(file).filename().string(); }

template <class Enum>
const char* name_among(Enum value, std::initializer_list<const char*> names) {
    return names.begin()[static_cast<std::size_t>(value)];
}

std::map<std::string, std::string> options_of(const SweepSpec& spec) {
    json all;
    const auto set_given = [&](const char* name, const auto& value) {
        if (value) all[name] = *value;
    };
    const auto set_format = [&](const char* name, const std::optional<NumberFormat>& format) {
        if (format) all[name] = *format == NumberFormat(format->bits) ? json(format->bits) : json(format->name);
    };
    const auto set_density = [&](const char* name, const std::optional<Density>& density) {
        if (density)
            all[name] = {name_among(density->kind, {"structured", "uniform", "banded", "actual"}), density->share};
    };
    for (const auto& [name, value] : spec.load.defines) all["-D " + name] = value;
    for (const std::string& file : spec.load.constraint_files) all["constraints"].push_back(base_name(file));
    for (const auto& estimator : spec.load.estimators) {
        for (const std::string& file : estimator->files()) all["estimators"].push_back(base_name(file));
    }
    set_given("max_area_um2", spec.max_area_um2);
    set_given("max_power_w", spec.max_power_w);
    for (const opt::SearchOption& row : opt::search_options()) {
        if (!row.changes_figures || row.group == opt::SearchOption::Group::trade_offs) continue;
        const auto set = [&]<class Value>(const Value& value) {
            if constexpr (!std::is_same_v<Value, std::monostate>) all[row.keyword] = value;
        };
        std::visit(set, row.get(spec.network.search));
    }
    all["fuse"] = spec.network.fuse;
    all["keep_weights"] = spec.network.keep_weights;
    all["keep_cache"] = spec.network.keep_cache;
    const ChipOptions& chip = spec.network.chip;
    if (chip.schedule) all["schedule"] = name_among(*chip.schedule, {"kernel", "pipeline", "bsp"});
    set_given("cores", chip.cores);
    all["inputs"] = chip.inputs;
    all["expert_skew"] = chip.expert_skew;
    const WorkloadOptions& workload = spec.workload;
    set_format("precision", workload.precision);
    set_format("weight_precision", workload.weight_precision);
    set_format("kv_precision", workload.kv_precision);
    set_density("weight_density", workload.weight_density);
    set_density("activation_density", workload.activation_density);
    all["phase"] = name_among(workload.phase, {"both", "prefill", "decode"});
    all["batch"] = workload.batch;
    all["context"] = workload.context;
    all["generate"] = workload.generate;
    all["skip_unknown"] = workload.skip_unknown;
    std::map<std::string, std::string> settings;
    for (const auto& [name, value] : all.items()) settings[name] = line_of(value);
    return settings;
}

/// One that a checkpoint lacks has its default, so a later release may add settings.
std::string setting_in(const Header& header, const std::string& name) {
    const auto found = header.settings.find(name);
    if (found != header.settings.end()) return found->second;
    const std::string usual = options_of({})[name];
    return usual.empty() ? "not given" : usual;
}

json design_json(const DesignResult& design) {
    json made{{"design", design.design}, {"status", to_text(design.status)}};
    if (!design.reason.empty()) made["reason"] = design.reason;
    if (!design.warnings.empty()) made["warnings"] = design.warnings;
    if (design.area_um2) made["area_um2"] = *design.area_um2;
    if (design.energy_pj) made["energy_pj"] = *design.energy_pj;
    if (design.seconds) made["seconds"] = *design.seconds;
    if (design.bound_energy_pj) made["bound_energy_pj"] = *design.bound_energy_pj;
    if (design.bound_seconds) made["bound_seconds"] = *design.bound_seconds;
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
    const auto figure = [&](const char* key, bool needed) -> std::optional<double> {
        return needed || line.contains(key) ? std::optional(line.at(key).get<double>()) : std::nullopt;
    };
    const bool mapped = design.status == DesignResult::Status::mapped;
    design.area_um2 = figure("area_um2", mapped);
    design.energy_pj = figure("energy_pj", mapped);
    design.seconds = figure("seconds", mapped);
    design.warnings = line.value("warnings", design.warnings);
    design.bound_energy_pj = figure("bound_energy_pj", false);
    design.bound_seconds = figure("bound_seconds", false);
    for (const json& cost : line.value("workloads", json::array())) {
        design.workloads.push_back({whole_in(cost.at("cycles")), cost.at("seconds"), cost.at("energy_pj"),
                                    cost.at("utilization"), cost.at("gap")});
    }
    return design;
}

}  // namespace

Header header_of(const SweepSpec& spec, std::vector<std::string> workloads, const Checksums& files) {
    Header header{spec.axes, std::move(workloads), options_of(spec), {}, release()};
    for (const auto& [file, checksum] : files) header.inputs.emplace(base_name(file), checksum);
    return header;
}

Settings settings_in(const Header& header) {
    Settings settings{.cost_model = header.cost_model};
    const auto text_of = [](const json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); };
    for (const auto& [name, value] : header.settings) {
        if (name.starts_with("-D ")) settings.defines[name.substr(3)] = parsed(value, text_of);
        // Every sweep records these, so only one that was set says that it is of a language model.
        for (const auto& [key, member, usual] : {std::tuple{"batch", &Settings::batch, WorkloadOptions().batch},
                                                 {"context", &Settings::context, WorkloadOptions().context},
                                                 {"generate", &Settings::generate, WorkloadOptions().generate}}) {
            if (name == key && value != std::to_string(usual))
                settings.*member = parsed(value, [](const json& number) { return number.get<Count>(); });
        }
        if (name == "precision") settings.precision = number_format(parsed(value, text_of));
        if (name == "weight_precision") settings.weight_precision = number_format(parsed(value, text_of));
        if (name == "kv_precision") settings.kv_precision = number_format(parsed(value, text_of));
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
    for (const Header* side : {&stored, &given}) {
        for (const auto& [name, value] : side->settings) {
            if (setting_in(stored, name) != setting_in(given, name))
                return fmt::format("its {} is {}", name, setting_in(stored, name));
        }
    }
    for (const auto& input : given.inputs) {
        if (stored.inputs.count(input) < given.inputs.count(input))
            return fmt::format("'{}' is new or has changed since its designs were run", input.first);
    }
    for (const auto& input : stored.inputs) {
        if (stored.inputs.count(input) > given.inputs.count(input))
            return fmt::format("it also read '{}'", input.first);
    }
    return "";
}

std::string to_line(const Header& header) {
    json made{{"format", checkpoint_format},   {"release", header.release}, {"cost_model", header.cost_model},
              {"workloads", header.workloads}, {"inputs", json::array()},   {"settings", json::object()}};
    for (const auto& [name, value] : header.settings) made["settings"][name] = json::parse(value);
    for (const auto& [name, checksum] : header.inputs) made["inputs"].push_back({{"name", name}, {"crc64", checksum}});
    for (const SweepAxis& axis : header.axes) made["axes"].push_back({{"name", axis.name}, {"values", axis.values}});
    return line_of(made);
}

std::string to_line(const Record& record) {
    json made = record.design ? design_json(*record.design) : json::object();
    if (!record.files.empty()) made["files"] = record.files;
    return line_of(made);
}

std::string to_line(const Trial& trial) {
    json made{{"release", release()},
              {"cost_model", cost_model_version},
              {"design", trial.design},
              {"models", trial.models},
              {"rivals", json::array()}};
    for (const DesignPoint& rival : trial.rivals)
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
        made.at("release").get_to(header.release);
        header.cost_model = made.value("cost_model", 1);
        json settings = made.at("settings");
        // Release 0.1 stored the later objectives apart.
        for (const json& next : settings.value("tie_breakers", json::array()))
            settings["objective"] = settings.value("objective", "") + "," + next.get<std::string>();
        settings.erase("tie_breakers");
        for (const auto& [name, value] : settings.items()) header.settings[name] = line_of(value);
        for (const json& input : made.at("inputs")) header.inputs.emplace(input.at("name"), input.at("crc64"));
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
        if (made.at("release") != release() || made.value("cost_model", 1) != cost_model_version) {
            throw InputError(fmt::format("a worker has Tilebound {} with cost model {}, and the client {} with {}",
                                         release(), cost_model_version, line_of(made.at("release")),
                                         made.value("cost_model", 1)));
        }
        Trial trial{whole_in(made.at("design")), made.at("models").get<std::vector<std::size_t>>()};
        for (const json& rival : made.at("rivals"))
            trial.rivals.push_back({rival.at(0), rival.at(1), rival.at(2), whole_in(rival.at(3))});
        return trial;
    });
}

}  // namespace tilebound::explore
