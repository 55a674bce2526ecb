// `compare`, `network --advise` and `sweep --design`, each against separate runs.
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "common/catch.hpp"

namespace {

nlohmann::json answer(const Folder& folder, std::vector<std::string> words) {
    words.insert(words.begin(), "tilebound");
    words.emplace_back("--json");
    const Outcome done = run(folder, words);
    INFO(done.err);
    REQUIRE(done.status == 0);
    return nlohmann::json::parse(done.out);
}

double figure(const nlohmann::json& json, const char* key) { return json.at(key).get<double>(); }

}  // namespace

TEST_CASE("A comparison has the figures of separate runs, weighted, and their ratios") {
    const Conv1d folder;
    const auto compared =
        answer(folder, {"compare", "--design", "arch.yaml", "--design", "arch.yaml,RF.read_bandwidth=0.5", "--design",
                        "./arch.yaml", "prob.yaml,weight=3", "prob.yaml,problem.instance.P=32"});
    const auto slow = answer(folder, {"network", "arch.yaml", "prob.yaml", "-D", "RF.read_bandwidth=0.5"});
    const auto longer = answer(
        folder, {"network", "arch.yaml", "prob.yaml", "-D", "RF.read_bandwidth=0.5", "-D", "problem.instance.P=32"});
    const auto& designs = compared["designs"];
    for (const char* key : {"seconds", "energy_pj"})
        CHECK(figure(designs[1], key) == Approx(3 * figure(slow, key) + figure(longer, key)));
    CHECK(figure(designs[1], "time_ratio") == Approx(figure(designs[1], "seconds") / figure(designs[0], "seconds")));
    CHECK(designs[1]["workloads"][0]["decided"] == true);
    CHECK(designs[2]["workloads"][0]["decided"] == false);
}

TEST_CASE("A comparison refuses a bad weight, a name set twice, and a missing design") {
    const Conv1d folder;
    for (const auto& [design, workload] : {std::pair{"arch.yaml", "prob.yaml,weight=0"},
                                           {"arch.yaml", "prob.yaml,weight=often"},
                                           {"arch.yaml,RF.depth=4,RF.depth=8", "prob.yaml"},
                                           {"RF.depth=4", "prob.yaml"},
                                           {"absent.yaml", "prob.yaml"}}) {
        INFO(design << " " << workload);
        CHECK(run(folder, {"tilebound", "compare", "--design", "arch.yaml", "--design", design, workload}).status == 2);
    }
}

TEST_CASE("Advice gives the gain of a separate run with that part doubled") {
    const Conv1d folder;
    const auto before =
        answer(folder, {"network", "arch.yaml", "prob.yaml", "-D", "DRAM.read_bandwidth=0.125", "--advise"});
    const auto after = answer(folder, {"network", "arch.yaml", "prob.yaml", "-D", "DRAM.read_bandwidth=0.25"});
    const auto edp = [](const nlohmann::json& json) { return figure(json, "cycles") * figure(json, "energy_pj"); };
    CHECK(before["advice"][0]["change"] == "twice the bandwidth of DRAM");
    CHECK(figure(before["advice"][0], "gain") == Approx(1 - edp(after) / edp(before)).epsilon(0.02));
}

TEST_CASE("Advice doubles the array of a design in an older dialect too") {
    const Folder folder;
    const auto design = [&](int units) {
        return folder.write(std::to_string(units) + ".yaml", R"(
architecture:
  version: 0.3
  subtree:
    - name: chip
      attributes: {technology: 45nm, datawidth: 8}
      local:
        - {name: DRAM, class: DRAM, attributes: {width: 8}}
        - {name: "Register[1..)" + std::to_string(units) + R"(]", class: regfile, attributes: {depth: 16, width: 8}}
        - {name: "MAC[1..)" + std::to_string(units) + R"(]", class: intmac}
problem: {einsum: "O[m] += W[m,k]", instance: {m: 64, k: 4}}
)");
    };
    const auto advice = answer(folder, {"network", design(4), "--objective", "delay", "--advise"})["advice"][0];
    const auto wider = answer(folder, {"network", design(8), "--objective", "delay"});
    CHECK(advice["change"] == "twice the meshX below DRAM");
    CHECK(figure(advice, "gain") == Approx(0.5));
    CHECK(figure(advice, "energy_pj") == Approx(figure(wider, "energy_pj")).epsilon(0.05));
}

TEST_CASE("A comparison says where the designs' words differ in width") {
    const Folder folder;
    std::vector<std::string> words{"compare", "--design", "nvdla", "--design", "edge-npu", "gpt2-ffn"};
    const auto says_so = [&] {
        return answer(folder, words)["warnings"].dump().find("--precision") != std::string::npos;
    };
    CHECK(says_so());
    words.insert(words.end(), {"--precision", "int8"});
    CHECK_FALSE(says_so());
}

TEST_CASE("A sweep's values may have units, but not only some of them") {
    const Folder folder;
    const auto swept = answer(folder, {"sweep", "edge-npu", "gpt2-ffn", "--vary", "SRAM.size=512KiB:2MiB:x2"});
    CHECK(swept["axes"][0]["values"] == nlohmann::json{"512KiB", "1024KiB", "2048KiB"});
    CHECK(run(folder, {"tilebound", "sweep", "edge-npu", "gpt2-ffn", "--vary", "DRAM.shared_bandwidth=17,68GB/s"})
              .status == 2);
    CHECK(run(folder, {"tilebound", "energy", "edge-npu", "--strict"}).status == 0);
}

TEST_CASE("A sweep takes design files as an axis") {
    const Folder folder;
    const auto both = answer(folder, {"sweep", "--design", "tpu", "--design", "nvdla", "gpt2-ffn", "--no-prune"});
    const auto one = answer(folder, {"network", "nvdla", "gpt2-ffn"});
    CHECK(figure(both["designs"][1], "area_um2") == Approx(figure(one, "area_um2")));
    CHECK(figure(both["designs"][1], "seconds") * figure(both["designs"][1], "energy_pj") ==
          Approx(figure(one, "seconds") * figure(one, "energy_pj")).epsilon(0.02));
}
