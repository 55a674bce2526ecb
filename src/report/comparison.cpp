// A comparison of designs, as text and as files.
#include <fmt/core.h>

#include <algorithm>

#include "report/csv.hpp"
#include "report/figures.hpp"
#include "report/files.hpp"
#include "report/json.hpp"
#include "report/page.hpp"
#include "report/table.hpp"
#include "support/names.hpp"
#include "tilebound/compare.hpp"

namespace tilebound {
namespace report {
namespace {

std::string ratio_text(const std::optional<double>& ratio) { return ratio ? fmt::format("{:.3g}x", *ratio) : ""; }

std::vector<std::string> cost_cells(const std::string& name, const ComparedCost& cost) {
    return {printable(name),
            fmt::format("{} ({})", printable(cost.limit), percent(cost.limit_share)),
            in_unit(cost.seconds, "s"),
            ratio_text(cost.time_ratio),
            energy(cost.energy_pj),
            ratio_text(cost.energy_ratio)};
}

std::string compared_totals(const Comparison& comparison) {
    TextTable table(2);
    table.heading("All workloads, with ratios to " + printable(comparison.designs.front().cost.name));
    if (const std::string of = settings_text(comparison.settings); !of.empty()) table.heading("  " + of);
    table.row({"Design", "Limited by (of the time)", "Time", "", "Energy", "", "Power", "Area"});
    for (const ComparedDesign& design : comparison.designs) {
        std::vector<std::string> cells = cost_cells(design.cost.name, design.cost);
        cells.insert(cells.end(), {in_unit(share_of(design.cost.energy_pj * 1e-12, design.cost.seconds), "W"),
                                   design.area_um2 > 0 ? area(design.area_um2) : "", ratio_text(design.area_ratio)});
        table.row(std::move(cells));
    }
    return table.text();
}

/// Its costliest layers on the baseline, in their order.
std::vector<std::size_t> compared_layers(const ComparedWorkload& baseline) {
    constexpr std::size_t most = 8;
    std::vector<std::size_t> order(baseline.layers.size() > 1 ? baseline.layers.size() : 0);
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = i;
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return baseline.layers[i].seconds; });
    order.resize(std::min(order.size(), most));
    std::ranges::sort(order);
    return order;
}

std::string compared_workload(const Comparison& comparison, std::size_t w) {
    const ComparedWorkload& baseline = comparison.designs.front().workloads[w];
    TextTable table(2);
    table.heading(printable(baseline.cost.name) +
                  (baseline.weight == 1 ? "" : fmt::format(", weight {:g}", baseline.weight)));
    table.row({"Design", "Limited by (of the time)", "Time", "", "Energy", "", "Weights",
               std::string(to_text(comparison.objective)), "Gap"});
    for (const ComparedDesign& design : comparison.designs) {
        const ComparedWorkload& own = design.workloads[w];
        std::vector<std::string> cells = cost_cells(design.cost.name, own.cost);
        cells.insert(cells.end(), {own.weight_bits ? fmt::format("{:g} bits", *own.weight_bits) : "",
                                   ratio_text(own.objective_ratio), percent(own.gap),
                                   &own == &baseline ? ""
                                   : own.decided     ? "beyond the gaps"
                                                     : "within the gaps"});
        table.row(std::move(cells));
    }
    TextTable layers(1);
    std::vector<std::string> names{"Slowest layers"};
    for (const ComparedDesign& design : comparison.designs) names.push_back(printable(design.cost.name));
    if (!compared_layers(baseline).empty()) layers.row(std::move(names));
    for (const std::size_t i : compared_layers(baseline)) {
        std::vector<std::string> cells{printable(baseline.layers[i].name), in_unit(baseline.layers[i].seconds, "s")};
        for (std::size_t d = 1; d < comparison.designs.size(); ++d) {
            const std::vector<ComparedCost>& others = comparison.designs[d].workloads[w].layers;
            const auto same = index_named(others, baseline.layers[i].name);
            cells.push_back(same ? ratio_text(others[*same].time_ratio) : "");
        }
        layers.row(std::move(cells));
    }
    return table.text() + layers.text();
}

Json cost_json(const ComparedCost& cost) {
    return {{"name", cost.name},
            {"seconds", cost.seconds},
            {"energy_pj", cost.energy_pj},
            {"time_ratio", or_null(cost.time_ratio)},
            {"energy_ratio", or_null(cost.energy_ratio)}};
}

Json limit_json(const ComparedCost& cost) { return {{"name", cost.limit}, {"share", cost.limit_share}}; }

Json compared_json(const ComparedWorkload& workload) {
    Json json = cost_json(workload.cost);
    json.update({{"weight", workload.weight},
                 {"weight_bits", or_null(workload.weight_bits)},
                 {"gap", workload.gap},
                 {"objective_ratio", workload.objective_ratio},
                 {"decided", workload.decided},
                 {"limit", limit_json(workload.cost)}});
    json["layers"] = list_json(workload.layers, [](const ComparedCost& layer) {
        Json own = cost_json(layer);
        own["bottleneck"] = layer.limit;
        return own;
    });
    return json;
}

std::string comparison_csv(const Comparison& comparison) {
    CsvWriter csv({"design", "workload", "layer", "seconds", "energy_pj", "bottleneck"});
    for (const ComparedDesign& design : comparison.designs) {
        for (const ComparedWorkload& workload : design.workloads) {
            for (const ComparedCost& layer : workload.layers)
                csv.row(
                    {design.cost.name, workload.cost.name, layer.name, layer.seconds, layer.energy_pj, layer.limit});
        }
    }
    return csv.text();
}

}  // namespace
}  // namespace report

std::string to_text(const Comparison& comparison) {
    std::vector<std::string> sections{report::compared_totals(comparison)};
    for (std::size_t w = 0; w < comparison.designs.front().workloads.size(); ++w)
        sections.push_back(report::compared_workload(comparison, w));
    return joined(sections, "\n");
}

std::string to_json(const Comparison& comparison) {
    using namespace report;
    const Json designs = list_json(comparison.designs, [](const ComparedDesign& design) {
        Json json = cost_json(design.cost);
        json.update({{"area_um2", design.area_um2},
                     {"area_ratio", or_null(design.area_ratio)},
                     {"power_w", share_of(design.cost.energy_pj * 1e-12, design.cost.seconds)},
                     {"limit", limit_json(design.cost)},
                     {"workloads", list_json(design.workloads, compared_json)}});
        return json;
    });
    return text_of({{"format", format_version},
                    {"baseline", comparison.designs.front().cost.name},
                    {"objective", to_text(comparison.objective)},
                    {"settings", settings_json(comparison.settings)},
                    {"warnings", messages_json(comparison.warnings)},
                    {"designs", designs}});
}

std::vector<std::filesystem::path> save(const Comparison& comparison, const std::filesystem::path& folder) {
    const std::string json = to_json(comparison);
    return report::write_files(folder,
                               {{"result.layers.csv", report::comparison_csv(comparison)},
                                {"report.html", report::html_page("Comparison", json)},
                                {"result.json", json},
                                {"result.txt", to_text(comparison)}},
                               comparison.settings);
}

}  // namespace tilebound
