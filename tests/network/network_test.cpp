#include <limits>

#include "common/catch.hpp"
#include "network/balance.hpp"
#include "network/fusion/cost_floor.hpp"
#include "network/fusion/routes.hpp"
#include "network/models.hpp"
#include "support/random.hpp"

using namespace tilebound;
using namespace tilebound::testing;
using network::Menu;

namespace {

double least_edp(const std::vector<Menu>& menus, std::size_t next = 0, double energy = 0, double cycles = 0) {
    if (next == menus.size()) return energy * cycles;
    double least = std::numeric_limits<double>::infinity();
    for (const Figures& option : menus[next].options) {
        const double runs = menus[next].runs;
        least = std::min(least,
                         least_edp(menus, next + 1, energy + runs * option.energy_pj, cycles + runs * option.cycles));
    }
    return least;
}

std::vector<Menu> random_menus(RandomStream& random) {
    const auto number = [&](int most) { return static_cast<double>(1 + random.below(most)); };
    std::vector<Menu> menus(1 + random.below(5));
    for (Menu& menu : menus) {
        menu.runs = number(3);
        menu.options.resize(1 + random.below(5));
        for (Figures& option : menu.options) option = {number(40), number(40)};
    }
    return menus;
}

std::string refusal(const Workload& workload) {
    try {
        static_cast<void>(map_network(on(small_design(64), workload)));
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

}  // namespace

TEST_CASE("The network's EDP is the least over every choice of one option a layer") {
    RandomStream random(1);
    for (int i = 0; i < 300; ++i) {
        const std::vector<Menu> menus = random_menus(random);
        const network::Balance best = network::balance(menus, Objective::edp);
        CHECK(best.total.energy_pj * best.total.cycles == least_edp(menus));
    }
}

TEST_CASE("The best route has the least EDP of all paths, and a floor's corners fence in its points") {
    RandomStream random(2);
    for (int i = 0; i < 300; ++i) {
        // One arc leads around all the others.
        const std::vector<Menu> menus = random_menus(random);
        const std::vector<Figures> around = random_menus(random).front().options;
        std::vector<network::RouteArc> arcs{{0, menus.size(), around}};
        std::vector<Menu> once = menus;
        const network::CyclePrices prices = network::prices_around(1, 0);
        network::CostFloor floor;
        for (Menu& menu : once) {
            menu.runs = 1;
            arcs.push_back({arcs.size() - 1, arcs.size(), menu.options});
            floor.add(network::CostFloor::of(menu.options, prices), 1);
        }
        const Figures best = network::best_route(arcs, menus.size() + 1, menus.size(), Objective::edp).value().total;
        CHECK(best.energy_pj * best.cycles == std::min(least_edp(once), least_edp({{around}})));
        std::vector<Figures> corners;
        for (const network::FloorCorner& corner : floor.corners(Objective::edp, prices))
            corners.push_back(corner.figures);
        CHECK(least_edp({{corners}}) <= least_edp(once) * (1 + 1e-12));
    }
}

TEST_CASE("A network combines its layers' fronts, and adds up to its layers", "[threads]") {
    const NetworkSpec spec = on(small_design(24), feed_forward());
    std::vector<Menu> menus;
    for (const Layer& layer : spec.workload.layers) {
        const Result alone = search(spec.design(layer.problem), {.pareto = true});
        Menu& menu = menus.emplace_back();
        for (const Alternative& point : alone.search->pareto->mappings)
            menu.options.push_back({point.energy_pj, static_cast<double>(point.cycles)});
    }
    const NetworkResult result = map_network(spec, {.fuse = false});
    CHECK(result.search.status == SearchStatus::optimal);
    CHECK(std::abs(result.search.value / least_edp(menus) - 1) < 1e-9);
    CHECK(std::abs(result.energy_pj * static_cast<double>(result.cycles) / least_edp(menus) - 1) < 1e-9);
    CHECK(result.cycles == result.layers[0].result.cycles + result.layers[1].result.cycles);
    CHECK(result.computes == 2 * 16 * 12 * 2);
}

TEST_CASE("Identical layers are searched once, and repeats multiply a layer's figures") {
    Workload workload = feed_forward();
    workload.layers.resize(1);
    const NetworkResult one = map_network(on(small_design(64), workload));
    workload.values.push_back(workload.values[index_named(workload.values, "H").value()]);
    Layer& twin = workload.layers.emplace_back(workload.layers.front());
    twin.operands[index_named(twin.problem.tensors, "H").value()].value = workload.values.size() - 1;
    twin.repeats = 4;
    const NetworkResult five = map_network(on(small_design(64), workload));
    CHECK(five.distinct_layers == 1);
    CHECK(five.search.work == one.search.work);
    CHECK(five.cycles == 5 * one.cycles);
    CHECK(five.outer_bytes == 5 * one.outer_bytes);
}

TEST_CASE("A streamed layer moves each word once, at its value's width") {
    Workload workload = Builder().stream("Y[m,p] += A[m,p] * B[m]", {{"m", 4}, {"p", 10}}).done();
    const NetworkResult result = map_network(on(small_design(64), workload));
    CHECK(result.computes == 0);
    CHECK(result.cycles == 40 + 4 + 40);
    CHECK(result.energy_pj == 84 * 100 + 44 * (5 + 6) + 40 * 6 + 40);
    for (Value& value : workload.values) value.bits = 4;
    const NetworkResult narrow = map_network(on(small_design(64), workload));
    CHECK(narrow.cycles == 42);
    CHECK(narrow.outer_bytes == 42);
}

TEST_CASE("A phase reports its tokens' rate and energy, and the cache's traffic") {
    Workload workload = Builder().stream("Y[p] += K[p]", {{"p", 50}}).done();
    workload.values[index_named(workload.values, "K").value()].kind = Value::Kind::cache;
    workload.phases = {{"decode", 2}};
    workload.layers.front().phase = "decode";
    const PhaseResult phase = map_network(on(small_design(64), workload)).phases.at(0);
    CHECK(phase.kv_bytes == 50);
    CHECK(std::abs(phase.tokens_per_second * 100e-9 - 2) < 1e-9);
    CHECK(std::abs(phase.joules_per_token * 2e12 - (100 * 100 + 50 * 11 + 50 * 6 + 50)) < 1e-6);
}

TEST_CASE("Layers run after those whose output they read") {
    Workload workload = feed_forward();
    std::ranges::reverse(workload.layers);
    CHECK(map_network(on(small_design(64), workload)).layers.front().name == "layer0");
}

TEST_CASE("A malformed network is refused with the layer's name") {
    const std::map<std::string, Count> sizes{{"p", 4}};
    CHECK_THAT(refusal(Builder().add("A[p] += B[p]", sizes).add("B[p] += A[p]", sizes).done()),
               mentions("its own output"));
    CHECK_THAT(refusal(Builder().add("A[p] += B[p]", sizes).add("A[p] += C[p]", sizes).done()), mentions("layer1"));
    Workload workload = feed_forward();
    workload.layers[1].operands[0].value = 99;
    CHECK_THAT(refusal(workload), mentions("layer1"));
    CHECK_THAT(refusal({}), mentions("no layer"));
}

TEST_CASE("A layer without a mapping is named, and a stopped run still maps every layer", "[threads]") {
    NetworkSpec spec = on(small_design(64), feed_forward());
    std::stop_source stop;
    stop.request_stop();
    const NetworkResult stopped = map_network(spec, {.search = {.stop = stop.get_token()}, .fuse = true});
    CHECK(stopped.search.interrupted);
    CHECK(stopped.computes == 2 * 16 * 12 * 2);
    CHECK(stopped.search.bound <= map_network(spec).search.value);
    spec.design = [](const Problem& problem) {
        return Spec{problem, small_design(64), {.factors = {{"Buffer", LoopKind::spatial, "n", 8, 8}}}};
    };
    CHECK_THROWS_AS(map_network(spec), MappingError);
}
