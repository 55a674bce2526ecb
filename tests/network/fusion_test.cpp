// The figures of a given schedule, against its literal execution.
#include <fmt/core.h>

#include "common/catch.hpp"
#include "common/walk.hpp"
#include "network/execution.hpp"
#include "network/schedules.hpp"
#include "support/random.hpp"

using namespace tilebound;
using namespace tilebound::testing;

namespace {

Workload random_convolutions(RandomStream& random) {
    Builder builder;
    Count rows = 30 + static_cast<Count>(random.below(20));
    for (int i = 0; i < 3; ++i) {
        const auto pick = [&](int least, int choices) { return least + static_cast<Count>(random.below(choices)); };
        const Count stride = pick(1, 2), dilation = pick(1, 2), taps = pick(2, 2), padding = pick(0, 2);
        rows = (rows + 2 * padding - dilation * (taps - 1) - 1) / stride + 1;
        builder.add(fmt::format("X{}[b,m,p] += W{}[m,c,r] * X{}[b,c,{}*p+{}*r]", i + 1, i, i, stride, dilation),
                    {{"b", 2}, {"m", 2}, {"c", 2}, {"p", rows}, {"r", taps}}, padding);
    }
    return builder.done();
}

/// Nothing for a schedule that cannot run.
std::optional<NetworkResult> priced(const Architecture& architecture, const Workload& workload,
                                    const TiledLayers& tiled) {
    NetworkSpec spec = on(architecture, workload);
    spec.mapping = {.tiled = {tiled}};
    try {
        return map_network(spec, {.search = {.objective = Objective::energy, .threads = 1, .work_limit = 200}});
    } catch (const MappingError&) {
        return std::nullopt;
    }
}

const TreeLine& line_of(const NetworkResult& result, const std::string& value) {
    const std::vector<TreeLine>& tree = result.fusion->groups.at(0).tree;
    return tree[index_named(tree, value).value()];
}

/// By level and value: reads, fills and updates.
using Counts = std::map<std::pair<std::size_t, std::string>, std::array<Count, 3>>;

void add_counts(Counts& counts, const Result& result, Count times) {
    for (std::size_t level = 0; level < result.levels.size(); ++level) {
        for (const TensorResult& tensor : result.levels[level].tensors) {
            std::array<Count, 3>& sum = counts[{level, tensor.name}];
            sum = {sum[0] + tensor.reads * times, sum[1] + tensor.fills * times, sum[2] + tensor.updates * times};
        }
    }
}

/// Those of the mapped layers' tiles, each walked by the simulator.
Counts walked_tiles(const Architecture& architecture, const Workload& workload, const Execution& execution,
                    const NetworkResult& result) {
    std::map<std::pair<std::size_t, Execution::Point>, Count> runs;
    for (const Execution::Turn& turn : execution.turns()) {
        Execution::Point sizes = turn.high;
        for (std::size_t d = 0; d < sizes.size(); ++d) sizes[d] -= turn.low[d];
        if (workload.layers[turn.layer].kind == Layer::Kind::mapped) ++runs[{turn.layer, sizes}];
    }
    Counts counts;
    for (const auto& [tile, times] : runs) {
        const Layer& layer = workload.layers[tile.first];
        Problem problem = layer.problem;
        const Tensor& output = output_of(layer.problem);
        bool adds = false;
        for (std::size_t d = 0; d < tile.second.size(); ++d) {
            problem.dimensions[d].size = tile.second[d];
            adds = adds ||
                   (tile.second[d] < layer.problem.dimensions[d].size && !uses(output, problem.dimensions[d].name));
        }
        const auto mapped = std::ranges::find_if(result.mapping->tiles, [&](const TileMapping& one) {
            return one.layer == layer.name && one.sizes == problem.dimensions;
        });
        REQUIRE(mapped != result.mapping->tiles.end());
        Architecture own = architecture;
        const bool held = std::ranges::count(mapped->mapping.levels.front().bypass, output.name) > 0;
        if (adds) own.levels[held ? 1 : 0].tensor_rules[output.name].read_first_update = true;
        add_counts(counts, sim::walk(problem, own, mapped->mapping, true), times);
    }
    return counts;
}

void check_counts(const Workload& workload, const TiledLayers& tiled, const Execution& execution,
                  const NetworkResult& result) {
    Counts expected = walked_tiles(small_design(4096), workload, execution, result);
    Counts counted;
    for (const LayerResult& layer : result.layers) {
        if (layer.kind == Layer::Kind::mapped) add_counts(counted, layer.result, 1);
    }
    const network::Graph graph(workload);
    for (const auto& [name, depth] : tiled.held) {
        const std::size_t value = index_named(workload.values, name).value();
        const bool with_statistics = line_of(result, name).detail.find("softmax") != std::string::npos;
        // A row of two sums has two statistics.
        const Count extra = with_statistics ? execution.loaded(value) : 0;
        CHECK(line_of(result, name).bytes == real(execution.most_held(value) * (with_statistics ? 2 : 1)));
        if (graph.layer(graph.uses(value).front().layer).kind == Layer::Kind::streamed) continue;
        expected[{0, name}][0] += execution.loaded(value) + extra;
        expected[{1, name}][1] += execution.loaded(value) + extra;
        expected[{0, name}][2] += execution.stored(value) + extra;
    }
    CHECK(counted == expected);
}

/// Some schedules of the whole workload. Returns how many of them could run.
int check_schedules(const Workload& workload, RandomStream& random, int wanted, bool without_holes) {
    const network::Graph graph(workload);
    const std::vector<TiledLayers> loops = all_loops(graph, 0, graph.size(), 3, [](Count size) {
        return std::vector<Count>{1, size / 3 + 1, size - 1};
    });
    int checked = 0;
    for (int i = 0; i < 100 * wanted && checked < wanted; ++i) {
        TiledLayers tiled = random.among(loops);
        for (const std::string& value : outer_values(graph, 0, graph.size())) {
            if (random.below(3) == 0)
                tiled.held.push_back({value, static_cast<Count>(random.below(tiled.loops.size() + 1))});
        }
        const auto result = priced(small_design(4096), workload, tiled);
        if (!result) continue;
        ++checked;
        INFO(to_yaml(NetworkMapping{.tiled = {tiled}}));
        const Execution execution(workload, tiled);
        CHECK(execution.runs_each_seen_operation_once());
        CHECK(execution.reads_only_finished_words());
        for (const std::string& name : result->fusion->groups.at(0).values) {
            const double live = real(execution.most_live(index_named(workload.values, name).value()));
            CHECK(live <= line_of(*result, name).bytes);
            if (without_holes && !workload.layers.front().mask) CHECK(live == line_of(*result, name).bytes);
        }
        if (without_holes || tiled.held.empty()) check_counts(workload, tiled, execution, *result);
    }
    return checked;
}

}  // namespace

TEST_CASE("A fused schedule has the counts and the room of its literal execution") {
    RandomStream random(5);
    for (const Workload& workload : {feed_forward(), gated_feed_forward(), attention(7, 9), residual_block()})
        CHECK(check_schedules(workload, random, 12, true) == 12);
}

TEST_CASE("Tiles that a causal or a sliding mask hides are skipped, in work and in traffic") {
    RandomStream random(8);
    for (const Mask& mask :
         {Mask{"n", "t"}, Mask{"n", "t", 0, 3}, Mask{"n", "t", 4, std::nullopt, 2}, Mask{"n", "t", 0, 5}}) {
        const Workload workload = attention(mask.rows_per_query == 2 ? 12 : 10, 10, mask, 1);
        CHECK(check_schedules(workload, random, 10, true) == 10);
    }
    // Of 4 x 4 tiles, 10 touch the triangle.
    const TiledLayers tiled{
        "layer0", "layer2", "", {{"layer0", "layer2", "n", 4}, {"layer0", "layer2", "t", 4}}, {{"O", 1}}};
    CHECK(priced(small_design(4096), attention(16, 16, Mask{"n", "t"}, 1), tiled).value().computes ==
          2 * 10 * 4 * 4 * 2);
}

TEST_CASE("Chains with any strides, dilations and padding read no word early, and hold room for all that is live") {
    RandomStream random(6);
    for (int i = 0; i < 10; ++i) CHECK(check_schedules(random_convolutions(random), random, 3, false) == 3);
}

TEST_CASE("A cut softmax gives the right values with the words and the operations that it is charged") {
    constexpr Count rows = 5, keys = 7, width = 2;
    const Workload workload = attention(rows, keys, std::nullopt, 1);
    const TiledLayers tiled{
        "layer0", "layer2", "", {{"layer0", "layer2", "t", 3}, {"layer0", "layer2", "n", 2}}, {{"O", 0}}};
    const auto score = [](Count n, Count t) { return 40 * std::sin(real(7 * n + 3 * t)); };
    const auto value = [](Count t, Count e) { return std::cos(real(t + 5 * e)); };

    struct Row {
        std::array<double, width> sums{};
        double maximum = -1e300;
        double total = 0;
    };
    std::vector<Row> held(rows);
    Count rescaled = 0;
    const std::vector<Dimension>& dimensions = workload.layers.back().problem.dimensions;
    const std::size_t query = index_named(dimensions, "n").value(), key = index_named(dimensions, "t").value();
    const Execution execution(workload, tiled);
    for (const Execution::Turn& turn : execution.turns()) {
        for (Count n = turn.low[query]; turn.layer == 2 && n < turn.high[query]; ++n) {
            Row& row = held[n];
            const double before = row.maximum;
            for (Count t = turn.low[key]; t < turn.high[key]; ++t) row.maximum = std::max(row.maximum, score(n, t));
            for (double* sum : {row.sums.data(), &row.sums[1], &row.total}) *sum *= std::exp(before - row.maximum);
            rescaled += width + 2;
            for (Count t = turn.low[key]; t < turn.high[key]; ++t) {
                row.total += std::exp(score(n, t) - row.maximum);
                for (Count e = 0; e < width; ++e) row.sums[e] += std::exp(score(n, t) - row.maximum) * value(t, e);
            }
        }
    }
    for (Count n = 0; n < rows; ++n) {
        double total = 0;
        double sum = 0;
        for (Count t = 0; t < keys; ++t) {
            total += std::exp(score(n, t));
            sum += std::exp(score(n, t)) * value(t, 1);
        }
        CHECK(std::abs(held[n].sums[1] / held[n].total - sum / total) < 1e-12);
    }
    const NetworkResult result = priced(small_design(4096), workload, tiled).value();
    CHECK(line_of(result, "O").bytes == real(std::ssize(held) * (width + 2)));
    CHECK(result.layers[1].result.vector->operations == 5 * rows * keys + rescaled);
}

TEST_CASE("A vector unit works beside the compute units only in a level with two buffers") {
    Architecture design = small_design(4096);
    design.levels[0].shared_bandwidth.reset();
    design.levels[1].read_bandwidth.reset();
    const TiledLayers tiled{"layer0", "layer2", "", {{"layer0", "layer2", "n", 3}}};
    const auto run = [&] { return priced(design, attention(), tiled).value(); };
    constexpr Count operations = Count{5} * 2 * 12 * 12;
    const NetworkResult on_macs = run();
    CHECK(on_macs.layers[1].result.cycles == operations / 4);
    CHECK(on_macs.layers[1].result.vector->energy_pj == operations);
    CHECK(on_macs.search.notes.back().find("no vector_unit") != std::string::npos);

    design.vector_units = {{"Vector", "Buffer", 1, 0.25}};
    const NetworkResult in_turn = run();
    const Count products = in_turn.layers[0].result.cycles + in_turn.layers[2].result.cycles;
    CHECK(in_turn.cycles == products + operations);
    CHECK(in_turn.layers[1].result.bottleneck == "Vector");
    CHECK(in_turn.layers[1].result.others.at(0).energy_pj == operations * 0.25);

    design.levels[1].buffers = 2;
    REQUIRE(products < operations);
    CHECK(run().cycles == operations + divide_up(products, 4));
}

TEST_CASE("A schedule that cannot run says why") {
    const auto why = [](const TiledLayers& tiled, Count words) {
        NetworkSpec spec = on(small_design(words), attention());
        spec.mapping = {.tiled = {tiled}};
        try {
            static_cast<void>(map_network(spec));
        } catch (const Error& error) {
            return error.diagnostics().front().message;
        }
        return std::string();
    };
    const auto over = [](const char* dimension, Count step, std::vector<HeldValue> held = {}) {
        return TiledLayers{"layer0", "layer2", "", {{"layer0", "layer2", dimension, step}}, std::move(held)};
    };
    CHECK(why(over("e", 1), 4096).ends_with("they can over the last one's g, n, t"));
    CHECK(why(over("n", 13), 4096).ends_with("needs a step from 1 to 12"));
    CHECK(why(over("t", 2), 4096).starts_with("a loop cuts a softmax, so 'O' must be held"));
    CHECK(why(over("n", 2, {{"K", 2}}), 4096) == "'K' needs a depth from 0 to 1");
    CHECK(why(over("n", 2, {{"K", 0}}), 95).ends_with("take 96 bytes, but it holds 95"));
}
