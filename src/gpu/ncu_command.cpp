// The command line that makes a profile with all that a roofline needs.
#include <array>

#include "gpu/roofline.hpp"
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

/// From Hopper on, only these count the instructions of a whole warpgroup.
constexpr std::array tensor_paths{"fp16", "bf16_dst_fp32", "tf32_dst_fp32", "fp8", "int8", "fp64"};

std::string shell_word(const std::string& word) {
    constexpr const char* safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@";
    if (!word.empty() && word.find_first_not_of(safe) == std::string::npos) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + "'";
}

}  // namespace

std::string ncu_command(const std::vector<std::string>& program, const std::optional<Gpu>& device) {
    std::vector<std::string> metrics(gpu::needed_metrics.begin(), gpu::needed_metrics.end());
    metrics.insert(metrics.end(), ceiling_metrics.begin(), ceiling_metrics.end());
    for (const std::string path : tensor_paths) {
        if (device && device->tensor_macs_per_cycle(GpuPrecision::fp8) == 0) break;
        metrics.push_back("sm__ops_path_tensor_src_" + path + ".sum");
    }
    std::string command =
        "ncu --csv --print-units base --target-processes all --log-file profile.csv --metrics " + joined(metrics, ",");
    for (const std::string& word : program) command += " " + shell_word(word);
    return command;
}

}  // namespace tilebound
