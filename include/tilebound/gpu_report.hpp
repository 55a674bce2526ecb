// The interval model's predictions as text, JSON and files. See docs/gpu-devices.md.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tilebound/error.hpp"
#include "tilebound/gpu.hpp"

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
};

[[nodiscard]] std::string to_text(const GpuReport& report);
[[nodiscard]] std::string to_json(const GpuReport& report);

/// Writes report.html, result.json and result.txt, and returns their paths. Throws OutputError.
std::vector<std::filesystem::path> save(const GpuReport& report, const std::filesystem::path& folder);

}  // namespace tilebound
