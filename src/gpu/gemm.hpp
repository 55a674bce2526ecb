// Kernels with no trace: a tiled GEMM, whose instructions follow from its tiling.
#pragma once

#include "gpu/launch.hpp"

namespace tilebound::gpu {

/// `batch` products C[m,n] += A[m,k] * B[k,n].
struct Gemm {
    Count batch = 1;
    Count m = 1;
    Count n = 1;
    Count k = 1;
    double a_words = 1;  ///< Distinct ones in the whole batch: fewer than batch * m * k where windows overlap.
    double b_words = 1;
    GpuPrecision precision = GpuPrecision::fp16;
    bool tensor_cores = true;
    Count padded_k = 0;        ///< The part of k that is zeros.
    bool convolution = false;  ///< Libraries do not split its sum among blocks.

    [[nodiscard]] double word_bytes() const;
    [[nodiscard]] double outputs() const { return real(batch) * real(m) * real(n); }
    /// The depth of one arithmetic instruction.
    [[nodiscard]] Count k_step() const;
};

/// Sorts the problem's dimensions by the tensors that they index. Throws InputError.
[[nodiscard]] Gemm gemm_of(const Problem& problem, GpuPrecision precision, bool tensor_cores);

/// Winograd's F(4 x 4, 3 x 3), after Lavin and Gray (arXiv:1509.09308): 36 products of transformed tiles. Nothing
/// unless the problem is a plain 3 x 3 convolution of stride 1 that runs on the ordinary lanes.
[[nodiscard]] std::optional<Gemm> winograd_of(const Problem& problem, const Gemm& direct);

/// Throws InputError unless the tiling's sizes suit each other and the instruction.
void validate(const GpuTiling& tiling, const Gemm& gemm);

[[nodiscard]] BlockNeeds needs_of(const Gemm& gemm, const GpuTiling& tiling);

/// The tiling must be valid, and its block must fit.
[[nodiscard]] Launch launch_of(const Gemm& gemm, const GpuTiling& tiling, const Gpu& gpu);

/// Throws InputError.
[[nodiscard]] GpuKernel analyse(const Problem& problem, const GpuKernelOptions& options);

}  // namespace tilebound::gpu
