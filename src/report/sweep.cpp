// A sweep as text, JSON, a table and a page. Designs are written one at a time, so none of these holds them all.
#include "tilebound/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "report/csv.hpp"
#include "report/figures.hpp"
#include "report/files.hpp"
#include "report/json.hpp"
#include "report/page.hpp"
#include "report/table.hpp"
#include "support/names.hpp"

namespace tilebound {
namespace report {
namespace {

constexpr std::array<std::string_view, 5> design_statuses{"mapped", "dropped", "over_limit", "infeasible", "invalid"};

struct StatusCounts {
    std::array<Count, design_statuses.size()> designs{};
    std::array<std::string, design_statuses.size()> example{};
    double worst_gap = 0;
};

std::string values_text(const SweepResult& sweep, const DesignResult& design, std::string_view before) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < sweep.axes.size(); ++i) {
        const std::string& name = sweep.axes[i].name;
        parts.push_back(name == design_axis ? design.values[i]
                                            : fmt::format("{}{}={}", before, name, design.values[i]));
    }
    return printable(joined(parts, " "));
}

StatusCounts tally_of(const SweepResult& sweep) {
    StatusCounts tally;
    sweep.for_each_design([&](const DesignResult& design) {
        const auto status = static_cast<std::size_t>(design.status);
        if (tally.designs[status]++ == 0)
            tally.example[status] = fmt::format("{}: {}", values_text(sweep, design, ""), printable(design.reason));
        for (const WorkloadCost& cost : design.workloads) tally.worst_gap = std::max(tally.worst_gap, cost.gap);
    });
    return tally;
}

double watts(double energy_pj, double seconds) { return share_of(energy_pj * 1e-12, seconds); }

/// A number where it reads as one.
Json axis_value(const std::string& text) {
    const bool may_be = text.find_first_not_of("0123456789+-.eE") == std::string::npos;
    const Json number = may_be ? Json::parse(text, nullptr, false) : Json();
    return number.is_number() ? number : Json(text);
}

Json swept_json(const SweepResult& sweep, const DesignResult& design) {
    Json json{{"design", design.design}, {"values", Json::object()}};
    for (std::size_t i = 0; i < sweep.axes.size(); ++i)
        json["values"][sweep.axes[i].name] = axis_value(design.values[i]);
    json["status"] = to_text(design.status);
    json["on_front"] = design.on_front;
    json["reason"] = design.reason;
    json["warnings"] = design.warnings;
    json["area_um2"] = or_null(design.area_um2);
    json["energy_pj"] = or_null(design.energy_pj);
    json["seconds"] = or_null(design.seconds);
    json["bound_energy_pj"] = or_null(design.bound_energy_pj);
    json["bound_seconds"] = or_null(design.bound_seconds);
    json["workloads"] = Json::array();
    for (std::size_t i = 0; i < design.workloads.size(); ++i) {
        const WorkloadCost& cost = design.workloads[i];
        json["workloads"].push_back({{"name", sweep.workloads[i]},
                                     {"cycles", cost.cycles},
                                     {"seconds", cost.seconds},
                                     {"energy_pj", cost.energy_pj},
                                     {"power_w", watts(cost.energy_pj, cost.seconds)},
                                     {"utilization", cost.utilization},
                                     {"gap", cost.gap}});
    }
    return json;
}

/// Holds the front, and every `every`th of the other designs.
void write_sweep_json(const SweepResult& sweep, Count every, const Writer& write) {
    const StatusCounts tally = tally_of(sweep);
    Json head{{"format", format_version}};
    head["axes"] = list_json(sweep.axes, [](const SweepAxis& axis) {
        return Json{{"name", axis.name}, {"values", list_json(axis.values, axis_value)}};
    });
    head["workloads"] = sweep.workloads;
    head["total"] = sweep.total;
    head["finished"] = sweep.finished;

    for (std::size_t i = 0; i < design_statuses.size(); ++i)
        head["statuses"][std::string(design_statuses[i])] = tally.designs[i];

    head["settings"] = settings_json(sweep.settings);
    head["warnings"] = messages_json(sweep.warnings);
    write("{\n");
    for (const auto& [key, value] : head.items()) write(fmt::format("  \"{}\": {},\n", key, one_line(value)));
    const char* separator = "";
    const auto write_design = [&](const DesignResult& design) {
        write(fmt::format("{}\n    {}", std::exchange(separator, ","), one_line(swept_json(sweep, design))));
    };
    write("  \"front\": [");
    std::ranges::for_each(sweep.front, write_design);
    write("\n  ],\n  \"designs\": [");
    separator = "";
    Count seen = 0;
    sweep.for_each_design([&](const DesignResult& design) {
        if (design.on_front || seen++ % every == 0) write_design(design);
    });
    write("\n  ]\n}\n");
}

/// A row for each design and workload.
void write_sweep_csv(const SweepResult& sweep, const Writer& write) {
    const std::vector<std::string> fixed{"design",  "workload",  "status",  "on_front",    "area_um2", "cycles",
                                         "seconds", "energy_pj", "power_w", "utilization", "gap",      "reason"};
    std::vector<Cell> columns{fixed.front()};
    for (const SweepAxis& axis : sweep.axes)
        columns.emplace_back(std::ranges::count(fixed, axis.name) > 0 ? "values." + axis.name : axis.name);
    columns.insert(columns.end(), fixed.begin() + 1, fixed.end());
    write(CsvWriter(columns).text());
    sweep.for_each_design([&](const DesignResult& design) {
        for (std::size_t i = 0; i < sweep.workloads.size(); ++i) {
            std::vector<Cell> row{design.design};
            for (const std::string& value : design.values) {
                const Json number = axis_value(value);
                row.push_back(number.is_number() && value.starts_with('-') ? Cell(number.get<double>()) : Cell(value));
            }
            row.insert(row.end(), {sweep.workloads[i], to_text(design.status), design.on_front ? "true" : "false",
                                   design.area_um2});
            if (!design.workloads.empty()) {
                const WorkloadCost& cost = design.workloads[i];
                row.insert(row.end(), {cost.cycles, cost.seconds, cost.energy_pj, watts(cost.energy_pj, cost.seconds),
                                       cost.utilization, cost.gap});
            }
            row.resize(columns.size() - 1);
            row.emplace_back(design.reason);
            write(CsvWriter(row).text());
        }
    });
}

std::string sweep_page(const SweepResult& sweep) {
    constexpr Count most_designs_drawn = 2000;
    std::string json;
    write_sweep_json(sweep, std::max<Count>(1, divide_up(sweep.finished, most_designs_drawn)),
                     [&](std::string_view piece) { json += piece; });
    return html_page("Sweep for " + joined(sweep.workloads), json);
}

std::string outcomes_text(const SweepResult& sweep) {
    const StatusCounts tally = tally_of(sweep);
    const std::array<std::string, design_statuses.size()> meanings{
        tally.worst_gap > 0 ? "mapped, each within " + percent(tally.worst_gap) + " of its best"
                            : "mapped, each with a proof",
        "dropped, as their bounds keep them off the front", "over a limit, such as ", "with no mapping, such as ",
        "invalid, such as "};
    std::string text;
    for (std::size_t i = 0; i < meanings.size(); ++i) {
        if (tally.designs[i] == 0) continue;
        text += fmt::format("{:>9}  {}{}\n", grouped(tally.designs[i]), meanings[i],
                            meanings[i].ends_with(' ') ? tally.example[i] : "");
    }
    if (sweep.finished < sweep.total)
        text += fmt::format("{:>9}  not finished\n", grouped(sweep.total - sweep.finished));
    return text;
}

std::string front_text(const SweepResult& sweep) {
    if (sweep.front.empty()) return "\nNo design is mapped within the limits.\n";
    constexpr std::size_t most_shown = 40;
    const std::size_t size = sweep.front.size();
    const std::size_t shown = std::min(size, most_shown);
    TextTable table(0);
    table.heading(fmt::format("\nFront of area, energy and latency: {}{}", counted(std::ssize(sweep.front), "design"),
                              shown < size ? fmt::format(", of which {} are shown", shown) : ""));
    std::vector<std::string> columns{"design"};
    for (const SweepAxis& axis : sweep.axes) columns.push_back(printable(axis.name));
    columns.insert(columns.end(), {"area", "energy", "latency", "power"});
    table.row(columns);
    for (std::size_t i = 0; i < shown; ++i) {
        const DesignResult& design = sweep.front[shown == size ? i : i * (size - 1) / (shown - 1)];
        std::vector<std::string> row{std::to_string(design.design)};
        for (const std::string& value : design.values) row.push_back(printable(value));
        row.insert(row.end(), {area(*design.area_um2), energy(*design.energy_pj), in_unit(*design.seconds, "s"),
                               in_unit(watts(*design.energy_pj, *design.seconds), "W")});
        table.row(row);
    }
    const DesignResult& best = *std::ranges::min_element(
        sweep.front, {}, [](const DesignResult& design) { return *design.energy_pj * *design.seconds; });
    return fmt::format("{}\nDesign {} has the least energy times latency: {}\n", table.text(), best.design,
                       values_text(sweep, best, "-D "));
}

}  // namespace
}  // namespace report

std::string_view to_text(DesignResult::Status status) {
    return report::design_statuses.at(static_cast<std::size_t>(status));
}

std::string to_text(const SweepResult& sweep) {
    return fmt::format("{} for {}{}\n", report::counted(sweep.total, "design"),
                       report::printable(joined(sweep.workloads)),
                       sweep.resumed > 0 ? fmt::format(", {} from a checkpoint", report::grouped(sweep.resumed)) : "") +
           report::outcomes_text(sweep) + report::front_text(sweep);
}

void to_json(const SweepResult& sweep, const std::function<void(std::string_view)>& write) {
    report::write_sweep_json(sweep, 1, write);
}

std::string to_json(const SweepResult& sweep) {
    std::string text;
    to_json(sweep, [&](std::string_view piece) { text += piece; });
    return text;
}

std::vector<std::filesystem::path> save(const SweepResult& sweep, const std::filesystem::path& folder) {
    using report::Writer;
    return report::write_files(folder,
                               {{"sweep.csv", {}, [&](const Writer& write) { report::write_sweep_csv(sweep, write); }},
                                {"sweep.json", {}, [&](const Writer& write) { to_json(sweep, write); }},
                                {"report.html", report::sweep_page(sweep)},
                                {"sweep.txt", to_text(sweep)}},
                               sweep.settings);
}

}  // namespace tilebound
