#include "report/trade_offs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/figures.hpp"
#include "report/table.hpp"
#include "support/names.hpp"

namespace tilebound::report {
namespace {

bool bypass_differs(const Alternatives& alternatives, std::size_t level) {
    const auto bypass = [&](const Alternative& one) -> const auto& { return one.mapping.levels.at(level).bypass; };
    return std::ranges::any_of(alternatives.mappings, [&](const Alternative& one) {
        return bypass(one) != bypass(alternatives.mappings.front());
    });
}

/// "DRAM Q=8 M=2 | Buffer C=4 Y[S=3] X[Q=7] bypass[Weights]", with the bypass only at the levels marked.
std::string one_line(const Mapping& mapping, const std::vector<bool>& show_bypass) {
    const auto listed = [](const std::vector<Loop>& loops) {
        std::vector<std::string> words;
        for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
            words.push_back(fmt::format("{}={}", loop->dimension, loop->trips));
            if (loop->residual) words.back() += fmt::format(",{}", *loop->residual);
        }
        return joined(words, " ");
    };
    std::vector<std::string> levels;
    for (std::size_t i = 0; i < mapping.levels.size(); ++i) {
        const LevelMapping& level = mapping.levels[i];
        std::string loops = level.temporal.empty() ? "" : " " + listed(level.temporal);
        if (!level.spatial_y.empty()) loops += fmt::format(" Y[{}]", listed(level.spatial_y));
        if (!level.spatial_x.empty()) loops += fmt::format(" X[{}]", listed(level.spatial_x));
        if (show_bypass.at(i) && !level.bypass.empty()) loops += fmt::format(" bypass[{}]", joined(level.bypass, " "));
        if (!loops.empty()) levels.push_back(level.level + loops);
    }
    return printable(joined(levels, " | "));
}

std::string listing(std::string_view title, const Alternatives& alternatives) {
    const bool simulated = !alternatives.mappings.empty() && alternatives.mappings.front().simulated_cycles;
    TextTable table(6);
    const auto add_row = [&](std::vector<std::string> cells) {
        if (!simulated) cells.erase(cells.begin() + 1);
        table.row(std::move(cells));
    };
    table.heading(fmt::format("{} ({}){}", title, alternatives.proven ? "proven" : "not proven complete",
                              simulated ? ", ranked by simulated cycles" : ""));
    add_row({"#", "Simulated", "Cycles", "Energy", "EDP", "Loops, outermost first"});
    // A bypass that the whole list shares tells no two rows apart.
    std::vector<bool> show_bypass(alternatives.mappings.empty() ? 0 : alternatives.mappings[0].mapping.levels.size());
    for (std::size_t i = 0; i < show_bypass.size(); ++i) show_bypass[i] = bypass_differs(alternatives, i);
    int place = 0;
    for (const Alternative& one : alternatives.mappings) {
        add_row({std::to_string(++place), grouped(one.simulated_cycles.value_or(0)), grouped(one.cycles),
                 energy(one.energy_pj), fmt::format("{:.5e}", one.energy_pj * static_cast<double>(one.cycles)),
                 one_line(one.mapping, show_bypass)});
    }
    return table.text();
}

std::string listing(const CapacityCurve& curve) {
    TextTable table(0);
    table.heading(fmt::format("Least traffic above {} against its capacity, in words", printable(curve.level)));
    table.row({"Capacity", "Size to build", "Accesses", "Times the least"});
    for (const CapacityPoint& point : curve.points) {
        const auto least = static_cast<double>(curve.points.back().accesses);
        table.row({grouped(point.capacity),
                   fmt::format("{:g} KiB", static_cast<double>(point.capacity) * curve.bytes_per_word / 1024),
                   grouped(point.accesses),
                   least > 0 ? fmt::format("{:.2f}x", static_cast<double>(point.accesses) / least) : "",
                   point.proven ? "" : "not proven"});
    }
    return table.text();
}

}  // namespace

std::vector<std::string> trade_offs(const SearchReport& search) {
    std::vector<std::string> sections;
    if (search.top) sections.push_back(listing("The best mappings", *search.top));
    if (search.pareto) sections.push_back(listing("The front of energy against cycles", *search.pareto));
    if (search.capacity_curve) sections.push_back(listing(*search.capacity_curve));
    return sections;
}

}  // namespace tilebound::report
