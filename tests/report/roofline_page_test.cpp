// The drawing of a hierarchical roofline, as a browser lays it out.
#include <nlohmann/json.hpp>

#include "common/browser.hpp"
#include "common/catch.hpp"
#include "report/roofline.hpp"

using namespace tilebound;
using Json = nlohmann::json;

namespace {

/// With names of the widest letter, and no ceilings.
Roofline wide_roofline() {
    const std::string name(200, 'W');
    Roofline roofline{.name = name, .device = name};
    for (const double flops : {1e9, 1e10}) {
        RooflineKernel kernel{.name = name, .launches = 1, .seconds = 1e-3, .flops = flops};
        kernel.amounts.of(Roof::dram) = 1e8;
        roofline.kernels.push_back(kernel);
    }
    roofline.overlays.push_back({name, 1e-3, 1e9, 2e12, {{name, 1e7, 1e11}}});
    return roofline;
}

}  // namespace

TEST_CASE("a roofline says that it has no ceilings only where it has none") {
    Roofline roofline = wide_roofline();
    CHECK_THAT(report::roofline_svg(roofline, false), mentions("No ceilings"));
    roofline.ceilings.of(Roof::dram) = Ceiling{1e12, "given"};
    CHECK_THAT(report::roofline_svg(roofline, false), !mentions("No ceilings"));
}

TEST_CASE("the remark on ceilings is above the chart, and no name overruns the drawing") {
    const auto findings = in_browser(report::roofline_page(wide_roofline()), R"(
        const remark = probe.all('#roofline text').find((text) => text.textContent.startsWith('No ceilings'));
        const chart = probe.all('#roofline svg g')[0];
        return {above: remark.getBoundingClientRect().bottom <= chart.getBoundingClientRect().top,
            overruns: probe.overruns()};)");
    if (!findings) return;
    Json page = Json::parse(*findings);
    CHECK(page["problems"] == Json::array());
    CHECK(page["value"]["above"] == true);
    CHECK(page["value"]["overruns"] == Json::array());
}
