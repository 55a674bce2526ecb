// stats.txt: each level, the networks that cost energy, operational intensity, and the summary.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "report/figures.hpp"
#include "report/timeloop/files.hpp"
#include "report/timeloop/sparse_rows.hpp"

namespace tilebound::report::timeloop {
namespace {

std::string whole(Count count) { return std::to_string(count); }
std::string whole(double count) { return fmt::format("{:.0f}", count); }
std::string fixed(double value, std::string_view unit = "") { return fmt::format("{:.2f}{}", value, unit); }
std::string pj(double value) { return fixed(value, " pJ"); }
std::string limit(std::optional<double> value) { return value ? fixed(*value) : "-"; }
std::string mesh(Count instances, Count x) { return fmt::format("{} ({}*{})", instances, x, instances / x); }

/// `width` is that of the labels' column.
std::string block(std::size_t indent, std::size_t width, const Rows& rows) {
    std::string text;
    for (const auto& [label, value] : rows)
        text += fmt::format("{:{}}{:{}}{}{}\n", "", indent, label, width, value.starts_with('\n') ? "" : ": ", value);
    return text;
}

Rows chained(std::initializer_list<Rows> parts) {
    Rows all;
    for (const Rows& rows : parts) all.insert(all.end(), rows.begin(), rows.end());
    return all;
}

Count algorithmic_computes(const Result& result) {
    return result.computes + (result.sparse ? result.sparse->gated + result.sparse->skipped : 0);
}

std::string title(std::string_view text) { return fmt::format("{}\n{}\n", text, std::string(text.size(), '-')); }
std::string part(std::string_view text) {
    return fmt::format("\n    {}\n    {}\n", text, std::string(text.size(), '-'));
}
std::string banner(const std::string& name) { return fmt::format("=== {} ===\n", printable(name)); }
std::string opening(std::size_t number, const std::string& name) {
    return fmt::format("Level {}\n-------\n{}", number, banner(name));
}

Rows compute_counts(const Result& result) {
    const ComputeResult& used = result.compute;
    if (!result.sparse)
        return {{"Utilized instances", whole(used.instances)},
                {"Computes (total)", whole(result.computes)},
                {"Cycles", whole(used.cycles)}};
    return {{"Utilized instances (max)", whole(used.instances)},
            {"Utilized instances (average)", whole(used.instances)},
            {"Cycles", whole(used.cycles)},
            {"Algorithmic Computes (total)", whole(algorithmic_computes(result))},
            {"Actual Computes (total)", whole(result.computes)},
            {"Gated Computes (total)", whole(result.sparse->gated)},
            {"Skipped Computes (total)", whole(result.sparse->skipped)}};
}

std::string compute_section(const Compute& built, const Result& result, const Ledger& ledger) {
    const ComputeResult& used = result.compute;
    return opening(0, used.name) + part("SPECS") +
           block(4, 22,
                 {{"Word bits", whole(ledger.levels.front().built->word_bits)},
                  {"Instances", mesh(built.instances, ledger.compute_mesh_x)},
                  {"Compute energy", pj(built.compute_pj)}}) +
           part("STATS") +
           block(4, result.sparse ? 29 : 24,
                 chained({compute_counts(result),
                          {{"Energy (total)", pj(used.energy_pj)}, {"Area (total)", fixed(used.area_um2, " um^2")}}})) +
           (result.sparse ? "\n\n" : "\n");
}

Rows specs_of(const LevelEntry& level, Count cycles) {
    const Level& built = *level.built;
    const StoragePrices& prices = built.prices;
    const std::string size = built.capacity ? whole(*built.capacity) : "-";
    const double all_leaking = prices.leak_pj * real(built.instances) * real(cycles);
    const double awake =
        all_leaking > 0 ? level.used->leak_pj / all_leaking : real(level.used->instances) / real(built.instances);
    const Rows layout{{"Cluster size", whole(built.cluster_size)},
                      {"Instances", mesh(built.instances, level.mesh_x)},
                      {"Shared bandwidth", limit(built.shared_bandwidth)},
                      {"Read bandwidth", limit(built.read_bandwidth)},
                      {"Write bandwidth", limit(built.write_bandwidth)},
                      {"Multiple buffering", fixed(1)},
                      {level.sparsity ? "Effective data storage size" : "Effective size", size},
                      {"Min utilization", fixed(0)}};
    const Rows idle{{"Per-instance-cycle leakage", pj(prices.leak_pj)},
                    {"Instances sharing power gating", fixed(1)},
                    {"Non-power-gated utilization", fixed(100 * awake, "%")},
                    {"Leakage energy (total)", pj(level.used->leak_pj)},
                    {"Area", fixed(built.area_um2, " um^2")}};
    const std::string technology = built.capacity ? "SRAM" : "DRAM";
    if (!level.sparsity) {
        return chained(
            {{{"Technology", technology},
              {"Size", size},
              {"Word bits", whole(built.word_bits)},
              {"Block size", whole(built.block_size)}},
             layout,
             {{"Vector access energy", pj(std::max({prices.read_pj, prices.write_pj, prices.update_pj.value_or(0)}))},
              {"Vector access energy source", "ERT"}},
             idle});
    }
    const LevelSparsity& sparsity = *level.sparsity;
    const Count width = sparsity.metadata_width.value_or(0);
    const AccessPrices metadata = sparsity.metadata.value_or(AccessPrices());
    return chained({{{"Technology", technology},
                     {"Data storage size", size},
                     {"Data word bits", whole(built.word_bits)},
                     {"Data block size", whole(built.block_size)},
                     {"Metadata storage width(bits)", whole(width)},
                     {"Metadata storage depth",
                      width > 0 && sparsity.metadata_capacity ? whole(*sparsity.metadata_capacity / width) : "-"}},
                    layout,
                    {{"Vector read energy", pj(prices.read_pj)},
                     {"Vector write energy", pj(prices.write_pj)},
                     {"Vector metadata read energy", pj(metadata.read_pj)},
                     {"Vector metadata write energy", pj(metadata.write_pj)},
                     {"(De)compression energy", pj(std::max(sparsity.compress_pj, sparsity.decompress_pj))}},
                    idle});
}

/// Gated words take their turn at a port, and so does metadata.
Rows bandwidths_of(const TensorEntry& tensor, const LevelEntry& level) {
    const auto rules = level.built->tensor_rules.find(tensor.name);
    const double scale = rules == level.built->tensor_rules.end() ? 1 : rules->second.bandwidth_scale;
    const auto rate = [&](double words, Count times) {
        return fixed(words * scale / real(level.cycles) * real(times), " words/cycle");
    };
    Rows rows{{"Bandwidth Consumption Scale", fixed(scale)}};
    const auto add = [&](const std::string& port, double data, double metadata_bits) {
        const double metadata = share_of(metadata_bits, real(level.built->word_bits));
        std::string own = rate(data + metadata, 1);
        if (level.sparsity) {
            // Timeloop leaves the first bracket open.
            const double share = 100 * share_of(metadata, data + metadata);
            own += fmt::format("\n            Breakdown (Data, Format): ({:.2f}%, {:.2f}%{}", 100 - share, share,
                               port == "Shared" ? "" : ")");
        }
        rows.emplace_back((level.sparsity ? "Average " : "") + port + " Bandwidth (per-instance)", own);
        rows.emplace_back(port + " Bandwidth (total)", rate(data + metadata, level.used->instances));
    };
    const AccessCounts& gated = tensor.sparse.gated;
    const AccessCounts& bits = tensor.sparse.metadata_bits;
    const double reads = real(tensor.reads + gated.reads);
    const double writes = real(tensor.fills + gated.fills) + real(tensor.updates + gated.updates);
    add("Shared", reads + writes, real(bits.reads) + real(bits.fills) + real(bits.updates));
    add("Read", reads, real(bits.reads));
    add("Write", writes, real(bits.fills) + real(bits.updates));
    return rows;
}

Rows counts_of(const TensorEntry& tensor, const LevelEntry& level) {
    const Count instances = level.used->instances;
    if (level.sparsity) {
        return chained({sparse_tile_rows(tensor),
                        {{"Utilized instances (max)", whole(instances)},
                         {"Utilized instances (average)", fixed(real(instances))},
                         {"Utilized clusters (max)", whole(level.clusters)}},
                        sparse_access_rows(tensor)});
    }
    return {{"Utilized capacity", whole(tensor.tile)},
            {"Utilized instances (max)", whole(instances)},
            {"Utilized clusters (max)", whole(level.clusters)},
            {"Scalar reads (per-instance)", whole(tensor.reads)},
            {"Scalar fills (per-instance)", whole(tensor.fills)},
            {"Scalar updates (per-instance)", whole(tensor.updates)}};
}

Rows stats_of(const TensorEntry& tensor, const LevelEntry& level) {
    const Count instances = level.used->instances;
    const AccessCounts& gated = tensor.sparse.gated;
    const double reads = real(tensor.reads + gated.reads);
    const double writes = real(tensor.fills + gated.fills) + real(tensor.updates + gated.updates);
    const Rows partition{{"Partition size", whole(tensor.partition)}};
    const Rows costs{{"Temporal reductions (per-instance)", whole(tensor.output ? tensor.reads : 0)},
                     {"Address generations (per-cluster)", whole(tensor.output ? writes : reads + writes)},
                     {"Energy (per-scalar-access)", pj(tensor.pj_per_access(instances))},
                     {"Energy (per-instance)", pj(tensor.energy_pj / real(instances))},
                     {"Energy (total)", pj(tensor.energy_pj)},
                     {"Temporal Reduction Energy (per-instance)", pj(0)},
                     {"Temporal Reduction Energy (total)", pj(0)},
                     {"Address Generation Energy (per-cluster)", pj(0)},
                     {"Address Generation Energy (total)", pj(0)}};
    return chained({partition, counts_of(tensor, level), costs, bandwidths_of(tensor, level)});
}

std::string level_section(std::size_t number, const LevelEntry& level, const Result& result) {
    std::string text = opening(number, level.used->name) + part("SPECS") + block(8, 32, specs_of(level, result.cycles));
    text += part("MAPPING") + "    Loop nest:\n";
    std::size_t indent = 4;
    for (const std::string& line : loop_lines(*level.loops)) text += std::string(indent += 2, ' ') + line + "\n";
    text += part("STATS") + block(4, 21,
                                  {{"Cycles", whole(level.cycles)},
                                   {"Bandwidth throttling", fixed(real(result.compute.cycles) / real(level.cycles))}});
    for (const TensorEntry& tensor : level.tensors) {
        if (tensor.kept)
            text += fmt::format("    {}:\n{}", printable(tensor.name),
                                block(8, level.sparsity ? 60 : 41, stats_of(tensor, level)));
    }
    return text + "\n";
}

std::string networks_section(const Ledger& ledger) {
    std::string text = title("Networks");
    int number = 0;
    for (const LevelEntry& level : ledger.levels) {
        if (level.wires_pj() == 0) continue;
        text += fmt::format("Network {}\n---------\n{}\n", number++, printable(level.network));
        text += part("STATS") + block(8, 40, {{"Energy (total)", pj(level.wires_pj())}}) + "\n";
    }
    return text + "\n";
}

/// The words of the whole tensors, or of the outputs alone.
double footprint(const Ledger& ledger, bool outputs_only) {
    double words = 0;
    for (std::size_t t = 0; t < ledger.levels.front().tensors.size(); ++t) {
        Count outermost = 0;
        for (const LevelEntry& level : ledger.levels) {
            const TensorEntry& tensor = level.tensors[t];
            if (tensor.kept && (tensor.output || !outputs_only)) outermost = tensor.tile;
        }
        words += real(outermost);
    }
    return words;
}

/// A multiplication for each compute, and an addition for each but the first into an output's word.
double operations(const Result& result, const Ledger& ledger) {
    return 2 * real(result.computes) - footprint(ledger, true);
}

std::string intensity_section(const Result& result, const Ledger& ledger) {
    const double all = operations(result, ledger);
    const double least = footprint(ledger, false);
    const auto per_byte = [&](double words, const LevelEntry& level) {
        return fixed(all * 8 / words / real(level.built->word_bits));
    };
    std::string text = title("Operational Intensity Stats");
    text += block(4, 40,
                  {{"Total elementwise ops", whole(result.computes)},
                   {"Total reduction ops", whole(all - real(result.computes))},
                   {"Total ops", whole(all)},
                   {"Total memory accesses required", whole(least)},
                   {"Optimal Op per Byte", per_byte(least, ledger.levels.back())}});
    text += "\n";
    for (const LevelEntry& level : ledger.levels) {
        text += banner(level.used->name);
        const double words = level.accesses();
        if (words == 0) continue;
        text += block(4, 40, {{"Total scalar accesses", whole(words)}, {"Op per Byte", per_byte(words, level)}});
    }
    return text + "\n\n";
}

std::string energy_shares(const Result& result, const Ledger& ledger, Count computes) {
    std::size_t width = 0;
    for (const LevelEntry& level : ledger.levels) width = std::max(width, level.network.size());
    const auto share = [&](const std::string& name, double energy_pj) {
        return fmt::format("    {:{}} = {:.2f}\n", printable(name), width, share_of(energy_pj * 1000, real(computes)));
    };
    const auto unless_free = [&](const std::string& name, double energy_pj) {
        return energy_pj > 0 ? share(name, energy_pj) : "";
    };
    std::string parts = unless_free(result.compute.name, result.compute.energy_pj);
    std::string networks;
    for (const LevelEntry& level : ledger.levels) {
        parts += unless_free(level.used->name, level.used->energy_pj - level.wires_pj());
        networks += unless_free(level.network, level.wires_pj());
    }
    return parts + networks + share("Total", result.energy_pj);
}

std::string summary_section(const Result& result, const Ledger& ledger) {
    const double cycles = real(result.cycles);
    std::string shares = "\n";
    if (result.sparse) {
        const Count all = algorithmic_computes(result);
        shares += fmt::format("Algorithmic Computes = {}\nfJ/Algorithmic-Compute\n{}\nActual ", all,
                              energy_shares(result, ledger, all));
    }
    shares +=
        fmt::format("Computes = {}\nfJ/Compute\n{}\n", result.computes, energy_shares(result, ledger, result.computes));
    return title("Summary Stats") +
           block(0, 1,
                 {{"GFLOPs (@1GHz)", fixed(operations(result, ledger) / cycles)},
                  {"Utilization", fixed(100 * result.utilization, "%")},
                  {"Cycles", whole(result.cycles)},
                  {"Energy", fixed(result.energy_pj / 1e6, " uJ")},
                  {"EDP(J*cycle)", fmt::format("{:.2e}", cycles * result.energy_pj / 1e12)},
                  {"Area", fixed(result.area_um2 / 1e6, " mm^2")}}) +
           shares;
}

}  // namespace

std::string stats_txt(const Compute& compute, const Result& result, const Ledger& ledger) {
    std::string text = title("Buffer and Arithmetic Levels") + compute_section(compute, result, ledger);
    for (std::size_t i = 0; i < ledger.levels.size(); ++i) {
        const LevelEntry& level = ledger.levels[i];
        if (level.accesses() > 0 || level.used->leak_pj > 0) text += level_section(i + 1, level, result);
    }
    return text + networks_section(ledger) + intensity_section(result, ledger) + summary_section(result, ledger);
}

}  // namespace tilebound::report::timeloop
