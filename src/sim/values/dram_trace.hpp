// The outermost level's reads and updates, as addresses in program order.
#pragma once

#include "sim/execution.hpp"
#include "tilebound/dram_trace.hpp"

namespace tilebound::sim {

void trace_outermost(const Execution& run, std::ostream& out, const DramTraceOptions& options);

}  // namespace tilebound::sim
