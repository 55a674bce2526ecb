// Collectives and timed messages against closed forms.
#include <algorithm>
#include <cmath>
#include <random>

#include "common/catch.hpp"
#include "manycore/collectives.hpp"
#include "manycore/fluid.hpp"
#include "manycore/replay.hpp"
#include "noc/chips.hpp"

namespace tilebound::manycore {
namespace {

constexpr double volume = 5040;

Exchange over_all(Noc& noc, Algorithm algorithm, double bytes = volume) {
    return all_reduce(noc, algorithm, {first_cores(noc.cores())}, bytes);
}

/// Only the cores limit it, to 2 bytes a cycle, and every message takes 10 cycles.
Chip crossbar(Count cores) {
    Chip chip = grid(cores, 1);
    chip.link = {1e9};
    chip.core_bandwidth = 2;
    chip.message_latency = 10;
    return chip;
}

TEST_CASE("A ring all-reduce takes 2(P - 1) steps of V/P bytes and a latency") {
    const int p = GENERATE(1, 2, 3, 7, 8);
    const bool torus = GENERATE(false, true);
    Chip chip = grid(p, 1, torus);
    chip.message_latency = 10;
    Noc noc(chip, 1);
    const int hops = torus ? 1 : p - 1;
    CHECK(over_all(noc, Algorithm::ring).cycles == Approx(2 * (p - 1) * (volume / p / 4 + 10 + hops)));
}

TEST_CASE("A tree all-reduce takes 2 ceil(log P) steps of V bytes") {
    const int p = GENERATE(range(1, 18));
    Noc noc(crossbar(p), 1);
    CHECK(over_all(noc, Algorithm::tree).cycles == Approx(2 * std::ceil(std::log2(p)) * (volume / 2 + 10)));
}

TEST_CASE("A mesh all-reduce is a ring along the rows, and one of a row's share along the columns") {
    const auto [a, b] = GENERATE(std::pair(2, 2), std::pair(3, 4), std::pair(3, 5), std::pair(4, 4), std::pair(1, 7));
    Noc noc(grid(a, b, true), 1);
    CHECK(over_all(noc, Algorithm::mesh).cycles ==
          Approx(2 * (a - 1) * (volume / a / 4 + 1) + 2 * (b - 1) * (volume / a / b / 4 + 1)));
}

TEST_CASE("By any algorithm an all-reduce delivers 2(P - 1)V bytes") {
    const int p = GENERATE(range(1, 18));
    Noc noc(crossbar(p), 1);
    for (const Algorithm algorithm : algorithms)
        CHECK(over_all(noc, algorithm).load.delivered == Approx(2 * (p - 1) * volume));
}

TEST_CASE("Groups slow each other only where they share a link") {
    Noc noc(grid(4, 1), 1);
    const auto cycles = [&](const Groups& groups) { return all_reduce(noc, Algorithm::ring, groups, 80).cycles; };
    CHECK(cycles({{0, 1}, {2, 3}}) == 2 * (40 / 4.0 + 1));
    CHECK(cycles({{0, 2}, {1, 3}}) == 2 * (2 * 40 / 4.0 + 2));
    CHECK(cycles({}) == 0);
}

TEST_CASE("The fastest all-reduce is a tree for few bytes, and not for many") {
    Noc noc(crossbar(16), 1);
    CHECK(all_reduce(noc, {first_cores(16)}, 1).algorithm == Algorithm::tree);
    CHECK(all_reduce(noc, {first_cores(16)}, 1e6).algorithm == Algorithm::mesh);
}

using Times = std::vector<double>;

TEST_CASE("Replayed messages share a link only while both are under way") {
    const Noc noc(grid(2, 1), 1);
    const std::vector<Message> messages{{0, 1, 80, 0}, {0, 1, 16, 10}, {1, 0, 40, 0}, {0, 1, 0, 5}, {1, 1, 9, 3}};
    CHECK(replay(noc, messages) == Times{1 + 96 / 4.0, 11 + 16 / 2.0, 1 + 40 / 4.0, 6, 3});
    CHECK(replay(noc, messages, {.congestion = false}) == Times{1 + 80 / 4.0, 11 + 16 / 4.0, 1 + 40 / 4.0, 6, 3});
}

TEST_CASE("A replayed message takes the bandwidth that one held up elsewhere leaves") {
    const Noc noc(grid(3, 1), 1);
    std::vector<Message> messages{{0, 1, 30}, {0, 2, 100}, {1, 2, 100}, {1, 2, 100}, {1, 2, 100}};
    for (Message& message : messages) message.latency = 0;
    CHECK(replay(noc, messages) == Times{30 / 3.0, 100, 100, 100, 100});
}

TEST_CASE("A small message is held to its size's rate") {
    const Noc noc(grid(2, 1), 1);
    const std::vector<Message> messages{{0, 1, 4}, {0, 1, 16, 100}, {0, 1, 60, 200}};
    CHECK(replay(noc, messages, {true, {{8, 1}, {24, 3}}}) == Times{1 + 4 / 0.5, 101 + 16 / 2.0, 201 + 60 / 3.0});
}

TEST_CASE("A replay never beats the busiest resource, nor takes longer than its messages in turn") {
    Chip chip = grid(3, 3, true);
    chip.core_bandwidth = 3;
    Noc noc(chip, 27);
    std::mt19937 random(GENERATE(1, 2, 3));
    std::vector<Message> messages;
    NocLoad load;
    double in_turn = 0;
    while (messages.size() < 100) {
        const Message message{
            random() % 30, random() % 30, static_cast<double>(random() % 1000), 0, Routing::shortest, 0};
        if (message.from == message.to) continue;
        messages.push_back(message);
        noc.send(load, message.from, message.to, message.bytes);
        in_turn += message.bytes / 2;
    }
    const double cycles = std::ranges::max(replay(noc, messages));
    CHECK(cycles >= noc.busiest(load) * (1 - 1e-6));
    CHECK(cycles <= in_turn);
}

TEST_CASE("A schedule's streams start one issue interval apart, and share what they have in common") {
    Chip chip{.columns = 3, .link = {8, 5}, .ports = {{}}};
    chip.issue_interval = 10;
    chip.packet_bytes = 100;
    Noc noc(chip, 3);
    noc.record(true);
    NocLoad load;
    noc.send(load, 0, 1, 800);
    CHECK(replayed_cycles(noc, load) == Approx(5 + 100));
    // The first is alone for 10 cycles. Then both get half of 10 bytes a cycle, and the second's last 80 bytes get 8.
    noc.send(load, 2, 1, 800);
    CHECK(noc.busiest(load) == 160);
    CHECK(replayed_cycles(noc, load) == Approx(5 + 10 + 144 + 10).epsilon(0.04));
}

TEST_CASE(
    "With little effort, flows still end no sooner than their busiest resource allows, and near their exact time") {
    std::mt19937 random(GENERATE(1, 2));
    for (int round = 0; round < 200; ++round) {
        Fluid fluid({1, 2, 3, 4, 5, 6});
        std::array<double, 6> cycles{};
        for (int flow = 0; flow < 30; ++flow) {
            const auto first = static_cast<std::uint32_t>(random() % 5);
            const double bytes = static_cast<double>(1 + random() % 100);
            fluid.add(static_cast<double>(random() % 21), bytes, std::array{first, first + 1});
            for (const std::uint32_t resource : {first, first + 1}) cycles[resource] += bytes / (resource + 1);
        }
        const double least = std::ranges::max(cycles);
        const double exact = std::ranges::max(Fluid(fluid).drain({}));
        for (const double work : {0.0, 300.0, 1e6}) {
            const double rough = std::ranges::max(Fluid(fluid).drain({least / 32, work}));
            REQUIRE(rough >= least * (1 - 1e-9));
            REQUIRE(rough == Approx(exact).epsilon(0.2));
        }
    }
}

TEST_CASE("A replay refuses bad messages and rates") {
    const Noc noc(grid(2, 1), 1);
    CHECK_THROWS_WITH(replay(noc, std::vector<Message>{{0, 3, 1}}), mentions("only 3 cores and ports"));
    CHECK_THROWS_WITH(replay(noc, std::vector<Message>{{0, 1, std::nan("")}}), mentions("finite"));
    CHECK_THROWS_WITH(replay(noc, {}, {true, {{8, 1}, {8, 2}}}), mentions("rising size"));
}

}  // namespace
}  // namespace tilebound::manycore
