#include <nlohmann/json.hpp>

#include "common/catch.hpp"
#include "report/opened.hpp"
#include "report/sample_network.hpp"
#include "tilebound/report.hpp"

using namespace tilebound;
using Json = nlohmann::json;
using Names = std::vector<std::string>;

TEST_CASE("a network's page draws every section, sorts, and follows the keyboard and the theme") {
    Json page = opened("tiny", to_json(sample_network()), R"(
        const seen = {};
        const names = () => probe.texts('#layers td:nth-child(2)');
        const sorted = (name) => (probe.all('#layers th button').find((b) => b.textContent === name).click(), names());
        const drawn = () => (probe.check(), probe.texts('#mapping h3')[0]);
        seen.orders = [names(), sorted('Cycles'), sorted('Cycles'), sorted('Layer'), sorted('#')];
        seen.drawn = [drawn()];
        probe.press(probe.all('#layers [aria-current=true]')[0], 'ArrowDown');
        seen.drawn.push(drawn());
        const chart = probe.all('#rooflines svg')[0];
        probe.press(chart, 'Home');
        seen.tip = probe.texts('#tooltip div');
        probe.press(chart, 'Enter');
        seen.drawn.push(drawn());
        const look = () => [getComputedStyle(document.body).backgroundColor, probe.saved(probe.all('.save')[0])];
        const before = look();
        document.getElementById('theme').click();
        seen.changed = look().map((part, i) => part !== before[i]);
        return seen;)");
    if (page.is_null()) return;
    CHECK(page["sections"] ==
          Names{"headline", "energy", "phases", "layers", "mapping", "rooflines", "trade-offs", "fusion", "skipped"});
    CHECK(page["charts"] == Names{"Energy by level and tensor", "Traffic by level and tensor",
                                  "Energy of each layer, by level", "Cycles of each layer, by its bottleneck",
                                  "Loop nest and tiles of conv9", "Buffer occupancy",
                                  "Cycles that each component needs", "Roofline of DRAM", "Roofline of RF",
                                  "Pareto front of energy against cycles", "What fusion saves"});
    Json& seen = page["value"];
    CHECK(seen["orders"] == std::vector<Names>{{"conv10", "pool", "conv9"},
                                               {"conv10", "conv9", "pool"},
                                               {"pool", "conv9", "conv10"},
                                               {"conv9", "conv10", "pool"},
                                               {"conv9", "pool", "conv10"}});
    CHECK(seen["drawn"] == Names{"Loop nest and tiles of conv9", "pool", "Loop nest and tiles of conv10"});
    // 234 computes in 1,536 cycles, for 1,235,035 words of two bytes.
    CHECK(seen["tip"] == Names{"conv10", "0.0000947 computes a byte", "0.152 computes a cycle", "Bound by DRAM"});
    // The page changes with the theme, and a saved chart does not.
    CHECK(seen["changed"] == std::vector<bool>{true, false});
}

TEST_CASE("a layer's page draws its loops and lists, and any name stays text") {
    const std::string name = "</script><img src=x onerror=alert(1)><!--&lt;\"";
    Result result = sample_network().layers[0].result;
    result.problem.name = result.bottleneck = result.levels[0].name = result.mapping.levels[0].level = name;
    result.levels[0].tensors[0].name = "__proto__";
    result.levels[0].tensors[1].name = "\x01]]>\xff";
    result.problem.dimensions[0].name = result.mapping.levels[0].spatial_y[0].dimension =
        result.mapping.levels[1].temporal[0].dimension = "M=4 <";
    result.warnings = {{Severity::warning, {name, 1, 2}, name}};
    SearchReport search;
    search.pareto = search.top = Alternatives{true, {{1536, 4000, result.mapping}}};
    search.capacity_curve = CapacityCurve{name, {{4, 900, true}, {64, 300, false}}};
    result.search = search;
    Json page = opened("</title>" + name, to_json(result), R"(
        return {names: probe.texts('h1, #warnings p'), loops: probe.texts('#mapping text[font-family]')};)");
    if (page.is_null()) return;
    CHECK(page["sections"] ==
          Names{"headline", "warnings", "energy", "mapping", "rooflines", "trade-offs", "capacity"});
    CHECK(page["charts"].size() == 10);
    CHECK(page["value"]["names"] == Names{"</title>" + name, name + ":1:2: " + name});
    CHECK(page["value"]["loops"] == Names{"for P in [0:2)", "for R in [0:3)", "parallel-for M=4 < in [0:2) along Y",
                                          "parallel-for P in [0:7) along X, last time [0:6)", "for M=4 < in [0:3)",
                                          "O[M,P] += W[M,R] * I[2*P-R]"});
}

TEST_CASE("with no legal mapping the page says why, and draws no figure") {
    Json page = opened("", to_json(infeasible_result()), "return probe.texts('main p');");
    if (page.is_null()) return;
    CHECK(page["sections"] == Names{"conflict"});
    CHECK(page["value"] == Names{"c.yaml:3:5: nothing fits"});
}

TEST_CASE("a page and its saved charts say what they are of") {
    Json json = Json::parse(to_json(sample_network()));
    json["settings"] = {{"design", "tpu"}, {"batch", 8}, {"context", 4096}, {"generate", 16}, {"precision", "int8"}};
    json["settings"].update({{"weight_precision", "int4-g128"}, {"weight_bits", 4.125}, {"kv_precision", "fp8"}});
    const std::string value = "<img src=x>" + std::string(200, 'W');
    json["settings"]["defines"]["PE.meshY"] = value;
    Json page = opened("tiny", json.dump(), R"(
        const file = new DOMParser().parseFromString(probe.saved(probe.all('.save')[0]), 'image/svg+xml');
        const saved = document.body.appendChild(file.documentElement);
        return {about: probe.texts('#about')[0], overruns: probe.overruns([saved]),
            saved: [...saved.querySelectorAll('text')].map((text) => text.textContent).join('')};)");
    if (page.is_null()) return;
    const std::string about =
        "tiny on tpu · batch 8 · context 4,096 · 16 tokens generated · precision int8 · "
        "weights int4-g128, 4.125 bits each · KV cache fp8 · PE.meshY=" +
        value;
    CHECK(page["value"]["about"] == about);
    CHECK_THAT(page["value"]["saved"].get<std::string>(), mentions("Energy by level and tensor" + about));
    CHECK(page["value"]["overruns"] == Json::array());
}

TEST_CASE("a headline is in the field's units") {
    Json json = Json::parse(to_json(sample_network()));
    json["settings"] = {{"batch", 4}, {"kv_precision", "fp8"}};
    json["footprint"] = {{"weight_bytes", 1000}, {"cache_bytes", 2000}, {"live_bytes", 0}};
    const bool has_phases = GENERATE(false, true);
    if (!has_phases) json["phases"] = Json::array();
    Json page = opened("tiny", json.dump(), "return probe.stats('#headline');");
    if (page.is_null()) return;
    Json& seen = page["value"];
    // 468 MACs for 20,000 pJ in a microsecond.
    CHECK(seen["Time"][0] == "0.001 ms");
    CHECK(seen["Power"][0] == "0.02 W");
    CHECK(seen["Efficiency"][0] == "0.0468 TOPS/W");
    CHECK(seen["Energy"][1] == "42.7 pJ per MAC");
    CHECK(seen["DRAM traffic"][0] == "3.00 kB");
    CHECK(seen["KV cache"] == Names{"2.00 kB", "fp8"});
    CHECK(seen.contains("Inferences a second") == !has_phases);
    if (has_phases) CHECK(seen["Tokens a second"] == Names{"5,000,000", "decode"});
    if (!has_phases) CHECK(seen["Inferences a second"][0] == "4,000,000");
}

TEST_CASE("with many long names, a sorted table is at its top, no column hides, and no text overruns") {
    NetworkResult network = sample_network();
    network.layers.resize(200, LayerResult(network.layers[0]));
    for (std::size_t i = 0; i < network.layers.size(); ++i) {
        network.layers[i].name = std::string(90, 'W') + std::to_string(i);
        network.layers[i].operation = "ScaledDotProductAttentionWithAMask";
        network.layers[i].result.mapping.levels.resize(1, {.level = "DRAM"});
        network.layers[i].result.mapping.levels[0].spatial_x = {{"P", 4096}};
    }
    network.layers[150].result.cycles = 99999;
    Json page = opened("tiny", to_json(network), R"(
        const frame = probe.all('#layers .scroll')[0];
        frame.scrollTop = 300;
        const seen = {tops: [frame.scrollTop]};
        probe.all('#layers th button').find((button) => button.textContent === 'Cycles').click();
        seen.tops.push(frame.scrollTop);
        seen.hidden = frame.scrollWidth - frame.clientWidth;
        seen.overruns = probe.overruns();
        seen.named = probe.texts('svg[aria-label^="Cycles of each layer"] text').some((text) => text.endsWith('W150'));
        return seen;)");
    if (page.is_null()) return;
    CHECK(page["value"]["tops"] == std::vector<int>{300, 0});
    CHECK(page["value"]["hidden"] == 0);
    CHECK(page["value"]["overruns"] == Json::array());
    CHECK(page["value"]["named"] == true);
}

TEST_CASE("choosing a point of the front shows its loop nest, and the capacity curve is in KiB") {
    Result result = sample_result();
    result.levels[1].capacity = 2048;
    Mapping other = result.mapping;
    other.levels[1].temporal = {{"M", 5}};
    result.search->pareto = Alternatives{true, {{1536, 4000, result.mapping}, {2000, 3000, other}}};
    result.search->capacity_curve = CapacityCurve{"RF", {{512, 900, true}, {4096, 300, true}, {8192, 300, true}}, 1};
    Json page = opened("conv1d", to_json(result), R"(
        const innermost = () => probe.texts('.nest .loop').at(-1);
        const seen = {loops: [innermost()]};
        probe.all('#trade-offs tbody tr')[1].click();
        seen.loops.push(innermost());
        const ring = probe.all('#trade-offs .chosen')[0].getBBox();
        const point = probe.all('#trade-offs path.pick')[1].getBBox();
        seen.ringed = Math.abs(ring.x + ring.width / 2 - point.x - point.width / 2) < 1;
        seen.marks = probe.texts('#capacity text').filter((text) => text.includes('KiB'));
        return seen;)");
    if (page.is_null()) return;
    CHECK(page["value"]["loops"] == Names{"for M in [0:3)", "for M in [0:5)"});
    CHECK(page["value"]["ringed"] == true);
    CHECK(page["value"]["marks"] ==
          Names{"Capacity of RF (KiB)", "Least traffic: 300 words, from 4 KiB", "Present size: 2 KiB"});
}

TEST_CASE("advice is listed in its own order, with losses as well as gains") {
    Json json = Json::parse(to_json(sample_network()));
    json["advice"] = Json::parse(R"([
        {"change": "<b>DRAM", "gain": 0.41, "more_area": 0, "seconds": 0.002, "energy_pj": 5000, "decided": true},
        {"change": "RF", "gain": -0.01, "more_area": 0.2, "seconds": 0.004, "energy_pj": 6000, "decided": false}])");
    Json page = opened("tiny", json.dump(), "return probe.texts('#advice h2, #advice td');");
    if (page.is_null()) return;
    CHECK(page["value"] == Names{"What to change", "1", "<b>DRAM", "+41.0%", "0.0%", "2 ms", "5.00 nJ", "yes", "2",
                                 "RF", "−1.0%", "+20.0%", "4 ms", "6.00 nJ", "no"});
}
