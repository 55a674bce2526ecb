// Traces of Accel-Sim's tracer, versions 3 to 5.
#pragma once

#include <string>
#include <vector>

#include "gpu/trace.hpp"

namespace tilebound::input {

inline constexpr Count default_traced_instructions = 1'000'000;

/// The kernel files of a kernelslist.g or of its folder, in the order of their launches; or the path itself if it
/// is a kernel's. Throws InputError.
[[nodiscard]] std::vector<std::string> accel_sim_kernels(const std::string& path);

/// Stops after the block that reaches `enough` instructions, with a warning. Throws InputError.
[[nodiscard]] gpu::Trace read_accel_sim(const std::string& path, std::vector<Diagnostic>& warnings,
                                        Count enough = default_traced_instructions);

}  // namespace tilebound::input
