#include <array>
#include <cmath>

#include "input/files.hpp"
#include "tilebound/gpu.hpp"
#include "tilebound/gpu_device.hpp"
#include "tilebound/search.hpp"

using namespace tilebound;
using namespace tilebound::test;
using enum GpuPrecision;

namespace {

/// To the three digits that are published.
bool near_published(double value, double published) { return std::abs(value / published - 1) < 0.005; }

std::string text_of(const std::string& name) {
    for (const ShippedSpec& spec : shipped_specs()) {
        if (spec.name == name) return spec.text;
    }
    return "";
}

/// At the peak clock.
double architecture_tflops(const std::string& name, const LoadOptions& options) {
    const Architecture design = load({name, "gpt2-ffn"}, options).architecture;
    return 2e-12 * static_cast<double>(design.compute.instances) / design.cycle_seconds /
           load_gpu({name}, options).gpu.sustained_clock;
}

}  // namespace

TEST_CASE("the shipped GPUs have their published peaks and sizes") {
    struct Published {
        std::string name;
        std::map<GpuPrecision, double> lanes;
        std::map<GpuPrecision, double> tensor;
        double gbps;
        std::int64_t l2_mib;
        std::int64_t shared_kib;
    };
    const std::vector<Published> devices{
        {"v100", {{fp64, 7.8}, {fp32, 15.7}, {fp16, 31.4}}, {{fp16, 125}}, 900, 6, 96},
        {"a100",
         {{fp64, 9.7}, {fp32, 19.5}, {fp16, 78}, {bf16, 39}},
         {{fp64, 19.5}, {tf32, 156}, {fp16, 312}, {bf16, 312}, {int8, 624}, {int4, 1248}},
         1555,
         40,
         164},
        {"h100",
         {{fp64, 33.5}, {fp32, 66.9}, {fp16, 133.8}, {bf16, 133.8}},
         {{fp64, 66.9}, {tf32, 494.7}, {fp16, 989.4}, {bf16, 989.4}, {int8, 1978.9}},
         3352,
         50,
         228},
    };
    for (const Published& device : devices) {
        INFO(device.name);
        const Gpu gpu = load_gpu({device.name}, {.strict = true}).gpu;
        CHECK(gpu.name == device.name);
        for (const auto& [precision, tflops] : device.lanes)
            CHECK(near_published(gpu.peak_flops(precision), tflops * 1e12));
        for (const auto& [precision, tflops] : device.tensor)
            CHECK(near_published(gpu.peak_tensor_flops(precision), tflops * 1e12));
        CHECK(gpu.peak_tensor_flops(fp32) == 0);
        CHECK(near_published(gpu.dram_bytes_per_second(), device.gbps * 1e9));
        CHECK(gpu.l2.bytes == device.l2_mib * 1024 * 1024);
        CHECK(gpu.shared.bytes == device.shared_kib * 1024);
        CHECK(near_published(architecture_tflops(device.name, {.strict = true}), device.tensor.at(fp16)));
    }
}

TEST_CASE("a GEMM that divides among the SMs is mapped at the tensor cores' peak") {
    const Folder folder;
    const std::string gemm = folder.write("gemm.yaml",
                                          "einsum: O[N,M] += W[M,C] * I[N,C]\n"
                                          "instance: {N: 128 * sms, M: 4096, C: 1024}");
    for (const char* name : {"v100", "a100", "h100"}) {
        INFO(name);
        CHECK(search(load({name, gemm}), {.objective = Objective::delay, .time_limit = 600, .work_limit = 2'000'000})
                  .utilization == 1);
    }
}

TEST_CASE("a define changes the model's GPU and the architecture alike") {
    const LoadOptions options{.strict = true,
                              .defines = {{"sms", "132"}, {"clock_mhz", "1000"}, {"dram_gbps", "2000"}}};
    const Gpu gpu = load_gpu({"a100"}, options).gpu;
    CHECK(gpu.peak_tensor_flops(fp16) == 2 * 1024 * 132 * 1e9);
    CHECK(gpu.dram.bytes_per_cycle == 2000);
    CHECK(near_published(architecture_tflops("a100", options), 2 * 1024 * 132 * 1e-3));
}

TEST_CASE("a GPU needs no architecture, and comes with the problem of its files") {
    const std::string whole_spec = text_of("v100");
    const Folder folder;
    const std::string file = folder.write("gpu.yaml", whole_spec.substr(0, whole_spec.find("compound_components")));
    CHECK(!load_gpu({file}).problem);
    const GpuSpec spec = load_gpu({file, "gpt2-ffn"}, {.strict = true});
    CHECK(spec.gpu.sms == 80);
    CHECK(spec.problem.value_or(Problem()).name == "gpt2-ffn");
}

TEST_CASE("a fault in the gpu section is named with its line") {
    const std::vector<std::array<std::string, 3>> faults{
        {"version: 1", "version: 2", "the only version of 'gpu'"},
        {"sms: 80", "sms: 0", "sms must be a whole number from 1"},
        {"sms: 80", "sms: 80.5", "sms must be a whole number from 1"},
        {"clock_mhz: 1530", "clock_mhz: -1", "clock_mhz must be a number"},
        {"mshrs: mshrs", "mshrs: mshr * 2", "mshr"},
        {"fp32: 64, ", "", "'lanes' has no 'fp32'"},
        {"gbps: dram_gbps", "gbps: 1, bytes_per_cycle: 1", "needs one of"},
        {"greedy-then-oldest", "round-robbin", "round-robin"},
        {"{fp16: 512}", "512", "a map of figures"},
        {"{fp16: 512}", "{fp61: 512}", "fp61"},
    };
    for (const auto& [from, to, message] : faults) {
        const Folder folder;
        const std::string file = folder.write("gpu.yaml", edited(text_of("v100"), from, to));
        CHECK_THROWS_WITH(load_gpu({file}, {.strict = true}), mentions("gpu.yaml:") && mentions(message));
    }
    CHECK_THROWS_WITH(load_gpu({"eyeriss"}), mentions("no file has a 'gpu' section"));
}

TEST_CASE("a large GEMM in fp8 takes about half the time of one in fp16, and a device without fp8 refuses it") {
    const Problem gemm = einsum("C[m,n] += A[m,k] * B[k,n]", {{"m", 8192}, {"n", 8192}, {"k", 8192}});
    const auto seconds = [&](const char* device, GpuPrecision precision) {
        return predict(gpu_kernel(gemm, {.precision = precision}), load_gpu({device}).gpu).seconds;
    };
    CHECK(seconds("h100", fp8) / seconds("h100", fp16) == Approx(0.5).epsilon(0.15));
    CHECK_THROWS_AS(seconds("a100", fp8), InputError);
}

TEST_CASE("with few channels, Winograd's method pays only in one kernel, and by less than its factor 2.25") {
    const Gpu gpu = load_gpu({"v100"}).gpu;
    const Problem layer = einsum("O[n,m,p,q] += W[m,c,r,s] * I[n,c,p+r,q+s]",
                                 {{"n", 32}, {"m", 32}, {"c", 32}, {"p", 112}, {"q", 112}, {"r", 3}, {"s", 3}});
    const double at_peak = 2.0 * 32 * 32 * 32 * 112 * 112 * 9 / gpu.peak_flops(fp32);
    const double seconds = predict(gpu_kernel(layer, {.precision = fp32, .tensor_cores = false}), gpu).seconds;
    CHECK((seconds < at_peak && seconds > at_peak / 2.25));
}

TEST_CASE("only a 3 x 3 convolution of stride 1 beats the peak of the lanes, and by less than Winograd's factor 4") {
    const Gpu gpu = load_gpu({"v100"}).gpu;
    for (const auto& [stride, taps] : {std::pair{1, 3}, {2, 3}, {1, 5}}) {
        const std::string step = std::to_string(stride);
        const Problem layer =
            einsum("O[n,m,p,q] += W[m,c,r,s] * I[n,c," + step + "*p+r," + step + "*q+s]",
                   {{"n", 32}, {"m", 512}, {"c", 512}, {"p", 28}, {"q", 28}, {"r", taps}, {"s", taps}});
        const double at_peak = 2.0 * 32 * 512 * 512 * 28 * 28 * taps * taps / gpu.peak_flops(fp32);
        const double seconds = predict(gpu_kernel(layer, {.precision = fp32, .tensor_cores = false}), gpu).seconds;
        CHECK((seconds < at_peak) == (stride == 1 && taps == 3));
        CHECK(seconds > at_peak / 4);
    }
}
