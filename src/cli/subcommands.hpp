// The commands, each declared and run by a file of its own. They use the public API alone, and throw its errors.
#pragma once

#include "cli/options.hpp"

namespace tilebound::cli {

/// `called` is how the user starts it. A stand-in behaves as Timeloop's program does.
[[nodiscard]] Subcommand model_command(const std::string& called, bool stand_in = false);
[[nodiscard]] Subcommand mapper_command(const std::string& called, bool stand_in = false);
[[nodiscard]] Subcommand network_command();
[[nodiscard]] Subcommand compare_command();
[[nodiscard]] Subcommand sweep_command();
[[nodiscard]] Subcommand energy_command();
[[nodiscard]] Subcommand simulate_command();
[[nodiscard]] Subcommand calibrate_command();
[[nodiscard]] Subcommand gpu_command();
[[nodiscard]] Subcommand roofline_command();
[[nodiscard]] Subcommand petri_command();
[[nodiscard]] Subcommand list_command();

/// Those of `tilebound`, in the order of its help.
[[nodiscard]] std::vector<Subcommand> all_commands();

}  // namespace tilebound::cli
