// `gpu`: the time of a trace, a GEMM or a convolution on one or several GPUs.
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>
#include <tuple>
#include <utility>

#include "cli/console.hpp"
#include "cli/steps.hpp"
#include "cli/subcommands.hpp"
#include "options/values.hpp"
#include "options/words.hpp"
#include "tilebound/gpu_report.hpp"

namespace tilebound::cli {
namespace {

using Sizes = std::vector<std::int64_t>;

struct GpuCommand : Command {
    std::optional<Problem> gemm{};
    GpuKernelOptions kernel{};
    GpuTiling tiling{};
    std::optional<WarpScheduler> scheduler{};
    std::set<std::string, std::less<>> kernel_options{};  ///< Those given, of the ones that a trace has no use for.
};

Sizes sizes(std::string_view option, const std::string& text, const std::string& example) {
    const std::vector<std::string> parts = parts_of(text, "xX,");
    if (parts.size() != parts_of(example, "x").size())
        throw InputError(fmt::format("{} takes sizes such as {}, not '{}'", option, example, text));
    Sizes result(parts.size());
    std::ranges::transform(parts, result.begin(), [&](const auto& part) { return positive_count(option, part); });
    return result;
}

GpuPrecision precision(std::string_view option, const std::string& text) {
    const auto* found = std::ranges::find(gpu_precision_names, text);
    if (found == gpu_precision_names.end())
        throw InputError(fmt::format("{} takes fp64, fp32, tf32, fp16, bf16, int8 or int4, not '{}'", option, text));
    return static_cast<GpuPrecision>(found - gpu_precision_names.begin());
}

WarpScheduler scheduler(std::string_view option, const std::string& text) {
    if (text == "greedy-then-oldest" || text == "gto") return WarpScheduler::greedy_then_oldest;
    if (text == "round-robin" || text == "rr") return WarpScheduler::round_robin;
    throw InputError(fmt::format("{} takes greedy-then-oldest (gto) or round-robin (rr), not '{}'", option, text));
}

GpuRequest request_of(const GpuCommand& command) {
    const auto& given = command.kernel_options;
    if (!given.empty() && std::ranges::any_of(command.files, is_gpu_trace))
        throw InputError(*given.begin() + " does not go with a trace, whose instructions are given");
    GpuRequest request{command.files, {}, load_options(command), command.gemm, command.kernel, command.scheduler};
    for (const auto& [name, list] : command.load.defines) request.lists[name] = parts_of(list, ",");
    for (const char* part : {"--warp-tile", "--stages", "--split-k", "--slices"}) {
        if (given.contains(part) && !given.contains("--tile"))
            throw InputError(fmt::format("{} needs --tile; without both, the tiling is searched for", part));
    }
    if (given.contains("--tile")) {
        request.kernel.tiling = command.tiling;
        if (!given.contains("--warp-tile")) request.kernel.tiling->warp_m = 0;
    }
    return request;
}

Exit run_gpu(const GpuCommand& command) {
    check_folder(command);
    const GpuReport report = predict_all(request_of(command));
    warn(command, report.warnings);
    save_and_print(
        command, [&](const std::string& folder) { return save(report, folder); },
        [&] { print(command.json ? to_json(report) : to_text(report)); });
    return Exit::done;
}

std::vector<Option> workload_options(GpuCommand& command) {
    return {
        value("--gemm", "MxNxK", "C[M,N] += A[M,K] * B[K,N], in place of a file",
              [&](auto option, const auto& text) {
                  const Sizes size = sizes(option, text, "4096x4096x1024");
                  command.gemm = einsum("C[M,N] += A[M,K] * B[K,N]", {{"M", size[0]}, {"N", size[1]}, {"K", size[2]}});
                  command.gemm->name = fmt::format("gemm-{}x{}x{}", size[0], size[1], size[2]);
              }),
        value("--precision", "NAME", "fp16 (default), bf16, tf32, fp32, fp64, fp8, int8 or int4",
              [&](auto option, const auto& text) { command.kernel.precision = precision(option, text); }),
        flag("--no-tensor-cores", "Use the ordinary lanes, as for a precision that tensor cores lack",
             [&] { command.kernel.tensor_cores = false; }),
    };
}

std::vector<Option> tiling_options(GpuTiling& tiling) {
    const auto count = [](const char* name, const char* help, std::int64_t& field) {
        return value(name, "N", fmt::format("{} (default: {})", help, field),
                     [&field](auto option, const auto& text) { field = positive_count(option, text); });
    };
    return {
        value("--tile", "MxNxK", "A block's tile, and what one trip sums (default: search for all of these)",
              [&](auto option, const auto& text) {
                  const Sizes size = sizes(option, text, "128x128x32");
                  std::tie(tiling.m, tiling.n, tiling.k) = std::tie(size[0], size[1], size[2]);
              }),
        value("--warp-tile", "MxN", "A warp's tile (default: up to 64x64, or 32x64 without tensor cores)",
              [&](auto option, const auto& text) {
                  const Sizes size = sizes(option, text, "64x64");
                  std::tie(tiling.warp_m, tiling.warp_n) = std::tie(size[0], size[1]);
              }),
        count("--stages", "Buffers in shared memory", tiling.stages),
        count("--split-k", "Blocks that share a tile's sum", tiling.split_k),
        count("--slices", "Warps that share a warp tile's sum", tiling.slices),
    };
}

/// These options, each of which also notes that it was given.
std::vector<Option> noted(std::vector<Option> options, GpuCommand& command) {
    for (Option& option : options) {
        option.take = [&command, name = option.name, take = option.take](auto called, const auto& text) {
            command.kernel_options.insert(name);
            take(called, text);
        };
    }
    return options;
}

}  // namespace

Subcommand gpu_command() {
    const auto command = std::make_shared<GpuCommand>();
    Subcommand gpu{"gpu", "Predict a kernel's time and CPI stack on a GPU",
                   fmt::format("Examples:\n  tilebound gpu a100 --gemm 4096x4096x1024 -o out\n"
                               "  tilebound gpu v100 resnet18-conv2 --precision fp32 --tile 128x64x8\n"
                               "  tilebound gpu a100 traces/kernelslist.g -D sms=80,108,132\n\n{}",
                               exit_statuses),
                   [command] { return run_gpu(*command); }};
    add_file_options(gpu, *command, "A device, such as v100, a100 or h100, and an Accel-Sim trace or a problem",
                     "the summary, the JSON and the report");
    std::erase_if(gpu.options, [](const Option& option) { return !option.group.empty(); });
    for (Option& option : gpu.options) {
        if (option.name == "-D") option.help = "Set a variable; a list, as in sms=80,108, gives a row for each value";
    }
    gpu.add({value("--scheduler", "NAME", "greedy-then-oldest (gto) or round-robin (rr) (default: the device's)",
                   [command](auto option, const auto& text) { command->scheduler = scheduler(option, text); })});
    gpu.add(noted(workload_options(*command), *command), "Without a trace");
    gpu.add(noted(tiling_options(command->tiling), *command), "Tiling");
    return gpu;
}

}  // namespace tilebound::cli
