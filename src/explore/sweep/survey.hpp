// A first look at a sweep's files, so that a mistake in them is one error and not a thousand rows.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "tilebound/sweep.hpp"

namespace tilebound::explore {

/// From the first design that loads, which is the same for every shard.
struct Survey {
    std::vector<std::size_t> models{};  ///< As in a Trial.
    std::vector<std::string> workloads{};
    Settings common{};  ///< What all designs share of their design's name, batch and context.
    std::set<std::string> opened{};
    std::vector<Diagnostic> warnings{};
};

/// Throws InputError for wrong options, an axis that changes nothing, or files that load with no design.
[[nodiscard]] Survey survey(const SweepSpec& spec);

}  // namespace tilebound::explore
