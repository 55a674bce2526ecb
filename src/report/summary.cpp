// The summary for people: one function for each of its sections, in their order.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/figures.hpp"
#include "report/loop_nest.hpp"
#include "report/outcome.hpp"
#include "report/sparsity.hpp"
#include "report/table.hpp"
#include "report/trade_offs.hpp"
#include "support/names.hpp"
#include "tilebound/report.hpp"

namespace tilebound {
namespace report {
namespace {

std::string title(const Problem& problem) {
    std::string text = problem.name.empty() ? "Problem:" : problem.name + ":";
    for (const Dimension& dimension : problem.dimensions) text += fmt::format(" {}={}", dimension.name, dimension.size);
    return printable(text);
}

std::string bottleneck(const Result& result) {
    const std::string name = printable(result.bottleneck);
    if (result.bottleneck == result.compute.name) {
        const auto stalls = [](const LevelResult& level) { return level.stall_cycles > 0; };
        if (std::ranges::none_of(result.levels, stalls)) return fmt::format("bottleneck: compute ({})", name);
        return fmt::format("bottleneck: compute ({}) and its stalls; compute alone needs {}", name,
                           grouped(result.compute.cycles));
    }
    return fmt::format("bottleneck: bandwidth of {}; compute alone needs {}", name, grouped(result.compute.cycles));
}

std::string headline(const Result& result) {
    const double per_compute = share_of(result.energy_pj, static_cast<double>(result.computes));
    TextTable table(3);
    table.heading(title(result.problem));
    if (const std::string of = settings_text(result.settings); !of.empty()) table.heading("  " + of);
    table.row({"Cycles", grouped(result.cycles), bottleneck(result)});
    table.row({"Energy", energy(result.energy_pj), energy(per_compute) + " a compute"});
    if (const double seconds = static_cast<double>(result.cycles) * result.cycle_seconds; seconds > 0)
        table.row({"Time", in_unit(seconds, "s"), rates_text(result.computes, result.energy_pj, seconds)});
    table.row({"EDP", fmt::format("{:.3e}", result.energy_pj * static_cast<double>(result.cycles)), "pJ x cycles"});
    if (result.sparse) {
        table.row({"Computes", grouped(result.computes), computes_remark(result.computes, *result.sparse)});
    } else {
        table.row({"Computes", grouped(result.computes)});
    }
    table.row(
        {"Utilization", percent(result.utilization), counted(result.compute.instances, "compute unit") + " in use"});
    if (result.area_um2 > 0) table.row({"Area", area(result.area_um2)});
    if (result.counting == Counting::timeloop)
        table.row({"Counting", "Timeloop's", "--explain shows where the exact counts differ"});
    return table.text();
}

std::string level_heading(const LevelResult& level) {
    std::string text = fmt::format("{}: {} in use", printable(level.name), counted(level.instances, "instance"));
    if (level.occupancy > 0) text += fmt::format(", {} full", percent(level.occupancy));
    if (level.cycles > 0) text += ", ports busy for " + counted(level.cycles, "cycle");
    if (level.stall_cycles > 0) text += ", its tiles stall for " + counted(std::llround(level.stall_cycles), "cycle");
    return text;
}

std::string traffic(const Result& result) {
    TextTable table(1);
    table.heading(result.sparse
                      ? "Actual traffic in words, summed over instances, and the dense mapping's reuse by kind"
                      : "Traffic in words, summed over instances, and reuse by kind");
    for (const LevelResult& level : result.levels) {
        if (level.tensors.empty()) continue;
        table.heading("");
        table.heading(level_heading(level));
        table.row({"Tensor", "Tile", "Reads", "Fills", "Updates", "Energy", "Temporal", "Multicast", "Forwarded"});
        for (const TensorResult& tensor : level.tensors) {
            table.row({printable(tensor.name), grouped(tensor.tile), grouped(tensor.reads), grouped(tensor.fills),
                       grouped(tensor.updates), energy(tensor.energy_pj), times(tensor.reuse.temporal),
                       times(tensor.reuse.multicast), grouped(tensor.reuse.forwarded)});
        }
        for (const TensorResult& tensor : level.tensors) {
            if (!tensor.sums || tensor.sums->unfinished_bits <= real(tensor.word_bits)) continue;
            const Count spilled = tensor.updates - tensor.sums->finished;
            table.heading(fmt::format("  Updates of {}: {} finished at {} bits, and {} unfinished at {} bits",
                                      printable(tensor.name), grouped(tensor.sums->finished), tensor.word_bits,
                                      grouped(spilled), tensor.sums->unfinished_bits));
        }
    }
    return table.text();
}

/// Names the fan-outs in use whose wires cost nothing.
std::string free_wires(const Result& result) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < result.levels.size(); ++i) {
        const Count below = i + 1 < result.levels.size() ? result.levels[i + 1].instances : result.compute.instances;
        if (!result.levels[i].wires_pj && below > result.levels[i].instances)
            names.push_back(printable(result.levels[i].name));
    }
    if (names.empty()) return "";
    return fmt::format("  The network below {} is priced as free; the attribute 'network: mesh' estimates it.\n",
                       joined(names, " and below "));
}

std::string breakdown(const Result& result) {
    TextTable table(1);
    table.heading("Energy and area");
    table.row({"Component", "Area, um^2", "Leakage", "Energy", "Share"});
    double leak_pj = 0;
    const auto add = [&](const auto& part) {
        const double share = share_of(part.energy_pj, result.energy_pj);
        table.row({printable(part.name), rounded(part.area_um2), energy(part.leak_pj), energy(part.energy_pj),
                   percent(share), bar(share)});
        leak_pj += part.leak_pj;
    };
    for (LevelResult level : result.levels) {
        level.energy_pj -= level.wires_pj.value_or(0);
        add(level);
        if (level.wires_pj) add(LevelResult{.name = level.name + "'s network", .energy_pj = *level.wires_pj});
    }
    add(result.compute);
    for (const OtherResult& other : result.others) add(as_level(other));
    table.row({"Total", rounded(result.area_um2), energy(leak_pj), energy(result.energy_pj)});
    return table.text() + free_wires(result);
}

/// Empty where every price was set in code.
std::string sources(const Result& result) {
    TextTable table(2);
    const auto add = [&](const auto& part) {
        if (!part.source.empty()) table.row({printable(part.name), printable(part.source)});
    };
    for (const LevelResult& level : result.levels) add(level);
    add(result.compute);
    for (const OtherResult& other : result.others) add(other);
    const std::string rows = table.text();
    return rows.empty() ? "" : "Where the prices came from\n" + rows;
}

std::string verdict(const SearchReport& search) {
    if (search.status == SearchStatus::optimal) return "no mapping in the mapspace is better";
    if (search.status == SearchStatus::infeasible) return "the mapspace holds no legal mapping";
    if (search.interrupted) return "interrupted, so this is the best found so far";
    if (search.gap == 0) return "no mapping is lower, but one that ties may be better in a later objective";
    return fmt::format("legal, but not proven the best; no mapping is more than {} lower", percent(search.gap));
}

std::string search_section(const Result& result, const SearchReport& search) {
    TextTable table(2);
    table.heading(fmt::format("Search for the least {}", to_text(search.objective)));
    table.row({"Status", fmt::format("{}: {}", name_of(search.status), verdict(search))});
    std::string effort = fmt::format("{} priced in {:.2f} s", counted(search.evaluated, "mapping"), search.seconds);
    if (has_mapping(result)) {
        table.row({"Found", value_of(search.objective, search.value)});
        table.row({"Bound", fmt::format("{} (gap {})", value_of(search.objective, search.bound), percent(search.gap))});
        effort += fmt::format(", the best after {:.2f} s", search.seconds_to_best);
    }
    if (!search.mapspace.empty()) table.row({"Mapspace", printable(search.mapspace)});
    table.row({"Effort", effort});
    if (search.work > 0)
        table.row({"Work", fmt::format("{} moves and nodes, of which {} in proofs", grouped(search.work),
                                       counted(search.nodes, "node"))});
    for (const std::string& note : search.notes) table.row({"Note", printable(note)});
    return table.text();
}

}  // namespace
}  // namespace report

std::string to_text(const Result& result) {
    using namespace report;
    std::vector<std::string> sections;
    if (has_mapping(result)) {
        sections = {headline(result), loop_nest(result), traffic(result)};
        for (std::string& section : sparsity_sections(result)) sections.push_back(std::move(section));
        sections.push_back(breakdown(result));
    }
    if (std::string listed = sources(result); !listed.empty()) sections.push_back(std::move(listed));
    if (result.search) {
        sections.push_back(search_section(result, *result.search));
        std::string conflict;
        for (const Diagnostic& part : result.search->conflict) conflict.append(to_text(part)).append("\n");
        if (!conflict.empty()) sections.push_back(conflict);
        for (std::string& section : trade_offs(*result.search)) sections.push_back(std::move(section));
    }
    return joined(sections, "\n");
}

}  // namespace tilebound
