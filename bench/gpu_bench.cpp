// Compares the GPU model with measured kernels, in Markdown, and fails above the target. See docs/accuracy.md.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>

#include "gpu_data.hpp"

namespace tilebound::bench {
namespace {

constexpr double target = 15;  ///< Percent, at the median.

Gpu board(Gpu gpu, const DataSet& set) {
    gpu.clock_hz = set.clock_mhz * 1e6;
    gpu.dram.bytes_per_cycle = set.dram_gbps * 1e9 / gpu.clock_hz;
    return gpu;
}

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const double place = share * static_cast<double>(values.size() - 1);
    return std::lerp(values[static_cast<std::size_t>(place)], values[static_cast<std::size_t>(std::ceil(place))],
                     place - std::floor(place));
}

double percent_off(double predicted, double measured) { return 100 * std::abs(predicted / measured - 1); }

std::string summary(const std::vector<double>& errors) {
    return errors.empty() ? "" : fmt::format("{:.1f}% ({:.0f}%)", quantile(errors, 0.5), quantile(errors, 0.9));
}

struct Fit {
    double harness_seconds = 0;  ///< What the program that took the times adds to each, which is no part of the device.
    double loss = 0;             ///< The mean of |log(predicted / measured)|.
};

/// On the fitting rows.
Fit fit_harness(const DataSet& set, const Gpu& gpu) {
    std::vector<std::pair<double, double>> times;
    for (const Measured& row : set.rows) {
        if (row.fits) times.emplace_back(predict(row.own.value_or(row.searched), gpu).seconds, row.seconds);
    }
    std::vector<Fit> tried;
    for (int half_microseconds = 0; half_microseconds <= 100; ++half_microseconds) {
        Fit& fit = tried.emplace_back(Fit{half_microseconds * 0.5e-6});
        for (const auto& [predicted, measured] : times)
            fit.loss +=
                std::abs(std::log((predicted + fit.harness_seconds) / measured)) / static_cast<double>(times.size());
    }
    return std::ranges::min(tried, {}, &Fit::loss);
}

/// On the rows that set no parameter.
bool judge(const std::vector<DataSet>& sets) {
    fmt::print(
        "| Measurements | Rows | Harness, µs | Kernel's own tiling | Searched tiling | Roofline "
        "|\n|---|--:|--:|--:|--:|--:|\n");
    bool met = true;
    std::vector<double> milliseconds;
    for (const DataSet& set : sets) {
        Gpu gpu = board(load_gpu({set.spec}).gpu, set);
        const double harness = fit_harness(set, gpu).harness_seconds;
        gpu.launch_seconds += harness;
        std::vector<double> own;
        std::vector<double> searched;
        std::vector<double> roofline;
        for (const Measured& row : set.rows) {
            if (row.fits) continue;
            const std::clock_t start = std::clock();
            const GpuPrediction found = predict(row.searched, gpu);
            milliseconds.push_back(1000 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
            searched.push_back(percent_off(found.seconds, row.seconds));
            roofline.push_back(percent_off(found.roofline_seconds, row.seconds));
            if (row.own) own.push_back(percent_off(predict(*row.own, gpu).seconds, row.seconds));
        }
        fmt::print("| {} | {} | {:.1f} | {} | {} | {} |\n", set.name, searched.size(), harness * 1e6, summary(own),
                   summary(searched), summary(roofline));
        if (set.gemm && (quantile(searched, 0.5) >= target || (!own.empty() && quantile(own, 0.5) >= target))) {
            fmt::print(stderr, "{}: the median error is not under {}%.\n", set.name, target);
            met = false;
        }
    }
    fmt::print("\nErrors are absolute: the median, and in brackets the 90th percentile.\n");
    fmt::print("A prediction with its search takes {:.2f} ms of CPU at the median, and {:.2f} ms at most.\n",
               quantile(milliseconds, 0.5), quantile(milliseconds, 1));
    return met;
}

double loss(const DataSet& set, const Gpu& spec) { return fit_harness(set, board(spec, set)).loss; }

/// Coordinate descent, in which each of the spec's data sets weighs the same. It sees only the fitting rows.
void fit(const std::vector<DataSet>& sets, const std::string& spec, bool clock_only) {
    struct Parameter {
        double Gpu::*value = nullptr;
        double step = 0;
        double most = 0;
    };
    std::vector<Parameter> parameters{{&Gpu::sustained_clock, 0.01, 1}};
    if (!clock_only) parameters.push_back({&Gpu::attainable_dram, 0.01, 1});
    const auto total = [&](const Gpu& gpu) {
        double sum = 0;
        for (const DataSet& set : sets) sum += set.spec == spec ? loss(set, gpu) : 0;
        return sum;
    };
    Gpu best = load_gpu({spec}).gpu;
    double least = total(best);
    for (bool moved = true; moved;) {
        moved = false;
        for (const Parameter& parameter : parameters) {
            for (const double steps : {-4, 4, -1, 1}) {
                Gpu tried = best;
                double& value = tried.*parameter.value;
                value = std::clamp(value + steps * parameter.step, parameter.step, parameter.most);
                if (const double found = total(tried); found < least - 1e-9) {
                    best = tried;
                    least = found;
                    moved = true;
                }
            }
        }
    }
    fmt::print("{}: sustained_clock {:.2f}, attainable_dram {:.2f}\n", spec, best.sustained_clock,
               best.attainable_dram);
    for (const DataSet& set : sets) {
        if (set.spec == spec && set.gemm) fmt::print("  {}: mean log error {:.3f}\n", set.name, loss(set, best));
    }
}

int run(const std::vector<std::string>& arguments) {
    if (arguments.size() != 2 || (arguments[0] != "--data" && arguments[0] != "--fit"))
        throw InputError("usage: gpu_bench --data FOLDER | --fit FOLDER");
    const std::vector<DataSet> sets = read_data_sets(arguments[1]);
    if (arguments[0] == "--data") return judge(sets) ? 0 : 1;
    fit(sets, "v100", false);
    fit(sets, "a100", false);
    fit(sets, "h100", true);  // Its rows are all long and bound by arithmetic.
    return 0;
}

}  // namespace
}  // namespace tilebound::bench

int main(int count, char** arguments) try {
    return tilebound::bench::run({arguments + 1, arguments + count});
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
