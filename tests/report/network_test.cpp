#include <nlohmann/json.hpp>

#include "common/catch.hpp"
#include "common/folder.hpp"
#include "report/csv.hpp"
#include "report/sample_network.hpp"
#include "tilebound/report.hpp"

using namespace tilebound;
using Json = nlohmann::json;

namespace {

/// With single spaces, so that a test does not depend on the columns' widths.
std::string squeezed(const NetworkResult& network) {
    std::string text = to_text(network);
    text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }), text.end());
    return text;
}

}  // namespace

TEST_CASE("a network's JSON holds each figure under its documented key") {
    Json json = Json::parse(to_json(sample_network()));
    CHECK(json["seconds"].get<double>() == Approx(1e-6));
    CHECK(json["search"]["gap"] == 0.1);
    CHECK(json["skipped"][1] ==
          Json::parse(R"({"name": "top", "operation": "TopK", "reason": "unknown", "missing": false})"));
    CHECK(json["phases"][1] == Json::parse(R"({"name": "decode", "tokens": 1, "cycles": 400, "energy_pj": 13000,
        "kv_bytes": 64, "tokens_per_second": 5e6, "joules_per_token": 1.3e-8})"));
    for (const char* key : {"seconds", "search", "skipped", "phases", "layers", "settings"}) json.erase(key);
    CHECK(json["power_w"] == Approx(20000e-12 / (2000 * 0.5e-9)));
    json.erase("power_w");
    CHECK(json == Json::parse(R"({
        "format": 1, "name": "tiny", "cycles": 2000, "computes": 468, "energy_pj": 20000, "area_um2": 2500,
        "utilization": 0.25, "outer_bytes": 3000, "cycle_seconds": 0.5e-9, "parameters": 1234567,
        "kv_bytes_per_token": 96, "distinct_layers": 2, "warnings": [], "complete": true,
        "pareto": [{"cycles": 1800, "energy_pj": 30000}, {"cycles": 2000, "energy_pj": 20000}],
        "fusion": {"groups": [{"layers": [0, 1], "level": "RF", "values": ["x"], "cut": "along P", "occupancy": 0.5,
                               "tree": [{"kind": "loop", "depth": 0, "name": "P", "detail": "2 tiles of 8", "bytes": 0},
                                        {"kind": "value", "depth": 1, "name": "x", "detail": "stays", "bytes": 64}]}],
                   "unfused": {"cycles": 2500, "energy_pj": 40000, "outer_bytes": 12000}, "proof": "each group"}})"));
}

TEST_CASE("a layer of a network is an ordinary result with a name, and a streamed one keeps its figures") {
    const NetworkResult network = sample_network();
    const Json layers = Json::parse(to_json(network))["layers"];
    Json expected = Json::parse(to_json(network.layers[2].result));
    expected.erase("settings");
    expected.update(
        Json::parse(R"({"name": "conv9", "operation": "Conv", "kind": "mapped", "phase": "decode", "runs": 2})"));
    CHECK(layers[2] == expected);
    CHECK(layers[1]["kind"] == "streamed");
    CHECK(layers[1]["cycles"] == 64);
    CHECK(layers[1]["mapping"] == Json::array());
    CHECK_FALSE(layers[1].contains("search"));
}

TEST_CASE("a network's summary gives its proof, layers, phases, savings and nodes without a cost") {
    const std::string text = squeezed(sample_network());
    for (const char* line : {"tiny: 3 layers, 2 mapped and 1 streamed\n", "Cycles 2,000 1.000 us at 2.000 GHz\n",
                             "(gap 10.0%)", "Layers 1 of 2 proven", "conv10 Conv DRAM gap 25.0% 1 1,536 4.000 nJ 20.0%",
                             "pool MaxPool DRAM streamed 1 64 3.000 nJ 15.0%\n", "conv9 Conv MAC proven 2 400",
                             "decode 1 400 13.00 nJ 64.00 B 5,000,000 13.00 nJ\n", "Cycles 2,500 2,000 20.0%\n",
                             "Outer traffic 12.00 kB 3.000 kB 75.0%\n", "each group",
                             "conv10 to pool, in RF (50.0% full)\n for P 2 tiles of 8\n hold x 64.00 B stays",
                             "2 nodes (Reshape, Flatten): moves no data\n view, flat\n"})
        CHECK_THAT(text, mentions(line));
}

TEST_CASE("nodes that are fused into different layers are listed together") {
    NetworkResult network = sample_network();
    network.skipped = {{"a", "Relu", "fused into conv10"}, {"b", "Relu", "fused into conv9"}};
    CHECK_THAT(squeezed(network), mentions("2 nodes (Relu): fused into a neighbour\n a, b\n"));
}

TEST_CASE("a long network's summary lists the costliest layers and sums the rest") {
    NetworkResult network = sample_network();
    network.layers.insert(network.layers.begin(), 100, network.layers[1]);
    network.cycles += 6400;
    network.energy_pj += 300'000;
    CHECK_THAT(squeezed(network), mentions("conv9 Conv") && mentions("39 cheaper layers 2,496 117.0 nJ"));
}

TEST_CASE("a network is saved as tidy tables, in place of a layer's files") {
    const Folder folder;
    save(sample_result(), folder.path());
    save(sample_network(), folder.path());
    CHECK(folder.names() == std::vector<std::string>{"report.html", "result.json", "result.layers.csv",
                                                     "result.levels.csv", "result.tensors.csv", "result.txt"});
    CHECK_THAT(folder.read("result.layers.csv"),
               mentions("index,layer,operation,kind,phase,runs,computes,cycles,seconds,energy_pj,utilization,"
                        "bottleneck,status,gap\n"
                        "0,conv10,Conv,mapped,prefill,1,234,1536,") &&
                   mentions("\n1,pool,MaxPool,streamed,prefill,1,0,64,1.28e-07,3000,0.125,DRAM,,\n"));
    CHECK_THAT(folder.read("result.levels.csv"),
               mentions("\n2,conv9,RF,16,14,0,600,10,2000,,8,4,2.5,0.75\n2,conv9,MAC,16,14,18,400,0,500,,,,,\n"));
    CHECK_THAT(folder.read("result.tensors.csv"), mentions("\n0,conv10,RF,W,8,3,14,240,120,0,590,2880,,\n"));
}

TEST_CASE("CSV quotes what would part a field, and keeps a formula text") {
    report::CsvWriter csv({"a,b", "say \"hi\"", "two\nlines", "a;b", ""});
    csv.row({"=cmd()", "+1", "-x", "@a", "\t=1", "a=b"});
    csv.row({-3, -0.5, 0.1 + 0.2, std::optional<int>(), std::numeric_limits<double>::infinity()});
    CHECK(csv.text() ==
          "\"a,b\",\"say \"\"hi\"\"\",\"two\nlines\",\"a;b\",\n"
          "'=cmd(),'+1,'-x,'@a,\"'\t=1\",a=b\n"
          "-3,-0.5,0.30000000000000004,,\n");
}
