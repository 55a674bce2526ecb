// The pages of several designs: a sweep's and a comparison's.
#include <nlohmann/json.hpp>

#include "common/catch.hpp"
#include "report/opened.hpp"

using Json = nlohmann::json;
using Names = std::vector<std::string>;

namespace {

/// Two values of `lanes` by three of `depth`. Design 4 has the least energy times latency, and design 2 is beaten.
Json sample_sweep() {
    Json json = Json::parse(R"({"axes": [{"name": "lanes", "values": [1, 2]}, {"name": "depth", "values": [8, 16, 32]}],
        "workloads": ["gemm"], "total": 6, "finished": 6, "statuses": {"mapped": 6}})");
    const std::vector<double> seconds{9, 8, 8, 5, 4, 3.9};
    const std::vector<double> energies{5, 4, 6, 6, 5, 7};
    for (std::size_t i = 0; i < seconds.size(); ++i) {
        const Json design{{"design", i},
                          {"values", {{"lanes", 1 + i / 3}, {"depth", 8 << (i % 3)}}},
                          {"status", "mapped"},
                          {"on_front", i != 2},
                          {"area_um2", 1000000 * (i + 1)},
                          {"seconds", seconds[i]},
                          {"energy_pj", energies[i]},
                          {"workloads", Json::array({Json::object()})}};
        json["designs"].push_back(design);
        if (i != 2) json["front"].push_back(design);
    }
    return json;
}

/// The baseline's ratios are 1. Nothing is decided on the second workload, and its layer has no ratio of energy.
Json compared(const std::string& name, double ratio, const std::string& limit) {
    Json costs{{"seconds", 0.004 * ratio}, {"energy_pj", 2000}, {"time_ratio", ratio}, {"energy_ratio", 1}};
    costs["limit"] = {{"name", limit}, {"share", 0.8}};
    Json design = costs;
    design.update({{"name", name}, {"area_um2", 0}, {"area_ratio", nullptr}, {"power_w", 0.5}});
    for (const std::string workload : {"cnn", "bert"}) {
        Json layer = costs;
        layer.update({{"name", workload + ".first"}, {"bottleneck", limit}});
        if (workload == "bert") layer["energy_ratio"] = nullptr;
        Json run = costs;
        run.update({{"name", workload}, {"weight", 1}, {"gap", 0.02}, {"objective_ratio", ratio}});
        run["decided"] = workload == "cnn";
        run["layers"].push_back(layer);
        design["workloads"].push_back(run);
    }
    return design;
}

}  // namespace

TEST_CASE("a sweep's charts follow its parameters, draw the front, and ring the design chosen in a table") {
    Json page = opened("Sweep", sample_sweep().dump(), R"(
        const chart = () => probe.all('#front svg')[0];
        const within = (selector) => [...chart().querySelectorAll(selector)];
        const look = () => [new Set(within('.pick').map((dot) => dot.getAttribute('fill'))).size,
            within('path[fill=none][stroke-width="1"]').length];
        const middle = (node) => (({x, y, width, height}) => [x + width / 2, y + height / 2])(node.getBBox());
        const ringed = () => {
            const [x, y] = middle(within('.chosen')[0]);
            within('.pick').find((dot) => Math.hypot(middle(dot)[0] - x, middle(dot)[1] - y) < 1)
                .dispatchEvent(new PointerEvent('pointermove'));
            return probe.texts('#tooltip div')[0];
        };
        const seen = {looks: [look()], ringed: [ringed()], best: probe.stats('#headline').Recommended};
        seen.steps = within('path[stroke-width="6"]')[0].getAttribute('d').split('H').length;
        probe.all('#designs tbody tr')[0].click();
        seen.ringed.push(ringed());
        seen.rows = probe.texts('[aria-current=true] td:first-child');
        probe.all('#front select').forEach((menu, i) => {
            menu.selectedIndex = 1 - i;
            menu.dispatchEvent(new Event('change'));
        });
        seen.looks.push(look());
        seen.ringed.push(ringed());
        seen.labels = probe.texts('#front text').filter((text) => text === 'Recommended').length;
        seen.overruns = probe.overruns();
        return seen;)");
    if (page.is_null()) return;
    Json& seen = page["value"];
    CHECK(seen["best"] == Names{"Design 4", "lanes=2, depth=16"});
    CHECK(seen["labels"] == 3);
    // As many colours and lines as the parameter has values.
    CHECK(seen["looks"] == std::vector<std::vector<int>>{{2, 2}, {3, 3}});
    // Designs 5, 4 and 1 are unbeaten in energy and latency alone.
    CHECK(seen["steps"] == 3);
    CHECK(seen["ringed"] == Names{"Design 4", "Design 2", "Design 2"});
    CHECK(seen["rows"] == Names{"2"});
    CHECK(seen["overruns"] == Json::array());
}

TEST_CASE("a comparison's page gives ratios, limits and verdicts, and is not taken for a sweep") {
    const std::string name = "<img src=x>";
    Json json{{"baseline", "nvdla"}, {"objective", "edp"}};
    json["designs"] = Json::array({compared("nvdla", 1, "DRAM"), compared(name, 0.5, "MAC")});
    Json page = opened("Comparison", json.dump(), R"(
        const seen = {about: probe.texts('#about')[0], totals: probe.texts('#comparison tr:last-child td'),
            verdicts: probe.texts('#by-workload td:nth-last-child(2)')};
        const menu = probe.all('#by-layer select')[0];
        menu.selectedIndex = 1;
        menu.dispatchEvent(new Event('change'));
        probe.check();
        seen.layers = probe.texts('#by-layer text').filter((text) => /first|×|no ratio/.test(text));
        seen.overruns = probe.overruns();
        return seen;)");
    if (page.is_null()) return;
    CHECK(page["sections"] == Names{"comparison", "by-workload", "by-layer"});
    Json& seen = page["value"];
    CHECK(seen["about"] == "cnn; bert on nvdla; " + name);
    CHECK(seen["totals"] == Names{name, "2 ms", "0.5×", "2.00 nJ", "1×", "", "", "0.5 W", "MAC, 80.0% of the time"});
    CHECK(seen["verdicts"] == Names{"baseline", "better", "baseline", "not decided"});
    CHECK(seen["layers"] == Names{"bert.first", "0.5×", "bert.first", "no ratio"});
    CHECK(seen["overruns"] == Json::array());
}
