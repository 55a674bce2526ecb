// Profiles in each layout, against figures worked by hand.
#include "tilebound/roofline.hpp"

#include <algorithm>

#include "common/browser.hpp"
#include "common/catch.hpp"
#include "common/folder.hpp"
#include "support/process.hpp"

using namespace tilebound;

namespace {

/// Each is a name, a unit and a value.
using Rows = std::vector<std::array<std::string, 3>>;

const std::string header = "\"ID\",\"Kernel Name\",\"CC\",\"Metric Name\",\"Metric Unit\",\"Metric Value\"\n";

std::string instruction(const std::string& name) { return "sm__sass_thread_inst_executed_op_" + name + "_pred_on.sum"; }

/// 2 ms, 9e6 FLOPs of fp32, and 8, 4 and 3 MB.
const Rows usual{{"sm__cycles_elapsed.avg", "cycle", "2,000,000.00"},
                 {"sm__cycles_elapsed.avg.per_second", "cycle/nsecond", "1.00"},
                 {instruction("fadd"), "inst", "1,000,000"},
                 {instruction("fmul"), "inst", "2e6"},
                 {"smsp__sass_thread_inst_executed_op_ffma_pred_on.sum", "inst", "3,000,000"},
                 {"l1tex__t_bytes.sum", "Mbyte", "8"},
                 {"lts__t_sectors.sum", "sector", "125,000"},
                 {"dram__bytes_read.sum", "Kbyte", "2,000"},
                 {"dram__bytes_write.sum", "Mbyte", "1.00"}};

Rows usual_and(const Rows& more) {
    Rows rows = usual;
    rows.insert(rows.end(), more.begin(), more.end());
    return rows;
}

std::string launch(const Rows& rows, const std::string& start = R"("0","k","8.9")") {
    std::string text;
    for (const auto& row : rows) {
        text += start;
        for (const std::string& cell : row) text.append(",\"").append(cell).append("\"");
        text += "\n";
    }
    return text;
}

std::string wide(const Rows& rows) {
    std::array<std::string, 3> lines{"ID,Kernel Name", ",", "0,k"};
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < 3; ++i) lines.at(i) += ",\"" + row.at(i) + "\"";
    }
    return lines[0] + "\n" + lines[1] + "\n" + lines[2] + "\n";
}

std::string in_german(std::string text) {
    bool quoted = false;
    bool number = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        char& letter = text[i];
        if (letter == '"') {
            quoted = !quoted;
            number = quoted && text[i + 1] >= '0' && text[i + 1] <= '9';
        } else if (letter == ',' || (number && letter == '.')) {
            letter = !quoted ? ';' : letter == ',' ? '.' : ',';
        }
    }
    return text;
}

std::string in_utf16(const std::string& text) {
    std::string bytes = "\xFF\xFE";
    for (const char letter : text) bytes += letter == '\n' ? std::string("\r\0\n\0", 4) : std::string{letter, '\0'};
    return bytes;
}

Roofline read(const std::string& text, const RooflineOptions& options = {}) {
    const Folder folder;
    return roofline({folder.write("profile.csv", text)}, options);
}

void expect_usual(const std::string& text, int launches = 1) {
    const Roofline result = read(text);
    REQUIRE(result.kernels.size() == 1);
    const RooflineKernel& kernel = result.kernels[0];
    CHECK(kernel.launches == launches);
    CHECK(kernel.seconds.value_or(0) == Approx(2e-3 * launches));
    CHECK(kernel.flops == 9e6 * launches);
    CHECK(kernel.amounts.of(Roof::l1) == 8e6 * launches);
    CHECK(kernel.amounts.of(Roof::l2) == 4e6 * launches);
    CHECK(kernel.amounts.of(Roof::dram) == 3e6 * launches);
}

}  // namespace

TEST_CASE("Every layout and way of saving gives the same figures") {
    const std::string plain = header + launch(usual);
    expect_usual(plain);
    expect_usual(wide(usual));
    expect_usual(in_german(plain));
    CHECK(read("Metric Name,dram__bytes.sum\n0,64.0\n1,32.0\n").kernels.at(1).amounts.of(Roof::dram) == 32);
    expect_usual(in_german(wide(usual)));
    expect_usual(in_utf16(plain));
    expect_usual("\xEF\xBB\xBF==PROF== Connected\nsay \"1, 2\n" + plain + "==PROF== Disconnected\ndone, ok");
    expect_usual("Kernel Name,Invocations,Metric Name,Metric Unit,Average\n" + launch(usual, "k,3"), 3);
}

TEST_CASE("Launches of a kernel are summed across joined profiles and blocks of the file") {
    std::string text;
    for (int i = 0; i < 500; ++i) text += header + launch(usual) + launch(usual, "1,k,8.9");
    expect_usual(text, 1000);
    expect_usual(in_utf16(text), 1000);
    CHECK(read(text, {.per_launch = true}).kernels.size() == 1000);
}

TEST_CASE("A metric that is absent or n/a is named, and is not zero") {
    const Roofline result = read(header + launch({{"Duration", "usecond", "5"},
                                                  {"Memory Throughput", "Gbyte/second", "2"},
                                                  {"Memory Throughput", "%", "50"},
                                                  {"lts__t_bytes.sum", "byte", "n/a"}}));
    const RooflineKernel& kernel = result.kernels.at(0);
    CHECK(kernel.amounts.of(Roof::dram).value_or(0) == Approx(1e4));
    CHECK(!kernel.flops);
    CHECK(!kernel.amounts.of(Roof::l2));
    CHECK(std::count(kernel.missing.begin(), kernel.missing.end(), "lts__t_bytes.sum") == 1);
    CHECK_THAT(to_json(result), mentions(R"("flops":null)"));
}

TEST_CASE("A reading that would be guessed or left out is refused at its line") {
    const std::string whole = header + launch(usual);
    const std::vector<std::pair<std::string, std::string>> cases{
        {header + launch({{"dram__bytes.sum", "bushel", "5"}}), "csv:2:43: error: unknown unit 'bushel'"},
        {header + launch({{"dram__bytes.sum", "byte", "5x"}}), "csv:2:41: error: expected a number from 0 up"},
        {header + launch({{"dram__bytes.sum", "byte", "-5"}}), "csv:2:41: error: expected a number from 0 up"},
        {in_german(header + launch({{"dram__bytes.sum", "byte", "1,234"}})), "csv:2:1: error: '1.234' could be"},
        {whole.substr(0, whole.size() - 4), "csv:10:1: error: this row is cut short"},
        {whole + "1,k,8.9,dram__bytes.sum", "csv:11:1: error: this row is cut short"},
    };
    for (const auto& [text, message] : cases) CHECK_THROWS_WITH(read(text), mentions(message));
    expect_usual(whole + "==PROF== Connected\n1,0.53\n" + header);
    CHECK(read(header + launch({{"dram__bytes.sum", "byte", "1,234"}})).kernels.at(0).amounts.of(Roof::dram) == 1234);
}

TEST_CASE("A failed profile names its cause, and a failed launch is left out") {
    const std::string failed = launch({{"gpu__time_duration.sum", "ns", "nan"}}, "1,k,8.9");
    CHECK_THROWS_WITH(read("==ERROR== LaunchFailed\n" + header + failed), mentions("LaunchFailed"));
    CHECK_THROWS_WITH(read("==WARNING== No kernels were profiled.\n"), mentions("No kernels"));
    CHECK_THROWS_WITH(read(""), mentions("no table"));
    expect_usual(header + launch(usual) + failed);
}

TEST_CASE("The file's ceilings come before a spec's, which run at the profiled clock") {
    const Rows rows = usual_and(
        {{"dram__bytes.sum.peak_sustained", "byte/cycle", "4"}, {"dram__cycles_elapsed.avg.per_second", "Mhz", "750"}});
    const RooflineKernel kernel = read(header + launch(rows, "0,k,8.0")).kernels.at(0);
    CHECK(kernel.bottleneck == Roof::dram);
    CHECK(kernel.share.value_or(0) == Approx(3e6 / 2e-3 / 3e9));
    CHECK(kernel.ceilings.of(Roof::fp32).value_or(0) == Approx(108 * 64 * 2 * 1e9));
}

TEST_CASE("Tensor FLOPs follow the device, the name, the option, and above all the counters of operations") {
    const auto flops = [](const std::string& start, Rows more = {}, std::optional<double> factor = {}) {
        more.push_back({"sm__inst_executed_pipe_tensor.sum", "inst", "10"});
        return read(header + launch(usual_and(more), start), {.tensor_factor = factor})
            .kernels.at(0)
            .amounts.of(Roof::tensor);
    };
    CHECK(flops("0,k,7.0") == 5120);
    CHECK(flops("0,ampere_s1688gemm,8.0") == 20480);
    CHECK(flops("0,ampere_s16816gemm,8.0") == 40960);
    CHECK(flops("0,k,8.0", {}, 7) == 70);
    CHECK(!flops("0,k,"));
    CHECK(flops("0,k,8.0", {{instruction("hfma"), "inst", "320"}}) == 0);
    CHECK(flops("0,k,8.0", {{instruction("hfma"), "inst", "291"}}) == 0);
    CHECK(flops("0,k,9.0", {{"sm__ops_path_tensor_src_fp16.sum", "", "900"},
                            {"sm__ops_path_tensor_src_fp16_dst_fp32.sum", "", "900"},
                            {"sm__ops_path_tensor_src_bf16_dst_fp32.sum", "", "50"}}) == 950);
}

TEST_CASE("From Hopper on, only the counters of operations make a count of FLOPs complete") {
    const auto is_complete = [](const std::string& capability, Rows more) {
        for (const char* name : {"dadd", "dmul", "dfma", "hadd", "hmul", "hfma"})
            more.push_back({instruction(name), "inst", "0"});
        return read(header + launch(usual_and(more), "0,k," + capability)).kernels.at(0).flops_complete;
    };
    for (const char* instructions : {"0", "10"}) {
        CHECK(is_complete("8.0", {{"sm__inst_executed_pipe_tensor.sum", "inst", instructions}}));
        CHECK(!is_complete("9.0", {{"sm__inst_executed_pipe_tensor.sum", "inst", instructions}}));
    }
    CHECK(is_complete("9.0", {{"sm__ops_path_tensor_src_fp16.sum", "", "900"}}));
    CHECK(!is_complete(
        "9.0", {{"sm__ops_path_tensor_src_fp16.sum", "", "0"}, {"sm__inst_executed_pipe_tensor.sum", "inst", "10"}}));
    CHECK_THAT(ncu_command({"app"}), mentions("sm__ops_path_tensor_src_fp8.sum"));
}

TEST_CASE("A saved result is overlaid, and names stay text in the chart and the page") {
    const Folder folder;
    const std::string saved = folder.write("npu.json", R"({"format": 1, "cycles": 100, "computes": 800,
        "cycle_seconds": 1e-9, "problem": {"name": "gemm"}, "compute": {"built": 16},
        "levels": [{"name": "DRAM", "built": 1, "word_bits": 16, "bandwidth": 4,
                    "tensors": {"A": {"reads": 30, "fills": 0, "updates": 20, "word_bits": 16}}}]})");
    const Roofline result = read(header + launch(usual, "0,=k<script>&,8.0"), {.overlays = {saved}});
    const RooflineOverlay& overlay = result.overlays.at(0);
    CHECK(overlay.flops == 1600);
    CHECK(overlay.peak_flops == Approx(32e9));
    CHECK(overlay.levels.at(0).bytes == 100);
    CHECK(overlay.levels.at(0).bytes_per_second.value_or(0) == Approx(8e9));
    CHECK_THROWS_WITH(read("", {.overlays = {folder.write("other.json", "{}")}}), mentions("not the JSON result"));

    save(result, folder.path());
    CHECK_THAT(folder.read("roofline.svg"), mentions("=k&lt;script&gt;&amp;"));
    CHECK_THAT(folder.read("roofline.csv"), mentions("'=k"));
    if (const auto findings = in_browser(folder.read("report.html"))) {
        CHECK_THAT(*findings, mentions(R"("problems":[])"));
        CHECK_THAT(*findings, mentions("Hierarchical roofline"));
    }
}

TEST_CASE("A GPU prediction is overlaid with no ceilings, and a sparse result with its metadata") {
    const Folder folder;
    const std::string gpu = folder.write("h100.json", R"({"format": 1, "name": "gemm", "seconds": 0.5, "flops": 900,
        "bytes": {"dram": 10, "l2": 30, "l1": 0, "shared": 70}})");
    const std::string sparse = folder.write("npu.json", R"({"format": 1, "cycles": 100, "computes": 800,
        "cycle_seconds": 1e-9, "problem": {"name": "gemm"}, "compute": {"built": 16},
        "levels": [{"name": "DRAM", "bandwidth": null, "tensors": {"A": {"reads": 30, "fills": 0, "updates": 0,
                    "word_bits": 16, "sparse": {"metadata_bits": {"reads": 80, "fills": 0, "updates": 0}}}}}]})");
    const Roofline result = read(header + launch(usual, "0,k,8.0"), {.overlays = {gpu, sparse}});
    const RooflineOverlay& overlay = result.overlays.at(0);
    CHECK(overlay.flops == 900);
    CHECK(overlay.levels.size() == 2);
    CHECK(overlay.levels.at(1).bytes == 30);
    CHECK_THAT(to_text(result), mentions("h100: gemm, as modelled: 500.0 ms at 1.800 kFLOP/s\n"));
    CHECK(result.overlays.at(1).levels.at(0).bytes == 70);
}

TEST_CASE("A shell reads the program's words in the ncu command as they were given") {
    const std::string script =
        "ncu() { shift 9; printf '[%s]' \"$@\"; }; " + ncu_command({"my app", "it's $HOME; *", ""});
    CHECK(run_process({"sh", "-c", script}, "", {}).out == "[my app][it's $HOME; *][]");
}
