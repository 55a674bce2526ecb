// `network`: every layer of a model on one design.
#include "tilebound/network.hpp"

#include <fmt/core.h>

#include <memory>

#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/network_options.hpp"
#include "cli/progress_line.hpp"
#include "cli/steps.hpp"
#include "cli/subcommands.hpp"
#include "tilebound/compare.hpp"
#include "tilebound/report.hpp"

namespace tilebound::cli {
namespace {

struct OneNetworkCommand : NetworkCommand {
    std::optional<bool> scaling{};  ///< On with -o unless given.
    bool advise = false;
};

NetworkResult map_showing_progress(const OneNetworkCommand& command, const NetworkSpec& spec) {
    ProgressLine line;
    NetworkOptions options = command.network();
    options.progress = line.counter();
    options.chip.scaling = command.scaling.value_or(command.folder.has_value());
    options.search.stop = ctrl_c();
    NetworkResult result = map_network(spec, options);
    if (command.advise && !result.search.interrupted)
        advise(result, command.files, load_options(command), command.workload, options);
    return result;
}

Exit run_network(const OneNetworkCommand& command) {
    if (command.files.empty())
        throw InputError("name a design and a model, as in: tilebound network eyeriss resnet18.onnx");
    NetworkSpec spec = load_network(command.files, load_options(command), command.workload);

    warn(command, spec.warnings);
    if (!spec.chip && !command.chip_option.empty()) {
        throw InputError(fmt::format("{} needs a design with a 'chip' section; add one, or use wormhole or ipu",
                                     command.chip_option));
    }
    check_folder(command);
    check_inputs_stay(command, spec.settings);
    const DeferredExit for_best_so_far;
    NetworkResult result = map_showing_progress(command, spec);
    warn(command, result.warnings);
    result.warnings.insert(result.warnings.begin(), spec.warnings.begin(), spec.warnings.end());
    save_and_print(
        command, [&](const std::string& folder) { return save(result, folder); },
        [&] { print(command.json ? to_json(result) : to_text(result)); });
    return Exit::done;
}

std::vector<Option> scaling_options(OneNetworkCommand& command) {
    const auto scaling = [&command](const char* option, const char* help, bool wanted) {
        return flag(option, help, [&command, option, wanted] {
            command.chip_option = option;
            command.scaling = wanted;
        });
    };
    return {scaling("--scaling", "Also place the network on fewer cores (default with -o)", true),
            scaling("--no-scaling", "Leave that out", false)};
}

}  // namespace

Subcommand network_command() {
    const auto command = std::make_shared<OneNetworkCommand>();
    Subcommand network{
        "network", "Map every layer of a neural network or a language model",
        fmt::format("Examples:\n  tilebound network eyeriss resnet18.onnx -o out\n"
                    "  tilebound network tpu config.json --phase decode --batch 8 --context 4096\n"
                    "  tilebound network wormhole resnet50.onnx --cores 64 --schedule pipeline --inputs 16\n\n{}",
                    exit_statuses),
        [command] { return run_network(*command); }};
    add_file_options(network, *command,
                     "A design, and one model: .onnx, a config.json, a folder of layers or a list of Einsums",
                     "the summary, the JSON, the report and its tables");
    add_network_options(network, *command);
    network.add({flag("--advise", "Also map it with each bandwidth, buffer and array doubled, and rank the gains",
                      [command] { command->advise = true; })},
                "Network");
    std::vector<Option> lists = options_of(SearchOption::Group::trade_offs, command->search);
    std::erase_if(lists, [](const Option& option) { return option.name != "--capacity-curve"; });
    network.add(std::move(lists), "Search");
    network.add(scaling_options(*command), "Chips");
    return network;
}

}  // namespace tilebound::cli
