// `roofline`: measured GPU kernels against their ceilings.
#include "tilebound/roofline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/console.hpp"
#include "cli/steps.hpp"
#include "cli/subcommands.hpp"
#include "options/values.hpp"

namespace tilebound::cli {
namespace {

struct RooflineCommand : Command {
    RooflineOptions options{};
    std::vector<std::string> device{};
    bool print_command = false;
};

Exit run_roofline(const RooflineCommand& command) {
    RooflineOptions options = command.options;
    if (!command.device.empty()) {
        GpuSpec device = load_gpu(command.device, load_options(command));
        warn(command, device.warnings);
        options.device = std::move(device.gpu);
        options.device_settings = std::move(device.settings);
    }
    if (command.device.empty() && !command.load.defines.empty())
        throw InputError("-D changes a device, so it needs --device");
    if (command.print_command) {
        print(
            ncu_command(command.files.empty() ? std::vector<std::string>{"./program"} : command.files, options.device) +
            "\n");
        return Exit::done;
    }
    check_folder(command);
    const Roofline result = roofline(command.files, options);
    warn(command, result.warnings);
    save_and_print(
        command, [&](const std::string& folder) { return save(result, folder); },
        [&] { print(command.json ? to_json(result) : to_text(result)); });
    return Exit::done;
}

void set_ceiling(RooflineOptions& options, std::string_view option, const std::string& text) {
    const std::size_t equals = text.find('=');
    const auto index = static_cast<std::size_t>(
        std::find(roof_names.begin(), roof_names.end(), text.substr(0, equals)) - roof_names.begin());
    if (equals == std::string::npos || index == roof_names.size()) {
        throw InputError(fmt::format(
            "{} takes fp64, fp32, fp16, tensor, l1, l2 or dram and a rate, as in dram=900e9, not '{}'", option, text));
    }
    options.ceilings.at(index) = positive_number(option, text.substr(equals + 1));
}

std::vector<Option> roofline_options(RooflineCommand& command) {
    RooflineOptions& options = command.options;
    return {
        value("--device", "SPEC", "v100, a100, h100 or a file, for the ceilings that the profile lacks",
              [&](auto, const auto& spec) { command.device.push_back(spec); }),
        value("--ceiling", "NAME=RATE", "In FLOPs or bytes a second, as in dram=900e9; may be repeated",
              [&](auto option, const auto& text) { set_ceiling(options, option, text); }),
        value("--tensor-factor", "FLOPS", "For each tensor instruction (default: by the device and the kernel's name)",
              [&](auto option, const auto& text) { options.tensor_factor = positive_number(option, text); }),
        flag("--per-launch", "List each launch, and not each kernel's sum", [&] { options.per_launch = true; }),
        value("--overlay", "FILE", "Also draw this JSON result of model, mapper, network or gpu; may be repeated",
              [&](auto, const auto& file) { options.overlays.push_back(file); }),
        flag("--ncu-command", "Print the command that profiles the program given in place of FILES",
             [&] { command.print_command = true; }),
    };
}

}  // namespace

Subcommand roofline_command() {
    const auto command = std::make_shared<RooflineCommand>();
    Subcommand roofs{"roofline", "Draw the rooflines of GPU kernels from Nsight Compute's counters",
                     "Examples:\n  tilebound roofline --ncu-command -- python train.py --steps 1\n"
                     "  tilebound roofline profile.csv --device a100 --overlay tpu/result.json -o out",
                     [command] { return run_roofline(*command); }};
    add_file_options(roofs, *command, "The output of 'ncu --csv', in any layout",
                     "the chart, the report, the JSON and a table");
    std::erase_if(roofs.options, [](const Option& option) { return !option.group.empty(); });
    roofs.add(roofline_options(*command), "Roofline");
    return roofs;
}

}  // namespace tilebound::cli
