#include "input/files.hpp"
#include "tilebound/plug_ins.hpp"

using namespace tilebound;

namespace {

const EstimateQuery memory{"SRAM", {{"depth", 1024.0}, {"technology", "45nm"}, {"width", 8.0}}, {{"read"}, {"write"}}};

std::optional<Estimate> looked_up(const std::string& table, const EstimateQuery& query = memory) {
    return table_estimator(Folder().write("t.csv", table))->estimate(query);
}

}  // namespace

TEST_CASE("the matching row that fixes the most attributes answers") {
    const std::string table =
        "class,technology,depth,read_pj,area_um2,source\n"
        "sram,,,1,10,\n"
        "SRAM,45,1024,2,,\"my \"\"best\"\", so far\"\n"
        "SRAM,45 nm,,3,30,\n"
        "SRAM,7nm,1024,4,40,\n";
    const Estimate estimate = looked_up(table).value();
    CHECK(estimate.specificity == 3);
    CHECK_FALSE(estimate.area_um2);
    REQUIRE(estimate.actions.size() == 1);
    CHECK(estimate.actions[0].energy_pj == 2);
    CHECK_THAT(estimate.source, mentions("my \"best\", so far") && mentions("t.csv:3"));
    CHECK_FALSE(looked_up(table, {"DRAM"}));
}

TEST_CASE("a table reads the same however a spreadsheet saved it") {
    const std::string table =
        GENERATE(as<std::string>{}, "class,depth,read_pj\nSRAM,1024,2.5",
                 "\xEF\xBB\xBF"
                 "class,depth,read_pj\r\nSRAM,1024,2.5\r\n",
                 "sep=;\nclass;depth;read_pj\nSRAM;1.024;2,5\n", "class\tdepth\tread_pj\nSRAM\t1024.0\t2.5E+00\n",
                 "My table,,\n,,\nClass, Depth, Read (pJ),\n\n# new\n\"SRAM\",\"1,024\", 2.5,\n,,\n",
                 ",class,depth,read_pj\n0,SRAM,1024,2.5\n");
    INFO(table);
    const Estimate estimate = looked_up(table).value();
    REQUIRE(estimate.actions.size() == 1);
    CHECK(estimate.actions[0].energy_pj == 2.5);
}

TEST_CASE("a fault in a table is reported at its line and column") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"name,read_pj\nSRAM,1\n", "t.csv:1:1: error: expected a CSV header with a column 'class'"},
        {"class,read_pj\n", "no rows"},
        {"class,read_nj\nSRAM,1\n", "t.csv:1:7: error: a column of energies"},
        {"class,read_pj,area\nSRAM,1,1\n", "t.csv:1:15: error: the column of areas is 'area_um2'"},
        {"class,read_pj,Read_pJ\nSRAM,1,1\n", "given twice"},
        {"class,read_pj\nSRAM,2 nJ\n", "t.csv:2:6: error: expected a number"},
        {"class,read_pj\nSRAM,nan\n", "t.csv:2:6: error: expected a number"},
        {"class,read_pj\nSRAM,-2\n", "t.csv:2:6: error: an energy or an area must be 0 or more"},
        {"class,read_pj\nSRAM,2,5\n", "t.csv:2:8: error: this cell has no column"},
        {"class;read_pj\nSRAM;2,125\n", "could be 2125 or 2.125"},
        {"class,read_pj\n\"SRAM,2\n", "t.csv:2:1: error: this quote is never closed"},
        {"class,read_pj\n,2\n", "t.csv:2:1: error: this row has no class"},
        {"class,read_pj\nSRAM,2\nsram,3\n", "t.csv:3:1: error: this row has the same class and attributes"},
    };
    for (const auto& [table, message] : cases) CHECK_THROWS_WITH(looked_up(table), mentions(message));
}

TEST_CASE("a table warns of rows that tie, and of a column that the component lacks") {
    const Estimate tied = looked_up("class,depth,width,read_pj\nSRAM,1024,,1\nSRAM,,8,2\n").value();
    CHECK(tied.actions.at(0).energy_pj == 1);
    CHECK_THAT(tied.warnings.at(0), mentions("match equally well"));
    const Estimate missed = looked_up("class,dpeth,read_pj\nSRAM,1024,1\n").value();
    CHECK(missed.actions.empty());
    CHECK_THAT(missed.warnings.at(0), mentions("no attribute 'dpeth'"));
}
