// `compare`: several designs on several workloads.
#include "tilebound/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <sstream>

#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/network_options.hpp"
#include "cli/progress_line.hpp"
#include "cli/steps.hpp"
#include "cli/subcommands.hpp"

namespace tilebound::cli {
namespace {

struct CompareCommand : NetworkCommand {
    std::vector<std::string> designs{};
};

/// `FILE,FILE,NAME=VALUE`. The name of a file that exists stands for itself, whatever is in it.
DesignChoice choice_of(const std::string& text) {
    std::error_code absent;
    if (std::filesystem::exists(text, absent)) return {{text}};
    DesignChoice found;
    std::istringstream parts(text);
    for (std::string part; std::getline(parts, part, ',');) {
        const std::size_t equals = part.find('=');
        if (equals == std::string::npos) {
            found.files.push_back(part);
        } else if (!found.defines.emplace(part.substr(0, equals), part.substr(equals + 1)).second) {
            throw InputError(fmt::format("'{}' sets {} twice", text, part.substr(0, equals)));
        }
    }
    if (found.files.empty()) throw InputError(fmt::format("'{}' names no file", text));
    return found;
}

/// A name is `weight`, an option of a workload, or else a define.
WorkloadChoice workload_of(const std::string& text, const WorkloadOptions& shared) {
    DesignChoice parts = choice_of(text);
    WorkloadChoice choice{std::move(parts.files), {}, shared};
    const std::vector<Option> options = workload_options(choice.options);
    for (const auto& [name, given] : parts.defines) {
        std::string spelt = "--" + name;
        std::ranges::replace(spelt, '_', '-');
        const auto option = std::ranges::find(options, spelt, &Option::name);
        if (name == "weight") {
            choice.weight = positive_number(name, given);
        } else if (option != options.end() && option->kind == Option::Kind::value) {
            option->take(name, given);
        } else {
            choice.defines[name] = given;
        }
    }
    return choice;
}

Comparison compare_showing_progress(const CompareCommand& command) {
    CompareSpec spec{.load = load_options(command), .network = command.network()};
    for (const std::string& text : command.designs) spec.designs.push_back(choice_of(text));
    for (const std::string& text : command.files) spec.workloads.push_back(workload_of(text, command.workload));
    ProgressLine line;
    spec.network.progress = line.counter();
    spec.network.search.stop = ctrl_c();
    return compare(spec);
}

Exit run_compare(const CompareCommand& command) {
    check_folder(command);
    const Comparison result = compare_showing_progress(command);
    warn(command, result.warnings);
    save_and_print(
        command, [&](const std::string& folder) { return save(result, folder); },
        [&] { print(command.json ? to_json(result) : to_text(result)); });
    return Exit::done;
}

}  // namespace

Subcommand compare_command() {
    const auto command = std::make_shared<CompareCommand>();
    Subcommand compared{
        "compare", "Compare several designs on several workloads",
        fmt::format("Examples:\n  tilebound compare --design nvdla --design edge-npu resnet18-conv2 gpt2-ffn -o out\n"
                    "  tilebound compare --design edge-npu --design edge-npu,SRAM.size=4MiB \\\n"
                    "      config.json,phase=prefill config.json,phase=decode,weight=200\n\n{}",
                    exit_statuses),
        [command] { return run_compare(*command); }};
    add_file_options(compared, *command, "Layers or models, each perhaps with ,weight=N or ,OPTION=VALUE of its own",
                     "the summary, the JSON, the table and the report");
    compared.add(
        {value("--design", "SPEC", "One for each design, perhaps with ,FILE or ,NAME=VALUE. The first is the baseline",
               [command](auto, const auto& text) { command->designs.push_back(text); })},
        "Comparison");
    add_network_options(compared, *command);
    return compared;
}

}  // namespace tilebound::cli
