// The `gpu` section: a device for the roofline and the interval model.
#pragma once

#include "input/syntax/formulas.hpp"
#include "tilebound/gpu_device.hpp"

namespace tilebound::input {

/// An error where no file has the section.
[[nodiscard]] Gpu read_gpu(const Fields& top, const expr::Scope& variables, Reader& reader);

/// Defined in spec.cpp, with the other readers of whole files.
[[nodiscard]] GpuSpec read_gpu_spec(const std::vector<std::string>& files, const LoadOptions& options);

}  // namespace tilebound::input
