#include "network/footprint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "arch/built.hpp"
#include "arch/precision.hpp"

namespace tilebound::network {
namespace {

/// The outermost level, as it is for the tensors of a mapped layer.
class OuterMemory {
public:
    OuterMemory(const Graph& graph, const NetworkSpec& spec) : graph_(graph) {
        const std::vector<Layer>& layers = graph.workload().layers;
        const auto mapped = std::ranges::find(layers, Layer::Kind::mapped, &Layer::kind);
        Spec design = spec.design((mapped == layers.end() ? layers.front() : *mapped).problem);
        architecture_ = std::move(design.architecture);
        sparsity_ = std::move(design.sparsity.levels[architecture_.levels.at(0).name]);
    }

    [[nodiscard]] double word_bits(std::size_t value) const {
        return stored_bits(architecture_, architecture_.levels.at(0), graph_.tensor(graph_.uses(value).front()),
                           graph_.value(value).bits);
    }

    /// For each word of the dense value. Of the metadata it counts only that of the innermost rank.
    [[nodiscard]] double compressed_bits(std::size_t value) const {
        using Kind = RankFormat::Kind;
        const Use use = graph_.uses(value).front();
        const auto format = sparsity_.formats.find(graph_.tensor(use).name);
        const std::optional<Density>& density = graph_.value(value).density;
        if (!density || format == sparsity_.formats.end() || format->second.ranks.empty() ||
            graph_.layer(use.layer).kind == Layer::Kind::streamed)
            return word_bits(value);
        const RankFormat& rank = format->second.ranks.back();
        if (rank.kind == Kind::bitmask) return density->share * word_bits(value) + real(rank.metadata_bits.value_or(1));
        if (rank.kind != Kind::coordinates && rank.kind != Kind::run_length) return word_bits(value);
        return density->share *
               (word_bits(value) + real(rank.metadata_bits.value_or(sparsity_.metadata_word_bits.value_or(1))));
    }

    [[nodiscard]] std::optional<double> capacity_bytes() const {
        const Level& level = architecture_.levels.at(0);
        if (!level.capacity) return std::nullopt;
        return real(*level.capacity) * real(level.word_bits) * real(level.instances) / 8;
    }

private:
    const Graph& graph_;
    Architecture architecture_;
    LevelSparsity sparsity_;
};

/// For each layer, the range of those that take turns with it.
std::vector<std::pair<std::size_t, std::size_t>> layers_under_way(const Graph& graph, const NetworkResult* mapped) {
    std::vector<std::pair<std::size_t, std::size_t>> ranges;
    std::map<std::string, std::size_t> places;
    for (std::size_t at = 0; at < graph.size(); ++at) {
        ranges.emplace_back(at, at + 1);
        places[graph.layer(at).name] = at;
    }
    if (mapped == nullptr || !mapped->mapping) return ranges;
    for (const TiledLayers& tiled : mapped->mapping->tiled) {
        const std::pair range(places.at(tiled.first), places.at(tiled.last) + 1);
        for (std::size_t at = range.first; at < range.second && !tiled.loops.empty(); ++at) ranges[at] = range;
    }
    return ranges;
}

std::string gigabytes(double bytes) {
    return bytes >= 1e8 ? fmt::format("{:.1f} GB", bytes / 1e9) : fmt::format("{:.0f} bytes", bytes);
}

}  // namespace

double stored_words(const Graph& graph, std::size_t value) {
    const Value& own = graph.value(value);
    return own.stored
               ? real(*own.stored)
               : real(words(own)) * (own.steady ? 1 : real(graph.layer(graph.uses(value).front().layer).repeats));
}

MemoryFootprint footprint_of(const Graph& graph, const NetworkSpec& spec, const NetworkResult* mapped) {
    const OuterMemory memory(graph, spec);
    MemoryFootprint footprint{.capacity_bytes = spec.chip ? std::nullopt : memory.capacity_bytes()};
    std::set<std::string> on_chip;
    for (const FusedGroup& group : mapped && mapped->fusion ? mapped->fusion->groups : std::vector<FusedGroup>())
        on_chip.insert(group.values.begin(), group.values.end());
    const auto together = layers_under_way(graph, mapped);
    std::vector<double> changes(graph.size() + 1);
    for (std::size_t at = 0; at < graph.workload().values.size(); ++at) {
        const Value& value = graph.value(at);
        const std::vector<Use>& uses = graph.uses(at);
        if (uses.empty()) continue;
        const double word = memory.compressed_bits(at) / 8;
        if (value.kind != Value::Kind::activation) {
            (value.kind == Value::Kind::weight ? footprint.weight_bytes : footprint.cache_bytes) +=
                stored_words(graph, at) * word;
        } else if (mapped && !on_chip.contains(value.name)) {
            // A language model's blocks have inputs and results of their own, which only stand for each other's.
            const bool outside = !graph.workload().language_model;
            const bool given = outside && !graph.writer(at);
            const bool returned = outside && graph.writer(at) && (value.result || graph.readers(at).empty());
            changes[given ? 0 : together[uses.front().layer].first] += real(words(value)) * word;
            changes[returned ? graph.size() : together[uses.back().layer].second] -= real(words(value)) * word;
        }
    }
    double live = 0;
    for (const double change : changes) footprint.live_bytes = std::max(footprint.live_bytes, live += change);
    return footprint;
}

void check_fits(const MemoryFootprint& footprint) {
    const auto [weights, cache, live, capacity] = footprint;
    if (!capacity || weights + cache + live <= *capacity) return;
    throw MappingError(fmt::format(
        "the model needs {} ({} of weights, {} of cache{}), but the outermost level holds {}; use narrower formats, a "
        "smaller batch or context, or more memory",
        gigabytes(weights + cache + live), gigabytes(weights), gigabytes(cache),
        live > 0 ? ", " + gigabytes(live) + " of live values" : "", gigabytes(*capacity)));
}

std::optional<double> usual_weight_bits(const Graph& graph, const NetworkSpec& spec) {
    const OuterMemory memory(graph, spec);
    std::map<double, double> words_by_bits;
    for (std::size_t at = 0; at < graph.workload().values.size(); ++at) {
        if (graph.value(at).kind == Value::Kind::weight && !graph.uses(at).empty())
            words_by_bits[memory.word_bits(at)] += stored_words(graph, at);
    }
    if (words_by_bits.empty()) return std::nullopt;
    return std::ranges::max_element(words_by_bits, {}, [](const auto& each) { return each.second; })->first;
}

}  // namespace tilebound::network
