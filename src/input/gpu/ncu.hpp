// The output of `ncu --csv`, read as a stream of launches.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gpu/roofline_launch.hpp"
#include "tilebound/error.hpp"

namespace tilebound::input {

/// Hands over each launch, which is valid during that call, and returns the warnings. The profiler's own errors are
/// among those. Throws InputError if the file has no launch.
[[nodiscard]] std::vector<Diagnostic> read_ncu(const std::string& path,
                                               const std::function<void(const gpu::Profiled&)>& take);

}  // namespace tilebound::input
