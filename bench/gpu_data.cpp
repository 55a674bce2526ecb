// Readers of NeuSight's, DeepBench's and LLMCompass's measurements.
#include "gpu_data.hpp"

#include <algorithm>
#include <map>
#include <sstream>

#include "input/syntax/csv.hpp"

namespace tilebound::bench {
namespace {

using Size = std::int64_t;

/// The split: lines 2, 7, 12 and so on of each GEMM file.
bool fits(std::size_t line) { return line % 5 == 2; }

class Table {
public:
    Table(const std::string& path, const char* landmark)
        : path_(path), source_(input::Source::open(path)), csv_(source_, landmark) {}

    [[nodiscard]] std::size_t rows() const { return csv_.rows().size(); }
    [[nodiscard]] const std::string& text(std::size_t row, const std::string& column) const {
        return cell(row, column).text;
    }
    [[nodiscard]] double number(std::size_t row, const std::string& column) const {
        input::Log log(true);
        const double value = csv_.number(cell(row, column), log).value_or(0);
        log.finish();
        return value;
    }
    [[nodiscard]] Size size(std::size_t row, const std::string& column) const {
        return static_cast<Size>(number(row, column));
    }

private:
    [[nodiscard]] const input::CsvCell& cell(std::size_t row, const std::string& column) const {
        const auto found = std::ranges::find(csv_.header(), column, &input::CsvCell::text);
        if (found == csv_.header().end()) throw InputError(path_ + ": there is no column " + column);
        return csv_.rows()[row][static_cast<std::size_t>(found - csv_.header().begin())];
    }

    std::string path_;
    input::Source source_;
    input::Csv csv_;
};

Problem gemm(Size m, Size n, Size k) { return einsum("C[m,n] += A[m,k] * B[k,n]", {{"m", m}, {"n", n}, {"k", k}}); }

/// From a cuBLAS kernel's name, which gives the tile, and its launch. The warps' tiles are taken to be near square.
GpuTiling named_tiling(const std::string& name, Size threads, Size grid_z) {
    const auto after = [&](const std::string& mark) -> std::optional<std::istringstream> {
        const std::size_t at = name.find(mark);
        if (at == std::string::npos) return std::nullopt;
        return std::istringstream(name.substr(at + mark.size()));
    };
    GpuTiling tiling{.m = 0, .n = 0, .split_k = grid_z};
    char by = 0;
    if (auto tile = after("tilesize")) *tile >> tiling.m >> by >> tiling.n;
    if (auto tile = after("sgemm_")) *tile >> tiling.n >> by >> tiling.m;
    if (auto stages = after("_stage")) *stages >> tiling.stages;
    if (auto stages = after("_8x")) *stages >> tiling.stages;
    if (auto slices = after("sliced1x")) *slices >> tiling.slices;
    if (tiling.m < 1 || tiling.n < 1 || tiling.slices < 1) throw InputError("the kernel " + name + " names no tile");
    tiling.k = 8 * tiling.slices;
    tiling.warp_m = tiling.m;
    tiling.warp_n = tiling.n;
    for (Size warps = threads / 32 / tiling.slices; warps > 1; warps /= 2)
        (tiling.warp_m > tiling.warp_n ? tiling.warp_m : tiling.warp_n) /= 2;
    return tiling;
}

void read_neusight(const std::string& path, std::vector<DataSet>& sets) {
    // The peaks are those of NeuSight's device files.
    std::map<std::string, DataSet> boards{
        {"Tesla V100-PCIE-32GB", {"NeuSight V100 PCIe, fp32", "v100", 1370, 900}},
        {"NVIDIA A100-PCIE-40GB", {"NeuSight A100 PCIe 40 GB, fp32", "a100", 1410, 1555}},
        {"NVIDIA A100 80GB PCIe", {"NeuSight A100 PCIe 80 GB, fp32", "a100", 1410, 1935}},
        {"NVIDIA H100 80GB HBM3", {"NeuSight H100, fp32", "h100", 1980, 3430}}};
    const Table table(path, "Latency");
    for (std::size_t i = 0; i < table.rows(); ++i) {
        const auto board = boards.find(table.text(i, "Device"));
        if (board == boards.end()) throw InputError(path + ": unknown device " + table.text(i, "Device"));
        const Problem problem = gemm(table.size(i, "B") * table.size(i, "M"), table.size(i, "K"), table.size(i, "N"));
        const GpuTiling tiling =
            named_tiling(table.text(i, "Kernel Name"), table.size(i, "Block x"), table.size(i, "Grid z"));
        board->second.rows.push_back({gpu_kernel(problem, {GpuPrecision::fp32, false}),
                                      gpu_kernel(problem, {GpuPrecision::fp32, false, tiling}),
                                      table.number(i, "Latency") / 1000, fits(i + 2)});
    }
    for (auto& [name, set] : boards) sets.push_back(std::move(set));
}

Problem convolution(const Table& table, std::size_t row) {
    const auto size = [&](const char* column) { return table.size(row, column); };
    const Size x = std::max<Size>(size("stride_w"), 1);
    const Size y = std::max<Size>(size("stride_h"), 1);
    return einsum("O[n,k,p,q] += I[n,c,y*p+r,x*q+s] * W[k,c,r,s]",
                  {{"n", size("n")},
                   {"k", size("k")},
                   {"c", size("c")},
                   {"r", size("r")},
                   {"s", size("s")},
                   {"x", x},
                   {"y", y},
                   {"p", (size("h") + 2 * size("pad_h") - size("r")) / y + 1},
                   {"q", (size("w") + 2 * size("pad_w") - size("s")) / x + 1}});
}

void read_deepbench(const std::string& path, bool gemms, std::vector<DataSet>& sets) {
    const std::string name = gemms ? "DeepBench V100, " : "DeepBench V100 convolutions, ";
    DataSet single{name + "fp32", "v100", 1530, 900, gemms};
    DataSet half{name + "fp16 tensor", "v100", 1530, 900, gemms};
    const Table table(path, "precision");
    for (std::size_t i = 0; i < table.rows(); ++i) {
        const bool tensor = table.text(i, "precision") != "fp32";
        const Problem problem =
            gemms ? gemm(table.size(i, "m"), table.size(i, "n"), table.size(i, "k")) : convolution(table, i);
        (tensor ? half : single)
            .rows.push_back(
                {.searched = gpu_kernel(problem, {tensor ? GpuPrecision::fp16 : GpuPrecision::fp32, tensor}),
                 .seconds = table.number(i, gemms ? "time_ms" : "fwd_ms") / 1000,
                 .fits = fits(i + 2)});
    }
    sets.push_back(std::move(single));
    sets.push_back(std::move(half));
}

/// The file has no header. Its lines read `64, 12288, 12288, 0.19ms, 101.7Tflops`.
DataSet read_llmcompass(const std::string& path) {
    DataSet set{"LLMCompass A100 80 GB, fp16 tensor", "a100", 1410, 2039};
    std::istringstream lines{std::string(input::Source::open(path).text())};
    for (std::string line; std::getline(lines, line);) {
        std::istringstream cells(line);
        Size m = 0;
        Size n = 0;
        Size k = 0;
        double milliseconds = 0;
        char comma = 0;
        if (!(cells >> m >> comma >> n >> comma >> k >> comma >> milliseconds))
            throw InputError("expected M, N, K and a time", {path, static_cast<int>(set.rows.size()) + 1, 1, line});
        set.rows.push_back(
            {.searched = gpu_kernel(gemm(m, n, k)), .seconds = milliseconds / 1000, .fits = fits(set.rows.size() + 1)});
    }
    return set;
}

}  // namespace

std::vector<DataSet> read_data_sets(const std::string& folder) {
    std::vector<DataSet> sets;
    read_neusight(folder + "/neusight_linear_v100_a100_h100.csv", sets);
    read_deepbench(folder + "/deepbench_v100_gemm.csv", true, sets);
    sets.push_back(read_llmcompass(folder + "/llmcompass_a100_matmul.csv"));
    read_deepbench(folder + "/deepbench_v100_conv.csv", false, sets);
    for (const DataSet& set : sets) {
        if (set.rows.size() < 5 || std::ranges::any_of(set.rows, [](const Measured& row) { return row.seconds <= 0; }))
            throw InputError(set.name + " needs five rows or more, with times above 0");
    }
    return sets;
}

}  // namespace tilebound::bench
