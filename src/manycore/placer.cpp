#include "manycore/placer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "manycore/experts.hpp"
#include "manycore/replay.hpp"
#include "model/level_cost.hpp"
#include "support/names.hpp"

namespace tilebound::manycore {
namespace {

bool is_resident(Home home) { return home == Home::lasting || home == Home::sram; }

network::Job job_of(const Machine& machine, const Offer& offer, const Way& way) {
    network::Job job = network::job_of(machine.graph, offer.layer, way.split.part(way.whole));
    job.reduced_elsewhere =
        job.kind == Layer::Kind::mapped && way.split.parts(way.whole, output_of(way.whole)) < way.split.cores();
    if (offer.free == 0) return job;
    Count left = offer.free;
    for (std::size_t t = 0; t < way.homes.size(); ++t) {
        if (is_resident(way.homes[t])) job.resident.add(static_cast<int>(t));
        if (way.homes[t] == Home::sram) left -= way.bits[t];
    }
    const auto wider = [&](const Level& level) {
        const network::Use output = machine.graph.output(offer.layer);
        return real(std::max(level.word_bits, level.partial_sum_bits.value_or(0))) > machine.bits(output) ||
               (job.formats[output.tensor] && accumulates(machine.core, level, machine.graph.tensor(output)));
    };
    const bool takes_room = job.kind == Layer::Kind::mapped && (job.resident.size() < std::ssize(way.homes) ||
                                                                std::ranges::any_of(machine.core.levels, wider));
    job.room = takes_room ? network::rounded_down(left / machine.sram().word_bits) : 0;
    return job;
}

/// For a core whose constraints keep some tensor out of its SRAM.
void evict(const Offer& offer, const network::Solution& plain, int sram, Way& way) {
    for (std::size_t t = 0; t < way.homes.size(); ++t) {
        if (!plain.may_keep(sram).has(static_cast<int>(t)))
            way.homes[t] = offer.writers[t] != nullptr ? Home::remote : Home::memory;
    }
}

}  // namespace

double Machine::bits(network::Use use) const {
    return stored_bits(core, sram(), graph.tensor(use), graph.value(graph.operand(use).value).bits);
}

Compute Machine::units(std::size_t layer) const {
    if (graph.layer(layer).kind == Layer::Kind::streamed) return core.compute;
    return compute_for(core, graph.layer(layer).problem, network::formats_of(graph, layer));
}

double Machine::leak_pj(std::size_t other) const {
    return other < core.others.size() && solver.options().search.counting == Counting::exact
               ? core.others[other].leak_pj
               : 0;
}

bool Machine::is_cache(network::Use use) const {
    return graph.value(graph.operand(use).value).kind == Value::Kind::cache;
}

double Machine::lasting_bits(network::Use use, Count words) const {
    const std::size_t index = graph.operand(use).value;
    const double plain = static_cast<double>(words) * bits(use);
    if (graph.writer(index) && !graph.tensor(use).output) return 0;
    if (is_cache(use)) return plain * static_cast<double>(options.inputs);
    if (graph.value(index).kind != Value::Kind::weight || graph.writer(index)) return 0;
    // All experts take room, whether or not a run touches them.
    const Value& value = graph.value(index);
    return has_experts(graph.layer(use.layer)) && value.stored
               ? plain * real(*value.stored) / real(network::words(value))
               : plain;
}

PieceMessages traffic_of(const Way& way, const Result& part) {
    PieceMessages traffic{.copies = std::vector<double>(way.homes.size())};
    for (std::size_t t = 0; t < way.homes.size(); ++t) {
        const Tensor& tensor = way.whole.tensors[t];
        if (way.homes[t] == Home::sram) traffic.exchange.add(way.loads[t], static_cast<double>(way.bits[t]) / 8);
        const auto outer = index_named(part.levels.front().tensors, tensor.name);
        if (!outer) continue;
        const TensorResult& moved = part.levels.front().tensors[*outer];
        traffic.stream.add(way.loads[t], (tensor.output ? moved.bits.updates : moved.bits.reads) / 8);
        if (tensor.output) traffic.stream.add(way.refill, moved.bits.reads / 8);
        if (way.homes[t] == Home::memory) traffic.copies[t] = static_cast<double>(way.split.parts(way.whole, tensor));
    }
    return traffic;
}

double energy_of(const Machine& machine, const NocLoad& load) {
    const Level& sram = machine.sram();
    const double block_bytes = static_cast<double>(sram.block_size * sram.word_bits) / 8;
    return load.energy_pj + load.delivered * (sram.prices.read_pj + sram.prices.write_pj) / block_bytes;
}

std::string Placer::key_of(const Offer& offer) const {
    std::string key = fmt::format("{} {} {} {} {}", machine_.unrolled.origin[offer.layer], offer.cores.size(),
                                  offer.output, offer.free, static_cast<const void*>(offer.cores.data()));
    for (const Dimension& dimension : offer.whole.dimensions) key += fmt::format(" {}", dimension.size);
    for (std::size_t t = 0; t < offer.writers.size(); ++t) {
        key += fmt::format("|{} {}", offer.lasting[t], machine_.graph.operand({offer.layer, t}).axes.size());
        if (offer.writers[t] == nullptr) continue;
        const Way& writer = *offer.writers[t];
        key += fmt::format(" {} {} {}", writer.cores.front(), writer.cores.back(), writer.cores.size());
        for (const auto& [axis, parts, step, offset, span] : writer.output.stripes)
            key += fmt::format(",{} {} {} {}", axis, parts, step, offset);
    }
    return key;
}

void Placer::route(Way& way) const {
    const network::Graph& graph = machine_.graph;
    Noc& noc = machine_.noc;
    // Values are interleaved over the memories of the stage's chips.
    const auto ports = noc.ports_of(noc.chip_of(way.offered.front()), noc.chip_of(way.offered.back()));
    way.loads.resize(way.homes.size());
    for (std::size_t t = 0; t < way.homes.size(); ++t) {
        Spread spread = spread_of(graph.layer(way.layer), way.whole, way.split, t, way.cores);
        if (!way.whole.tensors[t].output) {
            const std::size_t value = graph.operand({way.layer, t}).value;
            const bool local = graph.value(value).kind != Value::Kind::activation && !graph.writer(value);
            way.loads[t] = way.writers[t] != nullptr ? from_cores(noc, way.writers[t]->output, spread)
                                                     : from_memory(noc, ports, spread, local);
            continue;
        }
        if (way.homes[t] == Home::memory) {
            way.loads[t] = to_memory(noc, ports, spread);
            way.refill = from_memory(noc, ports, spread, false);
        }
        if (spread.holders.front().size() > 1) {
            // Half of an all-reduce adds unfinished sums, and half hands out the finished ones.
            const double widening = (way.solution->widening(network::buffer_of(machine_.core).value()) + 1) / 2;
            way.reduction = all_reduce(noc, spread.holders, real(way.bits[t]) * widening / 8);
        }
        way.output = std::move(spread);
    }
}

Choice Placer::priced(const std::shared_ptr<const Way>& way, std::size_t option) const {
    const Noc& noc = machine_.noc;
    const auto cores = static_cast<double>(way->cores.size());
    const Result part = way->solution->result(option);
    const PieceMessages traffic = traffic_of(*way, part);
    Figures figures{part.energy_pj * cores + traffic.stream.energy_pj + energy_of(machine_, traffic.exchange) +
                    energy_of(machine_, way->reduction.load)};
    for (const TensorResult& tensor : part.levels.front().tensors) {
        const double copies = traffic.copies[index_named(way->whole.tensors, tensor.name).value()];
        figures.energy_pj -= tensor.energy_pj * (cores - copies);
        figures.accesses += static_cast<double>(tensor.reads + tensor.updates) * copies;
    }
    Count inner = part.compute.cycles;
    for (std::size_t level = 1; level < part.levels.size(); ++level) inner = std::max(inner, part.levels[level].cycles);
    const auto computing = static_cast<double>(inner);
    const double streaming = replayed_cycles(noc, traffic.stream) - real(traffic.stream.latency);
    const double even = std::max(real(part.cycles), streaming);
    const double busiest = std::max(even, computing * way->imbalance);
    const double moving = replayed_cycles(noc, traffic.exchange) + real(traffic.stream.latency) + way->reduction.cycles;
    figures.cycles = real(whole_cycles(Duration(busiest + moving)).count());
    double idle_pj = 0;
    for (std::size_t other = 0; other < part.others.size(); ++other) idle_pj += machine_.leak_pj(other);
    const double others_pj = idle_pj * real(std::ssize(way->offered)) * figures.cycles;
    figures.energy_pj += others_pj - idle_pj * cores * real(part.cycles);
    return {way, option, figures, computing, busiest - even, idle_pj, others_pj};
}

const Choice& Placer::replayed(const Choice& choice) {
    double charges = choice.way->reduction.load.charges;
    for (const NocLoad& load : choice.way->loads) charges += load.charges;
    if (charges > most_replayed) return choice;
    const auto [known, added] = replayed_.try_emplace(&choice);
    if (!added) return known->second;
    const auto way = std::make_shared<Way>(*choice.way);
    machine_.noc.record(true);
    route(*way);
    machine_.noc.record(false);
    known->second = priced(way, choice.option);
    // Only the loading of lasting tensors is replayed later.
    for (std::size_t t = 0; t < way->homes.size(); ++t) {
        if (way->homes[t] != Home::lasting) way->loads[t].streams = {};
    }
    way->refill.streams = {};
    return known->second;
}

const std::vector<Choice>& Placer::choices(const Offer& offer) {
    const auto [known, added] = known_.try_emplace(key_of(offer));
    if (!added) return known->second;
    std::vector<Way> ways = shortlist(machine_, offer);
    const auto solve = [&] {
        std::vector<network::Job> jobs;
        jobs.reserve(ways.size());
        for (const Way& way : ways) jobs.push_back(job_of(machine_, offer, way));
        return machine_.solver.solve(jobs);
    };
    std::vector<const network::Solution*> solutions = solve();
    const auto has_none = [](const network::Solution* solution) { return solution->options().empty(); };
    if (offer.free > 0 && std::ranges::all_of(solutions, has_none)) {
        const auto plain =
            machine_.solver.solve({network::job_of(machine_.graph, offer.layer, ways[0].split.part(offer.whole))});
        for (Way& way : ways) evict(offer, *plain.front(), network::buffer_of(machine_.core).value(), way);
        solutions = solve();
    }
    if (offer.free > 0 && std::ranges::all_of(solutions, has_none)) {
        // The output has room as finished words, but perhaps not as unfinished sums.
        for (Way& way : ways) {
            Home& home = way.homes[machine_.graph.output(offer.layer).tensor];
            if (home == Home::sram) home = Home::memory;
        }
        solutions = solve();
    }
    for (std::size_t i = 0; i < ways.size(); ++i) {
        if (has_none(solutions[i])) continue;
        ways[i].solution = solutions[i];
        ways[i].layer = offer.layer;
        ways[i].offered = offer.cores;
        ways[i].writers = offer.writers;
        route(ways[i]);
        const auto way = std::make_shared<const Way>(std::move(ways[i]));
        for (std::size_t option = 0; option < way->solution->options().size(); ++option)
            known->second.push_back(priced(way, option));
    }
    if (!known->second.empty()) return known->second;
    known_.erase(known);
    std::vector<Diagnostic> why = solutions.front()->report().conflict;
    why.insert(why.begin(), {.message = fmt::format("no part of layer '{}' has a mapping on a core",
                                                    machine_.graph.layer(offer.layer).name)});
    throw MappingError(std::move(why));
}

}  // namespace tilebound::manycore
