#include "energy/program_estimator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <utility>

#include "support/names.hpp"
#include "support/process.hpp"
#include "tilebound/error.hpp"

namespace tilebound {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_answer_bytes = std::size_t{4} << 20;
constexpr int max_answer_depth = 8;

/// What is wrong with an answer.
struct BadAnswer {
    std::string why;
};

Json json_of(const Attributes& attributes) {
    Json json = Json::object();
    for (const auto& [key, value] : attributes) {
        const double* number = std::get_if<double>(&value);
        if (number == nullptr) {
            json[key] = std::get<std::string>(value);
        } else if (std::abs(*number) < 1e15 && *number == std::floor(*number)) {
            json[key] = static_cast<std::int64_t>(*number);
        } else {
            json[key] = *number;
        }
    }
    return json;
}

std::string request_for(const EstimateQuery& query) {
    Json json;
    json["format"] = 1;
    json["class"] = query.class_name;
    json["attributes"] = json_of(query.attributes);
    json["actions"] = Json::array();
    for (const Action& action : query.actions) {
        Json& asked = json["actions"].emplace_back();
        asked["name"] = action.name;
        asked["arguments"] = json_of(action.arguments);
    }
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// Another program's text, with nothing in it that could steer a terminal.
std::string shown(std::string text) {
    text.erase(text.find_last_not_of(" \t\r\n") + 1);
    std::ranges::replace_if(
        text, [](unsigned char letter) { return (letter < ' ' && letter != '\n') || letter == 0x7f; }, ' ');
    return text;
}

void require(bool holds, std::string_view what, std::string_view expected, const Json& given) {
    if (holds) return;
    throw BadAnswer{fmt::format("{} must be {}, not {}", what, expected, given.dump(-1, ' ', true).substr(0, 60))};
}

void require_object(const Json& json, std::string_view what, const std::vector<std::string>& keys) {
    require(json.is_object(), what, "an object", json);
    for (auto entry = json.begin(); entry != json.end(); ++entry) {
        if (std::ranges::find(keys, entry.key()) == keys.end())
            throw BadAnswer{unknown_name("key", shown(entry.key()), keys)};
    }
}

/// Null where the key is missing.
Json member(const Json& object, const char* key) { return object.value(key, Json()); }

Json list(const Json& object, const char* key) {
    Json json = member(object, key);
    require(json.is_null() || json.is_array(), key, "a list", json);
    return json;
}

double amount(const Json& json, std::string_view what) {
    require(json.is_number() && json.get<double>() >= 0, what, "a number from 0 up", json);
    return json.get<double>();
}

std::string text(const Json& json, std::string_view what) {
    require(json.is_string(), what, "a string", json);
    return shown(json.get<std::string>());
}

PricedAction priced_action(const Json& json) {
    require_object(json, "an action", {"name", "arguments", "energy_pj"});
    PricedAction priced{{text(member(json, "name"), "an action's name")}};
    priced.energy_pj = amount(member(json, "energy_pj"), fmt::format("energy_pj of '{}'", priced.action.name));
    const Json arguments = member(json, "arguments");
    require(arguments.is_null() || arguments.is_object(), "arguments", "an object", arguments);
    for (auto entry = arguments.begin(); entry != arguments.end(); ++entry) {
        require(entry->is_number() || entry->is_string(), "an argument", "a number or a string", *entry);
        priced.action.arguments[entry.key()] =
            entry->is_number() ? Attribute(entry->get<double>()) : Attribute(entry->get<std::string>());
    }
    return priced;
}

/// An answer with no arguments holds for any.
std::vector<PricedAction> as_asked(const std::vector<PricedAction>& answered, const std::vector<Action>& asked) {
    std::vector<PricedAction> actions;
    for (const Action& action : asked) {
        auto found = std::ranges::find(answered, action, &PricedAction::action);
        if (found == answered.end()) found = std::ranges::find(answered, Action{action.name}, &PricedAction::action);
        if (found != answered.end()) actions.push_back({action, found->energy_pj});
    }
    return actions;
}

Json parsed(const std::string& output) {
    if (shown(output).empty()) throw BadAnswer{"it printed nothing; for a component that it does not know, print null"};
    Json json = Json::parse(
        output,
        [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
            if (depth > max_answer_depth) throw BadAnswer{"its JSON is nested too deeply"};
            return true;
        },
        false);
    if (!json.is_discarded()) return json;
    throw BadAnswer{fmt::format("it is not one JSON value; print all else to standard error. It begins: {}",
                                shown(output.substr(0, std::min<std::size_t>(output.find('\n'), 80))))};
}

std::optional<Estimate> estimate_in(const Json& json, const EstimateQuery& query, const std::string& program) {
    if (json.is_null()) return std::nullopt;
    require_object(json, "an answer other than null",
                   {"format", "area_um2", "actions", "source", "specificity", "warnings"});
    if (json.contains("format") && json["format"] != 1) throw BadAnswer{"its format is not 1, that of the query"};
    Estimate estimate{.source = program};
    if (const Json area = member(json, "area_um2"); !area.is_null()) estimate.area_um2 = amount(area, "area_um2");
    for (const Json& action : list(json, "actions")) estimate.actions.push_back(priced_action(action));
    if (!query.actions.empty()) estimate.actions = as_asked(estimate.actions, query.actions);
    if (const Json source = member(json, "source"); !source.is_null())
        estimate.source = fmt::format("{} ({})", text(source, "source"), program);
    if (const Json given = member(json, "specificity"); !given.is_null()) {
        require(given.is_number_integer() && std::abs(given.get<double>()) <= 1e6, "specificity",
                "a whole number within a million of 0", given);
        estimate.specificity = given.get<int>();
    }
    for (const Json& warning : list(json, "warnings")) estimate.warnings.push_back(text(warning, "a warning"));
    return estimate;
}

/// The end of what a failed program said, or the usual reason that one cannot be started.
std::string advice(const std::string& program, const ProcessOutcome& outcome) {
    constexpr std::size_t longest = 600;
    const std::string said = shown(outcome.err.substr(outcome.err.size() - std::min(outcome.err.size(), longest)));
    if (!said.empty()) return "; its standard error ends:\n" + said;
    std::error_code ignored;
    if (outcome.end != ProcessEnd::not_started || !std::filesystem::is_regular_file(program, ignored)) return "";
    if (program.find('/') == std::string::npos) return "; for the file in this folder, write ./" + program;
    return "; a script must be executable, and begin with a #! line that names an installed interpreter";
}

}  // namespace

ProgramEstimator::ProgramEstimator(std::vector<std::string> command, double time_limit)
    : command_(std::move(command)), time_limit_(time_limit) {
    if (command_.empty() || command_.front().empty()) throw InputError("an estimator program needs a name");
    if (!(time_limit > 0)) throw InputError("an estimator program's time limit must be above 0");
}

std::string ProgramEstimator::ask(const std::string& request) const {
    // One run at a time, since tools such as CACTI write files of fixed names.
    const std::lock_guard lock(mutex_);
    if (const auto known = answers_.find(request); known != answers_.end()) return known->second;
    if (hang_) throw InputError(*hang_);
    const ProcessOutcome outcome = run_process(command_, request, {time_limit_, max_answer_bytes});
    if (outcome.end == ProcessEnd::succeeded) return answers_[request] = outcome.out;
    const std::string message = fmt::format("the estimator '{}' {}{}", joined(command_, " "), outcome.failure,
                                            advice(command_.front(), outcome));
    if (outcome.end == ProcessEnd::out_of_time) hang_ = message;
    throw InputError(message);
}

std::optional<Estimate> ProgramEstimator::estimate(const EstimateQuery& query) const {
    const std::string program = joined(command_, " ");
    try {
        return estimate_in(parsed(ask(request_for(query))), query, program);
    } catch (const BadAnswer& bad) {
        throw InputError(
            fmt::format("the estimator '{}' gave a bad answer for class {}: {}", program, query.class_name, bad.why));
    }
}

}  // namespace tilebound
