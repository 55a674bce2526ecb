// Number formats in single layers, networks, fused groups and chips. Every figure follows from docs/hardware.md.
#include "common/catch.hpp"
#include "common/folder.hpp"
#include "network/models.hpp"
#include "tilebound/tilebound.hpp"

namespace tilebound::testing {
namespace {

const std::string small_gemm = R"(einsum: "Outputs[N,M] += Weights[M,C] * Inputs[N,C]"
instance: {N: 8, M: 16, C: 64}
)";

Precision formats(const std::string& values, const std::string& weights = "") {
    const auto format = [](const std::string& name) {
        return name.empty() ? std::nullopt : std::optional(number_format(name));
    };
    return {format(values), format(weights)};
}

Spec gemm_on(const std::string& design) { return load({design, "gemm"}, {.texts = {{"gemm", small_gemm}}}); }

Spec with_formats(const std::string& listed) {
    const std::string design = R"(architecture:
  version: 0.4
  nodes:
    - !Container {name: system, attributes: {datawidth: 8, area: 0}}
    - !Component {name: DRAM, class: DRAM, attributes: {width: 8, energy: 1}}
    - !Component {name: MAC, class: intmac, attributes: {energy: 3, formats: )" +
                               listed + "}}\n";
    return load({"design", "gemm"}, {.strict = true, .texts = {{"design", design}, {"gemm", small_gemm}}});
}

const TensorResult& kept_in(const Result& result, const std::string& level, const std::string& tensor) {
    const auto& tensors = result.levels.at(index_named(result.levels, level).value()).tensors;
    return tensors.at(index_named(tensors, tensor).value());
}

Result quickly_mapped(const Spec& spec) { return search(spec, {.work_limit = 2000}); }

TEST_CASE("A format takes its word and its share of a block's scale") {
    for (const auto& [name, bits, stored] : {std::tuple{"12", 12, 12.0},
                                             {"BF16", 16, 16},
                                             {"tf32", 32, 32},
                                             {"mxfp4", 4, 4 + 8.0 / 32},
                                             {"mxfp8", 8, 8 + 8.0 / 32},
                                             {"nvfp4", 4, 4 + 8.0 / 16},
                                             {"nf4", 4, 4 + 32.0 / 64},
                                             {"nf4-dq", 4, 4 + 8.0 / 64 + 32.0 / 64 / 256},
                                             {"int4-g128", 4, 4 + 16.0 / 128}}) {
        CAPTURE(name);
        const NumberFormat format = number_format(name);
        CHECK(format.bits == bits);
        CHECK(bits + format.scale_bits == stored);
    }
    for (const char* name : {"", "0", "65", "fp", "int-4", "int4-g", "int4-g0", "mxfp5", "8 "})
        CHECK_THROWS_AS(number_format(name), InputError);
}

TEST_CASE("A compute unit runs its operands in the narrowest format that holds them all, or in passes") {
    for (const auto& [design, values, weights, rate, energy] : {std::tuple{"tpu", "int8", "", 1.0, 1.0},
                                                                {"tpu", "int4", "", 1, 1},
                                                                {"tpu", "int16", "int8", 0.5, 2},
                                                                {"tpu", "int16", "", 0.25, 4},
                                                                {"tpu", "", "16", 0.5, 2},
                                                                {"ipu", "fp32", "", 0.25, 4},
                                                                {"nvdla", "int8", "", 2, 0.5},
                                                                {"nvdla", "fp8", "", 1, 1},
                                                                {"h100", "fp8", "", 2, 0.42},
                                                                {"h100", "int4", "", 2, 0.42},
                                                                {"h100", "fp16", "int4", 1, 1},
                                                                {"h100", "", "mxfp4", 1, 1},
                                                                {"a100", "fp8", "", 1, 1},
                                                                {"a100", "32", "", 1.0 / 16, 3.03},
                                                                {"a100", "tf32", "fp16", 0.5, 2},
                                                                {"v100", "bf16", "", 1.0 / 8, 3.03}}) {
        CAPTURE(design, values, weights);
        const Spec own = gemm_on(design);
        const Compute compute = with_precision(own, formats(values, weights)).architecture.compute;
        CHECK(compute.rate == Approx(rate));
        CHECK(compute.compute_pj == Approx(own.architecture.compute.compute_pj * energy));
    }
}

TEST_CASE("A GPU's formats have the rates of its device") {
    for (const char* name : {"v100", "a100", "h100"}) {
        const Gpu gpu = load_gpu({name}).gpu;
        for (std::size_t i = 0; i < gpu_precision_names.size(); ++i) {
            const auto precision = static_cast<GpuPrecision>(i);
            const double peak =
                gpu.tensor_macs_per_cycle(precision) > 0 ? gpu.peak_tensor_flops(precision) : gpu.peak_flops(precision);
            if (peak == 0) continue;
            CAPTURE(name, to_text(precision));
            CHECK(with_precision(gemm_on(name), formats(std::string(to_text(precision)))).architecture.compute.rate ==
                  Approx(peak / gpu.peak_tensor_flops(GpuPrecision::fp16)));
        }
    }
}

TEST_CASE("A unit that lists its formats has their figures, and refuses any other") {
    const Spec own = with_formats("{int4: {rate: 4, energy: 0.5}, fp16: {rate: 1 / 8, energy_scale: 5}, int12: {}}");
    for (const auto& [values, steps, pj] :
         {std::tuple{"int4", 0.25, 0.5}, {"int8", 1, 3}, {"int12", 1, 3}, {"fp16", 8, 15}}) {
        CAPTURE(values);
        const Result result = quickly_mapped(with_precision(own, formats(values)));
        CHECK(result.compute.cycles == Approx(8 * 16 * 64 * steps));
        CHECK(result.compute.energy_pj - result.compute.leak_pj == Approx(8 * 16 * 64 * pj));
        CHECK_FALSE(result.compute.source.empty());
    }
    for (const char* values : {"fp32", "bf16", "int16", "17"})
        CHECK_THROWS_WITH(with_precision(own, formats(values)), mentions("its formats are int4, fp16, int12, 8"));
    CHECK_THROWS_WITH(with_precision(with_precision(own, formats("int4")), formats("int4")), mentions("already"));
}

TEST_CASE("A malformed list of formats is refused") {
    for (const auto& [listed, message] : {std::pair{"{fp: 1}", "unknown format"},
                                          {"{int4: 0}", "above 0"},
                                          {"{int4: {rat: 2}}", "rate"},
                                          {"{int4: {energy: -1}}", "energy"},
                                          {"{int4: {energy: 1, energy_scale: 1}}", "not both"},
                                          {"{fp4: 2, mxfp4: 4}", "one format"},
                                          {"[int4]", "formats"}}) {
        CAPTURE(listed);
        CHECK_THROWS_WITH(with_formats(listed), mentions(message));
    }
}

TEST_CASE("A precision holds at every level, and sums stay as wide as the design or the format has them") {
    for (const auto& [name, bits, sum_bits] :
         {std::tuple{"int4", 4, 24}, {"mxfp8", 8, 24}, {"fp16", 16, 24}, {"int16", 16, 32}, {"fp32", 32, 32}}) {
        CAPTURE(name);
        const Spec spec = with_precision(gemm_on("simba"), formats(name));
        const Result result = quickly_mapped(spec);
        REQUIRE_FALSE(result.levels.empty());
        for (const LevelResult& level : result.levels) {
            for (const TensorResult& tensor : level.tensors) {
                CHECK(tensor.word_bits == (level.name == "Accumulator" ? sum_bits : bits));
                if (tensor.sums) CHECK(tensor.sums->unfinished_bits == Approx(std::max<double>(sum_bits, bits)));
            }
        }
        const Result executed = simulate(spec, result.mapping).result;
        for (std::size_t i = 0; i < result.levels.size(); ++i) {
            const LevelResult& level = executed.levels.at(i);
            CHECK(level.energy_pj - level.leak_pj == Approx(result.levels[i].energy_pj - result.levels[i].leak_pj));
        }
    }
    const Result narrow = quickly_mapped(with_precision(gemm_on("h100"), formats("fp8")));
    CHECK(kept_in(narrow, "Registers", "Outputs").word_bits == 8);
    CHECK(kept_in(narrow, "Registers", "Outputs").sums.value().unfinished_bits == 16);
}

TEST_CASE("A layer costs the same alone and in a network") {
    const Precision precision = formats("fp16", "nf4");
    const Result alone = search(with_precision(gemm_on("gemmini"), precision));
    const NetworkResult network = map_network(
        load_network({"gemmini", Folder().write("gemm.yaml", small_gemm)}, {}, {precision.values, precision.weights}));
    CHECK(network.search.value == Approx(alone.search.value().value));
    CHECK(network.outer_bytes == (16 * 64 * 4.5 + (8 * 64 + 8 * 16) * 16) / 8);
    CHECK(network.settings.weight_precision == precision.weights);
}

TEST_CASE("A fused value takes room for its scales") {
    const auto occupancy = [](const char* name) {
        Workload workload = Builder().stream("B[p] += A[p]", {{"p", 64}}).stream("C[p] += B[p]", {{"p", 64}}).done();
        workload.values.at(index_named(workload.values, "B").value()).bits = number_format(name);
        NetworkSpec spec = on(small_design(128), workload);
        spec.mapping = {.resident = {"B"}};
        return map_network(spec).fusion.value().groups.at(0).occupancy;
    };
    CHECK(occupancy("int4-g8") - occupancy("int4") == Approx(64 * 2.0 / (128 * 8)));
}

TEST_CASE("A chip moves its weights with their scales, and computes at their rate") {
    const auto placed = [](const char* values, const char* weights) {
        const Precision precision = formats(values, weights);
        const NetworkSpec spec = load_network({"wormhole", Folder().write("gemm.yaml", small_gemm)}, {},
                                              {precision.values, precision.weights});
        return map_network(spec, {.search = {.work_limit = 2000}, .chip = {.cores = 1}});
    };
    const NetworkResult plain = placed("fp8", "fp4");
    const NetworkResult scaled = placed("fp8", "nvfp4");
    CHECK(scaled.outer_bytes - plain.outer_bytes == Approx(16 * 64 * 0.5 / 8));
    CHECK(scaled.chip.value().noc_bytes - plain.chip.value().noc_bytes == Approx(16 * 64 * 0.5 / 8));
    CHECK(plain.utilization == Approx(8 * 16 * 64 / (2.0 * 1024 * real(plain.cycles))));
}

TEST_CASE("The KV cache has a precision of its own, which a model without one refuses") {
    const Folder folder;
    const std::string layers = "layers: [{einsum: 'S[t] += K[t,d] * Q[d]'}], sizes: {t: 32, d: 8}}";
    const WorkloadOptions options{.precision = 16, .kv_precision = 4};
    const NetworkSpec spec =
        load_network({"tpu", folder.write("cached.yaml", "network: {caches: [K], " + layers)}, {}, options);
    CHECK(map_network(spec).outer_bytes == (32 * 8 * 4 + (8 + 32) * 16) / 8.0);
    CHECK_THROWS_WITH(load_network({"tpu", folder.write("plain.yaml", "network: {" + layers)}, {}, options),
                      mentions("no KV cache"));
}

}  // namespace
}  // namespace tilebound::testing
