#include <nlohmann/json.hpp>

#include "common/catch.hpp"
#include "common/folder.hpp"
#include "tilebound/evaluate.hpp"
#include "tilebound/report.hpp"

using namespace tilebound;

namespace {

EnergyReport sample() {
    return {.components = {{.name = "chip.PE[0..3].a: \"b\" #c",
                            .instances = 4,
                            .area_um2 = 100.0 / 3,
                            .actions = {{{"read", {{"delta", 0.0}, {"mode", "x, y"}}}, 1e-7},
                                        {{"read", {{"delta", 1.0}, {"mode", "x, y"}}}, 2},
                                        {{"null"}, 0.1 + 0.2}},
                            .source = "my\nnotes"}}};
}

}  // namespace

TEST_CASE("saved tables read back to the same figures, even with names that mean something in YAML") {
    const Folder folder;
    const auto files = save(sample(), folder.path());
    CHECK(folder.names() == std::vector<std::string>{"ART.yaml", "ERT.yaml"});
    const ComponentPrices written = sample().components[0];
    const ComponentPrices read = estimate_energy({files[0], files[1]}, {.strict = true}).components.at(0);
    CHECK(read.name == written.name);
    CHECK(read.area_um2 == written.area_um2);
    REQUIRE(read.actions.size() == written.actions.size());
    for (const PricedAction& priced : written.actions) {
        const auto found = std::ranges::find(read.actions, priced.action, &PricedAction::action);
        REQUIRE(found != read.actions.end());
        CHECK(found->energy_pj == priced.energy_pj);
    }
}

TEST_CASE("an energy report gives each action's highest energy, and a total only where actions are counted") {
    EnergyReport report = sample();
    auto json = nlohmann::json::parse(to_json(report));
    CHECK(json["components"][0]["actions"]["read"] == 2);
    CHECK(json["total_pj"].is_null());
    CHECK_THAT(to_text(report),
               mentions("source: my?notes") && mentions("at most; from 1e-07 pJ") && !mentions("Share"));

    report.use = {.component_pj = {3000}, .wires_pj = 1000, .total_pj = 4000};
    json = nlohmann::json::parse(to_json(report));
    CHECK(json["components"][0]["energy_pj"] == 3000);
    CHECK(json["total_pj"] == 4000);
    CHECK_THAT(to_text(report), mentions("3.000 nJ   75.0%") && mentions("On-chip networks"));
}

TEST_CASE("action counts hold a network's energy, and a price changed in code has no source") {
    const std::string example = TILEBOUND_SOURCE_DIR "/examples/conv1d/";
    Spec spec = load({example + "arch.yaml", example + "prob.yaml", example + "map.yaml"});
    spec.architecture.levels[0].wires = Wires{.hop_pj = 0.3};
    const Result result = evaluate(spec, spec.mapping.value());
    REQUIRE(result.levels[0].wires_pj > 0);
    const Folder folder;
    save(result, folder.path());
    const EnergyReport report = estimate_energy({example + "arch.yaml", folder.path() / "result.action_counts.yaml"});
    CHECK(report.use.value().total_pj == Approx(result.energy_pj));

    spec.architecture.levels[0].prices.read_pj = 7;
    const Result changed = evaluate(spec, spec.mapping.value());
    CHECK(changed.levels[0].source.empty());
    CHECK_THAT(changed.levels[1].source, mentions("arch.yaml"));
}
