#include <numeric>

#include "common/catch.hpp"
#include "manycore/experts.hpp"
#include "manycore/flows.hpp"
#include "network/models.hpp"
#include "support/random.hpp"

using namespace tilebound;
using namespace tilebound::testing;

namespace {

constexpr std::array schedules{Schedule::kernel, Schedule::pipeline, Schedule::bsp};

NetworkSpec on_mesh(Workload workload, Count side, Count sram) {
    NetworkSpec spec = on(small_design(sram), std::move(workload));
    spec.chip = {.columns = side, .rows = side, .link = {4, 1, 0.5}, .ports = {{{0, 0}, 1}}};
    return spec;
}

NetworkResult placed(const NetworkSpec& spec, Schedule schedule, Count inputs = 1) {
    return map_network(spec, {.chip = {.schedule = schedule, .inputs = inputs}});
}

/// D = (B + C) * E, where T is the sum.
Workload sum_then_product() {
    Workload workload = Builder()
                            .stream("T[n,c] += B[n,c] * C[n,c]", {{"n", 16}, {"c", 8}})
                            .add("D[n,m] += E[m,c] * T[n,c]", {{"n", 16}, {"m", 8}, {"c", 8}})
                            .done();
    workload.values[index_named(workload.values, "E").value()].kind = Value::Kind::weight;
    return workload;
}

Workload with_weights(Workload workload) {
    for (Value& value : workload.values) {
        if (std::string("UVWD").find(value.name) != std::string::npos) value.kind = Value::Kind::weight;
    }
    return workload;
}

Count in_memory(const NetworkResult& result, const std::string& tensor) {
    Count words = 0;
    for (const LayerResult& layer : result.layers) {
        for (const TensorResult& moved : layer.result.levels.front().tensors)
            words += moved.name == tensor ? moved.reads + moved.updates : 0;
    }
    return words;
}

}  // namespace

TEST_CASE("A chip of one core gives the plain network's result") {
    for (const Workload& workload : {feed_forward(), attention(), residual_block()}) {
        const NetworkResult plain = map_network(on(small_design(48), workload), {.fuse = false});
        const NetworkResult chip = map_network(on_mesh(workload, 1, 48));
        CHECK(chip.cycles == plain.cycles);
        CHECK(chip.energy_pj == Approx(plain.energy_pj));
        CHECK(chip.outer_bytes == plain.outer_bytes);
        CHECK(chip.area_um2 == plain.area_um2);
    }
}

TEST_CASE("A pipeline moves no intermediate through DRAM, and the kernel schedule does") {
    const NetworkSpec spec = on_mesh(sum_then_product(), 2, 1024);
    CHECK(in_memory(placed(spec, Schedule::kernel), "T") >= 2 * 16 * 8);
    for (const Schedule schedule : {Schedule::pipeline, Schedule::bsp}) {
        const NetworkResult result = placed(spec, schedule);
        CHECK(in_memory(result, "T") == 0);
        CHECK(in_memory(result, "E") == 0);
        CHECK(result.outer_bytes == 3 * 16 * 8);
    }
    CHECK(placed(spec, Schedule::pipeline).chip->placements.back().stage == 1);
}

TEST_CASE("A pipeline takes the sum of its stages, and then its slowest stage for each further input") {
    NetworkSpec spec = on_mesh(sum_then_product(), 2, 1024);
    spec.chip->ports.front().bandwidth = spec.chip->link.bandwidth = 100;
    const Count inputs = 50;
    const NetworkResult result = placed(spec, Schedule::pipeline, inputs);
    REQUIRE(result.layers.size() == 2);
    REQUIRE(result.layers[0].runs == inputs);
    const Count first = result.layers[0].result.cycles / inputs;
    const Count second = result.layers[1].result.cycles / inputs;
    CHECK(result.cycles == first + second + (inputs - 1) * std::max(first, second));
    CHECK(result.chip->timeline.back().spans.back().end == static_cast<double>(result.cycles));
}

TEST_CASE("Every schedule keeps the operations, adds up, fits each SRAM, and loads no link or port past its limit") {
    RandomStream random(8);
    for (const Workload& given : {feed_forward(), attention(), residual_block()}) {
        const Workload workload = with_weights(given);
        const Count computes = map_network(on(small_design(64), workload)).computes;
        for (const Schedule schedule : schedules) {
            for (const Count sram : {12, 60, 400}) {
                const Count inputs = 1 + random.below(Count{3});
                const NetworkResult result =
                    placed(on_mesh(workload, 2 + random.below(Count{2}), sram), schedule, inputs);
                const ChipResult& chip = *result.chip;
                INFO(static_cast<int>(schedule) << " with " << sram << " words and " << inputs << " inputs");
                CHECK(result.computes == computes * inputs);
                CHECK(result.energy_pj == Approx(chip.schedules.front().energy_pj));
                CHECK(chip.cycle_split.compute + chip.cycle_split.communication + chip.cycle_split.waiting ==
                      Approx(result.cycles));
                CHECK(result.outer_bytes <= static_cast<double>(result.cycles));
                CHECK(result.search.bound <= result.search.value);
                for (const Placement& placement : chip.placements) CHECK(placement.occupancy <= 1);
                for (const LinkLoad& link : chip.links) CHECK(link.utilization <= 1);
            }
        }
    }
}

TEST_CASE("By default the best schedule is taken, and the scaling curve runs from one core to all") {
    const NetworkSpec spec = on_mesh(with_weights(feed_forward()), 2, 200);
    const NetworkResult best = map_network(spec, {.chip = {.scaling = true}});
    CHECK(best.chip->schedules.size() == 3);
    for (const Schedule schedule : schedules) CHECK(best.search.value <= placed(spec, schedule).search.value);
    REQUIRE(best.chip->scaling.size() == 3);
    CHECK(best.chip->scaling.front().cores == 1);
    CHECK(best.chip->scaling.back().cycles == best.cycles);
}

TEST_CASE("The scaling curve ends at one core from any number") {
    const NetworkSpec spec = on_mesh(sum_then_product(), 6, 200);
    for (const Count cores : {3, 17, 32}) {
        const NetworkResult result =
            map_network(spec, {.chip = {.schedule = Schedule::kernel, .cores = cores, .scaling = true}});
        CHECK(result.chip->scaling.front().cores == 1);
    }
}

TEST_CASE("A core that bypasses the chip's memory is refused") {
    NetworkSpec spec = on_mesh(sum_then_product(), 2, 200);
    spec.design = [plain = spec.design](const Problem& problem) {
        Spec core = plain(problem);
        core.constraints.keeps.push_back({core.architecture.levels.front().name, problem.tensors.front().name, false});
        return core;
    };
    CHECK_THROWS_WITH(map_network(spec), mentions("cannot bypass"));
}

TEST_CASE("Between two splits, each byte that a core lacks is delivered once") {
    using namespace manycore;
    const Workload workload = residual_block();
    const Layer& writer = workload.layers[0];
    const Layer& reader = workload.layers[1];
    Noc noc({.columns = 4, .rows = 2, .ports = {{}}}, 8);
    std::vector<Endpoint> cores(8);
    std::iota(cores.begin(), cores.end(), 0);
    const auto spread = [&](const Layer& layer, const std::map<std::string, Count>& factors, std::size_t first) {
        Split split;
        for (const Dimension& dimension : layer.problem.dimensions)
            split.factors.push_back(factors.contains(dimension.name) ? factors.at(dimension.name) : 1);
        return spread_of(layer, layer.problem, split, index_named(layer.problem.tensors, "A").value(),
                         std::span(cores).subspan(first));
    };
    // Of 14 rows, the inner cores lack two and the outer ones one, of the 13 that exist.
    CHECK(from_cores(noc, spread(writer, {{"p", 4}}, 0), spread(reader, {{"p", 4}}, 0)).delivered ==
          Approx(2 * 2.0 / 14 + 2 * 1.0 / 13));
    CHECK(from_cores(noc, spread(writer, {{"m", 2}}, 0), spread(reader, {{"c", 2}}, 0)).delivered == 0);
    CHECK(from_cores(noc, spread(writer, {{"m", 2}}, 0), spread(reader, {{"m", 2}}, 0)).delivered == Approx(1));
    CHECK(from_cores(noc, spread(writer, {{"m", 2}, {"p", 2}}, 0), spread(reader, {{"m", 2}, {"p", 2}}, 4)).delivered ==
          Approx(4));
    CHECK(from_memory(noc, noc.ports(), spread(reader, {{"m", 2}, {"p", 3}}, 0), false).delivered == Approx(6));
    CHECK(to_memory(noc, noc.ports(), spread(writer, {{"c", 2}, {"p", 3}}, 0)).delivered == Approx(3));
}

TEST_CASE("A split sum is all-reduced, and a KV cache stays in SRAM where it fits") {
    Workload workload = Builder().add("S[m] += K[m,c] * Q[c]", {{"m", 1}, {"c", 512}}).done();
    workload.values[index_named(workload.values, "K").value()].kind = Value::Kind::cache;
    const NetworkResult roomy = placed(on_mesh(workload, 2, 256), Schedule::bsp);
    CHECK(roomy.chip->placements.front().partition == "c=4");
    CHECK(!roomy.chip->placements.front().all_reduce.empty());
    CHECK(in_memory(roomy, "K") == 0);
    const NetworkResult tight = placed(on_mesh(workload, 2, 64), Schedule::bsp);
    CHECK(in_memory(tight, "K") == 512);
    CHECK(tight.chip->cores_to_fit == divide_up(512, 48));
}

TEST_CASE("Segments that take turns move every input's cache through memory, whether they read or write it") {
    Workload workload = Builder()
                            .add("S[m] += K[m,c] * Q[c]", {{"m", 16}, {"c", 16}})
                            .add("N[m,c] += S[m] * R[c]", {{"m", 16}, {"c", 16}})
                            .add("T[c] += V[m,c] * S[m]", {{"m", 16}, {"c", 16}})
                            .done();
    const std::array caches{"K", "N", "V"};
    for (const char* name : caches)
        workload.values[index_named(workload.values, name).value()].kind = Value::Kind::cache;
    for (const Count inputs : {1, 4}) {
        const NetworkResult result = placed(on_mesh(workload, 2, 128 * inputs), Schedule::pipeline, inputs);
        REQUIRE(result.chip->placements.back().segment > 0);
        for (const char* name : caches) CHECK(in_memory(result, name) >= 256 * inputs);
    }
}

TEST_CASE("Values that wait in SRAM leave the layers between them room to run") {
    std::vector<Count> sizes;
    for (Count size = 256; size > 0; size /= 2) sizes.insert(sizes.end(), 3, size);
    Builder builder;
    const auto add = [&](std::size_t i, const std::string& to, const std::string& from) {
        const std::string place = std::to_string(i) + "[n]";
        builder.stream(to + place + " += " + from + place, {{"n", sizes.at(i)}});
    };
    for (std::size_t i = 0; i < sizes.size(); ++i) add(i, "S", "A");
    builder.add("D[n,m] += E[m,c] * T[n,c]", {{"n", 64}, {"m", 64}, {"c", 64}});
    for (std::size_t i = 0; i < sizes.size(); ++i) add(i, "Z", "S");
    NetworkSpec spec = on_mesh(builder.done(), 2, 256);
    spec.design = [plain = spec.design](const Problem& problem) {
        Spec core = plain(problem);
        for (const Tensor& tensor : problem.tensors) core.constraints.keeps.push_back({"Buffer", tensor.name});
        return core;
    };
    for (const Count cores : {1, 2, 4}) {
        const NetworkResult result = map_network(spec, {.chip = {.schedule = Schedule::bsp, .cores = cores}});
        CHECK(result.layers.size() == 2 * sizes.size() + 1);
    }
}

TEST_CASE("A model that fits neither memory nor SRAM is refused with the chips that it needs") {
    NetworkSpec spec = on_mesh(sum_then_product(), 1, 8);
    spec.chip->memory_bytes = 120;
    CHECK_THROWS_WITH(map_network(spec), mentions("needs 4 chips"));
    CHECK(map_network(spec, {.chip = {.cores = 4}}).chip->chips == 4);
}

TEST_CASE("A chip's memory must also hold the values that pass through it, and the rows of a table that no run reads") {
    NetworkSpec spec = on_mesh(sum_then_product(), 1, 8);
    const double word = real(small_design(8).levels[0].word_bits) / 8;
    // The weights, and B, C and their sum.
    const auto needed = static_cast<Count>((8 * 8 + 3 * 16 * 8) * word);
    spec.chip->memory_bytes = needed;
    CHECK_NOTHROW(map_network(spec));
    spec.workload.values[index_named(spec.workload.values, "E").value()].stored = 8 * 8 + 1;
    CHECK_THROWS_WITH(map_network(spec), mentions("needs 2 chips"));
}

TEST_CASE("The busiest group of experts has the rows that random routing gives it") {
    RandomStream random(3);
    const Count experts = 32, rows = 6, groups = 8, trials = 4000;
    double busiest = 0;
    for (Count trial = 0; trial < trials; ++trial) {
        std::vector<Count> loads(groups, experts / groups);
        for (Count row = 0; row < experts * (rows - 1); ++row) ++loads[random.below(groups)];
        busiest += static_cast<double>(std::ranges::max(loads)) / trials;
    }
    CHECK(manycore::imbalance(experts, rows, groups, 1) == Approx(busiest / 24).epsilon(0.03));
    CHECK(manycore::imbalance(experts, rows, experts, 5) == Approx(5));
    CHECK(manycore::imbalance(experts, rows, 1, 5) == 1);
    CHECK(manycore::imbalance(experts, 1, groups, 5) == 1);
}

TEST_CASE("Every core pays for its other components in every cycle, busy or not") {
    NetworkSpec spec = on_mesh(with_weights(feed_forward()), 3, 96);
    spec.design = [plain = spec.design](const Problem& problem) {
        Spec core = plain(problem);
        core.architecture.others = {{"Clock", 7, 0.25}};
        return core;
    };
    for (const Schedule schedule : schedules) {
        const NetworkResult result = placed(spec, schedule, 4);
        double clock_pj = 0;
        for (const LayerResult& layer : result.layers) {
            clock_pj += layer.result.others.at(0).energy_pj;
            CHECK(layer.result.others.at(0).area_um2 == 9 * 7);
        }
        CHECK(clock_pj == Approx(9 * 0.25 * static_cast<double>(result.cycles)));
        CHECK(result.energy_pj * static_cast<double>(result.cycles) == Approx(result.search.value));
    }
}

TEST_CASE("A mask spares a chip most of the masked work, whatever the length") {
    const Count tokens = GENERATE(60, 61);
    const Workload workload = attention(tokens, tokens, Mask{"n", "t", 0, 6}, 1);
    const Count unmasked = 2 * 2 * (6 * tokens - 15);
    const Count computes = placed(on_mesh(workload, 2, 400), Schedule::kernel).computes;
    CHECK(computes >= unmasked);
    CHECK(computes <= 3 * unmasked / 2);
}

TEST_CASE("Each kernel pays for its dispatch") {
    NetworkSpec spec = on_mesh(sum_then_product(), 2, 1024);
    spec.chip->dispatch_cycles = 100'000;
    const Count cycles = placed(spec, Schedule::kernel).cycles;
    spec.chip->dispatch_cycles = 300'000;
    CHECK(placed(spec, Schedule::kernel).cycles - cycles == 2 * 200'000);
}

TEST_CASE("A second chip behind a slow link is left idle") {
    NetworkSpec spec = on_mesh(feed_forward(), 2, 400);
    spec.chip->chip_link = ChipLink{0.01, 1, 0};
    const auto cycles = [&](Count cores) {
        return real(map_network(spec, {.search = {.objective = Objective::delay}, .chip = {.cores = cores}}).cycles);
    };
    CHECK(cycles(8) <= cycles(4));
    CHECK(cycles(16) <= cycles(4));
}

TEST_CASE("More cores are not slower") {
    for (const Workload& workload : {feed_forward(), attention(), residual_block()}) {
        const NetworkSpec spec = on_mesh(workload, 4, 256);
        Count before = max_count;
        for (const Count cores : {1, 2, 4, 8, 16}) {
            const Count cycles =
                map_network(spec, {.search = {.objective = Objective::delay}, .chip = {.cores = cores}}).cycles;
            CHECK(cycles <= before);
            before = cycles;
        }
    }
}
