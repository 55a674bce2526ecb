#include "cli/network_options.hpp"

#include <fmt/core.h>

#include "options/values.hpp"

namespace tilebound::cli {
namespace {

std::vector<Option> network_options(NetworkCommand& command) {
    return {
        flag("--fuse", "Keep values on the chip between layers, where that is better (default)",
             [&] { command.fuse = true; }),
        flag("--no-fuse", "Run layer by layer", [&] { command.fuse = false; }),
        flag("--keep-weights", "The weights stay in the buffer from one run to the next",
             [&] { command.keep_weights = true; }),
        flag("--keep-cache", "The KV cache does", [&] { command.keep_cache = true; }),
        flag("--skip-unknown", "Leave out ONNX operators that have no cost, and mark the totals as incomplete",
             [&] { command.workload.skip_unknown = true; }),
    };
}

std::vector<Option> density_options(WorkloadOptions& workload) {
    return {
        value("--weight-density", "X", "The share of nonzero weights, as in 0.3, or a pattern such as 2:4",
              [&](auto option, const auto& text) { workload.weight_density = density(option, text); }),
        value("--activation-density", "X", "Likewise, of the values that layers write",
              [&](auto option, const auto& text) { workload.activation_density = density(option, text); }),
    };
}

std::vector<Option> format_options(WorkloadOptions& workload) {
    std::vector<Option> options = precision_options(workload.precision, workload.weight_precision);
    options.push_back(
        value("--kv-precision", "FORMAT", "Of the KV cache (default: --precision)",
              [&](auto option, const auto& text) { workload.kv_precision = precision_format(option, text); }));
    return options;
}

std::vector<Option> language_model_options(WorkloadOptions& workload) {
    return {
        value("--phase", "PHASE", "both (default), prefill or decode",
              [&](auto option, const auto& text) { workload.phase = phases(option, text); }),
        value("--batch", "N", fmt::format("Sequences at a time (default: {})", workload.batch),
              [&](auto option, const auto& text) { workload.batch = positive_count(option, text); }),
        value("--context", "N",
              fmt::format("Tokens of a prompt, and those cached for a decode step (default: {})", workload.context),
              [&](auto option, const auto& text) { workload.context = token_count(option, text); }),
        value("--generate", "N", "A request: the prompt, and then N decode steps over a growing cache",
              [&](auto option, const auto& text) { workload.generate = token_count(option, text); }),
    };
}

double skew(std::string_view option, const std::string& text) {
    const double number = positive_number(option, text);
    if (number < 1) throw InputError(fmt::format("{} takes a number from 1 up, not '{}'", option, text));
    return number;
}

std::vector<Option> chip_options(NetworkCommand& command) {
    const auto chip = [&command](std::string_view option) -> ChipOptions& {
        command.chip_option = option;
        return command.chip;
    };
    return {
        value("--schedule", "NAME", "kernel, pipeline, bsp or best (default)",
              [chip](auto option, const auto& text) { chip(option).schedule = schedule(option, text); }),
        value("--cores", "N", "On as many chips as that takes (default: all of the design's)",
              [chip](auto option, const auto& text) { chip(option).cores = positive_count(option, text); }),
        value("--inputs", "N", "Runs of the network, which a pipeline overlaps (default: 1)",
              [chip](auto option, const auto& text) { chip(option).inputs = positive_count(option, text); }),
        value("--expert-skew", "X", "The busiest expert's tokens over an even share (default: 1)",
              [chip](auto option, const auto& text) { chip(option).expert_skew = skew(option, text); }),
    };
}

}  // namespace

std::vector<Option> workload_options(WorkloadOptions& workload) {
    std::vector<Option> all;
    for (const auto some : {density_options, format_options, language_model_options}) {
        for (Option& option : some(workload)) all.push_back(std::move(option));
    }
    return all;
}

void add_network_options(Subcommand& to, NetworkCommand& command) {
    to.add({constraints_option(command)});
    to.add(options_of(SearchOption::Group::counting, command.search));
    to.add(network_options(command), "Network");
    WorkloadOptions& workload = command.workload;
    to.add(density_options(workload), "Network");
    to.add(format_options(workload), "Precision");
    to.add(language_model_options(workload), "Language models");
    to.add(chip_options(command), "Chips");
    to.add(options_of(SearchOption::Group::search, command.search), "Search");
}

}  // namespace tilebound::cli
