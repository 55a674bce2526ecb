#include <nlohmann/json.hpp>

#include "common/catch.hpp"
#include "common/folder.hpp"
#include "tilebound/error.hpp"
#include "tilebound/plug_ins.hpp"

using namespace tilebound;

namespace {

const Action far_read{"read", {{"distance", 2.0}}};
const EstimateQuery query{"my \"sram\"", {{"depth", 64.0}, {"technology", "45nm"}}, {far_read, {"write"}}};

std::optional<Estimate> answered(const std::string& output) {
    return program_estimator({"printf", "%s", output})->estimate(query);
}

}  // namespace

TEST_CASE("a program gets each distinct query once, as JSON") {
    const Folder folder;
    const auto estimator = program_estimator({"sh", "-c", "cat >> \"$0\"; echo null", folder.write("asked", "")});
    CHECK_FALSE(estimator->estimate(query));
    CHECK_FALSE(estimator->estimate(query));
    CHECK(nlohmann::json::parse(folder.read("asked")) == nlohmann::json::parse(R"({
        "format": 1, "class": "my \"sram\"", "attributes": {"depth": 64, "technology": "45nm"},
        "actions": [{"name": "read", "arguments": {"distance": 2}}, {"name": "write", "arguments": {}}]})"));
}

TEST_CASE("a program's answer prices the actions that were asked for") {
    const auto estimate = answered(R"({"area_um2": 7, "specificity": 5, "source": "mine", "warnings": ["far out"],
        "actions": [{"name": "read", "energy_pj": 1.5}, {"name": "idle", "energy_pj": 9}]})");
    REQUIRE(estimate);
    CHECK(estimate->area_um2 == 7);
    CHECK(estimate->specificity == 5);
    CHECK_THAT(estimate->source, mentions("mine (printf"));
    CHECK(estimate->warnings == std::vector<std::string>{"far out"});
    REQUIRE(estimate->actions.size() == 1);
    CHECK(estimate->actions[0].action == far_read);
    CHECK(estimate->actions[0].energy_pj == 1.5);
}

TEST_CASE("a bad answer is an error that says what would be right") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "print null"},
        {"Starting up\n{}", "It begins: Starting up"},
        {R"({"area_um2": NaN})", "not one JSON value"},
        {R"({"area_um2": 1e999})", "not one JSON value"},
        {"[1]", "must be an object"},
        {std::string(5000, '['), "nested too deeply"},
        {R"({"area_um": 1})", "did you mean 'area_um2'?"},
        {R"({"area_um2": "1"})", "area_um2 must be a number from 0 up"},
        {R"({"actions": {"read": 1}})", "actions must be a list"},
        {R"({"actions": [{"name": "read", "energy_pj": -1}]})",
         "energy_pj of 'read' must be a number from 0 up, not -1"},
        {R"({"specificity": 1.5})", "a whole number"},
    };
    for (const auto& [output, message] : cases) CHECK_THROWS_WITH(answered(output), mentions(message));
}

TEST_CASE("a program that fails is named, with what it said") {
    const Folder folder;
    const auto ask = [](std::vector<std::string> command, double seconds = 60) {
        return program_estimator(std::move(command), seconds)->estimate(query);
    };
    CHECK_THROWS_WITH(ask({"/no/such"}), mentions("'/no/such' could not be started"));
    CHECK_THROWS_WITH(ask({folder.write("plain.py", "print()")}), mentions("must be executable"));
    CHECK_THROWS_WITH(ask({"sh", "-c", "echo $((6 * 7)) >&2; exit 4"}), mentions("status 4") && mentions("42"));
    CHECK_THROWS_WITH(ask({"sleep", "600"}, 0.05), mentions("time limit of 0.05 s"));
    CHECK_THROWS_WITH(ask({"yes"}), mentions("wrote more than the limit"));
    CHECK_THROWS_AS(ask({}), InputError);
}
