#include "cli/subcommands.hpp"

namespace tilebound::cli {

std::vector<Subcommand> all_commands() {
    return {model_command("tilebound model"),
            mapper_command("tilebound mapper"),
            network_command(),
            compare_command(),
            sweep_command(),
            simulate_command(),
            energy_command(),
            calibrate_command(),
            gpu_command(),
            roofline_command(),
            petri_command(),
            list_command()};
}

}  // namespace tilebound::cli
