// Timeloop's files. The labels and columns expected here are those of its own output.
#include "common/catch.hpp"
#include "common/folder.hpp"
#include "report/sample.hpp"
#include "tilebound/report.hpp"

using namespace tilebound;

namespace {

Spec sample_spec() {
    Spec spec;
    spec.architecture.levels = {{.name = "DRAM"}, {.name = "RF", .instances = 14, .mesh_x = 7, .capacity = 4}};
    spec.architecture.compute = {.name = "MAC", .instances = 14};
    return spec;
}

std::string saved(const std::string& ending, const Result& result = sample_result(), const Spec& spec = sample_spec()) {
    const Folder folder;
    save_as_timeloop(spec, result, folder.path());
    return folder.read("timeloop-mapper." + ending);
}

}  // namespace

TEST_CASE("map.txt nests the loops under each level's tiles") {
    CHECK(saved("map.txt") ==
          "DRAM [ W:18 (18) I:27 (27) O:78 (78) ] \n"
          "--------------------------------------\n"
          "| for P in [0:2)\n"
          "|   for R in [0:3)\n"
          "|     for M in [0:2) (Spatial-Y)\n"
          "|       for P in [0:7,6) (Spatial-X)\n"
          "\n"
          "RF [ W:3 (3) ] \n"
          "--------------\n"
          "|         for M in [0:3)\n"
          "|           << Compute >>\n");
}

TEST_CASE("map.yaml starts with the innermost bypass, and gives factors in the problem's order") {
    const std::string text = saved("map.yaml");
    CHECK(text.starts_with("mapping:\n  - target: RF\n    type: datatype\n    keep:\n      - W\n"));
    CHECK_THAT(text, mentions("type: spatial\n    factors: M2 P7,6 R1\n    permutation: PMR\n    split: 1\n"));
}

TEST_CASE("stats.txt numbers the levels from the compute units and gives traffic for one instance") {
    const std::string text = saved("stats.txt");
    CHECK_THAT(text, mentions("Level 1\n-------\n=== RF ===\n"));
    CHECK_THAT(text, mentions("    Instances             : 14 (7*2)\n"));
    // 240 reads and 120 fills over 14 instances, of which each sees half of the 18 weights.
    CHECK_THAT(text, mentions("        Partition size                           : 9\n"));
    CHECK_THAT(text, mentions("        Scalar reads (per-instance)              : 17\n"
                              "        Scalar fills (per-instance)              : 9\n"));
}

TEST_CASE("the shares of energy in stats.txt keep a network apart from its level") {
    Result result = sample_result();
    result.computes = 200;
    result.levels[0].wires_pj = 1000;
    CHECK(saved("stats.txt", result)
              .ends_with("Computes = 200\nfJ/Compute\n"
                         "    MAC          = 2000.00\n"
                         "    RF           = 3000.00\n"
                         "    DRAM         = 10000.00\n"
                         "    DRAM <==> RF = 5000.00\n"
                         "    Total        = 20000.00\n\n"));
}

TEST_CASE("a level's name stays text in the XML") {
    Spec spec = sample_spec();
    Result result = sample_result();
    spec.architecture.levels[1].name = result.levels[1].name = "<b>R&F";
    const std::string text = saved("map+stats.xml", result, spec);
    CHECK_THAT(text, mentions("<level_name>&lt;b&gt;R&amp;F</level_name>"));
    CHECK(text.find("<b>") == std::string::npos);
}

TEST_CASE("a search that finds nothing leaves no earlier stats behind") {
    const Folder folder;
    CHECK(save_as_timeloop(sample_spec(), sample_result(), folder.path()).size() == 6);
    save_as_timeloop(sample_spec(), infeasible_result(), folder.path());
    CHECK(folder.names() == std::vector<std::string>{"timeloop-mapper.ART.yaml", "timeloop-mapper.ERT.yaml"});
}

TEST_CASE("a result of another architecture is refused") {
    CHECK_THROWS_AS(saved("stats.txt", sample_result(), Spec()), InputError);
}
