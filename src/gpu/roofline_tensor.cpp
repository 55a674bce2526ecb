#include "gpu/roofline_tensor.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace tilebound::gpu {
namespace {

constexpr double warp_threads = 32;
constexpr double volta_factor = 512;
constexpr double factor_16x8x8 = 2 * 16 * 8 * 8;
constexpr double factor_16x8x16 = 2 * 16 * 8 * 16;

bool holds(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::any_of(words.begin(), words.end(),
                       [&](auto word) { return text.find(word) != std::string_view::npos; });
}

/// From a kernel's name or a counter's source type.
GpuPrecision precision_in(std::string_view name) {
    if (holds(name, {"tf32", "tensorop_s1688gemm"})) return GpuPrecision::tf32;
    if (holds(name, {"d884", "dgemm", "f64f64", "fp64"})) return GpuPrecision::fp64;
    if (holds(name, {"int4", "i16864"})) return GpuPrecision::int4;
    // Tensor cores that take fp8 do so at the rate of int8.
    if (holds(name, {"int8", "i8816", "i16832", "i8i8", "fp8", "e4m3"})) return GpuPrecision::int8;
    return GpuPrecision::fp16;
}

/// Libraries name their kernels after the instruction's shape.
Figure factor_in(std::string_view name) {
    if (holds(name, {"i16864", "tensor16x8x64"})) return 4 * factor_16x8x16;
    if (holds(name, {"i16832", "s16832", "tensor16x8x32"})) return 2 * factor_16x8x16;
    if (holds(name, {"s16816", "h16816", "tensor16x8x16"})) return factor_16x8x16;
    if (holds(name, {"s1688", "h1688", "i8816", "tensor16x8x8", "tensor8x8x16"})) return factor_16x8x8;
    if (holds(name, {"s884", "h884", "d884", "tensor8x8x4"})) return volta_factor;
    return std::nullopt;
}

int capability_in(std::string_view name) {
    if (holds(name, {"ampere", "sm80", "sm86", "cutlass_80"})) return 80;
    if (holds(name, {"turing", "sm75", "cutlass_75"})) return 75;
    return holds(name, {"volta", "sm70", "cutlass_70"}) ? 70 : 0;
}

/// That of the widest instruction that one warp issues.
Figure usual_factor(int capability, GpuPrecision precision) {
    if (capability < 70) return std::nullopt;
    if (capability < 75 || precision == GpuPrecision::fp64) return volta_factor;
    if (capability < 80 || precision == GpuPrecision::tf32) return factor_16x8x8;
    return precision == GpuPrecision::int8 ? 2 * factor_16x8x16 : factor_16x8x16;
}

std::string_view source_type(std::string_view path) {
    path.remove_prefix(path.find("src_") + 4);
    return path.substr(0, std::min(path.find("_dst"), path.find("_sparsity")));
}

/// The counters of one source type split it by instruction, result type and sparsity. Each way of splitting counts
/// the same operations, so only the fullest is taken.
TensorWork counted_work(const Profiled& launch, const Counters& counters) {
    std::map<std::string_view, double> totals;
    for (const auto& [metric, value] : launch.readings) {
        if (metric->counter != Counter::tensor_operations) continue;
        const Figure total = counters.total(value, metric->form, counters.sm_hertz());
        if (total && (metric->form == Form::total || !totals.contains(metric->path))) totals[metric->path] = *total;
    }
    if (totals.empty()) return {};
    std::map<std::string_view, std::array<double, 8>> split_counts;
    for (const auto& [path, total] : totals) {
        const std::size_t way = (path.starts_with("src_") ? 0U : 1U) + (holds(path, {"_dst"}) ? 2U : 0U) +
                                (holds(path, {"_sparsity"}) ? 4U : 0U);
        split_counts[source_type(path)].at(way) += total;
    }
    // A counter of several types, such as fp16_bf16_tf32, overlaps those of each.
    double of_one_type = 0;
    double of_several = 0;
    for (const auto& [type, ways] : split_counts)
        (holds(type, {"_"}) ? of_several : of_one_type) += *std::max_element(ways.begin(), ways.end());

    TensorWork work{std::max(of_one_type, of_several)};
    // Among equals the longest path wins, since a wider counter's peak may assume sparsity.
    const auto busiest = std::max_element(totals.begin(), totals.end(), [](const auto& a, const auto& b) {
        return std::pair(a.second, a.first.size()) < std::pair(b.second, b.first.size());
    });
    work.precision = precision_in(source_type(busiest->first));
    for (const auto& [metric, value] : launch.readings) {
        if (metric->form == Form::peak_per_cycle && metric->path == busiest->first && busiest->second > 0)
            work.peak = positive(product(value, counters.sm_hertz()));
    }
    return work;
}

}  // namespace

TensorWork tensor_work(const Profiled& launch, const Counters& counters, int capability, Figure given_factor) {
    const Figure clock = counters.sm_hertz();
    const Figure instructions =
        either(counters.total(Counter::tensor_instructions, clock), counters.total(Counter::hmma_instructions, clock));
    const TensorWork counted = counted_work(launch, counters);
    if (counted.flops > 0.0) return counted;
    // The counter of instructions misses those of a warpgroup.
    const bool guessed = capability >= 90 && !counted.flops;
    constexpr std::string_view warpgroups =
        "Instructions of a whole warpgroup are not counted, so the FLOPs are a lower bound; profile as --ncu-command "
        "shows.";
    if (instructions == 0.0 && guessed) return {.flops = 0.0, .remark = warpgroups, .guessed = true};
    if (!instructions) return capability > 0 && capability < 70 ? TensorWork{0.0} : counted;
    if (*instructions == 0) return {0.0};

    const Figure named = factor_in(launch.kernel);
    const Figure fused_halves = counters.total(Counter::hfma, clock);
    const bool shares_pipe = capability == 0 || capability == 80 || capability >= 90;
    if (!given_factor && !named && shares_pipe && fused_halves && *fused_halves > 0 &&
        std::abs(*instructions - *fused_halves / warp_threads) < std::max(1.0, *instructions / 100)) {
        return {.flops = 0.0,
                .remark =
                    "Tensor instructions that equal a kernel's HFMA instructions are taken as those, which some "
                    "GPUs run on the tensor pipe, and count once, as fp16.",
                .guessed = guessed};
    }

    TensorWork work{.precision = precision_in(launch.kernel)};
    const auto offer = [&](Figure factor, std::string_view basis) {
        if (work.factor || !factor) return;
        work.factor = factor;
        work.basis = basis;
    };
    offer(given_factor, "as given");
    if (capability < 75) offer(usual_factor(capability, work.precision), "as on this device");
    offer(named, "by the shape in the kernel's name");
    offer(usual_factor(capability, work.precision), "as is usual on this device");
    offer(usual_factor(capability_in(launch.kernel), work.precision), "by the architecture in the kernel's name");
    work.factor_unknown = !work.factor;
    work.flops = product(instructions, work.factor);
    work.peak = product(counters.peak(Counter::tensor_instructions, clock), work.factor);
    work.guessed = capability >= 90 && !given_factor;
    if (work.guessed) work.remark = warpgroups;
    return work;
}

}  // namespace tilebound::gpu
