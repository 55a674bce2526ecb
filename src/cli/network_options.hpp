// The options of the commands that map whole networks.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "tilebound/network.hpp"

namespace tilebound::cli {

struct NetworkCommand : Command {
    WorkloadOptions workload{};
    bool fuse = true;
    bool keep_weights = false;
    bool keep_cache = false;
    ChipOptions chip{};
    std::string chip_option{};  ///< One that was given, of those that need a chip.

    [[nodiscard]] NetworkOptions network() const { return {search, fuse, {}, chip, keep_weights, keep_cache}; }
};

/// The options that say what a workload is.
[[nodiscard]] std::vector<Option> workload_options(WorkloadOptions& workload);

/// Those of constraints, precisions, language models, chips and the search.
void add_network_options(Subcommand& to, NetworkCommand& command);

}  // namespace tilebound::cli
