#include "input/gpu/ncu_values.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "input/syntax/values.hpp"
#include "support/names.hpp"

namespace tilebound::input::ncu {
namespace {

using gpu::Counter;
using gpu::Form;
using gpu::Metric;

constexpr double sector_bytes = 32;
constexpr double largest_number = 1e30;
constexpr double smallest_number = 1e-30;

struct Spelling {
    std::string_view name{};
    Counter counter{};
    double scale = 1;
};

/// Counters whose suffix says the form.
constexpr auto counters = std::to_array<Spelling>({
    {"sm__inst_executed_pipe_tensor", Counter::tensor_instructions},
    {"sm__inst_executed_pipe_tensor_op_hmma", Counter::hmma_instructions},
    {"sm__inst_executed_pipe_tensor_op_hmma_v2", Counter::hmma_instructions},
    {"sm__inst_executed_pipe_tensor_subpipe_hmma", Counter::hmma_instructions},
    {"l1tex__t_bytes", Counter::l1_bytes},
    {"l1tex__t_sectors", Counter::l1_bytes, sector_bytes},
    {"derived__l1tex__lsu_writeback_bytes", Counter::l1_returned},
    {"derived__l1tex__lsu_writeback_bytes_mem_lg", Counter::l1_returned},
    {"derived__l1tex__lsu_writeback_bytes_mem_lgds", Counter::l1_returned},
    {"lts__t_bytes", Counter::l2_bytes},
    {"lts__t_sectors", Counter::l2_bytes, sector_bytes},
    {"derived__lts__lts2xbar_bytes", Counter::l2_returned},
    {"l1tex__m_xbar2l1tex_read_bytes", Counter::l2_received},
    {"dram__bytes", Counter::dram_bytes},
    {"dram__sectors", Counter::dram_bytes, sector_bytes},
    {"dram__bytes_read", Counter::dram_read},
    {"dram__bytes_op_read", Counter::dram_read},
    {"dram__read_bytes", Counter::dram_read},
    {"dram__sectors_read", Counter::dram_read, sector_bytes},
    {"dram__sectors_op_read", Counter::dram_read, sector_bytes},
    {"dram__bytes_write", Counter::dram_written},
    {"dram__bytes_op_write", Counter::dram_written},
    {"dram__write_bytes", Counter::dram_written},
    {"dram__sectors_write", Counter::dram_written, sector_bytes},
    {"dram__sectors_op_write", Counter::dram_written, sector_bytes},
    {"device__attribute_multiprocessor_count", Counter::sms},
    {"launch__sm_count", Counter::sms},
    {"device__attribute_compute_capability_major", Counter::major},
    {"device__attribute_compute_capability_minor", Counter::minor},
    {"device__attribute_memory_clock_rate", Counter::memory_khz},
    {"device__attribute_global_memory_bus_width", Counter::bus_bits},
    {"device__attribute_display_name", Counter::device_name},
});

/// These are alike in each instance of their unit, so that the mean is what counts.
constexpr auto clocks = std::to_array<Spelling>({
    {"sm__cycles_elapsed", Counter::sm_cycles},
    {"gpc__cycles_elapsed", Counter::gpc_cycles},
    {"l1tex__cycles_elapsed", Counter::l1_cycles},
    {"lts__cycles_elapsed", Counter::l2_cycles},
    {"dram__cycles_elapsed", Counter::dram_cycles},
});

constexpr std::array<std::string_view, 9> instructions{"dadd", "dmul", "dfma", "fadd", "fmul",
                                                       "ffma", "hadd", "hmul", "hfma"};

using Alias = std::pair<std::string_view, std::string_view>;
constexpr std::string_view dram_percent = "dram__bytes.sum.pct_of_peak_sustained_elapsed";

/// Labels of the section pages, and names of the first versions.
constexpr auto aliases = std::to_array<Alias>({
    {"duration", "gpu__time_duration.sum"},
    {"gpu__time_duration.avg", "gpu__time_duration.sum"},
    {"sm frequency", "gpc__cycles_elapsed.avg.per_second"},
    {"gpc__frequency", "gpc__cycles_elapsed.avg.per_second"},
    {"dram frequency", "dram__cycles_elapsed.avg.per_second"},
    {"memory frequency", "dram__cycles_elapsed.avg.per_second"},
    {"dram bandwidth", "dram__bytes.sum.per_second"},
    {"theoretical dram bytes accessible", "dram__bytes.sum.peak_sustained"},
    {"# sms", "launch__sm_count"},
    {"dram throughput", dram_percent},
    {"sol dram", dram_percent},
    {"dram__throughput.avg.pct_of_peak_sustained_elapsed", dram_percent},
    {"gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed", dram_percent},
});

std::optional<Form> form_of(std::string_view suffix) {
    if (suffix.empty() || suffix == ".sum") return Form::total;
    if (suffix == ".sum.per_second") return Form::per_second;
    if (suffix == ".sum.per_cycle_elapsed") return Form::per_cycle;
    if (suffix == ".sum.peak_sustained") return Form::peak_per_cycle;
    if (suffix == ".sum.pct_of_peak_sustained_elapsed") return Form::percent_of_peak;
    return std::nullopt;
}

/// The figures that the roofline sections derive from an instruction's counter, and their labels.
std::optional<Metric> derived_metric(const std::string& name, Counter counter, const std::string& instruction) {
    for (const int times : {2, 4}) {
        const std::string tail = "__sass_thread_inst_executed_op_" + instruction + "_pred_on_x" + std::to_string(times);
        if (name == "derived__sm" + tail) return Metric{counter, Form::peak_per_cycle, 1.0 / times};
        if (name == "derived__smsp" + tail) return Metric{counter, Form::per_cycle, 1.0 / times};
    }
    const std::string label = "predicated_on " + instruction;
    if (name == label + " thread instructions executed per cycle") return Metric{counter, Form::per_cycle};
    if (instruction != "ffma" && instruction != "dfma") return std::nullopt;
    if (name == label + " operations per cycle") return Metric{counter, Form::per_cycle, 0.5};
    if (name == "theoretical " + label + " operations") return Metric{counter, Form::peak_per_cycle, 0.5};
    return std::nullopt;
}

std::optional<Metric> counter_named(const std::string& base, Form form) {
    if (base == "gpu__time_duration") return Metric{Counter::duration, form};
    for (const Spelling& known : counters) {
        if (base == known.name) return Metric{known.counter, form, form == Form::percent_of_peak ? 1 : known.scale};
    }
    constexpr std::string_view operations = "sm__ops_path_tensor_";
    if (base.starts_with(operations) && base.find("src_") != std::string::npos)
        return Metric{Counter::tensor_operations, form, 1, base.substr(operations.size())};
    for (std::size_t i = 0; i < instructions.size(); ++i) {
        const std::string instruction(instructions.at(i));
        const auto counter = static_cast<Counter>(i);
        if (base == "sm__sass_thread_inst_executed_op_" + instruction + "_pred_on") return Metric{counter, form};
        if (auto derived = derived_metric(base, counter, instruction)) return derived;
    }
    return std::nullopt;
}

std::optional<double> simple_unit_scale(std::string_view unit) {
    using Scaled = std::pair<std::string_view, double>;
    constexpr auto small = std::to_array<Scaled>({{"", 1},
                                                  {"m", 1e-3},
                                                  {"milli", 1e-3},
                                                  {"u", 1e-6},
                                                  {"µ", 1e-6},
                                                  {"μ", 1e-6},
                                                  {"micro", 1e-6},
                                                  {"n", 1e-9},
                                                  {"nano", 1e-9}});
    constexpr auto large = std::to_array<Scaled>({{"", 1},
                                                  {"k", 1e3},
                                                  {"m", 1e6},
                                                  {"g", 1e9},
                                                  {"t", 1e12},
                                                  {"p", 1e15},
                                                  {"ki", 0x1p10},
                                                  {"mi", 0x1p20},
                                                  {"gi", 0x1p30}});
    const auto among = [&](const auto& prefixes, std::initializer_list<std::string_view> bases) {
        for (const auto& [prefix, scale] : prefixes) {
            if (unit.starts_with(prefix) &&
                std::find(bases.begin(), bases.end(), unit.substr(prefix.size())) != bases.end())
                return std::optional(scale);
        }
        return std::optional<double>();
    };
    if (unit.empty() || unit == "1" || unit == "%" || unit == "percent" || unit == "sm" || unit == "count") return 1;
    if (const auto time = among(small, {"s", "sec", "second", "seconds"})) return time;
    return among(large, {"byte", "bytes", "b", "inst", "cycle", "cycles", "sector", "sectors", "hz", "op", "ops",
                         "flop", "thread"});
}

}  // namespace

std::optional<Metric> metric_named(std::string_view name, std::string_view unit) {
    std::string text = folded(name);
    // Newer versions put a group before some names, as in "SM_A.TriageCompute.sm__cycles_elapsed.avg".
    if (const std::size_t unit_end = text.find("__"); unit_end != std::string::npos)
        text.erase(0, text.rfind('.', unit_end) + 1);
    if (text.starts_with("smsp__")) text.erase(2, 2);
    const bool rate = unit.find('/') != std::string_view::npos;
    if (rate && (text == "memory throughput" || text == "dram throughput")) text = "dram bandwidth";
    for (const auto& [alias, meant] : aliases) {
        if (text == alias) text = meant;
    }
    const std::string base = text.substr(0, text.find('.'));
    const std::string_view suffix = std::string_view(text).substr(base.size());
    if (const auto clock = index_named(clocks, base)) {
        if (suffix != ".avg" && suffix != ".avg.per_second") return std::nullopt;
        return Metric{clocks.at(*clock).counter, suffix == ".avg" ? Form::total : Form::per_second};
    }
    const auto form = form_of(suffix);
    return form ? counter_named(base, *form) : std::nullopt;
}

std::optional<double> unit_scale(std::string_view unit) {
    const std::string text = folded(unit);
    const std::size_t slash = text.find('/');
    const auto above = simple_unit_scale(std::string_view(text).substr(0, slash));
    if (slash == std::string::npos) return above;
    const auto below = simple_unit_scale(std::string_view(text).substr(slash + 1));
    return above && below ? std::optional(*above / *below) : std::nullopt;
}

WrittenNumber number_in(std::string_view text) {
    if (text.ends_with(')') || text.ends_with('%')) text = trimmed(text.substr(0, text.find_first_of("(%")));
    const WrittenNumber number = WrittenNumber::read(text);
    const double value = number.any().value_or(0);
    return value == 0 || (value >= smallest_number && value <= largest_number) ? number : WrittenNumber{};
}

}  // namespace tilebound::input::ncu
