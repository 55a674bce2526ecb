// Reads profiles into a roofline, and says how to make one.
#include "gpu/roofline.hpp"

#include <map>

#include "input/gpu/ncu.hpp"
#include "input/gpu/ncu_lines.hpp"
#include "input/gpu/ncu_overlay.hpp"
#include "support/names.hpp"

namespace tilebound {
namespace {

constexpr std::array ceiling_metrics{
    "sm__sass_thread_inst_executed_op_dfma_pred_on.sum.peak_sustained",
    "sm__sass_thread_inst_executed_op_ffma_pred_on.sum.peak_sustained",
    "sm__sass_thread_inst_executed_op_hfma_pred_on.sum.peak_sustained",
    "sm__inst_executed_pipe_tensor.sum.peak_sustained",
    "l1tex__t_bytes.sum.peak_sustained",
    "l1tex__cycles_elapsed.avg.per_second",
    "lts__t_bytes.sum.peak_sustained",
    "lts__cycles_elapsed.avg.per_second",
    "dram__bytes.sum.peak_sustained",
    "dram__cycles_elapsed.avg.per_second",
    "device__attribute_display_name",
    "device__attribute_multiprocessor_count",
};

std::string shell_word(const std::string& word) {
    constexpr const char* safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    if (!word.empty() && word.find_first_not_of(safe) == std::string::npos) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + "'";
}

void check(const std::optional<double>& figure, std::string_view name) {
    if (figure && !(*figure >= 1 && *figure <= 1e30)) throw InputError(std::string(name) + " must be from 1 to 1e30");
}

}  // namespace

Roofline roofline(const std::vector<std::string>& files, const RooflineOptions& options) {
    if (files.empty()) throw InputError("name a file from 'ncu --csv', as in: tilebound roofline profile.csv");
    check(options.tensor_factor, "the tensor factor");
    for (const auto& ceiling : options.ceilings) check(ceiling, "a ceiling");
    std::vector<RooflineOverlay> overlays;
    overlays.reserve(options.overlays.size());
    for (const std::string& file : options.overlays) overlays.push_back(input::read_overlay(file));

    std::map<std::string, Gpu> specs;
    gpu::RooflineBuilder builder(options, [&](const std::string& name) -> const Gpu& {
        const auto known = specs.find(name);
        return known != specs.end() ? known->second : specs.emplace(name, load_gpu({name}).gpu).first->second;
    });
    std::vector<Diagnostic> warnings;
    std::vector<std::string> names;
    for (const std::string& file : files) {
        for (Diagnostic& warning : input::read_ncu(file, [&](const gpu::Profiled& launch) { builder.add(launch); }))
            warnings.push_back(std::move(warning));
        names.push_back(input::ncu::cell_text(std::filesystem::path(file).stem().string()));
    }
    Roofline result = builder.finish(std::move(warnings), {files.size() == 1 ? files.front() : ""});
    result.name = joined(names);
    result.overlays = std::move(overlays);
    return result;
}

std::string ncu_command(const std::vector<std::string>& program) {
    std::vector<std::string> metrics(gpu::needed_metrics.begin(), gpu::needed_metrics.end());
    metrics.insert(metrics.end(), ceiling_metrics.begin(), ceiling_metrics.end());
    std::string command =
        "ncu --csv --print-units base --target-processes all --log-file profile.csv --metrics " + joined(metrics, ",");
    for (const std::string& word : program) command += " " + shell_word(word);
    return command;
}

}  // namespace tilebound
