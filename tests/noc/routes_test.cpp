// Routes, multicast trees, limits and faults of the NoC.
#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include "common/catch.hpp"
#include "noc/chips.hpp"

namespace tilebound::manycore {
namespace {

using Pair = std::pair<Count, Count>;

NocLoad sent(Noc& noc, Endpoint from, const std::vector<Endpoint>& to, double bytes = 1) {
    NocLoad load;
    noc.send(load, from, to, bytes);
    return load;
}

Count apart(Count a, Count b, Count size, bool torus) {
    return torus ? std::min(std::abs(a - b), size - std::abs(a - b)) : std::abs(a - b);
}

/// Where bytes leave the links, less where they enter them.
std::map<Pair, double> balance(const Noc& noc, const NocLoad& load) {
    std::map<Pair, double> net;
    for (const LinkLoad& link : noc.links(load, 1)) {
        net[{link.from.x, link.from.y}] -= link.bytes;
        net[{link.to.x, link.to.y}] += link.bytes;
    }
    std::erase_if(net, [](const auto& entry) { return entry.second == 0; });
    return net;
}

TEST_CASE("On a one-way torus, a message takes the network with fewer hops") {
    Chip chip = grid(5, 4, true);
    chip.one_way = true;
    Noc noc(chip, 1);
    for (const Endpoint from : first_cores(noc.cores())) {
        for (const Endpoint to : first_cores(noc.cores())) {
            const Site a = noc.site(from);
            const Site b = noc.site(to);
            const Count forward = (b.x - a.x + 5) % 5 + (b.y - a.y + 4) % 4;
            const Count backward = (a.x - b.x + 5) % 5 + (a.y - b.y + 4) % 4;
            REQUIRE(sent(noc, from, {to}).latency == std::min(forward, backward));
        }
    }
}

TEST_CASE("A core receives no more than a packet in each issue interval") {
    Chip chip = grid(2, 1);
    chip.issue_interval = 100;
    chip.packet_bytes = 50;
    Noc noc(chip, 1);
    CHECK(noc.busiest(sent(noc, 0, {1}, 500)) == Approx(10 * 100));
}

TEST_CASE("A route goes along X and then Y, the shorter way round a torus, and loses no byte") {
    const bool torus = GENERATE(false, true);
    const Count columns = GENERATE(1, 2, 3, 4, 5);
    const Count rows = GENERATE(1, 2, 3, 4);
    Noc noc(grid(columns, rows, torus), 1);
    for (const Endpoint from : first_cores(noc.cores())) {
        for (const Endpoint to : first_cores(noc.cores())) {
            const Site a = noc.site(from);
            const Site b = noc.site(to);
            const Count hops = apart(a.x, b.x, columns, torus) + apart(a.y, b.y, rows, torus);
            const NocLoad load = sent(noc, from, {to}, 8);
            REQUIRE(load.latency == hops);
            REQUIRE(noc.route(from, to).latency == hops);
            REQUIRE(load.energy_pj == 8 * hops);
            REQUIRE(load.delivered == (from == to ? 0 : 8));
            if (from == to) continue;
            REQUIRE(noc.busiest(load) + real(load.latency) == 2 + hops);
            REQUIRE(balance(noc, load) == std::map<Pair, double>{{{a.x, a.y}, -8}, {{b.x, b.y}, 8}});
            for (const LinkLoad& link : noc.links(load, 1))
                REQUIRE((link.from.x == link.to.x ? link.to.x == b.x : link.to.y == a.y));
        }
    }
}

TEST_CASE("A route between chips is a shortest one, and stays on chips that exist") {
    const Count chips = GENERATE(range(2, 14));
    const Count columns = GENERATE(1, 3);
    const bool torus = GENERATE(false, true);
    Noc noc(grid(columns, 2, torus), chips * columns * 2);
    REQUIRE(noc.chips() == chips);
    std::set<Pair> routers;
    for (const Endpoint core : first_cores(noc.cores())) routers.insert({noc.site(core).x, noc.site(core).y});
    NocLoad all;
    for (const Endpoint from : first_cores(noc.cores())) {
        for (const Endpoint to : first_cores(noc.cores())) {
            const Site a = noc.site(from);
            const Site b = noc.site(to);
            const Count crossings = std::abs(a.x / columns - b.x / columns) + std::abs(a.y / 2 - b.y / 2);
            const Count hops = std::abs(a.x - b.x) + std::abs(a.y - b.y);
            const NocLoad load = sent(noc, from, {to});
            REQUIRE(load.latency / 1000 == crossings);
            REQUIRE(load.energy_pj == load.latency);
            REQUIRE((torus ? load.latency % 1000 <= hops - crossings : load.latency % 1000 == hops - crossings));
            all.add(load);
        }
    }
    for (const LinkLoad& link : noc.links(all, 1)) {
        REQUIRE(routers.contains({link.from.x, link.from.y}));
        REQUIRE(routers.contains({link.to.x, link.to.y}));
    }
}

TEST_CASE("All routes between two chips share one link each way") {
    Noc noc(grid(2, 2), 8);
    NocLoad load;
    for (Endpoint core = 0; core < 4; ++core) {
        noc.send(load, core, core + 4, 10);
        noc.send(load, core + 4, core, 10);
    }
    CHECK(noc.busiest(load) == 4 * 10 / 2.0);
}

TEST_CASE("A multicast uses each link of its receivers' routes once") {
    const bool torus = GENERATE(false, true);
    const Count chips = GENERATE(1, 3, 7);
    Noc noc(grid(4, 3, torus), 12 * chips);
    std::mt19937 random(1);
    for (int trial = 0; trial < 20; ++trial) {
        std::vector<Endpoint> cores = first_cores(noc.cores());
        std::shuffle(cores.begin(), cores.end(), random);
        const std::vector<Endpoint> to(cores.begin() + 1, cores.begin() + 7);
        NocLoad singly;
        for (const Endpoint receiver : to) noc.send(singly, cores[0], receiver, 5);
        const NocLoad tree = sent(noc, cores[0], to, 5);
        REQUIRE(tree.delivered == 6 * 5);
        REQUIRE(tree.latency == singly.latency);
        std::map<std::size_t, double> once;
        std::map<std::size_t, double> carried;
        singly.for_each([&](std::size_t resource, double /*bytes*/) { once[resource] = 5; });
        tree.for_each([&](std::size_t resource, double bytes) { carried[resource] = bytes; });
        REQUIRE(carried == once);
    }
    if (chips == 1) CHECK(noc.links(sent(noc, 5, first_cores(12)), 1).size() == 11);
}

TEST_CASE("A port's reads and writes share its bandwidth, and a core has its own each way") {
    Chip chip = grid(3, 3);
    chip.link.bandwidth = 100;
    Noc open(chip, 1);
    NocLoad memory = sent(open, open.ports()[0], {4}, 80);
    open.send(memory, 8, open.ports()[0], 40);
    CHECK(open.busiest(memory) == (80 + 40) / 8.0);

    chip.core_bandwidth = 2;
    Noc noc(chip, 1);
    NocLoad out;
    NocLoad in;
    for (const Endpoint neighbour : {1, 3, 5, 7}) {
        noc.send(out, 4, neighbour, 10);
        noc.send(in, neighbour, 4, 10);
    }
    CHECK(noc.busiest(out) == 4 * 10 / 2.0);
    CHECK(noc.busiest(in) == 4 * 10 / 2.0);
    in.add(out);
    CHECK(noc.busiest(in) == 4 * 10 / 2.0);
}

TEST_CASE("A barrier is a round trip to the farthest core, by the routes that messages take") {
    Chip chip = grid(5, 4);
    chip.message_latency = 7;
    CHECK(Noc(chip, 1).barrier(0) == 2 * (7 + 4 + 3));
    chip.torus = true;
    CHECK(Noc(chip, 1).barrier(0) == 2 * (7 + 2 + 2));
    CHECK(Noc(grid(1, 1), 1).barrier(0) == 0);
    CHECK(Noc(grid(5, 1), 10).barrier(1) == 2 * (4 + 1000 + 4));
    // Only the sender's chip wraps: out is 1 + 4 hops, and the slowest back is 2 + 4.
    CHECK(Noc(grid(5, 1, true), 10).barrier(1) == 2 * 1000 + 5 + 6);
}

TEST_CASE("The one-way networks wrap round, and share only the ports") {
    const Noc noc(grid(4, 3, true), 1);
    std::set<std::size_t> forward;
    std::set<std::size_t> backward;
    for (const Endpoint from : first_cores(12)) {
        for (const Endpoint to : first_cores(12)) {
            const Count x = noc.site(to).x - noc.site(from).x;
            const Count y = noc.site(to).y - noc.site(from).y;
            const Route there = noc.route(from, to, Routing::forward);
            const Route back = noc.route(from, to, Routing::backward);
            REQUIRE(there.latency == (x + 4) % 4 + (y + 3) % 3);
            REQUIRE(back.latency == (4 - x) % 4 + (3 - y) % 3);
            forward.insert(there.resources.begin(), there.resources.end());
            backward.insert(back.resources.begin(), back.resources.end());
        }
    }
    forward.merge(backward);
    CHECK(forward.size() == std::size_t{2} * 12 * 4);  // Two links and two interfaces a router, in each network.
    const auto step = [&](Endpoint from, Endpoint to, Routing way, int i) {
        return noc.route(from, to, way).resources[i];
    };
    CHECK(step(0, 5, Routing::forward, 1) == step(0, 1, Routing::forward, 1));
    CHECK(step(5, 0, Routing::backward, 1) == step(5, 1, Routing::backward, 1));
    CHECK(step(12, 5, Routing::forward, 0) == step(12, 5, Routing::backward, 0));
    CHECK_THROWS_WITH(Noc(grid(2, 2), 1).route(0, 1, Routing::forward), mentions("torus"));
}

TEST_CASE("A bad chip is refused with its cause") {
    const auto refused = [](void (*spoil)(Chip&), const std::string& cause) {
        Chip chip = grid(2, 1);
        spoil(chip);
        CHECK(faults(chip).size() == 1);
        CHECK_THROWS_WITH(Noc(chip, 1), mentions(cause));
    };
    refused([](Chip& chip) { chip.rows = 0; }, "at least 1");
    refused([](Chip& chip) { chip.rows = chip.columns = max_count; }, "65536 routers");
    refused([](Chip& chip) { chip.link.bandwidth = chip.chip_link.bandwidth = 0; }, "link's bandwidth");
    refused([](Chip& chip) { chip.link.latency = -1; }, "link's latency");
    refused([](Chip& chip) { chip.chip_link.energy_pj = std::nan(""); }, "link's energy");
    refused([](Chip& chip) { chip.core_bandwidth = -1; }, "core's bandwidth");
    refused([](Chip& chip) { chip.message_latency = max_count; }, "message's latency");
    refused([](Chip& chip) { chip.memory_bytes = -1; }, "memory's size");
    refused([](Chip& chip) { chip.ports.clear(); }, "needs a port");
    refused([](Chip& chip) { chip.ports[0].site = {2, 0}; }, "(2, 0) lies outside the 2 x 1");
    refused([](Chip& chip) { chip.ports[0].bandwidth = 0; }, "port's bandwidth");
    refused([](Chip& chip) { chip.without_core = {{0, 0}, {1, 0}, {1, 0}}; }, "no router has a core");
    CHECK_THROWS_AS(Noc(grid(2, 1), 0), InputError);
    CHECK_THROWS_WITH(Noc(grid(2, 1), max_count), mentions("65536 routers"));
}

}  // namespace
}  // namespace tilebound::manycore
