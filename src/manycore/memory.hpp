// What a schedule leaves in the memory behind the ports.
#pragma once

#include "manycore/schedules.hpp"

namespace tilebound::manycore {

/// The weights and the cache that do not stay in SRAM, and the most that the values which pass through the memory take
/// at once, in the pass that has most. `stored` is all the model's weights and cache, in bytes.
[[nodiscard]] double bytes_in_memory(const Machine& machine, const Segments& segments, double stored);

}  // namespace tilebound::manycore
