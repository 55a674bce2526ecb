// Many designs, each mapped for the same workloads, and their front of area, energy and latency.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tilebound/network.hpp"
#include "tilebound/settings.hpp"
#include "tilebound/spec.hpp"

namespace tilebound {

/// A name that `LoadOptions::defines` takes, and the values to give it.
struct SweepAxis {
    std::string name{};
    std::vector<std::string> values{};
};

/// The name of an axis whose values are files or shipped specs, each of one design.
inline constexpr std::string_view design_axis = "design file";

/// A design for each combination of the axes' values. They are numbered from 0, and the last axis varies fastest.
struct SweepSpec {
    /// As for `load_network`, with any number of models. Each is a workload.
    std::vector<std::string> files{};
    std::vector<SweepAxis> axes{};
    std::optional<double> max_area_um2{};
    std::optional<double> max_power_w{};  ///< On the mean power of each workload, as it is mapped.
    bool prune = true;                    ///< Drop the designs whose bounds show that they cannot reach the front.
    LoadOptions load{};
    WorkloadOptions workload{};
    /// For each design. Its `threads` and `stop` hold for the whole sweep, and its `progress` is not used.
    NetworkOptions network{};
};

struct SweepProgress {
    std::int64_t done = 0;  ///< With those of the checkpoint.
    std::int64_t total = 0;
    std::optional<double> seconds_left{};
};

struct SweepOptions {
    /// Each finished design is saved here at once, and one that is found here is not run again.
    std::optional<std::filesystem::path> folder{};
    std::int64_t shard = 1;  ///< Run only this share of the designs, from 1 to `shards`.
    std::int64_t shards = 1;
    std::function<void(const SweepProgress&)> progress{};  ///< Called from one thread at a time.
};

struct WorkloadCost {
    std::int64_t cycles = 0;
    double seconds = 0;
    double energy_pj = 0;
    double utilization = 0;
    double gap = 0;  ///< Of its search.
};

struct DesignResult {
    enum class Status {
        mapped,      ///< Within the limits.
        dropped,     ///< Its bounds are no better than another design's figures.
        over_limit,  ///< Of area or of power.
        infeasible,  ///< Some layer has no mapping.
        invalid,     ///< The files do not load with its values.
    };

    std::int64_t design = 0;
    std::vector<std::string> values{};  ///< One for each axis.
    Status status = Status::mapped;
    bool on_front = false;
    std::string reason{};  ///< Why it is not `mapped`.
    std::optional<double> area_um2{};
    // Of all workloads, one after another:
    std::optional<double> energy_pj{};
    std::optional<double> seconds{};
    // Of a dropped design:
    std::optional<double> bound_energy_pj{};
    std::optional<double> bound_seconds{};
    std::vector<WorkloadCost> workloads{};  ///< One for each of the sweep's, if all were mapped.
    std::vector<std::string> warnings{};    ///< From loading and mapping it, each on one line.
};

struct SweepResult {
    std::vector<SweepAxis> axes{};
    std::vector<std::string> workloads{};
    std::int64_t total = 0;     ///< The designs of the sweep, or of its shard.
    std::int64_t finished = 0;  ///< Fewer after a stop, or a merge that lacks some.
    std::int64_t resumed = 0;   ///< Those that were found finished.
    /// The mapped designs that no other beats in area, energy and latency, smallest first.
    std::vector<DesignResult> front{};
    /// Visits each finished design in order. It reads them from the checkpoint, so that they take no memory.
    std::function<void(const std::function<void(const DesignResult&)>&)> for_each_design{};
    std::vector<Diagnostic> warnings{};
    Settings settings{};
};

/// A stop ends it with the designs finished so far. Throws InputError if no design loads, or if the folder's checkpoint
/// is of other inputs, and OutputError if it cannot be written or another run holds it. A checkpoint of an older cost
/// model is renamed, and its designs are run again.
[[nodiscard]] SweepResult sweep(const SweepSpec& spec, const SweepOptions& options = {});

/// Joins these checkpoints, or those in these folders. With `into`, they become that folder's, from which a sweep
/// goes on. Throws InputError if they are of different sweeps, and OutputError.
[[nodiscard]] SweepResult merge_sweeps(const std::vector<std::filesystem::path>& checkpoints,
                                       const std::optional<std::filesystem::path>& into = {});

[[nodiscard]] std::string_view to_text(DesignResult::Status status);

/// A summary for people: what became of the designs, and the front.
[[nodiscard]] std::string to_text(const SweepResult& sweep);

[[nodiscard]] std::string to_json(const SweepResult& sweep);

/// The same text in pieces, for a sweep that is too large to hold.
void to_json(const SweepResult& sweep, const std::function<void(std::string_view)>& write);

/// Writes `sweep.txt`, `sweep.json`, `sweep.csv` and `report.html`, and returns their paths. Throws OutputError.
std::vector<std::filesystem::path> save(const SweepResult& sweep, const std::filesystem::path& folder);

}  // namespace tilebound
