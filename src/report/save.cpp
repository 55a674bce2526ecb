// Which files each kind of result is saved as.
#include <fmt/core.h>

#include "report/accelergy.hpp"
#include "report/outcome.hpp"
#include "report/result_files.hpp"
#include "tilebound/report.hpp"

namespace tilebound {
namespace {

namespace fs = std::filesystem;
using report::File;

constexpr const char* trace_file = "result.trace.json";

/// One file for each mapping of a list, numbered as in the summary.
void add_list(const std::optional<Alternatives>& list, std::string_view name, const Result& result,
              std::vector<File>& files) {
    for (std::size_t i = 0; list && i < list->mappings.size(); ++i) {
        files.push_back({fmt::format("result.{}-{}.map.yaml", name, i + 1),
                         to_yaml(list->mappings[i].mapping, result.problem, result.levels)});
    }
}

/// Writes what one layer's result has of mappings and counts, and then the other files.
std::vector<fs::path> save_with(const Result& result, const fs::path& folder, std::vector<File> others) {
    std::vector<File> files;
    if (report::has_mapping(result))
        files.push_back({"result.map.yaml", to_yaml(result.mapping, result.problem, result.levels)});
    if (!result.action_counts.empty())
        files.push_back({"result.action_counts.yaml", report::action_counts_yaml(result)});
    if (result.search) {
        add_list(result.search->top, "top", result, files);
        add_list(result.search->pareto, "pareto", result, files);
    }
    for (File& file : others) files.push_back(std::move(file));
    return report::write_files(folder, files, result.settings);
}

}  // namespace

std::vector<fs::path> save(const Result& result, const fs::path& folder) {
    std::vector<LayerResult> layers;
    if (report::has_figures(result)) layers.push_back({.name = result.problem.name, .result = result});
    return save_with(result, folder,
                     report::result_files(result.problem.name, layers, to_json(result), to_text(result)));
}

std::vector<fs::path> save(const Simulation& simulation, const fs::path& folder) {
    const Result& result = simulation.result;
    std::vector<File> files =
        report::result_files(result.problem.name, {{.name = result.problem.name, .result = result}},
                             to_json(simulation), to_text(simulation));
    files.insert(files.begin(), {trace_file, to_chrome_trace(simulation.timeline, result.cycle_seconds)});
    return save_with(result, folder, std::move(files));
}

std::vector<fs::path> save(const NetworkResult& network, const fs::path& folder) {
    std::vector<File> files = report::result_files(network.name, network.layers, to_json(network), to_text(network));
    if (network.mapping) files.insert(files.begin(), {"result.map.yaml", to_yaml(*network.mapping)});
    if (network.chip)
        files.insert(files.begin(), {trace_file, to_chrome_trace(network.chip->timeline, network.cycle_seconds)});
    return report::write_files(folder, files, network.settings);
}

std::vector<fs::path> save(const EnergyReport& report, const fs::path& folder) {
    return report::write_files(
        folder, {{"ERT.yaml", report::ert_yaml(report.components)}, {"ART.yaml", report::art_yaml(report.components)}},
        report.settings);
}

}  // namespace tilebound
