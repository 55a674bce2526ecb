// The FLOPs of tensor cores: counted where the profiler can, and else inferred from their instructions.
#pragma once

#include <string_view>

#include "gpu/roofline_counters.hpp"
#include "tilebound/gpu_device.hpp"

namespace tilebound::gpu {

struct TensorWork {
    Figure flops{};
    Figure peak{};    ///< FLOPs a second, from the counters.
    Figure factor{};  ///< FLOPs for each instruction, where it had to be assumed.
    GpuPrecision precision = GpuPrecision::fp16;
    std::string_view basis{};   ///< What the factor rests on.
    std::string_view remark{};  ///< Any other assumption.
    bool factor_unknown = false;
    bool guessed = false;  ///< It may be far too low.
};

[[nodiscard]] TensorWork tensor_work(const Profiled& launch, const Counters& counters, int capability,
                                     Figure given_factor);

}  // namespace tilebound::gpu
