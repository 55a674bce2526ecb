// The search for fused schedules, against all schedules and against formulas.
#include <fmt/core.h>

#include "common/catch.hpp"
#include "network/fusion/fusion.hpp"
#include "network/fusion/given.hpp"
#include "network/least.hpp"
#include "network/schedules.hpp"
#include "support/random.hpp"

using namespace tilebound;
using namespace tilebound::testing;

namespace {

/// The least objective of all schedules with up to two loops a group, and one that has it.
std::pair<double, NetworkMapping> brute_force(const NetworkSpec& spec, const NetworkOptions& options) {
    const network::Graph graph(spec.workload);
    network::Solver solver(spec.design, options);
    const network::Buffers buffers(graph, network::layers_alone(graph, solver));
    const auto steps = [](Count size) {
        std::set<Count> found;
        for (Count trips = 2; trips <= size; ++trips) found.insert(divide_up(size, trips));
        return std::vector(found.begin(), found.end());
    };
    std::vector<std::vector<NetworkMapping>> up_to(graph.size() + 1);
    up_to[0].emplace_back();
    for (std::size_t first = 0; first < graph.size(); ++first) {
        up_to[first + 1].insert(up_to[first + 1].end(), up_to[first].begin(), up_to[first].end());
        for (std::size_t end = first + 2; end <= graph.size(); ++end) {
            for (const TiledLayers& loops : all_loops(graph, first, end, 2, steps)) {
                for (const TiledLayers& tiled : all_depths(loops, outer_values(graph, first, end))) {
                    for (const NetworkMapping& before : up_to[first])
                        up_to[end].emplace_back(before).tiled.push_back(tiled);
                }
            }
        }
    }
    network::StageSpace space(buffers, false);
    std::pair best(std::numeric_limits<double>::infinity(), NetworkMapping());
    for (NetworkMapping& mapping : up_to.back()) {
        for (std::size_t subset = 0; subset < std::size_t{1} << (graph.size() - 1); ++subset) {
            mapping.resident.clear();
            for (std::size_t at = 0; at + 1 < graph.size(); ++at) {
                if (((subset >> at) & 1U) != 0)
                    mapping.resident.push_back(graph.value(graph.operand(graph.output(at)).value).name);
            }
            try {
                const network::GivenPlan given(mapping, buffers, space, {}, solver);
                const double value = Ranking::value(buffers.objective(), given.plan().total);
                if (value < best.first) best = {value, mapping};
            } catch (const Error&) {  // NOLINT(bugprone-empty-catch): most of the listed schedules cannot run.
            }
        }
    }
    return best;
}

Workload random_chain(RandomStream& random) {
    const auto size = [&] { return 2 + static_cast<Count>(random.below(4)); };
    const Count rows = size(), hidden = size();
    Builder builder;
    builder.add("H[n,f] += U[d,f] * X[n,d]", {{"n", rows}, {"f", hidden}, {"d", size()}});
    const std::size_t kind = random.below(3);
    if (kind > 0)
        builder.stream("A[n,f] += H[n,f]", {{"n", rows}, {"f", hidden}}).last().softmax = kind == 2 ? "f" : "";
    builder.add(fmt::format("Y[n,d] += D[f,d] * {}[n,f]", kind > 0 ? "A" : "H"),
                {{"n", rows}, {"f", hidden}, {"d", size()}});
    return builder.done();
}

/// A byte of DRAM costs a picojoule, and nothing else costs any.
Architecture two_levels(Count words) {
    return {.levels = {{.name = "DRAM", .prices = {1, 1}}, {.name = "Buffer", .capacity = words}},
            .compute = {.name = "MAC"}};
}

const NetworkOptions least_energy{.search = {.objective = Objective::energy}};

void compare_with_brute_force(std::uint64_t seed, int trials) {
    RandomStream random(seed);
    constexpr std::array objectives{Objective::energy, Objective::edp, Objective::delay,
                                    Objective::last_level_accesses};
    int fused = 0;
    for (int i = 0; i < trials; ++i) {
        Architecture design = small_design(5 + static_cast<Count>(random.below(16)));
        design.levels.pop_back();
        design.compute.instances = 1 + static_cast<Count>(random.below(2));
        if (random.below(2) == 0) design.levels[1].blocking_fills = true;
        if (random.below(3) == 0) design.vector_units = {{"Vector", "Buffer", 1, 0.5}};
        design.levels[1].buffers = 1 + static_cast<Count>(random.below(2));
        design.others = {{"clock", 0, real(static_cast<Count>(random.below(2))) * 30}};
        const NetworkSpec spec = on(design, random_chain(random));
        const NetworkOptions options{.search = {.objective = objectives[i % 4], .threads = 1, .gap = 0}};
        const NetworkResult found = map_network(spec, options);
        const auto [best, schedule] = brute_force(spec, options);
        INFO(i << " " << to_text(found) << to_yaml(schedule));
        CHECK(found.search.value <= best * (1 + 1e-9));
        CHECK(found.search.value >= best * (1 - 1e-9));
        CHECK(found.search.bound <= best * (1 + 1e-9));
        const Totals least = network::least_totals(network::Graph(spec.workload), spec, options);
        CHECK(least.energy_pj <= found.energy_pj);
        CHECK(least.cycles <= found.cycles);
        fused += found.fusion->groups.empty() ? 0 : 1;
    }
    CHECK(fused >= trials / 2);
}

}  // namespace

TEST_CASE("The search finds the best of all schedules of a small chain, and its bounds hold") {
    compare_with_brute_force(20, 8);
}

TEST_CASE("So it does on many more chains", "[.soak]") { compare_with_brute_force(21, 100); }

TEST_CASE("Attention in a small buffer holds queries and sums, and streams the keys and values past them") {
    // 8 rows with their sums and statistics take 8 x 6 words, their scores 8, and the key that passes one more.
    const NetworkResult result = map_network(on(two_levels(57), attention(64, 64, std::nullopt, 1)), least_energy);
    CHECK(result.energy_pj == 2 * 64 * 2 + 8 * 2 * 64 * 2);
    CHECK(result.search.status == SearchStatus::optimal);
}

TEST_CASE("Fusion is never worse than layer by layer, and its mapping gives the same figures again") {
    for (const Workload& workload : {gated_feed_forward(), attention(12, 12, Mask{"n", "t"}), residual_block()}) {
        NetworkSpec spec = on(small_design(60), workload);
        const NetworkResult alone = map_network(spec, {.fuse = false});
        const NetworkResult fused = map_network(spec);
        CHECK(fused.search.value < alone.search.value);
        CHECK(std::abs(fused.energy_pj * real(fused.cycles) / fused.search.value - 1) < 1e-9);
        for (const FusedGroup& group : fused.fusion->groups) CHECK(group.occupancy <= 1);
        spec.mapping = fused.mapping;
        const NetworkResult again = map_network(spec);
        CHECK(again.cycles == fused.cycles);
        CHECK(again.energy_pj == fused.energy_pj);
        CHECK(again.mapping == fused.mapping);
    }
}

TEST_CASE("Cores fuse in their own SRAM where the design has no shared buffer") {
    const Architecture cores{
        .levels = {{.name = "DRAM", .prices = {1, 1}}, {.name = "SRAM", .instances = 4, .capacity = 64}},
        .compute = {.name = "MAC", .instances = 4}};
    const NetworkResult result = map_network(on(cores, feed_forward()), least_energy);
    CHECK(result.mapping->tiled.at(0).level == "SRAM");
    CHECK(result.mapping->tiled.at(0).spread == "n");
    CHECK(result.energy_pj == 2 * 16 * 2 + 2 * 12 * 2);
}

TEST_CASE("Weights that stay on the chip are never fetched, and must fit") {
    Workload workload = feed_forward();
    for (const char* name : {"U", "D"})
        workload.values[index_named(workload.values, name).value()].kind = Value::Kind::weight;
    NetworkOptions options = least_energy;
    options.keep_weights = true;
    CHECK(map_network(on(two_levels(80), workload), options).energy_pj == 2 * 16 * 2);
    CHECK_THROWS_AS(map_network(on(two_levels(47), workload), options), MappingError);
}

TEST_CASE("The weights of a recurrence are fetched once where they fit, and in each step where they do not") {
    constexpr Count steps = 10;
    Workload workload =
        Builder().add("Y[m] += R[m,c] * H[c]", {{"m", 8}, {"c", 8}}).stream("Z[m] += Y[m]", {{"m", 8}}).done();
    for (Layer& layer : workload.layers) layer.repeats = steps;
    workload.values[index_named(workload.values, "R").value()].steady = true;
    NetworkSpec spec = on(two_levels(100), workload);
    const NetworkResult held = map_network(spec, least_energy);
    CHECK(held.energy_pj == 64 + steps * (8 + 8));
    CHECK(held.search.status == SearchStatus::optimal);
    CHECK(held.search.value == held.energy_pj);
    spec.mapping = held.mapping;
    CHECK(map_network(spec, least_energy).energy_pj == held.energy_pj);
    CHECK(map_network(on(two_levels(63), workload), least_energy).energy_pj == steps * (64 + 8 + 8));
}

TEST_CASE("However many values are live at once, the bound is below the schedule that keeps them all") {
    const int skips = GENERATE(6, 11);
    const auto value = [](char kind, int number) { return kind + std::to_string(number); };
    Builder builder;
    for (int i = 1; i <= skips; ++i)
        builder.add(value('D', i) + "[m] += " + value('W', i) + "[m,c] * " + value('D', i - 1) + "[c]",
                    {{"m", 2}, {"c", 2}});
    for (int i = skips - 1; i > 0; --i)
        builder.add(
            value('U', i) + "[m] += " + value('D', i) + "[m] * " + value(i == skips - 1 ? 'D' : 'U', i + 1) + "[c]",
            {{"m", 2}, {"c", 2}});
    const NetworkResult result = map_network(on(two_levels(1000), builder.done()), least_energy);
    const double compulsory = 4 * skips + 2 + 2;
    CHECK(result.search.bound == Approx(compulsory));
    if (skips <= 8) CHECK(result.energy_pj == compulsory);
}

TEST_CASE("Inputs take memory from the start, and results until the end") {
    const Workload workload =
        Builder().add("A[m] += X[m,c]", {{"m", 2}, {"c", 50}}).add("B[m] += Y[m,c]", {{"m", 2}, {"c", 30}}).done();
    const NetworkSpec spec = on(two_levels(8), workload);
    const double word = real(two_levels(8).levels[0].word_bits) / 8;
    CHECK(map_network(spec, {.fuse = false}).footprint.value().live_bytes == (100 + 60 + 2) * word);
}

TEST_CASE("No layer of a group is given less time than its own words take") {
    Architecture design = small_design(200);
    design.levels[0].shared_bandwidth = 0.1;
    const NetworkResult result = map_network(on(design, gated_feed_forward(2, 12, 24)));
    for (const LayerResult& layer : result.layers)
        CHECK(real(layer.result.cycles) >= 0.9 * real(layer.result.levels[0].cycles));
}

TEST_CASE("A result is written out once while it stays for its reader, and a value that must bypass is not fused") {
    NetworkSpec spec = on(two_levels(1024), feed_forward());
    spec.workload.values[index_named(spec.workload.values, "H").value()].result = true;
    constexpr double compulsory = 2 * 16 * 2 + 2 * 12 * 2;
    CHECK(map_network(spec, least_energy).energy_pj == compulsory + 16 * 12);
    spec.design = [](const Problem& problem) {
        return Spec{problem, two_levels(1024), {.keeps = {{"Buffer", "H", false}}}};
    };
    const NetworkResult result = map_network(spec, least_energy);
    CHECK(result.fusion->groups.empty());
    CHECK(result.search.notes.at(0).starts_with("nothing is fused: the design's constraints"));
}

TEST_CASE("A network's capacity curve falls to the compulsory traffic") {
    const NetworkResult result =
        map_network(on(two_levels(64), feed_forward()), {.search = {.capacity_curve = "Buffer"}});
    const std::vector<CapacityPoint>& points = result.search.capacity_curve->points;
    REQUIRE(points.size() > 2);
    CHECK(std::ranges::is_sorted(points, std::greater(), &CapacityPoint::accesses));
    CHECK(points.back().accesses == 2 * 16 * 2 + 2 * 12 * 2);
}
