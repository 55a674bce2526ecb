// `sweep`: many designs for the same workloads.
#include "tilebound/sweep.hpp"

#include <fmt/core.h>

#include <memory>
#include <set>

#include "cli/console.hpp"
#include "cli/network_options.hpp"
#include "cli/progress_line.hpp"
#include "cli/steps.hpp"
#include "cli/subcommands.hpp"
#include "options/sweep_values.hpp"

namespace tilebound::cli {
namespace {

struct SweepCommand : NetworkCommand {
    SweepSpec spec{};
    SweepOptions options{};
    bool merge = false;
    std::string option_for_runs{};  ///< One that was given, of those that a merge has no use for.
};

SweepResult sweep_showing_progress(const SweepCommand& command) {
    SweepSpec spec = command.spec;
    spec.files = command.files;
    spec.load = load_options(command);
    spec.workload = command.workload;
    spec.network = command.network();
    spec.network.search.stop = ctrl_c();
    ProgressLine line;
    SweepOptions options = command.options;
    options.folder = command.folder;
    options.progress = line.designs();
    return sweep(spec, options);
}

Exit run_sweep(SweepCommand command) {
    if (command.merge && !command.option_for_runs.empty()) {
        throw InputError(
            fmt::format("--merge takes its settings from the checkpoints, so leave out {}", command.option_for_runs));
    }
    if (command.files.empty()) {
        throw InputError(command.merge ? "name the folders of the shards, as in: tilebound sweep --merge out -o out"
                                       : "name a design and its workloads; see 'tilebound sweep --help'");
    }
    const bool is_shard = command.options.shards > 1;
    if (is_shard && !command.folder) throw InputError("a shard needs -o, for the checkpoint that --merge reads");
    std::optional<DeferredExit> for_finished_designs;
    if (!command.merge) for_finished_designs.emplace();
    const SweepResult result = command.merge
                                   ? merge_sweeps({command.files.begin(), command.files.end()}, command.folder)
                                   : sweep_showing_progress(command);
    warn(command, result.warnings);
    // Shards may share a folder, so only their merge writes reports there.
    const std::optional<std::string> folder = command.folder;
    if (is_shard) command.folder.reset();
    save_and_print(
        command, [&](const std::string& into) { return save(result, into); },
        [&] { command.json ? to_json(result, print) : print(to_text(result)); });
    if (ctrl_c().stop_requested()) {
        remark(folder ? "note: the same command goes on from here\n" : "note: with -o, a sweep can be resumed\n");
        return Exit::interrupted;
    }
    if (result.finished < result.total) return Exit::bad_input;
    return result.front.empty() && !is_shard ? Exit::illegal : Exit::done;
}

std::vector<Option> sweep_options(SweepCommand& command) {
    return {
        value("--vary", "NAME=VALUES",
              "As for -D, with a list (4,8,12) or a range (4:32:4, 64:4096:x2); may be repeated",
              [&](auto option, const auto& text) { command.spec.axes.push_back(sweep_axis(option, text)); }),
        value("--design", "SPEC", "One of several designs, in place of that among FILES; may be repeated",
              [&](auto, const auto& text) {
                  std::vector<SweepAxis>& axes = command.spec.axes;
                  if (axes.empty() || axes.front().name != design_axis)
                      axes.insert(axes.begin(), {std::string(design_axis)});
                  axes.front().values.push_back(text);
              }),
        value("--max-area", "AREA", "As in 12mm2",
              [&](auto option, const auto& text) { command.spec.max_area_um2 = square_microns(option, text); }),
        value("--max-power", "POWER", "On each workload, as in 350mW",
              [&](auto option, const auto& text) { command.spec.max_power_w = watts(option, text); }),
        flag("--no-prune", "Also map the designs that cannot reach the front", [&] { command.spec.prune = false; }),
        value("--shard", "I/N", "Run only the Ith of N shares, from 1",
              [&](auto option, const auto& text) { read_shard(option, text, command.options); }),
        flag("--merge", "Join the shards whose folders or checkpoints FILES names", [&] { command.merge = true; }),
    };
}

}  // namespace

Subcommand sweep_command() {
    const auto command = std::make_shared<SweepCommand>();
    Subcommand sweep{
        "sweep", "Map many designs, and find the front of area, energy and latency",
        fmt::format("Examples:\n  tilebound sweep eyeriss resnet18-conv2 gpt2-ffn --vary PE.meshY=3:12:3 \\\n"
                    "      --vary GlobalBuffer.depth=1600:25600:x2 --max-area 12mm2 -o out\n"
                    "  tilebound sweep --merge shards -o out\n\n{}",
                    exit_statuses),
        [command] { return run_sweep(*command); }};
    add_file_options(sweep, *command, "A design, and any number of layers or models",
                     "the checkpoint, the table, the JSON and the report");
    sweep.add(sweep_options(*command), "Sweep");
    add_network_options(sweep, *command);
    for (Option& option : sweep.options) {
        if (std::set<std::string>{"FILES", "-o", "--json", "--strict", "--merge"}.contains(option.name)) continue;
        option.take = [command, take = option.take](std::string_view name, const std::string& text) {
            command->option_for_runs = name;
            take(name, text);
        };
    }
    return sweep;
}

}  // namespace tilebound::cli
