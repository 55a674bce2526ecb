#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "input/files.hpp"
#include "tilebound/tilebound.hpp"

using namespace tilebound;
using namespace tilebound::test;

namespace {

std::vector<std::string> shipped(const std::string& kind) {
    std::vector<std::string> names;
    for (const ShippedSpec& spec : shipped_specs()) {
        if (spec.kind == kind) names.push_back(spec.name);
    }
    return names;
}

/// The limit is on work, so that a slow machine passes and a mapspace that has grown does not.
Result proven(const std::string& hardware, const std::string& layer) {
    INFO(hardware << " with " << layer);
    const Spec spec = load({hardware, layer}, {.strict = true});
    // A sparse search ends at a gap, so it need only find a mapping.
    const bool dense = spec.sparsity.levels.empty();
    Result result =
        search(spec, {.time_limit = 600, .work_limit = dense ? 4'000'000 : 5'000, .mapspace = MapspaceKind::timeloop});
    if (dense) REQUIRE(result.search->status == SearchStatus::optimal);
    REQUIRE(result.search->status != SearchStatus::infeasible);
    return result;
}

Result proven_einsum(const std::string& hardware, const std::string& einsum, const std::string& sizes) {
    INFO(einsum << " at " << sizes);
    return proven(hardware, Folder().write("in.yaml", "einsum: " + einsum + "\ninstance: {" + sizes + "}"));
}

}  // namespace

TEST_CASE("every shipped layer has a mapping on every shipped design, proven on the dense ones", "[long]") {
    REQUIRE(shipped("architecture").size() >= 7);
    for (const std::string& hardware : shipped("architecture")) {
        for (const std::string& layer : shipped("problem")) proven(hardware, layer);
    }
}

TEST_CASE("every dense shipped layer comes within 1% of the full mapspace's best on every dense shipped design",
          "[long]") {
    for (const std::string& hardware : shipped("architecture")) {
        for (const std::string& layer : shipped("problem")) {
            INFO(hardware << " with " << layer);
            const Spec spec = load({hardware, layer});
            if (spec.sparsity.levels.empty()) CHECK(search(spec, {.time_limit = 600}).search->gap <= 0.01);
        }
    }
}

TEST_CASE("every shipped design maps strided, dilated, grouped and 3-D convolutions, and GEMMs of any shape",
          "[long]") {
    const std::vector<std::pair<std::string, std::string>> layers{
        {"O[M,Q,P] += W[M,C,S,R] * I[C,2*Q+S,2*P+R]", "M: 64, C: 3, P: 112, Q: 112, R: 7, S: 7"},
        {"O[M,Q,P] += W[M,C,S,R] * I[C,Q+12*S,P+12*R]", "M: 256, C: 320, P: 33, Q: 33, R: 3, S: 3"},
        {"O[G,M,Q,P] += W[G,M,C,S,R] * I[G,C,Q+S,P+R]", "G: 32, M: 8, C: 8, P: 28, Q: 28, R: 3, S: 3"},
        {"O[M,D,Q,P] += W[M,C,T,S,R] * I[C,D+T,Q+S,P+R]", "M: 32, C: 16, D: 4, P: 7, Q: 7, T: 3, R: 3, S: 3"},
        {"O[M] += W[M,C] * I[C]", "M: 50257, C: 768"},
        {"O[G,N,M] += W[G,M,C] * I[G,N,C]", "G: 12, N: 197, M: 197, C: 64"},
        {"O[i,j] += W[j,k] * I[i,k]", "i: 2048, j: 14336, k: 4096"},
    };
    for (const std::string& hardware : shipped("architecture")) {
        for (const auto& [einsum, sizes] : layers) proven_einsum(hardware, einsum, sizes);
    }
}

TEST_CASE("the weight-stationary designs have their published MACs, and a large GEMM keeps them all busy") {
    const std::vector<std::pair<std::string, std::int64_t>> designs{
        {"simba", 1024}, {"nvdla", 1024}, {"gemmini", 256}, {"tpu", 65536}};
    for (const auto& [hardware, macs] : designs) {
        INFO(hardware);
        const Result result = proven_einsum(hardware, "O[N,M] += W[M,C] * I[N,C]", "N: 4096, M: 8192, C: 2048");
        CHECK(result.compute.instances == macs);
    }
}

TEST_CASE("the sparse tensor core runs a compute-bound 2:4 GEMM in half the cycles of a dense one") {
    const auto cycles = [](const std::string& layer) {
        return search(load({"sparse-tensor-core", layer}), {.objective = Objective::delay,
                                                            .time_limit = 600,
                                                            .work_limit = 400'000,
                                                            .mapspace = MapspaceKind::timeloop})
            .cycles;
    };
    // The first tile and the last take a few cycles to move.
    const std::int64_t steps = std::int64_t{1024} * 768 * 3072 / 256;
    CHECK(cycles("gpt2-ffn") == Approx(steps).epsilon(1e-4));
    CHECK(cycles("gpt2-ffn-sparse") == Approx(steps / 2.0).epsilon(1e-4));
}
