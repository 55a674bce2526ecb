// Designs written in a datasheet's units, and with a named dataflow.
#include <tuple>

#include "input/files.hpp"
#include "tilebound/search.hpp"

namespace tilebound::test {
namespace {

const std::string datasheet = R"(
architecture:
  version: 0.4
  nodes:
    - !Container {name: npu, attributes: {clock: 800 MHz, datawidth: 8, technology: 45nm}}
    - !Component {name: DRAM, class: DRAM, attributes: {width: 64, shared_bandwidth: 51.2 GB/s}}
    - !Component {name: SRAM, class: SRAM, attributes: {size: 64 KiB, width: 64}}
    - !Container {name: PE, spatial: {meshX: 4, meshY: 4}}
    - !Component {name: Register, class: regfile, attributes: {size: 16 B, width: 8}}
    - !Component {name: MAC, class: intmac}
problem:
  einsum: Outputs[M,P,Q] += Weights[M,C,R,S] * Inputs[C,P+R,Q+S]
  instance: {M: 8, C: 8, P: 8, Q: 8, R: 3, S: 3}
)";

TEST_CASE("Clocks, sizes and bandwidths may have a datasheet's units, however they are spaced") {
    for (const std::string clock : {"800 MHz", "0.8GHz", "800 mhz", "8e8 Hz"}) {
        const Architecture read = loaded(edited(datasheet, "800 MHz", clock)).architecture;
        CHECK(read.cycle_seconds == Approx(1.25e-9));
        CHECK(read.levels[0].shared_bandwidth.value_or(0) == Approx(51.2e9 / 800e6));
    }
    for (const auto& [size, words] :
         {std::pair{"64 KiB", 65536}, {"64kB", 64000}, {"0.5 MiB", 524288}, {"1 MB", 1000000}, {"128 B", 128}})
        CHECK(loaded(edited(datasheet, "64 KiB", size)).architecture.levels[1].capacity == words);
    const Architecture wide = loaded(edited(datasheet, "datawidth: 8", "datawidth: 4")).architecture;
    CHECK(wide.levels[0].shared_bandwidth.value_or(0) == Approx(128));
    CHECK(wide.levels[1].capacity == 131072);
}

TEST_CASE("Bit rates, times, shares, energies and areas may have units too") {
    for (const char* rate : {"51.2 GBps", "409.6 Gb/s", "409.6Gbps", "409.6 Gbit/s"})
        CHECK(loaded(edited(datasheet, "51.2 GB/s", rate)).architecture.levels[0].shared_bandwidth.value_or(0) ==
              Approx(64));
    const std::string more =
        "access_latency: 100 ns, bandwidth_efficiency: 80%, energy: 5 pJ/bit, area: 1.2 mm2, width: 64, s";
    const Architecture read = loaded(edited(edited(datasheet, "width: 64, s", more), "class: intmac",
                                            "class: intmac, attributes: {energy: 250 fJ}"))
                                  .architecture;
    CHECK(read.levels[0].access_latency == 80);
    CHECK(read.levels[0].bandwidth_efficiency == Approx(0.8));
    CHECK(read.levels[0].prices.read_pj == Approx(5 * 64));
    CHECK(read.levels[0].area_um2 == Approx(1.2e6));
    CHECK(read.compute.compute_pj == Approx(0.25));
    CHECK_THAT(refusal(edited(datasheet, "class: intmac", "class: intmac, attributes: {energy: 1 pJ/bit}")),
               mentions("in.yaml:"));
}

TEST_CASE("A second clock, or a DRAM's latency under Accelergy's name, is not passed over in silence") {
    for (const auto& [more, said] : {std::pair{"clock: 100 MHz", "one clock"}, {"latency: 100ns", "access_latency"}}) {
        const Spec spec = loaded(edited(datasheet, "width: 64, s", std::string(more) + ", width: 64, s"));
        CHECK(std::ranges::any_of(spec.warnings, [words = said](const Diagnostic& one) {
            return one.message.find(words) != std::string::npos;
        }));
    }
}

TEST_CASE("A bandwidth in bytes a second stays the same when the clock is defined") {
    const Architecture read =
        loaded(datasheet, {.defines = {{"npu.clock", "1.6 GHz"}, {"SRAM.size", "1MiB"}}}).architecture;
    CHECK(read.levels[0].shared_bandwidth.value_or(0) == Approx(32));
    CHECK(read.levels[1].capacity == 1 << 20);
}

TEST_CASE("A quantity in the wrong unit, or said twice, is refused at its place") {
    for (const auto& [from, to] : {std::pair{"51.2 GB/s", "51.2 GB"},
                                   {"51.2 GB/s", "-1 GB/s"},
                                   {"800 MHz", "0 MHz"},
                                   {"800 MHz", "800 MB"},
                                   {"64 KiB", "64 MHz"},
                                   {"64 KiB", "64 KiB, sizeKB: 32"}}) {
        INFO(to);
        CHECK_THAT(refusal(edited(datasheet, from, to)), mentions("in.yaml:"));
    }
}

TEST_CASE("A named dataflow keeps its tensor beside the MACs, and spreads only its own dimensions") {
    for (const auto& [name, stays, spread] : {std::tuple{"weight_stationary", "Weights", "MCRS"},
                                              {"output stationary", "Outputs", "MPQ"},
                                              {"row-stationary", "Weights", "QMSC"}}) {
        const Result best = search(loaded(datasheet + "dataflow: " + name + "\n"), {.work_limit = 20'000});
        INFO(name);
        CHECK(std::ranges::count(best.levels.back().tensors, stays, &TensorResult::name) == 1);
        for (const LevelMapping& level : best.mapping.levels) {
            for (const auto* loops : {&level.spatial_x, &level.spatial_y}) {
                for (const Loop& loop : *loops)
                    CHECK((loop.trips == 1 || std::string(spread).find(loop.dimension) < 4));
            }
        }
        CHECK_THAT(best.search->mapspace, !mentions("left free"));
    }
    CHECK_THAT(search(loaded(datasheet), {.work_limit = 2'000}).search->mapspace, mentions("left free"));
    CHECK_THAT(refusal(datasheet + "dataflow: weight_stationery\n"), mentions("weight_stationary"));
}

}  // namespace
}  // namespace tilebound::test
