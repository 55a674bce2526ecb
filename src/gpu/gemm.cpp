// A problem as a GEMM, and the search for its tiling.
#include "gpu/gemm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "problem/geometry.hpp"
#include "problem/validate.hpp"

namespace tilebound::gpu {
namespace {

constexpr Count largest_tiling_size = 4096;

/// Tiles of the kinds that cuBLAS and CUTLASS ship. Each is also tried transposed.
struct Tile {
    Count m = 0;
    Count n = 0;
    Count warp_m = 0;
    Count warp_n = 0;
    Count slices = 1;
};
constexpr std::array<Tile, 9> plain_tiles{{{256, 128, 64, 64},
                                           {128, 128, 64, 32},
                                           {128, 64, 64, 32},
                                           {64, 64, 64, 32},
                                           {128, 32, 32, 16},
                                           {128, 32, 64, 32, 4},
                                           {64, 32, 32, 32, 4},
                                           {32, 32, 32, 32, 4},
                                           {32, 32, 16, 16}}};
constexpr std::array<Tile, 8> tensor_tiles{{{256, 128, 64, 64},
                                            {256, 64, 64, 64},
                                            {128, 128, 64, 64},
                                            {128, 64, 64, 32},
                                            {64, 64, 32, 32},
                                            {128, 32, 32, 32},
                                            {64, 32, 32, 16},
                                            {32, 32, 16, 16}}};
constexpr std::array<Count, 9> splits{1, 2, 3, 4, 6, 8, 12, 16, 32};
constexpr Count shortest_split = 8;  ///< Trips, below which no library splits the sum.
/// Outputs of a convolution's tile on tensor cores. This is fitted (docs/accuracy.md).
constexpr Count smallest_gathered_tile = Count{128} * 64;
/// Winograd's fused kernel keeps 16 sums for every 4 outputs, which leaves registers for small tiles only.
constexpr GpuTiling fused_winograd_tiling{32, 32, 8, 16, 16, 2};

std::vector<GpuTiling> library_tilings(const Gemm& gemm) {
    std::vector<GpuTiling> tilings;
    const auto offer = [&](const Tile& tile) {
        if (gemm.convolution && gemm.tensor_cores && tile.m * tile.n < smallest_gathered_tile) return;
        const Count k = (gemm.tensor_cores ? 2 * gemm.k_step() : 8) * tile.slices;
        for (const Count split : splits) {
            if (split > 1 && (gemm.convolution || gemm.k / split < shortest_split * k)) break;
            for (const Count stages : {2, 3}) {
                tilings.push_back({tile.m, tile.n, k, tile.warp_m, tile.warp_n, stages, split, tile.slices});
                if (tile.m != tile.n)
                    tilings.push_back({tile.n, tile.m, k, tile.warp_n, tile.warp_m, stages, split, tile.slices});
            }
        }
    };
    if (gemm.tensor_cores) {
        std::ranges::for_each(tensor_tiles, offer);
    } else {
        std::ranges::for_each(plain_tiles, offer);
    }
    return tilings;
}

bool indexes(const Dimension& dimension, const Tensor& tensor) {
    return std::ranges::any_of(tensor.ranks, [&](const Rank& rank) {
        return std::ranges::any_of(
            rank, [&](const Term& term) { return term.dimension == dimension.name && term.coefficient != 0; });
    });
}

/// A rank has no more distinct indices than its span, nor than its terms have combinations.
double words_of(const Tensor& tensor, const Problem& problem) {
    double words = 1;
    for (const Rank& rank : tensor.ranks) {
        double span = 1;
        double combinations = 1;
        for (const Term& term : rank) {
            const double size = real(std::ranges::find(problem.dimensions, term.dimension, &Dimension::name)->size);
            span += std::abs(real(term.coefficient)) * (size - 1);
            combinations *= size;
        }
        words *= std::min(span, combinations);
    }
    return words;
}

std::vector<const Rank*> windows_of(const Problem& problem) {
    std::vector<const Rank*> windows;
    for (const Tensor& tensor : problem.tensors) {
        for (const Rank& rank : tensor.ranks) {
            if (!tensor.output && rank.size() > 1) windows.push_back(&rank);
        }
    }
    return windows;
}

Count size_of(const Term& term, const Problem& problem) {
    return std::ranges::find(problem.dimensions, term.dimension, &Dimension::name)->size;
}

Count taps_of(const Problem& problem) {
    Count taps = 1;
    for (const Rank* window : windows_of(problem)) {
        for (const Term& term : *window) taps *= uses(output_of(problem), term.dimension) ? 1 : size_of(term, problem);
    }
    return taps;
}

/// The fastest of several ways to convolve.
class Convolved final : public Analysis {
public:
    struct Method {
        std::shared_ptr<const Analysis> product;
        int transforms = 0;  ///< Further kernels, which only stream.
        double moved_bytes = 0;
    };

    explicit Convolved(std::vector<Method> methods) : methods_(std::move(methods)) {}

    [[nodiscard]] GpuPrediction predict(const Gpu& gpu) const override {
        std::vector<GpuPrediction> all;
        for (const auto& [product, transforms, moved_bytes] : methods_) {
            all.emplace_back(product->predict(gpu)).seconds +=
                moved_bytes / (gpu.dram_bytes_per_second() * gpu.attainable_dram) + transforms * gpu.launch_seconds;
        }
        return std::ranges::min(all, {}, &GpuPrediction::seconds);
    }

private:
    std::vector<Method> methods_;
};

class Tiled final : public Analysis {
public:
    Tiled(std::string name, const Gemm& gemm, std::vector<GpuTiling> tilings)
        : name_(std::move(name)), gemm_(gemm), tilings_(std::move(tilings)) {}

    [[nodiscard]] GpuPrediction predict(const Gpu& gpu) const override {
        const double peak =
            gemm_.tensor_cores ? gpu.peak_tensor_flops(gemm_.precision) : gpu.peak_flops(gemm_.precision);
        if (peak <= 0) {
            throw InputError(fmt::format("{} cannot multiply {} {} tensor cores", gpu.name, to_text(gemm_.precision),
                                         gemm_.tensor_cores ? "on" : "without"));
        }
        GpuPrediction best;
        for (const GpuTiling& tiling : tilings_) {
            if (occupancy(needs_of(gemm_, tiling), gpu).blocks == 0) continue;
            GpuPrediction found = run(launch_of(gemm_, tiling, gpu), gpu);
            found.tiling = tiling;
            if (!best.tiling || found.cycles < best.cycles) best = std::move(found);
        }
        if (!best.tiling) require_fit(needs_of(gemm_, tilings_.back()), gpu);
        best.kernel = name_;
        best.flops = 2 * gemm_.outputs() * real(gemm_.k - gemm_.padded_k);
        const double bytes = (gemm_.a_words + gemm_.b_words + gemm_.outputs()) * gemm_.word_bytes();
        best.roofline_seconds = std::max(best.flops / peak, bytes / gpu.dram_bytes_per_second());
        return best;
    }

private:
    std::string name_;
    Gemm gemm_;
    std::vector<GpuTiling> tilings_;  ///< The smallest is last.
};

}  // namespace

double Gemm::word_bytes() const {
    switch (precision) {
        case GpuPrecision::fp64:
            return 8;
        case GpuPrecision::fp32:
        case GpuPrecision::tf32:
            return 4;
        case GpuPrecision::int8:
        case GpuPrecision::fp8:
            return 1;
        case GpuPrecision::int4:
            return 0.5;
        default:
            return 2;
    }
}

Count Gemm::k_step() const { return tensor_cores ? static_cast<Count>(sector_bytes / word_bytes()) : 1; }

Gemm gemm_of(const Problem& problem, GpuPrecision precision, bool tensor_cores) {
    if (auto found = faults(problem); !found.empty()) throw InputError(std::move(found));
    const auto refuse = [](const std::string& why) {
        return InputError("without a trace, the GPU model takes a GEMM or a convolution, but " + why);
    };
    std::vector<const Tensor*> inputs;
    std::vector<const Tensor*> outputs;
    for (const Tensor& tensor : problem.tensors) (tensor.output ? outputs : inputs).push_back(&tensor);
    if (outputs.size() != 1) throw refuse(fmt::format("the problem has {} outputs, not one", outputs.size()));
    // A third input of the output's shape is the C of D = AB + C.
    if (inputs.size() == 3 && std::ranges::all_of(problem.dimensions, [&](const Dimension& dimension) {
            return indexes(dimension, *inputs[2]) == indexes(dimension, *outputs[0]);
        }))
        inputs.pop_back();
    if (inputs.size() != 2) throw refuse(fmt::format("the problem multiplies {} inputs, not two", inputs.size()));

    Gemm gemm{.a_words = words_of(*inputs[0], problem),
              .b_words = words_of(*inputs[1], problem),
              .precision = precision,
              .tensor_cores = tensor_cores};
    for (const Dimension& dimension : problem.dimensions) {
        const bool a = indexes(dimension, *inputs[0]);
        const bool b = indexes(dimension, *inputs[1]);
        const bool kept = indexes(dimension, *outputs[0]);
        if (dimension.size > 1 && (kept ? !a && !b : !a || !b))
            throw refuse("the dimension " + dimension.name + " indexes fewer than two tensors");
        (!kept ? gemm.k : a && b ? gemm.batch : a ? gemm.m : gemm.n) *= dimension.size;
    }
    gemm.convolution = !windows_of(problem).empty();
    if (gemm.convolution && tensor_cores) {
        // One load takes 16 bytes of a pixel's channels, so fewer are padded.
        const auto unit = static_cast<Count>(16 / gemm.word_bytes());
        const Count taps = taps_of(problem);
        gemm.padded_k = divide_up(divide_up(gemm.k, taps), unit) * unit * taps - gemm.k;
        gemm.k += gemm.padded_k;
    }
    return gemm;
}

std::optional<Gemm> winograd_of(const Problem& problem, const Gemm& direct) {
    constexpr Count side = 4;
    constexpr Count taps = 3;
    const std::vector<const Rank*> windows = windows_of(problem);
    if (direct.tensor_cores || direct.batch > 1 || windows.size() != 2) return std::nullopt;
    const auto is_image = [&](const Tensor& tensor) {
        return std::ranges::any_of(tensor.ranks, [&](const Rank& rank) { return &rank == windows.front(); });
    };
    Gemm gemm = direct;
    Count& pixels = is_image(*std::ranges::find(problem.tensors, false, &Tensor::output)) ? gemm.m : gemm.n;
    for (const Rank* window : windows) {
        for (const Term& term : *window) {
            const Count size = size_of(term, problem);
            const bool slides = uses(output_of(problem), term.dimension);
            if (window->size() != 2 || term.coefficient != 1 || (!slides && size != taps)) return std::nullopt;
            if (slides) pixels = std::max<Count>(1, pixels / size) * divide_up(size, side);
        }
    }
    if (taps_of(problem) != taps * taps) return std::nullopt;
    gemm.batch = (side + taps - 1) * (side + taps - 1);
    gemm.k = direct.k / (taps * taps);
    gemm.a_words = real(gemm.batch) * real(gemm.m) * real(gemm.k);
    gemm.b_words = real(gemm.batch) * real(gemm.n) * real(gemm.k);
    return gemm;
}

void validate(const GpuTiling& tiling, const Gemm& gemm) {
    const std::array<std::pair<const char*, Count>, 8> sizes{{{"m", tiling.m},
                                                              {"n", tiling.n},
                                                              {"k", tiling.k},
                                                              {"warp_m", tiling.warp_m},
                                                              {"warp_n", tiling.warp_n},
                                                              {"stages", tiling.stages},
                                                              {"split_k", tiling.split_k},
                                                              {"slices", tiling.slices}}};
    for (const auto& [name, size] : sizes) {
        if (size < 1 || size > largest_tiling_size)
            throw InputError(
                fmt::format("the tiling's {} is {}, but must be from 1 to {}", name, size, largest_tiling_size));
    }
    const auto require_multiple = [](const char* name, Count size, Count unit, const char* what) {
        if (size % unit != 0)
            throw InputError(
                fmt::format("the tiling's {} is {}, but must be a multiple of {}, {}", name, size, unit, what));
    };
    require_multiple("m", tiling.m, tiling.warp_m, "its warp_m");
    require_multiple("n", tiling.n, tiling.warp_n, "its warp_n");
    require_multiple("k", tiling.k, tiling.slices * gemm.k_step(), "its slices times the depth of one instruction");
    if (gemm.tensor_cores) {
        require_multiple("warp_m", tiling.warp_m, 8, "the side of a tensor core's tile");
        require_multiple("warp_n", tiling.warp_n, 8, "the side of a tensor core's tile");
    }
    require_multiple("warp_m times warp_n", tiling.warp_m * tiling.warp_n, warp_size, "a warp's threads");
    if (tiling.split_k > gemm.k)
        throw InputError(
            fmt::format("the tiling's split_k is {}, but the sum has only {} terms", tiling.split_k, gemm.k));
}

GpuKernel analyse(const Problem& problem, const GpuKernelOptions& options) {
    const Gemm gemm = gemm_of(problem, options.precision, options.tensor_cores);
    if (options.tiling) validate(*options.tiling, gemm);
    const auto direct = std::make_shared<const Tiled>(
        problem.name, gemm, options.tiling ? std::vector{*options.tiling} : library_tilings(gemm));
    const auto other = options.tiling ? std::nullopt : winograd_of(problem, gemm);
    if (!other) return GpuKernel(direct);
    const double moved =
        gemm.a_words + gemm.b_words + gemm.outputs() + other->a_words + other->b_words + other->outputs();
    // F(2 x 2, 3 x 3) has 4 products for an output and a channel, and transforms the tiles in its own kernel.
    Gemm fused = gemm;
    fused.k = 4 * other->k;
    const std::string name = problem.name + ", by Winograd's method";
    return GpuKernel(std::make_shared<const Convolved>(std::vector<Convolved::Method>{
        {direct},
        {std::make_shared<const Tiled>(name, *other, library_tilings(*other)), 3, moved * gemm.word_bytes()},
        {std::make_shared<const Tiled>(name + " in one kernel", fused, std::vector{fused_winograd_tiling}), 1}}));
}

}  // namespace tilebound::gpu
