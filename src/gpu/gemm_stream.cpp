// The instructions and traffic of a tiled GEMM's warp: a prologue, one trip of the main loop, and an epilogue.
#include <algorithm>
#include <cmath>

#include "gpu/gemm.hpp"
#include "gpu/intervals.hpp"

namespace tilebound::gpu {
namespace {

constexpr double register_bytes = 4;
constexpr double vector_bytes = 16;        ///< A thread's widest access.
constexpr double mma_outputs = 16 * 8;     ///< Of one tensor instruction.
constexpr double address_registers = 24;   ///< Pointers, counters and predicates.
constexpr double setup_instructions = 64;  ///< Before the first load, and again before the first store.
constexpr double loop_instructions = 4;
/// For the address and the border of each load of a convolution on tensor cores. This is fitted (docs/accuracy.md).
constexpr double gather_instructions = 16;
constexpr double lasting_share = 0.5;  ///< Of L2, what data can keep while other data streams past.

double sum_bytes(const Gemm& gemm) { return gemm.precision == GpuPrecision::fp64 ? 8 : 4; }

Count warps_of(const GpuTiling& tiling) {
    return tiling.m / tiling.warp_m * (tiling.n / tiling.warp_n) * tiling.slices;
}

/// What a thread holds of both operands for one k-step. Without tensor cores, a warp's threads form a grid of 4 by 8.
double fragment_bytes(const Gemm& gemm, const GpuTiling& tiling) {
    if (gemm.tensor_cores) return real((tiling.warp_m + tiling.warp_n) * gemm.k_step()) * gemm.word_bytes() / warp_size;
    const auto [narrow, wide] = std::minmax(tiling.warp_m, tiling.warp_n);
    return real(divide_up(narrow, 4) + divide_up(wide, 8)) * gemm.word_bytes();
}

/// The operands' bytes from DRAM. Blocks are ordered so that a wave covers a patch of the output that is as square as
/// the grid allows. They walk the sum together, so L2 serves all but the first to read a row or a column.
double operand_dram_bytes(const Gemm& gemm, const GpuTiling& tiling, const Gpu& gpu, double at_once) {
    const double a = gemm.a_words * gemm.word_bytes();
    const double b = gemm.b_words * gemm.word_bytes();
    const double down = real(divide_up(gemm.m, tiling.m));
    const double across = real(divide_up(gemm.n, tiling.n));
    const double room = lasting_share * real(gpu.l2.bytes);
    if (std::min(a, b) / real(gemm.batch * tiling.split_k) <= room) return a + b;
    const double patch = std::min(at_once, down * across);
    const double rows =
        std::min({std::max({std::sqrt(patch * real(tiling.n) / real(tiling.m)), patch / across, 1.0}), down, patch});
    const double columns = patch / rows;
    const double slab = (rows * real(tiling.m) + columns * real(tiling.n)) * real(tiling.k) * gemm.word_bytes();
    if (slab > room) return a * across + b * down;
    return a * across / columns + b * down / rows;
}

/// Builds one warp's phases.
class WarpBuilder {
public:
    WarpBuilder(const Gemm& gemm, const GpuTiling& tiling, const Gpu& gpu)
        : gemm_(gemm),
          tiling_(tiling),
          gpu_(gpu),
          blocks_(gemm.batch * divide_up(gemm.m, tiling.m) * divide_up(gemm.n, tiling.n) * tiling.split_k),
          trips_(real(divide_up(divide_up(gemm.k, tiling.split_k), tiling.k))),
          warps_(real(blocks_) * real(warps_of(tiling))),
          k_steps_(real(tiling.k / tiling.slices / gemm.k_step())) {}

    [[nodiscard]] Launch launch() const {
        Launch launch{.blocks = blocks_, .needs = needs_of(gemm_, tiling_)};
        const InstructionRun load = operand_load(real(occupancy(launch.needs, gpu_).blocks) * real(gpu_.sms));
        launch.phases.reserve(3);
        launch.phases.push_back(prologue(load));
        launch.phases.push_back(trip(load));
        launch.phases.push_back(epilogue());
        // The blocks of a split add to the output in turn, each with a read and a write.
        launch.tail = real(tiling_.split_k - 1) * 2 * gpu_.l2.latency;
        for (const WarpPhase& phase : launch.phases) {
            for (const InstructionRun& step : phase.steps) add(launch.bytes, step.bytes, phase.repeats * warps_);
        }
        return launch;
    }

private:
    /// The warp's share of one trip's tiles, with their padding.
    [[nodiscard]] double tile_bytes() const {
        return real((tiling_.m + tiling_.n) * tiling_.k) * gemm_.word_bytes() / real(warps_of(tiling_));
    }

    /// Kernels without tensor cores move single words, because they transpose them on the way.
    [[nodiscard]] double accesses(double bytes) const {
        return std::ceil(bytes / warp_size /
                         (gemm_.tensor_cores ? vector_bytes : std::max(gemm_.word_bytes(), register_bytes)));
    }

    [[nodiscard]] static InstructionRun global(Op op, double count, double bytes, double dram) {
        return {.op = op,
                .count = count,
                .bytes = {0, bytes, bytes, dram},
                .misses = bytes / line_bytes,
                .past_l1 = 1,
                .past_l2 = std::min(dram / bytes, 1.0)};
    }

    [[nodiscard]] InstructionRun operand_load(double at_once) const {
        const double rows =
            real(gemm_.m) * real(divide_up(gemm_.n, tiling_.n)) + real(gemm_.n) * real(divide_up(gemm_.m, tiling_.m));
        const double bytes = real(gemm_.batch) * rows * real(gemm_.k) * gemm_.word_bytes();
        const double dram = std::min(bytes, operand_dram_bytes(gemm_, tiling_, gpu_, at_once));
        return global(Op::load, accesses(tile_bytes()), bytes / warps_ / trips_, dram / warps_ / trips_);
    }

    [[nodiscard]] InstructionRun fill(std::size_t load) const {
        return {.op = Op::shared, .count = accesses(tile_bytes()), .needs = {load}, .bytes = {.shared = tile_bytes()}};
    }

    /// Without tensor cores, threads share words, and a broadcast takes half as long as distinct words would.
    [[nodiscard]] InstructionRun fragments(double k_steps) const {
        const double bytes = fragment_bytes(gemm_, tiling_) * k_steps;
        return {.op = Op::shared,
                .count = std::ceil(bytes / vector_bytes),
                .bytes = {.shared = bytes * warp_size / (gemm_.tensor_cores ? 1 : 2)}};
    }

    [[nodiscard]] InstructionRun multiply(double k_steps) const {
        const double outputs = real(tiling_.warp_m * tiling_.warp_n) * k_steps;
        if (gemm_.tensor_cores) {
            const double count = std::ceil(outputs / mma_outputs);
            return {.op = Op::tensor,
                    .count = count,
                    .precision = gemm_.precision,
                    .macs = outputs * real(gemm_.k_step()) / count};
        }
        const bool packed = gemm_.word_bytes() < register_bytes;
        const Op op = packed ? Op::fp16 : gemm_.precision == GpuPrecision::fp64 ? Op::fp64 : Op::fp32;
        return {.op = op, .count = std::ceil(outputs / warp_size / (packed ? 2 : 1)), .precision = gemm_.precision};
    }

    /// Addresses, and the wait for the first tiles, whose bytes the trips count.
    [[nodiscard]] WarpPhase prologue(const InstructionRun& load) const {
        WarpPhase phase{.steps = {{.count = setup_instructions}}};
        if (tiling_.stages == 1) return phase;
        phase.steps.push_back({.op = Op::load, .needs = {0}, .past_l1 = 1, .past_l2 = load.past_l2});
        phase.steps.push_back({.op = Op::barrier, .needs = {1}});
        return phase;
    }

    [[nodiscard]] WarpPhase trip(InstructionRun load) const {
        WarpPhase phase{.repeats = trips_, .loop = true};
        phase.steps.reserve(9);
        const auto emit = [&](InstructionRun step) {
            phase.steps.push_back(std::move(step));
            return phase.steps.size() - 1;
        };
        const bool prefetches = tiling_.stages > 1;
        load.ahead = real(std::max<Count>(tiling_.stages - 1, 1));
        emit({.count = load.count * (gemm_.convolution && gemm_.tensor_cores ? gather_instructions : 1) +
                       loop_instructions});
        const std::size_t loaded = emit(std::move(load));
        if (!prefetches) {
            emit({.op = Op::barrier, .needs = {emit(fill(loaded))}});
            InstructionRun products = multiply(k_steps_);
            products.needs = {emit(fragments(k_steps_))};
            emit(std::move(products));
            emit({.op = Op::barrier});
            return phase;
        }
        // Fragments are read one k-step ahead, so the last k-step's arithmetic follows the barrier.
        if (k_steps_ > 1) {
            emit(fragments(k_steps_ - 1));
            emit(multiply(k_steps_ - 1));
        }
        emit(fill(loaded));
        emit({.op = Op::barrier});
        const std::size_t next = emit(fragments(1));
        emit(multiply(1));
        emit({.op = Op::control, .needs = {next}});
        return phase;
    }

    /// The sums pass through shared memory, to be joined across slices and stored in whole lines.
    [[nodiscard]] WarpPhase epilogue() const {
        const double sums = real(tiling_.warp_m * tiling_.warp_n);
        const double staged = sums * sum_bytes(gemm_);
        const double moves = std::ceil(staged / warp_size / vector_bytes);
        WarpPhase phase{.steps = {{.count = setup_instructions},
                                  {.op = Op::shared, .count = moves, .bytes = {.shared = staged}},
                                  {.op = Op::barrier, .needs = {1}},
                                  {.op = Op::shared, .count = moves, .bytes = {.shared = staged}},
                                  {.op = Op::fp32, .count = sums / warp_size, .needs = {3}}}};
        const double result = gemm_.outputs() * gemm_.word_bytes() / warps_;
        const double all_sums = gemm_.outputs() * sum_bytes(gemm_);
        const double partial = all_sums * real(tiling_.split_k - 1) / warps_;
        const double spilled = all_sums > lasting_share * real(gpu_.l2.bytes) ? partial : 0;
        const double stores = accesses(sums * gemm_.word_bytes() / real(tiling_.slices));
        if (tiling_.split_k > 1) phase.steps.push_back(global(Op::load, stores, partial, spilled));
        InstructionRun store = global(Op::store, stores, result + partial, result + spilled);
        store.needs = {phase.steps.size() - 1};
        phase.steps.push_back(std::move(store));
        return phase;
    }

    const Gemm& gemm_;
    const GpuTiling& tiling_;
    const Gpu& gpu_;
    Count blocks_;
    double trips_;
    double warps_;    ///< Of the whole grid.
    double k_steps_;  ///< Of a warp in one trip.
};

}  // namespace

BlockNeeds needs_of(const Gemm& gemm, const GpuTiling& tiling) {
    const double sums = real(tiling.warp_m * tiling.warp_n) * sum_bytes(gemm) / warp_size;
    const double registers = (sums + 2 * fragment_bytes(gemm, tiling)) / register_bytes + address_registers;
    const double shared = real((tiling.m + tiling.n) * tiling.k * tiling.stages) * gemm.word_bytes();
    return {warps_of(tiling) * warp_size, static_cast<Count>(std::ceil(registers)),
            static_cast<Count>(std::ceil(shared))};
}

Launch launch_of(const Gemm& gemm, const GpuTiling& tiling, const Gpu& gpu) {
    return WarpBuilder(gemm, tiling, gpu).launch();
}

}  // namespace tilebound::gpu
