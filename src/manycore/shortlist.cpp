// Which splits of a layer are worth the mapper's time.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "manycore/experts.hpp"
#include "manycore/placer.hpp"
#include "support/names.hpp"

namespace tilebound::manycore {
namespace {

/// Homes are given out in order of worth: the output first, since otherwise it goes to memory and back.
void give_homes(const Machine& machine, const Offer& offer, const Problem& part, Way& way) {
    const std::size_t tensors = part.tensors.size();
    const std::size_t output = machine.graph.output(offer.layer).tensor;
    way.homes.assign(tensors, Home::memory);
    way.bits.resize(tensors);
    Count left = offer.free - offer.free / 8;
    for (std::size_t i = 0; i < tensors; ++i) {
        const network::Use use{offer.layer, (output + i) % tensors};
        const std::size_t t = use.tensor;
        const Count words = std::min(network::words(machine.graph.value(machine.graph.operand(use).value)),
                                     box_words(part, part.tensors[t]));
        way.bits[t] = network::whole_bits(words, machine.bits(use));
        if (offer.lasting[t] > 0 && machine.lasting_bits(use, words) <= offer.lasting[t]) {
            way.homes[t] = Home::lasting;
        } else if (way.bits[t] <= (t == output                   ? std::min(offer.output, left)
                                   : offer.writers[t] != nullptr ? left
                                                                 : 0)) {
            way.homes[t] = Home::sram;
            left -= way.bits[t];
        } else if (offer.writers[t] != nullptr) {
            way.homes[t] = Home::remote;
        }
    }
}

double imbalance_of(const Machine& machine, const Offer& offer, const Split& split) {
    const auto experts = index_named(offer.whole.dimensions, "G");
    const auto rows = index_named(offer.whole.dimensions, "N");
    if (!has_experts(machine.graph.layer(offer.layer)) || !experts || !rows) return 1;
    return imbalance(offer.whole.dimensions[*experts].size, offer.whole.dimensions[*rows].size, split.factors[*experts],
                     machine.options.expert_skew);
}

/// The first ones. A layer that takes most of several chips takes as many cores of each, to use all their memories.
std::vector<Endpoint> cores_for(const Noc& noc, std::span<const Endpoint> offered, Count wanted) {
    const Count all = std::ssize(offered);
    const bool spreads = 2 * wanted > all && noc.chip_of(offered.front()) != noc.chip_of(offered.back());
    std::vector<Endpoint> cores(wanted);
    for (Count i = 0; i < wanted; ++i) cores[i] = offered[spreads ? i * all / wanted : i];
    return cores;
}

struct Guess {
    double cycles = std::numeric_limits<double>::infinity();
    Way way{};
};

/// Every word that is not in place moves once, at the speed of one link or of the ports.
double rough_cycles(const Machine& machine, const Offer& offer, const Problem& part, const Way& way, double rate) {
    const Layer& layer = machine.graph.layer(offer.layer);
    const Chip& chip = machine.noc.chip();
    const double link = std::min(chip.link.bandwidth, chip.core_bandwidth.value_or(chip.link.bandwidth));
    const double ports = chip.ports.front().bandwidth * static_cast<double>(machine.noc.ports().size());
    const auto cores = static_cast<double>(way.split.cores());
    double operations = 1;
    for (const Dimension& dimension : part.dimensions) operations *= static_cast<double>(dimension.size);
    double cycles = operations / static_cast<double>(machine.core.compute.instances) / rate;
    double through_ports = 0;
    for (std::size_t t = 0; t < part.tensors.size(); ++t) {
        const auto parts = static_cast<double>(way.split.parts(offer.whole, offer.whole.tensors[t]));
        const double bytes = static_cast<double>(way.bits[t]) / 8;
        const bool output = part.tensors[t].output;
        const Way* writer = offer.writers[t];
        const bool in_place = writer != nullptr && parts == cores && writer->cores.front() == offer.cores.front() &&
                              writer->split.cores() == way.split.cores() &&
                              writer->output.stripes == stripes_of(layer, offer.whole, way.split, t);
        const bool moves = way.homes[t] == Home::memory || (!output && way.homes[t] != Home::lasting && !in_place);
        cycles += bytes / (moves ? link : static_cast<double>(machine.core.compute.instances));
        if (way.homes[t] == Home::memory) through_ports += bytes * parts;
        if (output && parts < cores)
            cycles += 2 * bytes / link +
                      2 * std::log2(cores / parts) * static_cast<double>(chip.message_latency + chip.link.latency);
    }
    return cycles + through_ports / ports + 2 * std::sqrt(cores) * static_cast<double>(chip.link.latency);
}

}  // namespace

std::vector<Way> shortlist(const Machine& machine, const Offer& offer) {
    const Layer& layer = machine.graph.layer(offer.layer);
    const Tensor& output = offer.whole.tensors[machine.graph.output(offer.layer).tensor];
    // The best that splits no sum, and the best within each power of two of the cores. More cores then have the
    // candidates of fewer.
    std::vector<Guess> best(2 + std::bit_width(offer.cores.size() - 1));
    std::map<Count, double> imbalances;
    const auto experts = index_named(offer.whole.dimensions, "G");
    const double rate = machine.units(offer.layer).rate;
    Way way;
    for_each_split(layer, offer.whole, std::ssize(offer.cores), [&](const Split& split, const Problem& part) {
        way.split = split;
        give_homes(machine, offer, part, way);
        const auto [uneven, added] = imbalances.try_emplace(experts ? split.factors[*experts] : 1);
        if (added) uneven->second = imbalance_of(machine, offer, split);
        way.imbalance = uneven->second;
        const double cycles = rough_cycles(machine, offer, part, way, rate) * std::sqrt(way.imbalance);
        for (std::size_t kind = 0; kind < best.size(); ++kind) {
            const bool fits =
                kind == 0 ? split.parts(offer.whole, output) == split.cores() : split.cores() <= Count{1} << (kind - 1);
            if (fits && cycles < best[kind].cycles) best[kind] = {cycles, way};
        }
    });
    std::vector<Way> ways;
    constexpr std::size_t most_ways = 4;
    const double hopeless = 3 * best.back().cycles;
    std::ranges::stable_sort(best, {}, &Guess::cycles);
    for (Guess& guess : best) {
        if (guess.cycles > hopeless || ways.size() == most_ways ||
            std::ranges::count(ways, guess.way.split, &Way::split) > 0)
            continue;
        guess.way.whole = offer.whole;
        guess.way.cores = cores_for(machine.noc, offer.cores, guess.way.split.cores());
        ways.push_back(std::move(guess.way));
    }
    return ways;
}

}  // namespace tilebound::manycore
