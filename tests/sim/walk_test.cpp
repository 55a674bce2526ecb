// Every expected figure is worked out on paper from docs/counting.md.
#include "common/walk.hpp"

#include <array>
#include <string>
#include <vector>

#include "common/catch.hpp"
#include "support/names.hpp"

namespace tilebound {
namespace {

using Figures = std::array<std::int64_t, 4>;

Problem convolution(std::int64_t p, std::int64_t r, std::int64_t stride = 1, std::int64_t dilation = 1) {
    return {.dimensions = {{"P", p}, {"R", r}},
            .tensors = {{"W", {{{"R"}}}}, {"I", {{{"P", stride}, {"R", dilation}}}}, {"O", {{{"P"}}}, true}}};
}

/// DRAM over a row of buffers, each with one compute unit.
Architecture row_of(std::int64_t buffers) {
    return {.levels = {{.name = "DRAM"}, {.name = "Buffer", .instances = buffers}},
            .compute = {.name = "MAC", .instances = buffers}};
}

Mapping loops(const std::vector<Loop>& outer, const std::vector<Loop>& spatial, const std::vector<Loop>& inner) {
    return {{{.level = "DRAM", .temporal = outer, .spatial_x = spatial}, {.level = "Buffer", .temporal = inner}}};
}

const TensorResult& kept(const Result& result, std::size_t level, const std::string& tensor) {
    const auto& tensors = result.levels.at(level).tensors;
    return tensors[index_named(tensors, tensor).value()];
}

/// Tile, reads, fills and updates.
Figures figures(const Result& result, std::size_t level, const std::string& tensor) {
    const TensorResult& found = kept(result, level, tensor);
    return {found.tile, found.reads, found.fills, found.updates};
}

TEST_CASE("a sliding window fetches only its new words") {
    const Result result = sim::walk(convolution(16, 3), row_of(1), loops({{"P", 16}}, {}, {{"R", 3}}), true);
    CHECK(figures(result, 1, "I") == Figures{3, 48, 3 + 15, 0});
    CHECK(figures(result, 1, "W") == Figures{3, 48, 3, 0});
    CHECK(figures(result, 0, "I") == Figures{18, 18, 0, 0});
    CHECK(kept(result, 1, "W").reuse.temporal == 16);
    CHECK(result.cycles == 48);
    CHECK(result.computes == 48);
}

TEST_CASE("a jump that is neither zero nor the slide fetches the whole tile") {
    // The tile of 4 starts at 0 1 2, then 4 5 6: the jump of 2 overlaps it, and still fetches all 4.
    const Result result = sim::walk(convolution(8, 3), row_of(1), loops({{"R", 3}, {"P", 2}}, {}, {{"P", 4}}), true);
    CHECK(figures(result, 1, "I") == Figures{4, 24, 12, 0});
}

TEST_CASE("the holes that a stride leaves are part of the tile") {
    const Result result = sim::walk(convolution(4, 1, 3), row_of(1), loops({}, {}, {{"P", 4}}), true);
    CHECK(figures(result, 1, "I") == Figures{10, 4, 10, 0});
}

TEST_CASE("a negative coefficient mirrors the window") {
    const Result result = sim::walk(convolution(16, 3, 1, -1), row_of(1), loops({{"P", 16}}, {}, {{"R", 3}}), true);
    CHECK(figures(result, 1, "I") == Figures{3, 48, 18, 0});
}

TEST_CASE("the diagonals of a window share a read, and outputs are reduced") {
    const Result result = sim::walk(convolution(4, 3), row_of(12), loops({}, {{"P", 4}, {"R", 3}}, {}), true);
    CHECK(figures(result, 0, "I") == Figures{6, 6, 0, 0});
    CHECK(figures(result, 1, "I") == Figures{1, 12, 12, 0});
    CHECK(kept(result, 0, "I").reuse.multicast == 2);
    CHECK(figures(result, 0, "O") == Figures{4, 0, 0, 4});
}

TEST_CASE("tiles that only overlap do not share a read") {
    const Result result = sim::walk(convolution(4, 3), row_of(4), loops({}, {{"P", 4}}, {{"R", 3}}), true);
    CHECK(kept(result, 0, "I").reads == 12);
}

TEST_CASE("offsets must agree at each fan-out that a bypassed tensor crosses") {
    Architecture nested = row_of(4);
    nested.compute.instances = 12;
    Mapping mapping = loops({}, {{"P", 4}}, {});
    mapping.levels[1].spatial_x = {{"R", 3}};
    mapping.levels[1].bypass = {"I", "W"};
    const Result result = sim::walk(convolution(4, 3), nested, mapping, true);
    CHECK(kept(result, 0, "I").reads == 12);
    CHECK(kept(result, 0, "W").reads == 3);
    CHECK(result.levels[1].tensors.size() == 1);
}

TEST_CASE("a tensor's outermost keeper is never filled") {
    Mapping mapping = loops({{"P", 16}}, {}, {{"R", 3}});
    mapping.levels[0].bypass = {"I"};
    CHECK(figures(sim::walk(convolution(16, 3), row_of(1), mapping, true), 1, "I") == Figures{3, 48, 0, 0});
}

TEST_CASE("an output's first touch needs no read and no fill") {
    const Result result = sim::walk(convolution(4, 3), row_of(1), loops({{"P", 4}, {"R", 3}}, {}, {}), true);
    CHECK(figures(result, 0, "O") == Figures{4, 12 - 4, 0, 12});
    CHECK(figures(result, 1, "O") == Figures{1, 12 - 4, 12 - 4, 12});
}

TEST_CASE("a child takes from its neighbour what that one received a step before") {
    // After the first step only the last of the 4 children wants a new word, so 2 x 3 are forwarded.
    const Mapping mapping = loops({{"R", 3}}, {{"P", 4}}, {});
    const Result result = sim::walk(convolution(4, 3), row_of(4), mapping, true);
    CHECK(kept(result, 0, "I").reads == 4 + 2);
    CHECK(figures(result, 1, "I") == Figures{1, 12 + 6, 12, 0});
    CHECK(kept(result, 1, "I").reuse.forwarded == 6);

    CHECK(kept(sim::walk(convolution(4, 3), row_of(4), mapping, false), 0, "I").reads == 12);
}

TEST_CASE("forwarded words are spread over the children in whole words") {
    Architecture slow = row_of(4);
    slow.levels[1].read_bandwidth = 1;
    // The busiest child reads 3 weights, 3 inputs, 2 partial sums, and 2 of the 6 forwarded words.
    CHECK(sim::walk(convolution(4, 3), slow, loops({{"R", 3}}, {{"P", 4}}, {}), true).cycles == 10);
}

TEST_CASE("a mapping with uneven tiles does not forward") {
    const Mapping mapping = loops({{"R", 3}, {"P", 2}}, {{"P", 4, 3}}, {});
    CHECK(kept(sim::walk(convolution(7, 3), row_of(4), mapping, true), 0, "I").reads == 7 * 3);
}

TEST_CASE("a residual that always applies leaves the tiles even") {
    const Result result = sim::walk(convolution(3, 3), row_of(4), loops({{"R", 3}}, {{"P", 4, 3}}, {}), true);
    CHECK(kept(result, 0, "I").reads == 3 + 2);
    CHECK(kept(result, 1, "I").instances == 3);
}

TEST_CASE("uneven tiles are cut at the problem's edge") {
    // Tiles of P are 4, 4 and 2 wide, so those of I are 6, 6 and 4, and each overlaps the last by 2.
    const Result result =
        sim::walk(convolution(10, 3), row_of(1), loops({{"P", 3}}, {}, {{"R", 3}, {"P", 4, 2}}), true);
    CHECK(figures(result, 1, "I") == Figures{6, 30, 6 + 4 + 2, 0});
    CHECK(result.computes == 30);
    CHECK(result.cycles == 30);
}

TEST_CASE("an idle instance holds nothing") {
    // The second buffer idles in every second step, and so fetches its word again after it.
    const Problem problem{.dimensions = {{"P", 3}, {"R", 2}}, .tensors = {{"K", {}}, {"O", {{{"P"}}}, true}}};
    const Result result = sim::walk(problem, row_of(2), loops({{"P", 2}, {"R", 2}}, {{"P", 2, 1}}, {}), true);
    CHECK(kept(result, 1, "K").fills == 1 + 2);
    CHECK(kept(result, 0, "K").reads == 2);
    CHECK(result.cycles == 4);
    CHECK(result.utilization == 0.75);
}

TEST_CASE("the slowest port sets the cycles, and an inexact bandwidth adds none") {
    Architecture slow = row_of(1);
    slow.levels[0].read_bandwidth = 0.1;
    const Result result = sim::walk(convolution(2, 1), slow, loops({}, {}, {{"P", 2}}), true);
    CHECK(result.cycles == 30);
    CHECK(result.bottleneck == "DRAM");
    CHECK(result.compute.cycles == 2);
}

TEST_CASE("energy counts whole blocks for each instance, shares them in a cluster, and adds leakage") {
    Architecture priced = row_of(4);
    priced.levels[1].block_size = 2;
    priced.levels[1].cluster_size = 2;
    priced.levels[1].tensor_word_bits["O"] = 16;
    priced.levels[1].prices = {.read_pj = 1, .write_pj = 10, .update_pj = 100, .leak_pj = 0.5};
    priced.compute.compute_pj = 2;
    priced.compute.leak_pj = 0.25;
    const Result result = sim::walk(convolution(4, 3), priced, loops({}, {{"P", 4}}, {{"R", 3}}), true);
    // In each of 2 clusters, 3 reads and 3 fills of W are 2 blocks each, and a word of O is a block.
    CHECK(kept(result, 1, "W").energy_pj == 2 * (2 * 1 + 2 * 10));
    CHECK(kept(result, 1, "O").energy_pj == 2 * (2 * 1 + 3 * 100));
    CHECK(result.levels[1].leak_pj == 0.5 * 4 * 3);
    CHECK(result.compute.energy_pj == 12 * 2 + 0.25 * 4 * 3);
    CHECK(result.energy_pj == 44 + 44 + 604 + 6 + 27);
}

}  // namespace
}  // namespace tilebound
