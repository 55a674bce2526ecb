// Several designs on several workloads, and what to change in one design.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tilebound/network.hpp"

namespace tilebound {

struct DesignChoice {
    std::vector<std::string> files{};
    std::map<std::string, std::string> defines{};
};

struct WorkloadChoice {
    std::vector<std::string> files{};
    std::map<std::string, std::string> defines{};
    WorkloadOptions options{};
    double weight = 1;  ///< How often it counts in the totals.
};

struct CompareSpec {
    std::vector<DesignChoice> designs{};  ///< The first is the baseline.
    std::vector<WorkloadChoice> workloads{};
    LoadOptions load{};
    NetworkOptions network{};
};

/// The ratios are over the baseline's, where that has such a figure.
struct ComparedCost {
    std::string name{};
    double seconds = 0;
    double energy_pj = 0;
    std::optional<double> time_ratio{};
    std::optional<double> energy_ratio{};
    std::string limit{};  ///< The bottleneck of the largest share of the time.
    double limit_share = 0;
};

struct ComparedWorkload {
    ComparedCost cost{};
    double weight = 1;
    double gap = 0;
    double objective_ratio = 1;
    bool decided = false;  ///< It differs from the baseline's by more than the searches' gaps.
    std::vector<ComparedCost> layers{};
    std::optional<double> weight_bits{};  ///< As in `Settings`.
};

struct ComparedDesign {
    ComparedCost cost{};  ///< Of all workloads, each times its weight.
    double area_um2 = 0;
    std::optional<double> area_ratio{};
    std::vector<ComparedWorkload> workloads{};
};

struct Comparison {
    Objective objective = Objective::edp;
    std::vector<ComparedDesign> designs{};
    std::vector<Diagnostic> warnings{};
    Settings settings{};
};

/// Maps every workload on every design. Throws InputError, MappingError, and Interrupted after a stop.
[[nodiscard]] Comparison compare(const CompareSpec& spec);

/// Maps the network again with each bandwidth, buffer and axis of the array doubled in turn, and sets the result's
/// `advice`. The arguments are those that it came from. A change that does not load becomes a warning.
void advise(NetworkResult& result, const std::vector<std::string>& files, const LoadOptions& load = {},
            const WorkloadOptions& workload = {}, const NetworkOptions& options = {});

[[nodiscard]] std::string to_text(const Comparison& comparison);
[[nodiscard]] std::string to_json(const Comparison& comparison);

/// Writes `result.txt`, `result.json`, `result.layers.csv` and `report.html`, and returns their paths. Throws
/// OutputError.
std::vector<std::filesystem::path> save(const Comparison& comparison, const std::filesystem::path& folder);

}  // namespace tilebound
