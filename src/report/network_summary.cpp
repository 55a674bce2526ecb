// A network's summary for people: one function for each of its sections, in their order.
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <numeric>

#include "report/chip_summary.hpp"
#include "report/figures.hpp"
#include "report/outcome.hpp"
#include "report/sparsity.hpp"
#include "report/table.hpp"
#include "report/trade_offs.hpp"
#include "support/names.hpp"
#include "tilebound/report.hpp"

namespace tilebound {
namespace report {
namespace {

/// Longer lists show only their first entries, or their costliest. The files hold them all.
constexpr std::size_t most_layers = 64;
constexpr std::size_t most_names = 3;

/// Exporters' names are long paths that differ at the end.
std::string shortened(const std::string& name) {
    constexpr std::size_t longest = 48;
    if (name.size() <= longest) return printable(name);
    std::size_t from = name.size() - longest + 3;
    while (from < name.size() && (name[from] & 0xC0) == 0x80) ++from;
    return "..." + printable(name.substr(from));
}

std::string some_of(const std::vector<std::string>& names) {
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < std::min(names.size(), most_names); ++i) shown.push_back(shortened(names[i]));
    return joined(shown) + (names.size() > most_names ? fmt::format(" and {} more", names.size() - most_names) : "");
}

bool is_proven(const LayerResult& layer) {
    return layer.result.search && layer.result.search->status == SearchStatus::optimal;
}

Count mapped_layers(const NetworkResult& network) {
    return std::ranges::count(network.layers, Layer::Kind::mapped, &LayerResult::kind);
}

std::string headline(const NetworkResult& network) {
    const auto cycles = static_cast<double>(network.cycles);
    const auto layers = static_cast<Count>(network.layers.size());
    const Count mapped = mapped_layers(network);
    TextTable table(3);
    table.heading(fmt::format("{}: {}, {} mapped and {} streamed",
                              network.name.empty() ? "Network" : printable(network.name), counted(layers, "layer"),
                              grouped(mapped), grouped(layers - mapped)));
    if (const std::string of = settings_text(network.settings); !of.empty()) table.heading("  " + of);
    if (!network.complete()) {
        table.heading(fmt::format("  INCOMPLETE: every total lacks the work of {}, listed at the end.",
                                  counted(std::ranges::count(network.skipped, true, &Skipped::missing), "node")));
    }
    table.row({"Cycles", grouped(network.cycles),
               network.cycle_seconds > 0
                   ? in_unit(cycles * network.cycle_seconds, "s") + " at " + in_unit(1 / network.cycle_seconds, "Hz")
                   : ""});
    table.row(
        {"Energy", energy(network.energy_pj),
         network.computes > 0 ? energy(network.energy_pj / static_cast<double>(network.computes)) + " a compute" : ""});
    if (const double seconds = cycles * network.cycle_seconds; seconds > 0) {
        const double runs = real(network.chip ? network.chip->inputs : 1) * real(network.settings.batch.value_or(1));
        if (network.phases.empty()) table.row({"Rate", rounded(runs / seconds), "inferences a second"});
        table.row({"Time", in_unit(seconds, "s"), rates_text(network.computes, network.energy_pj, seconds)});
    }
    table.row({"EDP", fmt::format("{:.3e}", network.energy_pj * cycles), "pJ x cycles"});
    if (const auto spared = spared_computes(network.layers)) {
        table.row({"Computes", grouped(network.computes), computes_remark(network.computes, *spared)});
    } else {
        table.row({"Computes", grouped(network.computes)});
    }
    table.row({"Utilization", percent(network.utilization)});
    table.row({"Outer traffic", in_unit(network.outer_bytes, "B"), "at the outermost level"});
    if (network.area_um2 > 0) table.row({"Area", area(network.area_um2)});
    if (const auto& model = network.language_model) {
        table.row({"Parameters", grouped(model->parameters)});
    }
    if (const auto& memory = network.footprint) {
        table.row({"Footprint", in_unit(memory->weight_bytes + memory->cache_bytes + memory->live_bytes, "B"),
                   fmt::format("{} of weights, {}{} of live values", in_unit(memory->weight_bytes, "B"),
                               memory->cache_bytes > 0 ? in_unit(memory->cache_bytes, "B") + " of KV cache, " : "",
                               in_unit(memory->live_bytes, "B"))});
    }
    return table.text();
}

std::string request(const RequestResult& request) {
    TextTable table(3);
    table.heading(fmt::format("A request of {}, for {}", counted(request.tokens, "new token"),
                              counted(request.sequences, "user")));
    table.row({"First token", in_unit(request.seconds_to_first_token, "s")});
    table.row({"Tokens a second", rounded(request.tokens_per_second_per_user), "for each user, after the first"});
    table.row({"", rounded(request.tokens_per_second), "in all, with the time of the prompts"});
    table.row({"Energy", in_unit(request.joules_per_request, "J"), "a request"});
    return table.text();
}

std::string verdict(const NetworkResult& network) {
    const SearchReport& search = network.search;
    if (search.status == SearchStatus::optimal) return "no schedule in the mapspace is better";
    if (search.interrupted) return "interrupted, so this is the best found so far";
    if (network.chip) return "the best of the placements tried, which are not all that there are";
    return fmt::format("not proven the best; no schedule is more than {} lower", percent(search.gap));
}

std::string proof(const NetworkResult& network) {
    const SearchReport& search = network.search;
    TextTable table(2);
    table.heading(fmt::format("Search for the network's least {}", to_text(search.objective)));
    table.row({"Status", fmt::format("{}: {}", name_of(search.status), verdict(network))});
    table.row({"Found", value_of(search.objective, search.value)});
    const std::string bound = value_of(search.objective, search.bound);
    if (network.chip) {
        table.row({"Ideal", bound + ", if every compute unit were always busy and data moved for free"});
    } else {
        table.row({"Bound", fmt::format("{} (gap {})", bound, percent(search.gap))});
    }
    table.row({network.chip ? "Cores' parts" : "Layers",
               fmt::format("{} of {} proven; their mappings come from {} searches",
                           grouped(std::ranges::count_if(network.layers, is_proven)), grouped(mapped_layers(network)),
                           grouped(network.distinct_layers))});
    if (!search.mapspace.empty()) table.row({"Mapspace", printable(search.mapspace)});
    table.row({"Effort", fmt::format("{} priced in {:.2f} s", counted(search.evaluated, "mapping"), search.seconds)});
    for (const std::string& note : search.notes) table.row({"Note", printable(note)});
    return table.text();
}

/// The layers with the largest shares of cycles and energy, in the order in which they run.
std::vector<std::size_t> costliest(const NetworkResult& network) {
    double cycles = 0;  // More than the network's, in a pipeline.
    for (const LayerResult& layer : network.layers) cycles += static_cast<double>(layer.result.cycles);
    const auto weight = [&](std::size_t i) {
        const Result& result = network.layers[i].result;
        return share_of(result.energy_pj, network.energy_pj) + share_of(static_cast<double>(result.cycles), cycles);
    };
    std::vector<std::size_t> order(network.layers.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(), weight);
    order.resize(std::min(order.size(), most_layers));
    std::ranges::sort(order);
    return order;
}

std::string proof_of(const LayerResult& layer) {
    if (!layer.result.search) return std::string(name_of(layer.kind));
    return is_proven(layer) ? "proven" : "gap " + percent(layer.result.search->gap);
}

std::string layer_table(const NetworkResult& network) {
    const std::vector<std::size_t> shown = costliest(network);
    const auto& chip = network.chip;
    const bool overlap = chip && chip->schedule == Schedule::pipeline;
    TextTable table(chip ? 5 : 4);
    table.heading("Layers");
    if (chip) {
        table.heading("  The share is of the energy, and the utilization of the layer's own cores.");
    }
    if (overlap)
        table.heading("  Stages work at once, so their cycles overlap. They leave out the loading of weights.");
    const auto row = [&](std::vector<std::string> cells, std::vector<std::string> placed) {
        if (chip) cells.insert(cells.begin() + 4, placed.begin(), placed.end() - (overlap ? 0 : 1));
        table.row(std::move(cells));
    };
    row({"Layer", "Operation", "Bottleneck", "Mapping", "Runs", "Cycles", "Energy", "Share", "Utilization"},
        {"Split", "Cores", "Segment.stage"});
    Totals rest{.cycles = network.cycles, .energy_pj = network.energy_pj};
    std::string phase;
    for (const std::size_t i : shown) {
        const LayerResult& layer = network.layers[i];
        const Result& result = layer.result;
        if (layer.phase != phase) table.heading(" " + printable(phase = layer.phase));
        const Placement placed = chip ? chip->placements.at(i) : Placement();
        const double utilization = chip ? result.utilization * share_of(static_cast<double>(chip->core_sites.size()),
                                                                        static_cast<double>(placed.cores.size()))
                                        : result.utilization;
        row({shortened(layer.name), printable(layer.operation), printable(result.bottleneck), proof_of(layer),
             grouped(layer.runs), grouped(result.cycles), energy(result.energy_pj),
             percent(share_of(result.energy_pj, network.energy_pj)),
             layer.kind == Layer::Kind::mapped ? percent(utilization) : ""},
            {split_of(placed), grouped(std::ssize(placed.cores)), stage_of(placed)});
        rest.cycles -= result.cycles;
        rest.energy_pj -= result.energy_pj;
    }
    if (const auto hidden = static_cast<Count>(network.layers.size() - shown.size()); hidden > 0) {
        row({counted(hidden, "cheaper layer"), "", "", "", "", chip ? "" : grouped(rest.cycles),
             energy(std::max(rest.energy_pj, 0.0)),
             percent(share_of(std::max(rest.energy_pj, 0.0), network.energy_pj))},
            {"", "", ""});
    }
    return table.text();
}

std::string advice(const NetworkResult& network) {
    TextTable table(1);
    table.heading(fmt::format("What to change, for the least {}", to_text(network.search.objective)));
    table.row({"Change", "Gain", "More area", "Time", "Energy"});
    for (const Advice& one : network.advice) {
        table.row({printable(one.change), fmt::format("{:.1f}%", std::round(1000 * one.gain) / 10 + 0.0),
                   fmt::format("{:.1f}%", 100 * one.more_area), in_unit(one.seconds, "s"), energy(one.energy_pj),
                   one.decided ? "" : "within the gaps"});
    }
    return table.text();
}

std::string phases(const NetworkResult& network) {
    TextTable table(1);
    table.heading("Phases");
    table.row({"Phase", "Tokens", "Cycles", "Energy", "KV traffic", "Tokens a second", "Energy a token"});
    for (const PhaseResult& phase : network.phases) {
        table.row({printable(phase.name), grouped(phase.tokens), grouped(phase.cycles), energy(phase.energy_pj),
                   in_unit(phase.kv_bytes, "B"), rounded(phase.tokens_per_second),
                   in_unit(phase.joules_per_token, "J")});
    }
    return table.text();
}

std::string savings(const NetworkResult& network, const FusionResult& fusion) {
    TextTable table(1);
    table.heading("Fusion");
    table.row({"", "Layer by layer", "Fused", "Saved"});
    const auto add = [&](const char* name, auto before, auto after, auto write) {
        table.row({name, write(before), write(after),
                   percent(share_of(static_cast<double>(before - after), static_cast<double>(before)))});
    };
    add("Cycles", fusion.unfused.cycles, network.cycles, grouped);
    add("Energy", fusion.unfused.energy_pj, network.energy_pj, energy);
    add("Outer traffic", fusion.unfused.outer_bytes, network.outer_bytes, [](double n) { return in_unit(n, "B"); });
    if (!fusion.proof.empty()) table.heading("  " + printable(fusion.proof));
    return table.text();
}

void add_tree_line(const TreeLine& line, TextTable& table) {
    const char* const verb = line.kind == TreeLine::Kind::loop    ? "for "
                             : line.kind == TreeLine::Kind::value ? "hold "
                                                                  : "run ";
    table.row({std::string(2 * static_cast<std::size_t>(line.depth), ' ') + verb + shortened(line.name),
               line.kind == TreeLine::Kind::value ? in_unit(line.bytes, "B") : "", printable(line.detail)});
}

std::string groups(const NetworkResult& network, const FusionResult& fusion) {
    if (fusion.groups.empty()) return "No layers are fused.\n";
    constexpr std::size_t most_lines = 2 * most_layers;
    TextTable table(3);
    table.heading("Fused groups");
    std::size_t shown = 0;
    std::size_t lines = 0;
    for (const FusedGroup& group : fusion.groups) {
        if (!group.layers.empty() && shown < most_lines) {
            table.heading(fmt::format(" {} to {}, in {} ({} full)",
                                      shortened(network.layers.at(group.layers.front()).name),
                                      shortened(network.layers.at(group.layers.back()).name), printable(group.level),
                                      percent(group.occupancy)));
        }
        for (std::size_t i = 0; i < group.tree.size() && shown < most_lines; ++i, ++shown)
            add_tree_line(group.tree[i], table);
        lines += group.tree.size();
    }
    if (lines > shown)
        table.heading(fmt::format("  and {} more lines, which the page and the JSON have", lines - shown));
    return table.text();
}

/// Nodes that are each fused into a layer of their own have one reason between them.
std::string reason_of(const Skipped& node) {
    return node.reason.starts_with("fused into ") ? "fused into a neighbour" : node.reason;
}

std::string skipped(const std::vector<Skipped>& nodes) {
    struct Reason {
        std::string name{};
        std::vector<std::string> operations{};
        std::vector<std::string> nodes{};
    };
    std::vector<Reason> reasons;
    for (const Skipped& node : nodes) {
        const auto known = index_named(reasons, reason_of(node));
        Reason& reason = known ? reasons[*known] : reasons.emplace_back(Reason{reason_of(node)});
        if (std::ranges::count(reason.operations, node.operation) == 0) reason.operations.push_back(node.operation);
        reason.nodes.push_back(node.name);
    }
    std::string text = "Nodes without a cost\n";
    for (const Reason& reason : reasons) {
        text += fmt::format("  {} ({}): {}\n    {}\n", counted(static_cast<Count>(reason.nodes.size()), "node"),
                            printable(joined(reason.operations)), printable(reason.name), some_of(reason.nodes));
    }
    return text;
}

}  // namespace
}  // namespace report

std::string to_text(const NetworkResult& network) {
    using namespace report;
    std::vector<std::string> sections{headline(network)};
    if (network.request) sections.push_back(request(*network.request));
    if (network.chip) std::ranges::move(chip_sections(network), std::back_inserter(sections));
    if (!network.advice.empty()) sections.push_back(advice(network));
    sections.push_back(proof(network));
    sections.push_back(layer_table(network));
    if (!network.phases.empty()) sections.push_back(phases(network));
    if (network.fusion) {
        sections.push_back(savings(network, *network.fusion));
        sections.push_back(groups(network, *network.fusion));
    }
    std::ranges::move(trade_offs(network.search), std::back_inserter(sections));
    if (!network.skipped.empty()) sections.push_back(skipped(network.skipped));
    return joined(sections, "\n");
}

}  // namespace tilebound
