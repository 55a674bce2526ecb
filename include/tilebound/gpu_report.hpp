// The interval model's predictions as text, JSON and files. See docs/gpu.md.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tilebound/error.hpp"
#include "tilebound/gpu.hpp"
#include "tilebound/settings.hpp"

namespace tilebound {

/// Kernels, one after another on one device.
struct GpuRun {
    Gpu gpu{};
    std::map<std::string, std::string> defines{};  ///< That set this device apart from its spec.
    std::vector<GpuPrediction> kernels{};
};

/// One workload on several devices. The JSON's totals are those of the first.
struct GpuReport {
    std::string name{};
    std::vector<GpuRun> runs{};
    std::vector<Diagnostic> warnings{};
    Settings settings{};
};

/// One workload on one or several devices, as `tilebound gpu` takes them.
struct GpuRequest {
    std::vector<std::string> files{};  ///< A device, and traces or a problem.
    /// A device is loaded for each choice of one value from each list. They replace `load.defines` of the same names.
    std::map<std::string, std::vector<std::string>> lists{};
    LoadOptions load{};
    std::optional<Problem> problem{};  ///< In place of one in the files.
    /// For a problem. Ordinary lanes run a precision that a device's tensor cores lack. A `warp_m` of 0 asks for the
    /// usual warp tile.
    GpuKernelOptions kernel{};
    std::optional<WarpScheduler> scheduler{};  ///< The device's unless given.
};

/// Whether `predict_all` reads this file or folder as an Accel-Sim trace.
[[nodiscard]] bool is_gpu_trace(const std::string& file);

/// Throws InputError, and MappingError where a block fits no SM.
[[nodiscard]] GpuReport predict_all(const GpuRequest& request);

[[nodiscard]] std::string to_text(const GpuReport& report);
[[nodiscard]] std::string to_json(const GpuReport& report);

/// Writes report.html, result.json and result.txt, and returns their paths. Throws OutputError.
std::vector<std::filesystem::path> save(const GpuReport& report, const std::filesystem::path& folder);

}  // namespace tilebound
