// Hierarchical rooflines from the counters of Nsight Compute. docs/gpu.md has the formulas.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tilebound/error.hpp"
#include "tilebound/gpu_device.hpp"
#include "tilebound/settings.hpp"

namespace tilebound {

/// What can bind a kernel. The first four do FLOPs, and the others move bytes.
enum class Roof : std::uint8_t { fp64, fp32, fp16, tensor, l1, l2, dram };

/// As the JSON and options spell them, in the order of Roof.
inline constexpr std::array<std::string_view, 7> roof_names{"fp64", "fp32", "fp16", "tensor", "l1", "l2", "dram"};

template <class Value>
struct ByRoof : std::array<Value, roof_names.size()> {
    [[nodiscard]] Value& of(Roof roof) { return this->at(static_cast<std::size_t>(roof)); }
    [[nodiscard]] const Value& of(Roof roof) const { return this->at(static_cast<std::size_t>(roof)); }
};

struct Ceiling {
    double per_second = 0;  ///< FLOPs or bytes.
    std::string source{};   ///< "counters", "attributes", "given", or the name of a device spec.
};

/// The sums over those launches of a kernel that have the same metrics. What was not measured is absent.
struct RooflineKernel {
    std::string name{};
    std::int64_t launches = 0;
    std::optional<double> seconds{};
    std::optional<double> flops{};  ///< Of those counted, so a lower bound unless `flops_complete`.
    bool flops_complete = false;
    ByRoof<std::optional<double>> amounts{};   ///< FLOPs or bytes.
    ByRoof<std::optional<double>> ceilings{};  ///< FLOPs or bytes a second.
    std::optional<double> tensor_factor{};     ///< The FLOPs assumed for each tensor instruction.
    std::optional<Roof> bottleneck{};          ///< The ceiling that it comes nearest to.
    std::optional<double> share{};             ///< Of that ceiling.
    std::vector<std::string_view> missing{};   ///< Metrics. The names are static.
};

/// A saved result of `model`, `mapper` or `network`, at two FLOPs a compute.
struct RooflineOverlay {
    struct Level {
        std::string name{};
        double bytes = 0;
        std::optional<double> bytes_per_second{};  ///< Its limit.
    };

    std::string name{};
    double seconds = 0;
    double flops = 0;
    double peak_flops = 0;        ///< A second.
    std::vector<Level> levels{};  ///< Outermost first.
};

struct Roofline {
    std::string name{};
    std::string device{};                       ///< As far as the file or the options tell.
    std::vector<RooflineKernel> kernels{};      ///< In the order of their first launches.
    ByRoof<std::optional<Ceiling>> ceilings{};  ///< The highest of any kernel.
    std::vector<RooflineOverlay> overlays{};
    std::vector<std::string> assumptions{};
    std::vector<Diagnostic> warnings{};
    Settings settings{};
};

struct RooflineOptions {
    std::optional<Gpu> device{};               ///< For the ceilings that the file lacks.
    ByRoof<std::optional<double>> ceilings{};  ///< These replace all others.
    std::optional<double> tensor_factor{};     ///< FLOPs for each tensor instruction.
    bool per_launch = false;                   ///< Keeps a kernel's launches apart.
    std::vector<std::string> overlays{};       ///< JSON files.
    Settings device_settings{};                ///< Of the spec that `device` is from.
};

/// Reads files of `ncu --csv` as streams. Throws InputError, also where no launch was measured.
[[nodiscard]] Roofline roofline(const std::vector<std::string>& files, const RooflineOptions& options = {});

/// A line for a POSIX shell that profiles this program and its arguments into `profile.csv`.
[[nodiscard]] std::string ncu_command(const std::vector<std::string>& program, const std::optional<Gpu>& device = {});

[[nodiscard]] std::string to_text(const Roofline& roofline);

[[nodiscard]] std::string to_json(const Roofline& roofline);

/// The chart, as a file that stands alone.
[[nodiscard]] std::string to_svg(const Roofline& roofline);

/// Writes `roofline.txt`, `.json`, `.csv`, `.svg` and `report.html`, and returns their paths. Throws OutputError.
std::vector<std::filesystem::path> save(const Roofline& roofline, const std::filesystem::path& folder);

}  // namespace tilebound
