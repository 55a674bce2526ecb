#include "common/catch.hpp"
#include "tilebound/tilebound.hpp"

using namespace tilebound;

namespace {

/// A buffer over a row of four registers, so that a child is 2.5 hops away on average.
Spec row_of_four(const Problem& problem, const Wires& network) {
    return {problem, {{{.name = "Buffer", .wires = network}, {.name = "Reg", .instances = 4}}, {"MAC", 4}}};
}

double wire_energy(const Spec& spec, const Mapping& mapping, bool forwarding = true) {
    return evaluate(spec, mapping, {forwarding}).levels.front().wires_pj.value();
}

}  // namespace

TEST_CASE("a multicast word travels once, and then one hop for each further child") {
    const Problem problem = einsum("O[m] += W[m] * I[]", {{"m", 4}});
    const Mapping mapping{{{"Buffer", {}, {{"m", 4}}}}};
    // Four words each of O and W, and one of I with three copies.
    const double hops = 9 * 2.5 + 3;
    CHECK(wire_energy(row_of_four(problem, {.hop_pj = 1}), mapping) == Approx(hops));
    CHECK(wire_energy(row_of_four(problem, {.router_pj = 1}), mapping) == Approx(hops + 9));
    CHECK(wire_energy(row_of_four(problem, {.ingress_pj = 1}), mapping) == Approx(9));
}

TEST_CASE("a reduction adds on the way up, and an old sum goes down to one child") {
    const Problem problem = einsum("O[m] += I[m,k]", {{"m", 2}, {"k", 12}});
    const Mapping mapping{{{"Buffer", {{"m", 2}, {"k", 3}}, {{"k", 4}}}}};
    // Six sums come up from four children each, and four of them had gone down; 24 inputs go down.
    CHECK(wire_energy(row_of_four(problem, {.add_pj = 1}), mapping) == Approx(6 * 3));
    CHECK(wire_energy(row_of_four(problem, {.hop_pj = 1}), mapping) == Approx((6 + 4 + 24) * 2.5 + 6 * 3));
}

TEST_CASE("a forwarded word takes one hop in place of the way from the parent") {
    const Spec spec = row_of_four(einsum("O[p] += I[p+r]", {{"p", 4}, {"r", 3}}), {.hop_pj = 1});
    const Mapping mapping{{{"Buffer", {{"r", 3}}, {{"p", 4}}}}};
    // In the second and third steps, three children take from a neighbour.
    CHECK(wire_energy(spec, mapping, false) - wire_energy(spec, mapping, true) == Approx(2 * 3 * (2.5 - 1)));
}

TEST_CASE("the report says when a fan-out's network is priced as free") {
    Spec spec = row_of_four(einsum("O[m] += W[m]", {{"m", 4}}), {.hop_pj = 1});
    const Mapping mapping{{{"Buffer", {}, {{"m", 4}}}}};
    CHECK_THAT(to_text(evaluate(spec, mapping)), !mentions("priced as free") && mentions("Buffer's network"));
    spec.architecture.levels.front().wires.reset();
    CHECK_THAT(to_text(evaluate(spec, mapping)), mentions("network below Buffer is priced as free"));
    CHECK_THAT(to_json(evaluate(spec, mapping)), mentions("\"wires_pj\": null"));
}
