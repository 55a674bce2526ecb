#include "input/files.hpp"

using namespace tilebound;

namespace {

/// The network below a buffer whose four children take 10,000 square micrometres each.
std::optional<Wires> wires_of(const std::string& attributes) {
    const std::string text = R"(einsum: O[m] += W[m]
instance: {m: 4}
architecture:
  subtree:
    - name: chip
      attributes: {technology: 45nm, datawidth: 16}
      local:
        - {name: Buffer, class: SRAM, attributes: {depth: 1024, width: 16, )" +
                             attributes + R"(}}
        - {name: 'MAC[1..4]', class: intmac, attributes: {area: 10000}}
)";
    return test::clean(text).architecture.levels.front().wires;
}

}  // namespace

TEST_CASE("a network is free unless an attribute prices it") {
    CHECK_FALSE(wires_of("network_word_bits: 16"));
    CHECK_FALSE(wires_of("network: free, router_energy: 1"));
    const Wires given = wires_of("wire_energy: 0.5, router_energy: 2").value();
    CHECK(given.hop_pj == Approx(0.5 * 16 * 0.1));
    CHECK(given.router_pj == 2);
    CHECK(given.add_pj == 0);
}

TEST_CASE("a mesh has estimated wires, routers and adders, and a bus has no routers") {
    const Wires mesh = wires_of("network: mesh").value();
    const Wires longer = wires_of("network: bus, tile_width: 300").value();
    CHECK(mesh.hop_pj > 0);
    CHECK(mesh.router_pj > 0);
    CHECK(mesh.add_pj == Approx(0.105));  // Aladdin's 16-bit adder at 45 nm.
    CHECK(longer.hop_pj == Approx(3 * mesh.hop_pj));
    CHECK(longer.router_pj == 0);
}

TEST_CASE("a network's bad attributes are named") {
    CHECK_THROWS_WITH(wires_of("network: ring"), mentions("mesh, bus or free"));
    CHECK_THROWS_WITH(wires_of("router_energy: -1"), mentions("router_energy") && mentions("in.yaml:8"));
}
