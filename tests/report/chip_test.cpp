// A chip's summary, JSON, trace and page.
#include <nlohmann/json.hpp>

#include "common/browser.hpp"
#include "common/catch.hpp"
#include "common/folder.hpp"
#include "report/opened.hpp"
#include "report/page.hpp"
#include "report/sample_network.hpp"
#include "tilebound/report.hpp"

using namespace tilebound;
using Json = nlohmann::json;
using Names = std::vector<std::string>;

namespace {

/// Two chips, each a ring of three routers of which the first has a port. Two layers share stage 0.
NetworkResult sample_chip() {
    NetworkResult network = sample_network();
    network.fusion.reset();
    network.pareto.clear();
    const std::vector<Site> first{{1, 0}, {2, 0}, {5, 0}};
    const ScheduleResult chosen{Schedule::pipeline, 4, 2000, 20000, {500, 1200, 300}};
    network.chip = ChipResult{
        .schedule = Schedule::pipeline,
        .chips = 2,
        .columns = 3,
        .rows = 1,
        .inputs = 8,
        .core_sites = {{1, 0}, {2, 0}, {4, 0}, {5, 0}},
        .port_sites = {{0, 0}, {3, 0}},
        .cycle_split = chosen.cycle_split,
        .noc_bytes = 7000,
        .noc_pj = 5000,
        .cores_to_fit = 5,
        .chips_to_fit = 3,
        .placements = {{0, 0, "M=3", "ring", first, {"W"}, 0.5}, {0, 0, "P=3", "", first}, {0, 1, "", "", {{4, 0}}}},
        .links = {{{0, 0}, {1, 0}, 1000, 0.1}, {{2, 0}, {0, 0}, 2000, 0.2}, {{2, 0}, {3, 0}, 4000, 0.8}},
        .timeline = {{"Stage 0", {{"conv10", 0, 1536}}}, {"Stage 1", {{"conv9", 1600, 2000}}}},
        .schedules = {{Schedule::kernel, 4, 4000, 30000, {1000, 3000, 0}}, chosen},
        .scaling = {{Schedule::kernel, 1, 5000, 9000, {5000, 0, 0}}, chosen}};
    for (LayerResult& layer : network.layers) {
        layer.result.compute.built = 40;
        layer.result.utilization = 0.15;
    }
    return network;
}

}  // namespace

TEST_CASE("a chip's JSON names each set of cores once") {
    const Json json = Json::parse(to_json(sample_chip()));
    const Json& chip = json["chip"];
    CHECK(chip["core_sets"] == Json::parse("[[[0, 2], [3, 4]], [[2, 3]]]"));
    CHECK(json["layers"][0]["placement"] == Json::parse(R"({"segment": 0, "stage": 0, "partition": "M=3", "cores": 3,
        "all_reduce": "ring", "core_set": 0, "in_sram": ["W"], "occupancy": 0.5})"));
    CHECK(json["layers"][1]["placement"]["core_set"] == 0);
    CHECK(json["layers"][2]["placement"]["core_set"] == 1);
    CHECK(chip["links"][1] == Json::parse(R"({"from": [2, 0], "to": [0, 0], "bytes": 2000, "utilization": 0.2})"));
    CHECK(chip["schedules"][0] == Json::parse(R"({"schedule": "kernel", "cores": 4, "cycles": 4000, "energy_pj": 30000,
        "cycle_split": {"compute": 1000, "communication": 3000, "waiting": 0}})"));
    CHECK_FALSE(Json::parse(to_json(sample_network())).contains("chip"));
}

TEST_CASE("a chip's summary compares schedules and core counts, and claims no gap") {
    std::string text = to_text(sample_chip());
    text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }), text.end());
    for (const char* part :
         {"4 cores on 2 chips", "pipeline (chosen) 2,000 20.00 nJ 25.0% 60.0% 15.0%", "at least 5 cores, on 3 chips",
          "80.0% busy with 4.000 kB, from (2, 0) to (3, 0) on the next chip", "pipeline 4 2.5x 4",
          "longer than compute on 4 cores", "M=3, ring all-reduce 3 0.0", "their cycles overlap",
          "65.0% 60.0%"}) {  // One core of four is 60% busy where the chip is 15%.
        CAPTURE(text, part);
        CHECK(text.find(part) != std::string::npos);
    }
    CHECK(text.find("(gap") == std::string::npos);
}

TEST_CASE("a chip's timeline is saved as a trace, which a later run without a chip removes") {
    const Folder folder;
    const auto trace = folder.path() / "result.trace.json";
    save(sample_chip(), folder.path());
    CHECK(Json::parse(folder.read("result.trace.json"))["traceEvents"].back()["args"]["cycles"] == 400);
    save(sample_network(), folder.path());
    CHECK_FALSE(std::filesystem::exists(trace));
}

TEST_CASE("weights loaded beforehand do not count in the outermost roofline") {
    NetworkResult network = sample_chip();
    network.layers[0].result.levels[0].tensors = {{.name = "W", .reads = 1000, .word_bits = 16},
                                                  {.name = "I", .reads = 9, .word_bits = 16}};
    count_bits(network.layers[0].result);
    const auto findings = in_browser(report::html_page("chip", to_json(network)), R"(
        probe.press(probe.all('#rooflines svg')[0], 'Home');
        return probe.texts('#tooltip div')[1];)");
    if (findings) CHECK(Json::parse(*findings)["value"] == "13 computes a byte");  // 234 for 18.
}

TEST_CASE("a chip's page outlines the chosen layer's cores, and tells its kinds of link apart") {
    const auto findings = in_browser(report::html_page("chip", to_json(sample_chip())), R"(
        const outlined = () => probe.all('#mesh rect.pick[stroke]').length;
        const seen = {outlined: [outlined()], links: []};
        probe.all('#layers tbody tr')[0].click();
        seen.outlined.push(outlined());
        const tip = (chart, key) => (probe.press(chart, key), probe.texts('#tooltip div'));
        for (const key of ['Home', 'ArrowRight', 'ArrowRight']) seen.links.push(tip(probe.all('#mesh svg')[1], key));
        seen.roofline = tip(probe.all('#rooflines svg')[0], 'Home')[2];
        seen.marks = probe.texts('#schedule text').filter((text) => text.includes('exceeds')).length;
        seen.bands = heatBands([1e-5, 1e-4, 0.3].map((utilization) => ({utilization})))
            .map(({to}) => format.number(to));
        seen.shares = tileShares({capacity: 100, word_bits: 8, occupancy: 0.9,
            tensors: {W: {bits: {tile: 400}}}});
        return seen;)");
    if (!findings) {
        WARN("there is no Chromium on PATH, so the HTML report is not tested");
        return;
    }
    Json page = Json::parse(*findings);
    CHECK(page["problems"] == Json::array());
    CHECK(page["sections"] ==
          Names{"headline", "schedule", "energy", "phases", "layers", "mesh", "mapping", "rooflines", "skipped"});
    Json& seen = page["value"];
    CHECK(seen["outlined"] == std::vector<int>{1, 3});
    CHECK(seen["links"] ==
          std::vector<Names>{{"(2, 0) to (3, 0)", "All links between these two chips", "80.0% busy with 4.00 kB"},
                             {"(2, 0) to (0, 0)", "Wraps around", "20.0% busy with 2.00 kB"},
                             {"(0, 0) to (1, 0)", "10.0% busy with 1.00 kB"}});
    // 234 computes in 1,536 cycles on three cores.
    CHECK(seen["roofline"] == "0.0508 computes a cycle");
    CHECK(seen["marks"] == 2);
    CHECK(seen["bands"] == Names{"0.001", "0.002", "0.005", "0.01", "0.02", "0.05", "0.1", "0.2", "0.5"});
    // A tile keeps its own size in an SRAM that also holds other layers' values.
    CHECK(seen["shares"] == std::vector<double>{0.5});
}

TEST_CASE("a chip's page draws the NoC and the dispatch as bottlenecks, and says why the schedule won") {
    NetworkResult network = sample_chip();
    network.layers[0].result.bottleneck = network.layers[1].result.bottleneck = "NoC";
    network.layers[2].result.bottleneck = "dispatch";
    Json page = opened("chip", to_json(network), R"(
        const chart = probe.all('svg[aria-label^="Cycles of each layer"]')[0];
        return {bars: ['Home', 'End'].map((key) => (probe.press(chart, key), probe.texts('#tooltip div')[1])),
            roofs: [...new Set(probe.texts('#rooflines text').filter((text) => text.endsWith('-bound')))],
            layer: probe.texts('#mapping text').includes('With dispatch'),
            link: probe.stats('#schedule')['Busiest link'], why: probe.texts('#why')[0]};)");
    if (page.is_null()) return;
    Json& seen = page["value"];
    CHECK(seen["bars"] == Names{"NoC: 1,536 cycles", "dispatch: 400 cycles"});
    CHECK(seen["roofs"] == Names{"NoC-bound", "dispatch-bound"});
    CHECK(seen["layer"] == true);
    CHECK(seen["link"] == Names{"(2, 0) to (3, 0)", "80.0% busy with 4.00 kB"});
    CHECK(
        seen["why"] ==
        "It has the least EDP of the 2 schedules. Against kernel, it takes 50.0% fewer cycles and 33.3% less energy. "
        "Of its cycles, the mean core spends 1,800 fewer on communication, 500 fewer on compute, 300 more on waiting.");
}
