// A GPU as the roofline and the interval model see it. docs/gpu.md describes its spec.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tilebound/error.hpp"
#include "tilebound/settings.hpp"
#include "tilebound/spec.hpp"

namespace tilebound {

enum class GpuPrecision : std::uint8_t { fp64, fp32, tf32, fp16, bf16, int8, int4, fp8 };

/// As files and options spell them, in the order of GpuPrecision.
inline constexpr std::array<std::string_view, 8> gpu_precision_names{"fp64", "fp32", "tf32", "fp16",
                                                                     "bf16", "int8", "int4", "fp8"};

[[nodiscard]] constexpr std::string_view to_text(GpuPrecision precision) {
    return gpu_precision_names.at(static_cast<std::size_t>(precision));
}

enum class WarpScheduler : std::uint8_t { greedy_then_oldest, round_robin };

/// What the blocks that are resident on one SM share.
struct GpuLimits {
    std::int64_t threads = 0;
    std::int64_t warps = 0;
    std::int64_t blocks = 0;
    std::int64_t registers = 0;  ///< Of 32 bits.
    std::int64_t registers_per_thread = 0;
    std::int64_t threads_per_block = 0;
};

/// Results a cycle in one SM. A fused multiply-add is one, and a packed pair of halves is two.
struct GpuLanes {
    double integer = 0;
    double fp32 = 0;
    double fp64 = 0;
    double fp16 = 0;
    double bf16 = 0;
    double sfu = 0;
    double load_store = 0;
};

/// Cycles from an instruction's issue to that of one that needs its result.
struct GpuLatencies {
    double integer = 0;
    double fp32 = 0;
    double fp64 = 0;
    double fp16 = 0;
    double sfu = 0;
    double tensor = 0;
};

/// The size and rate are one SM's for L1 and shared memory, and the whole device's for L2 and DRAM.
struct GpuMemory {
    std::int64_t bytes = 0;
    double latency = 0;          ///< SM cycles from a load's issue to its use, when this level serves it.
    double bytes_per_cycle = 0;  ///< Of the SM's clock.
};

struct Gpu {
    std::string name{};
    std::int64_t sms = 0;
    std::int64_t sub_cores = 0;  ///< In an SM. Each has a scheduler and an equal share of the lanes.
    double clock_hz = 0;
    GpuLimits limits{};
    GpuLanes lanes{};
    /// Dense MACs a cycle in one SM's tensor cores, by GpuPrecision. 0 where they do not take it.
    std::array<double, gpu_precision_names.size()> tensor_macs{};
    GpuLatencies latency{};
    GpuMemory l1{};      ///< Its size includes the part that a kernel takes as shared memory.
    GpuMemory shared{};  ///< Its size is the most that an SM's blocks can take.
    GpuMemory l2{};
    GpuMemory dram{};
    std::int64_t mshrs = 0;          ///< Lines that one SM's L1 can have in flight.
    double noc_bytes_per_cycle = 0;  ///< Between one SM and L2.
    WarpScheduler scheduler = WarpScheduler::greedy_then_oldest;
    double launch_seconds = 0;   ///< Added to each kernel's time.
    double sustained_clock = 1;  ///< The share of `clock_hz` that holds under load. DRAM keeps its own clock.
    double attainable_dram = 1;  ///< The share of the DRAM's peak rate that a kernel can reach.

    [[nodiscard]] double tensor_macs_per_cycle(GpuPrecision precision) const {
        return tensor_macs.at(static_cast<std::size_t>(precision));
    }

    /// FLOP/s without tensor cores, at two for a multiply-add. 0 for a precision that only they take.
    [[nodiscard]] double peak_flops(GpuPrecision precision) const {
        const double in_an_sm = precision == GpuPrecision::fp64   ? lanes.fp64
                                : precision == GpuPrecision::fp32 ? lanes.fp32
                                : precision == GpuPrecision::fp16 ? lanes.fp16
                                : precision == GpuPrecision::bf16 ? lanes.bf16
                                                                  : 0;
        return 2 * in_an_sm * sm_cycles_per_second();
    }
    [[nodiscard]] double peak_tensor_flops(GpuPrecision precision) const {
        return 2 * tensor_macs_per_cycle(precision) * sm_cycles_per_second();
    }

    // Of the whole device.
    [[nodiscard]] double l1_bytes_per_second() const { return l1.bytes_per_cycle * sm_cycles_per_second(); }
    [[nodiscard]] double l2_bytes_per_second() const { return l2.bytes_per_cycle * clock_hz; }
    [[nodiscard]] double dram_bytes_per_second() const { return dram.bytes_per_cycle * clock_hz; }
    [[nodiscard]] double sm_cycles_per_second() const { return static_cast<double>(sms) * clock_hz; }
};

struct GpuSpec {
    Gpu gpu{};
    std::optional<Problem> problem{};
    std::vector<Diagnostic> warnings{};
    Settings settings{};
};

/// Reads the `gpu` section of these files or shipped names, such as `a100`, and their problem if they have one. They
/// need no architecture. Throws InputError.
[[nodiscard]] GpuSpec load_gpu(const std::vector<std::string>& files, const LoadOptions& options = {});

}  // namespace tilebound
