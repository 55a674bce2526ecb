// The GPU interval model's public functions.
#include "tilebound/gpu.hpp"

#include <cmath>

#include "gpu/gemm.hpp"

namespace tilebound {
namespace {

/// A GPU built in code has passed no reader, and the model divides by these.
void validate(const Gpu& device) {
    const auto require = [&](const std::string& name, double value) {
        if (!std::isfinite(value) || value <= 0) throw InputError("the GPU's " + name + " must be above 0");
    };
    require("sms", real(device.sms));
    require("sub_cores", real(device.sub_cores));
    require("mshrs", real(device.mshrs));
    require("limits.blocks", real(device.limits.blocks));
    require("clock_hz", device.clock_hz);
    require("sustained_clock", device.sustained_clock);
    require("attainable_dram", device.attainable_dram);
    require("noc_bytes_per_cycle", device.noc_bytes_per_cycle);
    require("l1.bytes_per_cycle", device.l1.bytes_per_cycle);
    require("shared.bytes_per_cycle", device.shared.bytes_per_cycle);
    require("l2.bytes_per_cycle", device.l2.bytes_per_cycle);
    require("dram.bytes_per_cycle", device.dram.bytes_per_cycle);
}

}  // namespace

GpuKernel gpu_kernel(const Problem& problem, const GpuKernelOptions& options) { return gpu::analyse(problem, options); }

GpuPrediction predict(const GpuKernel& kernel, const Gpu& gpu) {
    validate(gpu);
    return kernel.analysis().predict(gpu);
}

}  // namespace tilebound
