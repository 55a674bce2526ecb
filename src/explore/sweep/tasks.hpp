// A sweep whose designs run on other machines. A task and its answer are text that only this release reads.
#pragma once

#include "tilebound/sweep.hpp"

namespace tilebound::explore {

/// Designs that can be run at once, in any order.
struct Batch {
    std::vector<std::string> files{};                    ///< Those that the designs are known to read.
    std::function<std::optional<std::string>()> next{};  ///< A task, until none is left.
    std::function<void(const std::string&)> finish{};    ///< Takes what `run_task` made of one.
};

/// It returns when every task that it took is finished, or after a stop.
using Executor = std::function<void(const Batch&)>;

/// Without an executor, it runs on this process's threads.
[[nodiscard]] SweepResult sweep(const SweepSpec& spec, const SweepOptions& options, const Executor& executor);

/// Throws InputError for a task of another sweep or release.
[[nodiscard]] std::string run_task(const SweepSpec& spec, const std::string& task);

}  // namespace tilebound::explore
