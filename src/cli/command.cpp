#include "cli/command.hpp"

#include <fmt/core.h>

#include <limits>

#include "cli/values.hpp"

namespace tilebound::cli {
namespace {

constexpr std::uint64_t max_threads = 1024;

std::vector<Option> plug_in_options(Command& command) {
    return {
        value("--estimator-table", "FILE", "Take energy and area from this CSV table; may be repeated",
              [&](auto, const auto& file) {
                  command.plug_ins.push_back({PlugIn::Kind::table, file});
              }),
        value("--estimator-program", "FILE", "Ask this program, in JSON, for energy and area; may be repeated",
              [&](auto, const auto& file) {
                  command.plug_ins.push_back({PlugIn::Kind::program, file});
              }),
        value("--estimator-time-limit", "SECONDS",
              fmt::format("For one run of such a program (default: {:g})", command.estimator_seconds),
              [&](auto option, const auto& text) { command.estimator_seconds = positive_number(option, text); }),
    };
}

}  // namespace

std::string spec_files(const std::string& defaults) {
    return "YAML files or shipped specs, in any order (default: " + defaults + ")";
}

void add_file_options(Subcommand& to, Command& command, const std::string& files_help, const std::string& written) {
    to.add({
        {Option::Kind::words, "FILES", "", files_help, [&](auto, const auto& file) { command.files.push_back(file); }},
        flag("--json", "Print the result as JSON, and nothing else", [&] { command.json = true; }),
        value("-o", "DIR", "Write " + written + " here",
              [&](auto, const std::string& folder) {
                  if (folder.empty()) throw Misuse("-o takes a folder, not ''");
                  command.folder = folder;
              }),
        flag("--strict", "Treat warnings as errors", [&] { command.load.strict = true; }),
        value("-D", "NAME=VALUE", "Set a variable, a template parameter or COMPONENT.ATTRIBUTE; may be repeated",
              [&](auto, const std::string& text) {
                  const std::size_t equals = text.find('=');
                  if (equals == 0 || equals == std::string::npos)
                      throw InputError(fmt::format("-D takes NAME=VALUE, not '{}'", text));
                  command.load.defines[text.substr(0, equals)] = text.substr(equals + 1);
              }),
    });
    to.add(plug_in_options(command), "Plug-ins");
}

Option constraints_option(Command& command) {
    return value("--constraints", "FILE", "Read this file as constraints; may be repeated",
                 [&](auto, const auto& file) { command.load.constraint_files.push_back(file); });
}

Option forwarding_option(Command& command) {
    return flag("--no-forwarding", "Pass no words between neighbours in a mesh",
                [&] { command.search.forwarding = false; });
}

Option counting_option(Command& command) {
    return value("--counting", "RULES",
                 command.stand_in ? "timeloop (default) for the figures that Timeloop prints, or exact"
                                  : "exact (default), or timeloop for the figures that Timeloop prints",
                 [&](auto option, const auto& text) { command.search.counting = counting(option, text); });
}

void add_search_options(Subcommand& to, SearchOptions& search, const std::string& time_limit_help) {
    std::vector<Option> options{
        value("--objective", "LIST", "edp (default), energy, delay or last-level-accesses; later ones break ties",
              [&](auto option, const auto& text) {
                  const std::vector<Objective> objectives = objective_list(option, text);
                  search.objective = objectives.front();
                  search.tie_breakers.assign(objectives.begin() + 1, objectives.end());
              }),
        value("--time-limit", "SECONDS", fmt::format("{} (default: {:g})", time_limit_help, search.time_limit),
              [&](auto option, const auto& text) { search.time_limit = positive_number(option, text); }),
        value("--threads", "N", "Threads to search on (default: 0, one for each core)",
              [&](auto option, const auto& text) {
                  search.threads = static_cast<int>(whole_number(option, text, max_threads));
              }),
        value("--seed", "N", fmt::format("Seed of the random choices (default: {})", search.seed),
              [&](auto option, const auto& text) {
                  search.seed = whole_number(option, text, std::numeric_limits<std::uint64_t>::max());
              }),
        value("--search", "STRATEGY", "exact (default), heuristic or exhaustive",
              [&](auto option, const auto& text) { search.strategy = strategy(option, text); }),
        value("--gap", "FRACTION", "Stop once the result is proven this close to the best, as in 0.01 or 1%",
              [&](auto option, const auto& text) { search.gap = fraction(option, text); }),
        value("--work-limit", "N", "Stop after about this much work, with the same result on any machine",
              [&](auto option, const auto& text) { search.work_limit = positive_count(option, text); }),
        flag("--remainders", "Also try tiles that do not divide the problem", [&] { search.remainders = true; }),
    };
    to.add(std::move(options), "Search");
}

}  // namespace tilebound::cli
