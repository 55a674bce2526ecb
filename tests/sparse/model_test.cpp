#include <cmath>

#include "common/catch.hpp"
#include "common/differences.hpp"
#include "common/random_cases.hpp"
#include "sparse/literal.hpp"
#include "tilebound/evaluate.hpp"
#include "tilebound/search.hpp"
#include "tilebound/simulate.hpp"

using namespace tilebound;
using namespace tilebound::testing;

using Kind = RankFormat::Kind;

namespace {

Spec gemm(Count m, Count n, Count k) {
    return {.problem = einsum("Z[m,n] += A[m,k] * B[k,n]", {{"m", m}, {"n", n}, {"k", k}}),
            .architecture = {.levels = {{.name = "DRAM", .prices = {100, 100}},
                                        {.name = "Buffer", .instances = 2, .prices = {4, 4}},
                                        {.name = "Registers", .instances = 4, .prices = {1, 1}}},
                             .compute = {.name = "MAC", .instances = 4, .compute_pj = 1}}};
}

Elimination skip(const std::string& target, std::vector<std::string> leaders) {
    return {Elimination::Kind::skipping, {{target, std::move(leaders)}}};
}

Format flat(Kind kind, std::size_t ranks = 1) {
    return {std::vector<RankFormat>(ranks, {kind, {}, {}, {{"m", "n", "k"}}})};
}

/// An 8 x 8 x 8 GEMM with random loops, bypasses, formats, gating and skipping.
Spec random_design(RandomStream& random) {
    Spec spec = gemm(8, 8, 8);
    std::vector<std::string> loops{"m", "m", "m", "n", "n", "n", "k", "k", "k"};
    Mapping mapping{{{"DRAM"}, {"Buffer"}, {"Registers"}}};
    for (std::size_t left = loops.size(); left > 0; --left) {
        std::swap(loops[random.below(left)], loops[left - 1]);
        std::vector<Loop>& into =
            left > 7 ? mapping.levels[9 - left].spatial_x : mapping.levels[random.below(3)].temporal;
        const auto same = std::ranges::find(into, loops[left - 1], &Loop::dimension);
        same == into.end() ? void(into.push_back({loops[left - 1], 2})) : void(same->trips *= 2);
    }
    spec.sparsity.densities = {{"A", {.share = 0.125 + random.below(3) / 8.0}},
                               {"B", {.share = 0.25 + random.below(3) / 4.0}}};
    spec.sparsity.compute = {random.below(3) == 0, random.below(3) == 0};
    for (std::size_t at = 0; at < 3; ++at) {
        LevelSparsity& level = spec.sparsity.levels[mapping.levels[at].level];
        level.cuts_tiles = true;
        for (const Elimination& rule : {skip("A", {"B"}), skip("B", {"A"}), skip("Z", {"A", "B"})}) {
            const std::string& tensor = rule.options.front().target;
            if (at > 0 && random.below(4) == 0) mapping.levels[at].bypass.push_back(tensor);
            if (tensor != "Z" && random.below(2) == 0) level.formats[tensor] = flat(Kind::coordinates);
            if (random.below(2) == 0) continue;
            level.eliminations.push_back(rule);
            if (random.below(3) == 0) level.eliminations.back().kind = Elimination::Kind::gating;
        }
    }
    spec.mapping = mapping;
    return spec;
}

std::map<std::string, double> counts_of(const Result& result) {
    std::map<std::string, double> counts{{"computes", result.computes}, {"steps", 0}};
    // Those of the mean instance, which does not wait for the fullest.
    counts["steps"] =
        static_cast<double>(result.computes + result.sparse->gated) / static_cast<double>(result.compute.instances);
    for (const LevelResult& level : result.levels) {
        for (const TensorResult& tensor : level.tensors) {
            const std::string name = level.name + " " + tensor.name;
            counts[name + " reads"] = static_cast<double>(tensor.reads);
            counts[name + " fills"] = static_cast<double>(tensor.fills);
            counts[name + " updates"] = static_cast<double>(tensor.updates);
            counts[name + " gated"] =
                static_cast<double>(tensor.name == "Z" ? tensor.sparse->gated.updates : tensor.sparse->gated.reads);
        }
    }
    return counts;
}

const TensorResult& at(const Result& result, std::size_t level, const std::string& name) {
    return *std::ranges::find(result.levels[level].tensors, name, &TensorResult::name);
}

/// All of an m x k matrix A at once, row by row.
Result stored(const Density& density, const Format& format, double confidence = 1, Count rows = 16) {
    Spec spec = gemm(16, 1, 32);
    spec.sparsity.densities["A"] = density;
    spec.sparsity.levels["Registers"] = {.formats = {{"A", format}}, .confidence = confidence, .metadata_word_bits = 6};
    return evaluate(spec, {{{"DRAM", {{"m", 16 / rows}}}, {"Registers", {{"k", 32}, {"m", rows}}}}});
}

}  // namespace

TEST_CASE("The expected counts are the means of walks over real tensors, within sampling error") {
    constexpr int draws = 24;
    RandomStream random(10);
    for (int design = 0; design < 30; ++design) {
        const Spec spec = random_design(random);
        std::map<std::string, std::pair<double, double>> sums;
        for (int i = 0; i < draws; ++i) {
            for (const auto& [name, count] : walk_sparse(spec, draw(spec, random)))
                sums[name] = {sums[name].first + count, sums[name].second + count * count};
        }
        const auto expected = counts_of(evaluate(spec, *spec.mapping, {.forwarding = false}));
        for (const auto& [name, sum] : sums) {
            const double mean = sum.first / draws;
            const double error = std::sqrt(std::max(0.0, sum.second / draws - mean * mean) / (draws - 1));
            INFO("design " << design << ": " << name << "\n" << describe(spec));
            // Counts are rounded. A transfer of up to 64 words that was never drawn may yet have a chance of 3 in 24.
            CHECK(std::abs(expected.at(name) - mean) <= (mean == 0 ? 64.0 * 3 / draws : 5 * error + 1 + 0.01 * mean));
        }
    }
}

TEST_CASE("With a banded or a real leader, the counts are exactly those of its walk") {
    RandomStream random(11);
    for (Count design = 0; design < 20; ++design) {
        Spec spec = gemm(8, 8, 8);
        spec.mapping = Mapping{
            {{"DRAM", {{"n", 8}, {"m", 4 >> design % 2}, {"k", 2}}}, {"Buffer", {{"k", 4}, {"m", 2 << design % 2}}}}};
        spec.sparsity.levels["DRAM"].eliminations = {skip("Z", {"A"})};
        spec.sparsity.levels["Buffer"].eliminations = {skip("B", {"A"})};
        spec.sparsity.densities["A"] = {design < 8 ? Density::Kind::banded : Density::Kind::uniform, 0.1, design / 2};
        const Drawn drawn = draw(spec, random);
        Nonzeros listed{{8, 8}};
        const std::size_t a =
            std::ranges::find(spec.problem.tensors, "A", &Tensor::name) - spec.problem.tensors.begin();
        for (Count word = 0; word < 64; ++word) {
            if (drawn[a][word]) listed.addresses.push_back(word);
        }
        if (design >= 8)
            spec.sparsity.densities["A"] = {.kind = Density::Kind::actual,
                                            .nonzeros = std::make_shared<Nonzeros>(listed)};
        const auto expected = counts_of(evaluate(spec, *spec.mapping));
        for (const auto& [name, count] : walk_sparse(spec, drawn)) {
            INFO(design << " " << name);
            CHECK(expected.at(name) == count);
        }
    }
}

TEST_CASE("At density 1 with no formats, gating and skipping give exactly the dense result") {
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Spec spec = random_case(seed);
        const Result dense = evaluate(spec, *spec.mapping);
        const auto& tensors = spec.problem.tensors;
        spec.sparsity.densities[tensors.front().name] = {};
        CHECK(!evaluate(spec, *spec.mapping).sparse);
        spec.sparsity.compute = {true, true};
        for (const Level& level : spec.architecture.levels)
            spec.sparsity.levels[level.name].eliminations = {skip(tensors.back().name, {tensors.front().name})};
        INFO(seed);
        CHECK(differences(evaluate(spec, *spec.mapping), dense).empty());
    }
}

TEST_CASE("Skipping on 2:4 weights halves the cycles, gating halves only the energy of computing") {
    Spec spec = gemm(8, 8, 16);
    const Mapping mapping{
        {{"DRAM", {}, {{"n", 2}}}, {"Buffer", {}, {{"n", 2}}}, {"Registers", {{"k", 16}, {"m", 8}, {"n", 2}}}}};
    spec.sparsity.densities["A"] = {Density::Kind::structured, 0.5};
    spec.sparsity.levels["Registers"].eliminations = {skip("B", {"A"})};
    const Result skipped = evaluate(spec, mapping);
    CHECK(skipped.cycles == 8 * 8 * 16 / 4 / 2);
    CHECK(skipped.sparse->skipped == 512);
    spec.sparsity.levels["Registers"].eliminations.front().kind = Elimination::Kind::gating;
    const Result gated = evaluate(spec, mapping);
    CHECK(gated.cycles == 8 * 8 * 16 / 4);
    CHECK(gated.sparse->gated == 512);
    CHECK(gated.compute.energy_pj == 512);
    CHECK(evaluate(spec, mapping, {.counting = Counting::timeloop}).cycles == skipped.cycles);
}

TEST_CASE("A format stores the words and the metadata that its definition says") {
    const Density quarter{Density::Kind::structured, 0.25};
    const auto check = [&](std::vector<RankFormat> ranks, Count words, Count bits) {
        const Result result = stored(quarter, {std::move(ranks)});
        CHECK(at(result, 2, "A").tile == words);
        CHECK(at(result, 2, "A").sparse->metadata_tile_bits == bits);
        CHECK(at(result, 2, "A").sparse->metadata_bits.fills == bits);
    };
    CHECK(at(stored(quarter, {{{Kind::offset_pairs}, {Kind::coordinates}}}), 2, "A").sparse->ranks.front().payloads ==
          17);
    check({{Kind::offset_pairs, {}, 8}, {Kind::coordinates}}, 128, 17 * 8 + 128 * 6);
    check({{Kind::coordinates}, {Kind::run_length, 3}}, 128, 16 * (6 + 6) + 128 * 3);
    check({{Kind::uncompressed}, {Kind::bitmask}}, 128, 512);
    check({{Kind::uncompressed}, {Kind::uncompressed_bitmask}}, 512, 512);
    check({{Kind::bitmask, {}, 0}, {Kind::uncompressed}}, 512, 16);
    check(flat(Kind::bitmask).ranks, 128, 512);
    check({{Kind::uncompressed}, {Kind::uncompressed}}, 512, 0);
}

TEST_CASE("A format saves no word and no access unless it has metadata") {
    const std::array kinds{Kind::uncompressed, Kind::uncompressed_bitmask, Kind::offset_pairs,
                           Kind::bitmask,      Kind::coordinates,          Kind::run_length};
    for (const Count rows : {1, 16}) {
        for (const Kind outer : kinds) {
            for (const Kind inner : kinds) {
                const Result result = stored({.share = 0.25}, {{{outer}, {inner}}}, 1, rows);
                const TensorResult& a = at(result, 2, "A");
                CHECK((a.sparse->metadata_tile_bits > 0 || (a.tile == 32 * rows && a.reads == 512)));
            }
        }
    }
}

TEST_CASE("At confidence 1 a sliding tile has room for its fullest place in a real tensor") {
    for (Count first = 0; first <= 6; ++first) {
        Spec spec = gemm(1, 1, 1);
        spec.problem = einsum("Z[p] += W[r] * A[p+r]", {{"p", 8}, {"r", 3}});
        spec.sparsity.densities["A"] = {
            .kind = Density::Kind::actual,
            .nonzeros = std::make_shared<Nonzeros>(Nonzeros{{10}, {first, first + 1, first + 2, first + 3}})};
        spec.sparsity.levels["Registers"].formats["A"] = {{{Kind::coordinates, {}, {}, {{"p", "r"}}}}};
        const Result result = evaluate(spec, {{{"DRAM", {{"p", 2}}}, {"Registers", {{"r", 3}, {"p", 4}}}}});
        // The tiles are words 0 to 5 and 4 to 9.
        CHECK(at(result, 2, "A").tile >= std::min<Count>(4, std::max(6 - first, first)));
    }
}

TEST_CASE("A compressed tile takes room for the nonzeros that it stays within at the stated confidence") {
    const Density density{.share = 0.25};
    RandomStream random(12);
    std::vector<Count> counts;
    for (int i = 0; i < 4001; ++i) {
        Count nonzeros = 0;
        for (Count word = 0; word < 64; ++word) nonzeros += random.below(512 - word) < 128 - nonzeros ? 1 : 0;
        counts.push_back(nonzeros);
    }
    std::ranges::sort(counts);
    CHECK(at(stored(density, flat(Kind::coordinates), 1, 2), 2, "A").tile == 64);
    CHECK(at(stored(density, flat(Kind::coordinates), 0.5, 2), 2, "A").tile == counts[2000]);
    CHECK(at(stored(density, flat(Kind::coordinates), 0.9, 2), 2, "A").tile == counts[3600]);
}

TEST_CASE("Too few ranks, a tile that does not fit, and a malformed value are refused by name") {
    CHECK_THROWS_WITH(stored({}, {{{Kind::coordinates}}}), mentions("has 1 rank, but its tile needs 2"));
    CHECK_THROWS_WITH(stored({}, {}), mentions("must have 1 to"));
    CHECK_THROWS_WITH(stored({.share = 1.5}, flat(Kind::bitmask)), mentions("from 0 to 1"));
    CHECK_THROWS_WITH(stored({.share = 0.5}, flat(Kind::bitmask), 0), mentions("confidence"));
    Spec spec = gemm(4, 4, 4);
    spec.sparsity.levels["DRAM"].eliminations = {skip("A", {"Q"})};
    CHECK_THROWS_WITH(search(spec), mentions("unknown tensor 'Q'"));
    spec.sparsity = {{{"A", {Density::Kind::structured, 0.5}}}, {{"Buffer", {{{"A", flat(Kind::bitmask)}}}}}};
    const Mapping whole{
        {{"Buffer", {{"m", 4}, {"n", 4}, {"k", 4}}, {}, {}, {"B", "Z"}}, {"Registers", {}, {}, {}, {"A", "B", "Z"}}}};
    spec.architecture.levels[1].capacity = 8 + 2;
    CHECK(evaluate(spec, whole).levels[1].occupancy == 1);
    spec.architecture.levels[1].capacity = 9;
    CHECK_THROWS_AS(evaluate(spec, whole), MappingError);
}

TEST_CASE("The mapper's bound holds for the sparse cost, and it calls optimal only what it has listed") {
    RandomStream random(13);
    for (int design = 0; design < 8; ++design) {
        Spec spec = random_design(random);
        spec.problem = gemm(2, 2, 4).problem;
        spec.architecture.levels[2].capacity = 4;
        for (const char* tensor : {"A", "B"}) spec.constraints.keeps.push_back({"Buffer", tensor});
        const Result listed = search(spec, {.strategy = Strategy::exhaustive});
        REQUIRE(listed.search->status == SearchStatus::optimal);
        const Result annealed = search(spec, {.strategy = Strategy::heuristic, .work_limit = 20'000});
        CHECK(annealed.search->status == SearchStatus::feasible);
        CHECK(annealed.search->bound <= listed.search->value);
        CHECK(listed.search->value <= annealed.search->value * (1 + 1e-9));
        const Result again = evaluate(spec, listed.mapping);
        CHECK(again.energy_pj * static_cast<double>(again.cycles) == Approx(listed.search->value));
    }
}

TEST_CASE("Instances that skip wait for the one whose tile has the most nonzeros") {
    Spec spec = gemm(64, 1, 64);
    spec.sparsity.densities["A"] = {.share = 0.25};
    spec.sparsity.levels["Registers"].eliminations = {skip("B", {"A"})};
    for (const Count tile : {1, 4, 16}) {
        const Mapping mapping{{{"DRAM", {{"k", 64 / tile}, {"m", 32}}, {{"m", 2}}},
                               {"Buffer", {}, {}, {}, {"A", "B", "Z"}},
                               {"Registers", {{"k", tile}}}}};
        RandomStream random(14);
        constexpr int draws = 20;
        double steps = 0;
        const std::size_t a =
            std::ranges::find(spec.problem.tensors, "A", &Tensor::name) - spec.problem.tensors.begin();
        for (int i = 0; i < draws; ++i) {
            const std::vector<bool> words = draw(spec, random)[a];
            const auto nonzeros = [&](Count from) {
                return std::count(words.begin() + from, words.begin() + from + tile, true);
            };
            // Rows m and m + 32 stand for the two instances.
            for (Count from = 0; from < 2048; from += tile)
                steps += static_cast<double>(std::max(nonzeros(from), nonzeros(from + 2048))) / draws;
        }
        CHECK(evaluate(spec, mapping).compute.cycles == Approx(steps).epsilon(0.015));
        CHECK(evaluate(spec, mapping, {.counting = Counting::timeloop}).compute.cycles <= 2048);
    }
}

TEST_CASE("The keeper above serves each use of the nonzeros that overflow a tile") {
    constexpr Count uses = 8;
    Spec spec = gemm(64, uses, 64);
    spec.sparsity.densities["A"] = {.share = 0.25};
    const Mapping mapping{
        {{"DRAM", {{"m", 64}}}, {"Buffer", {}, {}, {}, {"A", "B", "Z"}}, {"Registers", {{"k", 64}, {"n", uses}}}}};
    const auto priced = [&](double confidence) {
        spec.sparsity.levels["Registers"] = {.formats = {{"A", flat(Kind::coordinates)}}, .confidence = confidence};
        return evaluate(spec, mapping);
    };
    const Result roomy = priced(1);
    const Result tight = priced(0.5);
    const std::size_t a = std::ranges::find(spec.problem.tensors, "A", &Tensor::name) - spec.problem.tensors.begin();
    RandomStream random(15);
    constexpr int draws = 200;
    double again = 0;
    for (int i = 0; i < draws; ++i) {
        const std::vector<bool> words = draw(spec, random)[a];
        for (auto row = words.begin(); row != words.end(); row += 64) {
            const Count beyond = std::max<Count>(0, std::count(row, row + 64, true) - at(tight, 2, "A").tile);
            again += static_cast<double>(beyond * (uses - 1)) / draws;
        }
    }
    CHECK(at(tight, 0, "A").reads - at(roomy, 0, "A").reads == Approx(again).epsilon(0.03));
    CHECK(tight.energy_pj - roomy.energy_pj == Approx(100 * again).epsilon(0.03));
}

TEST_CASE("Skipping in space fits twice the trips of 2:4 weights on a mesh, and no other loop") {
    Spec spec = gemm(4, 8, 16);
    spec.architecture.compute.instances = 16;
    spec.sparsity.densities["A"] = {Density::Kind::structured, 0.5};
    spec.sparsity.levels["Registers"].eliminations = {{Elimination::Kind::skipping_spatial, {{"B", {"A"}}}}};
    const auto lanes = [&](const std::string& over, Count trips) {
        const Count k = over == "k" ? 16 / trips : 16;
        const Count n = over == "n" ? 8 / trips : 8;
        return evaluate(spec, {{{"Registers", {{"k", k}, {"m", 4}, {"n", n}}, {{over, trips}}}}});
    };
    CHECK(lanes("k", 8).compute.cycles == 4 * 8 * 16 / 8);
    CHECK(lanes("k", 8).computes == 4 * 8 * 16 / 2);
    CHECK(lanes("k", 8).compute.instances <= 4);
    CHECK(lanes("k", 4).compute.cycles == 4 * 8 * 16 / 4);
    CHECK_THROWS_WITH(lanes("n", 8), mentions("need 8 instances along X, but it has 4"));
    CHECK_THROWS_AS(lanes("k", 16), MappingError);
    const Result best = search(spec, {.objective = Objective::delay, .work_limit = 50'000});
    CHECK(best.cycles == 4 * 8 * 16 / 2 / 16);
    CHECK(best.search->bound <= best.search->value);
}

TEST_CASE("Below a level that skips in space, accesses, leakage and ports are those of the instances that are built") {
    Spec spec = gemm(4, 8, 16);
    spec.sparsity.densities["A"] = {Density::Kind::structured, 0.5};
    spec.sparsity.levels["Buffer"].eliminations = {{Elimination::Kind::skipping_spatial, {{"A", {"A"}}}}};
    Level& registers = spec.architecture.levels[2];
    registers.prices.leak_pj = 3;
    registers.read_bandwidth = 0.25;
    const Result result = evaluate(spec, {{{"Buffer", {{"k", 4}, {"m", 4}}, {{"k", 4}}},
                                           {.level = "Registers", .temporal = {{"n", 8}}, .bypass = {"B", "Z"}}}});
    const LevelResult& used = result.levels[2];
    const auto& a = used.tensors.at(0);
    CHECK(used.instances == 2);
    CHECK(a.reads == 4 * 8 * 16 / 2);
    CHECK(a.energy_pj == Approx(real(a.reads + a.fills)));
    CHECK(used.cycles == a.reads / 2 * 4);
    CHECK(used.leak_pj == Approx(2 * 3 * real(result.cycles)));
    const SearchReport best = search(spec, {.objective = Objective::energy, .work_limit = 50'000}).search.value();
    CHECK(best.bound <= result.energy_pj);
}

TEST_CASE("Each point of a sparse design's capacity curve can be reached with that capacity") {
    Spec spec = gemm(8, 8, 8);
    spec.architecture.levels.pop_back();
    spec.architecture.levels[1].instances = spec.architecture.compute.instances = 1;
    spec.architecture.levels[1].capacity = 64;
    spec.sparsity.densities["A"] = {Density::Kind::structured, 0.5};
    spec.sparsity.levels["Buffer"].formats["A"] = flat(Kind::bitmask, 2);
    spec.constraints.keeps = {{"Buffer", "A"}, {"Buffer", "B"}, {"Buffer", "Z"}};
    const SearchOptions least{.objective = Objective::last_level_accesses, .mapspace = MapspaceKind::timeloop};
    SearchOptions with_curve = least;
    with_curve.capacity_curve = "Buffer";
    const CapacityCurve curve = search(spec, with_curve).search.value().capacity_curve.value();
    CHECK(curve.points.size() > 2);
    for (const CapacityPoint& point : curve.points) {
        spec.architecture.levels[1].capacity = point.capacity;
        CHECK(search(spec, least).search.value().value <= real(point.accesses + 1));
    }
}

TEST_CASE("A sparse design's simulation has the model's counts, and is never faster than its computing") {
    RandomStream random(16);
    for (int design = 0; design < 20; ++design) {
        const Spec spec = random_design(random);
        const Result model = evaluate(spec, *spec.mapping);
        const Result run = simulate(spec, *spec.mapping).result;
        INFO(describe(spec));
        CHECK(counts_of(run) == counts_of(model));
        CHECK(run.cycles >= model.compute.cycles - 1);
    }
}

TEST_CASE("Coordinates over a window take no more than their bits for each nonzero and rank") {
    for (const Count taps : {2, 3, 5}) {
        Spec spec = gemm(1, 1, 1);
        spec.problem = einsum("Z[p] += W[r] * A[p+r]", {{"p", 16}, {"r", taps}});
        spec.sparsity.densities["A"] = {.share = 0.5};
        spec.sparsity.levels["Registers"].formats["A"] = {{{Kind::coordinates, 4, 0}, {Kind::coordinates, 4, 0}}};
        const Result result = evaluate(spec, {{{"Registers", {{"r", taps}, {"p", 16}}}}});
        CHECK(at(result, 2, "A").sparse->metadata_bits.fills <= 2 * 4 * (16 + taps - 1));
    }
}
