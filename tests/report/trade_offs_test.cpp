// The lists of a search, as text, JSON and files.
#include <nlohmann/json.hpp>

#include "common/catch.hpp"
#include "common/folder.hpp"
#include "report/sample.hpp"
#include "tilebound/report.hpp"

using namespace tilebound;
using Json = nlohmann::json;
using Names = std::vector<std::string>;

namespace {

Result result_with_lists() {
    Result result = sample_result();
    Mapping keeps_more = result.mapping;
    keeps_more.levels[1].bypass = {"O"};
    SearchReport& search = *result.search;
    search.work = 5000;
    search.nodes = 1200;
    search.notes = {"try this"};
    search.top = {true, {{1536, 4000, result.mapping}, {2000, 3500, keeps_more}}};
    search.pareto = {false, {{1536, 4000, result.mapping}}};
    search.capacity_curve = {"RF", {{2, 3000, false}, {16, 1200, true}}, 4};
    return result;
}

}  // namespace

TEST_CASE("the JSON holds the work, the notes and each list under its documented key") {
    Json json = Json::parse(to_json(result_with_lists()));
    Json& search = json["search"];
    CHECK(search["work"] == 5000);
    CHECK(search["nodes"] == 1200);
    CHECK(search["notes"] == Json::array({"try this"}));
    CHECK(search["top"]["proven"] == true);
    CHECK(search["top"]["mappings"].size() == 2);
    CHECK(search["pareto"]["proven"] == false);
    CHECK(search["pareto"]["mappings"][0] == Json{{"cycles", 1536}, {"energy_pj", 4000}, {"mapping", json["mapping"]}});
    CHECK(search["capacity_curve"] == Json::parse(R"({"level": "RF", "bytes_per_word": 4, "points": [
        {"capacity": 2, "accesses": 3000, "proven": false}, {"capacity": 16, "accesses": 1200, "proven": true}]})"));
}

TEST_CASE("the summary says what is proven, and shows a bypass only where it tells listed mappings apart") {
    const std::string text = to_text(result_with_lists());
    CHECK_THAT(text, mentions("no mapping is more than 25.0% lower") && mentions("try this"));
    CHECK_THAT(text, mentions("The best mappings (proven)") && mentions("cycles (not proven complete)"));
    CHECK_THAT(text, mentions("DRAM P=2 R=3 Y[M=2] X[P=7,6] | RF M=3 bypass[I O]\n"));
    CHECK_THAT(text, mentions("RF M=3 bypass[O]\n") && mentions("RF M=3\n"));
    CHECK_THAT(text, mentions("2.50x  not proven\n") && mentions("1.00x\n"));
}

TEST_CASE("each listed mapping is saved as a file, and none is left from an earlier run") {
    const Folder folder;
    Result result = result_with_lists();
    save(result, folder.path());
    const auto mapping_files = [&] {
        Names names = folder.names();
        std::erase_if(names, [](const std::string& name) { return !name.ends_with(".map.yaml"); });
        return names;
    };
    CHECK(mapping_files() ==
          Names{"result.map.yaml", "result.pareto-1.map.yaml", "result.top-1.map.yaml", "result.top-2.map.yaml"});
    result.search->top->mappings.pop_back();
    result.search->pareto.reset();
    save(result, folder.path());
    CHECK(mapping_files() == Names{"result.map.yaml", "result.top-1.map.yaml"});
}
