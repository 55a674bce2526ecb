// The worked examples of docs/time.md.
#include <cstdlib>

#include "common/catch.hpp"
#include "common/random_cases.hpp"
#include "tilebound/evaluate.hpp"
#include "tilebound/search.hpp"
#include "tilebound/simulate.hpp"

namespace tilebound {
namespace {

struct FourRows {
    Spec spec{.problem = einsum("O[m] += W[m,k]", {{"m", 4}, {"k", 8}}),
              .architecture = {.levels = {{.name = "DRAM"}, {.name = "Buffer"}}, .compute = {.name = "MAC"}}};
    Level& dram = spec.architecture.levels[0];
    Level& buffer = spec.architecture.levels[1];
    Compute& compute = spec.architecture.compute;
    Mapping mapping{{{"DRAM", {{"m", 4}}}, {"Buffer", {{"k", 8}}}}};

    FourRows() { dram.read_bandwidth = 2; }

    [[nodiscard]] std::int64_t modelled() const { return evaluate(spec, mapping).cycles; }
    [[nodiscard]] std::int64_t simulated() const { return simulate(spec, mapping).result.cycles; }

    void both_take(std::int64_t cycles) const {
        CHECK(modelled() == cycles);
        CHECK(simulated() == cycles);
    }
};

}  // namespace

TEST_CASE("A design that does not say whether its fills overlap keeps rule 8, however many buffers it has") {
    FourRows rows;
    CHECK(rows.modelled() == 32);
    rows.buffer.buffers = 2;
    CHECK(rows.modelled() == 32);
}

TEST_CASE("A blocking fill is hidden only by a second buffer") {
    FourRows rows;
    rows.buffer.blocking_fills = true;
    rows.both_take(4 * (4 + 8));
    CHECK(evaluate(rows.spec, rows.mapping).levels[1].stall_cycles == 4 * 4);
    rows.buffer.buffers = 2;
    rows.both_take(4 + 32);
}

TEST_CASE("With one buffer, no port serves the compute units while a tile is being filled") {
    FourRows rows;
    rows.dram.read_bandwidth = 0.25;
    rows.buffer.blocking_fills = true;
    // A tile lasts for 8 reads of W, and for 7 reads and 8 updates of O.
    const auto [port, words] = GENERATE(std::pair(&Level::read_bandwidth, 8 + 7), std::pair(&Level::write_bandwidth, 8),
                                        std::pair(&Level::shared_bandwidth, 8 + 7 + 8));
    rows.buffer.*port = 0.5;
    CHECK(rows.modelled() == 4 * (32 + 2 * words));
    // The simulator gives each step its own share of a port, so it waits longer only by rounding.
    CHECK(rows.simulated() == Approx(4 * (32 + 2 * words)).epsilon(0.03));
}

TEST_CASE("A fill that does not block acts as a second buffer") {
    FourRows rows;
    rows.buffer.blocking_fills = false;
    rows.both_take(4 + 32);
}

TEST_CASE("A share of each transfer stops the compute units") {
    FourRows rows;
    rows.dram.stall_share = 0.5;
    CHECK(rows.modelled() == 32 + 16 / 2 + 4 / 2);
    CHECK(std::abs(rows.simulated() - rows.modelled()) <= 2);
}

TEST_CASE("An interval between tiles is a maximum, and a stall is a sum") {
    FourRows rows;
    rows.buffer.tile_interval = 8;
    CHECK(rows.modelled() == 32);
    rows.buffer.tile_interval = 20;
    CHECK(rows.modelled() == 4 * 20);
    CHECK(rows.simulated() == 4 + 4 * 20);
    rows.buffer.tile_interval = 0;
    rows.buffer.tile_stall = 5;
    CHECK(rows.modelled() == 32 + (4 + 4) * 5);
    rows.buffer.blocking_fills = true;
    rows.both_take(48 + (4 + 4) * 5);
}

TEST_CASE("With two buffers, overhead and latency show only in the first fill and the last drain") {
    FourRows rows;
    rows.buffer.buffers = 2;
    rows.dram.transfer_overhead = 3;
    rows.both_take(4 + 3 + 32 + 3);
    rows.dram.transfer_overhead = 0;
    rows.dram.access_latency = 4;
    rows.both_take(4 + 4 + 32 + 4);
}

TEST_CASE("Efficiency, bursts and misses slow a port, and change no energy") {
    FourRows rows;
    rows.dram.prices.read_pj = 1;
    std::int64_t port = 0;
    SECTION("efficiency") {
        rows.dram.bandwidth_efficiency = 0.25;
        port = 32 * 4 / 2;
    }
    SECTION("bursts") {
        rows.dram.burst_words = 20;
        port = 4 * 20 / 2;
    }
    SECTION("misses") {
        rows.dram.cache_words = 9;
        rows.dram.miss_bandwidth = 0.5;
        port = 32 / 2 + 24 * 2;
    }
    CHECK(rows.modelled() == port);
    CHECK(evaluate(rows.spec, rows.mapping).energy_pj == 32);
    rows.buffer.blocking_fills = true;
    rows.both_take(port + 32);
}

TEST_CASE("A row goes on into the next rank only while the tile holds a rank whole") {
    FourRows rows;
    rows.dram.burst_words = 20;
    rows.buffer.blocking_fills = true;
    rows.mapping = {{{"DRAM", {{"m", 2}}}, {"Buffer", {{"k", 8}, {"m", 2}}}}};
    rows.both_take(2 * 20 / 2 + 32);
    rows.dram.row_layout = {{"W", {"m"}}};
    rows.both_take(2 * 8 * 20 / 2 + 32);
}

TEST_CASE("A slow unit costs at each step, and start-up once") {
    FourRows rows;
    rows.compute.interval = 2;
    CHECK(rows.modelled() == 64);
    rows.dram.latency = 100;
    CHECK(rows.modelled() == 164);
}

TEST_CASE("A tile of outputs waits for the pipeline, unless enough buffers hide it") {
    FourRows rows;
    rows.compute.latency = 5;
    CHECK(rows.modelled() == 32 + 4);
    rows.dram.read_bandwidth.reset();
    rows.buffer.blocking_fills = true;
    rows.both_take(4 * (8 + 4));
    rows.buffer.buffers = 2;
    rows.both_take(32 + 4);
    rows.compute.latency = 101;
    CHECK(rows.modelled() == (32 + 3 * 100) / 2 + 100);
    CHECK(rows.simulated() == 2 * (8 + 100) + 8);
}

TEST_CASE("A level stalls for the tiles that the simulator fetches, however the edges cut them") {
    constexpr std::int64_t stall = 100'000'000;  // Far longer than all the rest.
    for (std::uint64_t seed = 0; seed < 3000; ++seed) {
        Spec spec = testing::random_case(seed, {.forwarding_percent = 10, .uneven_percent = 90});
        std::vector<Level>& levels = spec.architecture.levels;
        if (levels.size() < 2) continue;
        levels[1 + seed % (levels.size() - 1)].tile_stall = stall;
        INFO("seed " << seed << "\n" << testing::describe(spec));
        const std::int64_t modelled = evaluate(spec, *spec.mapping).cycles;
        const std::int64_t simulated = simulate(spec, *spec.mapping).result.cycles;
        CHECK(modelled / stall == simulated / stall);
    }
}

TEST_CASE("The mapper chooses large tiles where each tile costs time") {
    FourRows rows;
    rows.buffer.tile_stall = 50;
    rows.spec.constraints.keeps = {{"Buffer", "W"}, {"Buffer", "O"}};
    CHECK(search(rows.spec, {.objective = Objective::delay}).cycles == 32 + 2 * 50);
}

}  // namespace tilebound
