// Results as text and as files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tilebound/energy.hpp"
#include "tilebound/network.hpp"
#include "tilebound/output.hpp"
#include "tilebound/result.hpp"
#include "tilebound/simulate.hpp"
#include "tilebound/spec.hpp"

namespace tilebound {

/// A summary for people: the loop nest, a table for each level, and where the energy goes.
[[nodiscard]] std::string to_text(const Result& result);

[[nodiscard]] std::string to_json(const Result& result);

/// A mapping file in Timeloop's form, which `load` reads back. It names every dimension and tensor
/// of the problem at each level. Given a result's `levels`, it also holds their exceptions to the counting
/// rules, and so gives the same figures without the constraints that set those.
[[nodiscard]] std::string to_yaml(const Mapping& mapping, const Problem& problem,
                                  const std::vector<LevelResult>& levels = {});

/// Writes `result.txt`, `result.json`, the page `report.html` and, where there is a mapping, `result.map.yaml`,
/// `result.action_counts.yaml` and the tables `result.layers.csv`, `result.levels.csv` and
/// `result.tensors.csv` into a folder, which is made if missing, and returns their paths. The Nth
/// mapping of a list goes to `result.top-N.map.yaml` or `result.pareto-N.map.yaml`. Such files of an
/// earlier result are removed, by the rules of output.hpp. Throws InputError or OutputError.
std::vector<std::filesystem::path> save(const Result& result, const std::filesystem::path& folder);

/// Writes a result of this spec in the same way, as Timeloop's `PREFIX.stats.txt`, `.map.txt`, `.map.yaml`,
/// `.map+stats.xml`, `.ERT.yaml` and `.ART.yaml`. The prefix is the spec's for the mapper after a search, and
/// otherwise for the model. With no mapping, the first four are removed. Throws InputError or OutputError.
std::vector<std::filesystem::path> save_as_timeloop(const Spec& spec, const Result& result,
                                                    const std::filesystem::path& folder);

/// A summary for people: the totals, what is proven, a table of layers, phases, fused groups and nodes with no cost.
[[nodiscard]] std::string to_text(const NetworkResult& network);

[[nodiscard]] std::string to_json(const NetworkResult& network);

/// A file that `load_network` reads back, beside the design and the model.
[[nodiscard]] std::string to_yaml(const NetworkMapping& mapping);

/// Writes `result.txt`, `result.json`, `report.html`, `result.map.yaml` and the three CSV tables in the same way.
std::vector<std::filesystem::path> save(const NetworkResult& network, const std::filesystem::path& folder);

/// A result's summary, then where the cycles go.
[[nodiscard]] std::string to_text(const Simulation& simulation);

[[nodiscard]] std::string to_json(const Simulation& simulation);

/// In Chrome's trace event format, which Perfetto opens.
[[nodiscard]] std::string to_chrome_trace(const std::vector<Track>& timeline, double cycle_seconds);

/// Writes a result's files, and the timeline as `result.trace.json`, in the same way.
std::vector<std::filesystem::path> save(const Simulation& simulation, const std::filesystem::path& folder);

/// Each component's prices with their source, then the totals.
[[nodiscard]] std::string to_text(const EnergyReport& report);

[[nodiscard]] std::string to_json(const EnergyReport& report);

/// Writes `ERT.yaml` and `ART.yaml` in the same way. Timeloop and `load` read both.
std::vector<std::filesystem::path> save(const EnergyReport& report, const std::filesystem::path& folder);

}  // namespace tilebound
