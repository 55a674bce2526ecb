#include "manycore/outcome.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "arch/built.hpp"
#include "model/level_cost.hpp"
#include "network/results.hpp"
#include "support/names.hpp"

namespace tilebound::manycore {
namespace {

/// The repeats of a layer that are placed alike.
struct PlacedRepeats {
    std::size_t layer = 0;
    std::size_t segment = 0;
    const Placed* placed = nullptr;
    Count pieces = 0;
    Count loadings = 0;
    double cycles = 0;
    double held_bits = 0;
    double chip_cycles = 0;  ///< Its share of the time of its segments, by the cores that it keeps busy.
};

std::vector<PlacedRepeats> runs_of(const Machine& machine, const Segments& segments) {
    std::vector<PlacedRepeats> all;
    std::map<std::pair<std::size_t, const Choice*>, std::size_t> index;
    for (std::size_t s = 0; s < segments.size(); ++s) {
        const Segment& segment = segments[s];
        const auto busy = [](const Placed& one) {
            return one.choice->figures.cycles * real(std::ssize(one.choice->way->cores));
        };
        const double all_busy =
            std::transform_reduce(segment.layers.begin(), segment.layers.end(), 0.0, std::plus{}, busy);
        for (std::size_t i = 0; i < segment.layers.size(); ++i) {
            const Placed& placed = segment.layers[i];
            const auto [known, added] =
                index.try_emplace({machine.unrolled.origin[segment.first + i], placed.choice}, all.size());
            if (added) all.push_back({segment.first + i, s, &placed});
            PlacedRepeats& runs = all[known->second];
            runs.pieces = saturating_sum(runs.pieces, saturating_product(segment.pieces, segment.times.runs));
            runs.loadings += segment.loads_weights ? segment.times.runs : 0;
            runs.cycles +=
                real(segment.times.runs) *
                ((placed.choice->figures.cycles + segment.wait_after(*placed.choice)) * real(segment.pieces) +
                 segment.times.dispatching / real(std::ssize(segment.layers)));
            runs.held_bits = std::max(runs.held_bits, placed.held_bits);
            runs.chip_cycles += segment.times.figures.cycles * busy(placed) / all_busy;
        }
    }
    return all;
}

/// The outermost level's counts become those of the memory: once for a multicast, and none for what comes from a core.
void count_memory(const Machine& machine, const PlacedRepeats& runs, const Result& part, Result& all) {
    const Way& way = *runs.placed->choice->way;
    const PieceMessages traffic = traffic_of(way, part);
    const Loading loading = loading_of(machine, runs.layer, way);
    const auto pieces = static_cast<double>(runs.pieces);
    const auto loadings = static_cast<double>(runs.loadings);
    LevelResult& memory = all.levels.front();
    const double before = memory.energy_pj;
    memory.tensors.clear();
    memory.wires_pj =
        memory.wires_pj.value_or(0) + energy_of(machine, loading.load) * loadings +
        (traffic.stream.energy_pj + energy_of(machine, traffic.exchange) + energy_of(machine, way.reduction.load)) *
            pieces;
    memory.energy_pj = memory.leak_pj + *memory.wires_pj;
    for (std::size_t t = 0; t < way.homes.size(); ++t) {
        const std::string& name = way.whole.tensors[t].name;
        if (way.homes[t] == Home::memory) {
            TensorResult tensor = part.levels.front().tensors[index_named(part.levels.front().tensors, name).value()];
            const Count times = static_cast<Count>(traffic.copies[t]) * runs.pieces;
            tensor.reads *= times;
            tensor.updates *= times;
            tensor.bits.reads *= real(times);
            tensor.bits.updates *= real(times);
            if (tensor.sums) tensor.sums->finished *= times;
            tensor.energy_pj *= static_cast<double>(times);
            memory.energy_pj += memory.tensors.emplace_back(std::move(tensor)).energy_pj;
        } else if (const double bytes = loading.bytes[t] * loadings; bytes > 0) {
            const double bits = machine.bits({runs.layer, t});
            memory.tensors.push_back({.name = name,
                                      .tile = static_cast<Count>(real(way.bits[t]) / bits),
                                      .instances = 1,
                                      .reads = std::llround(bytes * 8 / bits),
                                      .energy_pj = bytes * loading.memory_pj,
                                      .word_bits = word_bits(way.solution->architecture().levels.front(), name),
                                      .bits = {.reads = bytes * 8, .tile = real(way.bits[t])}});
            memory.energy_pj += memory.tensors.back().energy_pj;
        }
    }
    all.energy_pj += memory.energy_pj - before;
    all.action_counts.clear();
}

/// Where moving words takes longer than computing, it is the memory or the NoC, whichever takes more of that time.
std::string bottleneck(const Machine& machine, const Choice& choice, const Result& part) {
    const std::string& memory = part.levels.front().name;
    if (real(machine.noc.chip().dispatch_cycles) > choice.figures.cycles) return "dispatch";
    if (choice.figures.cycles <= 2 * choice.computing + choice.waiting && part.bottleneck != memory)
        return part.bottleneck;
    const double streaming = std::max(machine.noc.busiest(traffic_of(*choice.way, part).stream),
                                      static_cast<double>(part.levels.front().cycles));
    return 2 * streaming >= choice.figures.cycles && choice.figures.accesses > 0 ? memory : "NoC";
}

LayerResult layer_result(const Machine& machine, const PlacedRepeats& runs, Count cores) {
    const Way& way = *runs.placed->choice->way;
    const Layer& layer = machine.graph.layer(runs.layer);
    const Result part = way.solution->result(runs.placed->choice->option);
    const Count used = std::ssize(way.cores);
    Result all = network::repeated(part, saturating_product(runs.pieces, used));
    count_memory(machine, runs, part, all);
    all.problem.name = layer.problem.name;
    all.cycles = whole_cycles(Duration(runs.cycles)).count();
    all.compute.cycles /= used;
    all.compute.instances *= used;
    all.compute.built *= cores;
    all.compute.area_um2 *= real(cores);
    all.area_um2 = all.compute.area_um2;
    for (std::size_t i = 0; i < all.others.size(); ++i) {
        OtherResult& other = all.others[i];
        const double counted_cycles = real(part.cycles) * real(runs.pieces) * real(used);
        const double more = machine.leak_pj(i) * (runs.chip_cycles * real(cores) - counted_cycles);
        all.energy_pj += more;
        other.energy_pj += more;
        all.area_um2 += other.area_um2 *= real(cores);
    }
    for (LevelResult& level : all.levels) {
        level.cycles /= used;
        level.stall_cycles /= real(used);
        level.instances *= used;
        level.built *= cores;
        for (TensorResult& tensor : level.tensors) tensor.instances = level.instances;
        all.area_um2 += level.area_um2 *= static_cast<double>(cores);
    }
    all.utilization = utilization_of(all.computes, runs.cycles, all.compute);
    all.bottleneck = bottleneck(machine, *runs.placed->choice, part);
    if (runs.held_bits > 0) {
        const int sram = network::buffer_of(machine.core).value();
        Result one = part;
        network::show_held_room(one, way.solution->architecture(), sram, runs.held_bits);
        all.levels[sram].occupancy = one.levels[sram].occupancy;
    }
    return {layer.name, layer.operation, layer.kind, layer.phase, runs.pieces, std::move(all)};
}

std::vector<Site> sites(const Noc& noc, std::span<const Endpoint> endpoints) {
    std::vector<Site> found;
    found.reserve(endpoints.size());
    for (const Endpoint endpoint : endpoints) found.push_back(noc.site(endpoint));
    return found;
}

Placement placement(const Machine& machine, const PlacedRepeats& runs, const Result& result) {
    const Way& way = *runs.placed->choice->way;
    Placement made{static_cast<Count>(runs.segment), runs.placed->stage, way.split.describe(way.whole)};
    if (way.output.holders.front().size() > 1) made.all_reduce = to_text(way.reduction.algorithm);
    made.cores = sites(machine.noc, way.cores);
    for (std::size_t t = 0; t < way.homes.size(); ++t) {
        if (way.homes[t] == Home::lasting || way.homes[t] == Home::sram)
            made.in_sram.push_back(way.whole.tensors[t].name);
    }
    made.occupancy = result.levels[network::buffer_of(machine.core).value()].occupancy;
    return made;
}

std::vector<Track> timeline(const Machine& machine, const Segments& segments) {
    constexpr std::size_t most_spans = 4000;
    std::vector<Track> tracks{{"Loading weights"}};
    std::size_t spans = 0;
    double start = 0;
    for (const Segment& segment : segments) {
        if (segment.times.loading > 0 && spans < most_spans)
            tracks.front().spans.push_back({"weights", start, start + segment.times.loading});
        for (Count piece = 0; piece < segment.pieces && spans < most_spans; ++piece) {
            double at = start + segment.times.dispatching + segment.times.loading +
                        static_cast<double>(piece) * segment.times.interval;
            for (std::size_t i = 0; i < segment.layers.size(); ++i, ++spans) {
                const Placed& placed = segment.layers[i];
                while (std::ssize(tracks) < placed.stage + 2)
                    tracks.push_back({"Stage " + std::to_string(tracks.size() - 1)});
                const double end = at + placed.choice->figures.cycles;
                tracks[placed.stage + 1].spans.push_back({machine.graph.layer(segment.first + i).name, at, end});
                at = end + segment.wait_after(*placed.choice);
            }
        }
        start += segment.times.figures.cycles;
    }
    const bool once = std::ranges::all_of(segments, [](const Segment& segment) { return segment.times.runs == 1; });
    for (Track& track : tracks) track.complete = once && spans < most_spans;
    std::erase_if(tracks, [](const Track& track) { return track.spans.empty(); });
    return tracks;
}

void add_phases(const Machine& machine, const Segments& segments, const std::vector<PlacedRepeats>& runs,
                NetworkResult& network) {
    for (const Phase& phase : machine.graph.workload().phases) {
        PhaseResult& made = network.phases.emplace_back(
            PhaseResult{phase.name, saturating_product(phase.tokens, machine.options.inputs)});
        for (std::size_t i = 0; i < runs.size(); ++i) {
            if (network.layers[i].phase == phase.name)
                network::add_to_phase(machine.graph, runs[i].layer, network.layers[i].result, made);
        }
        made.cycles = 0;
        for (const Segment& segment : segments)
            made.cycles += machine.graph.layer(segment.first).phase == phase.name
                               ? whole_cycles(Duration(segment.times.figures.cycles)).count()
                               : 0;
        made.tokens_per_second =
            static_cast<double>(made.tokens) / (static_cast<double>(made.cycles) * network.cycle_seconds);
    }
}

}  // namespace

ScheduleResult summary(Schedule schedule, const Segments& segments, Count cores) {
    const Figures sum = total(segments);
    CycleSplit split;
    for (const Segment& segment : segments) {
        for (const Placed& placed : segment.layers) {
            const Choice& choice = *placed.choice;
            const double weight = real(segment.times.runs) * real(segment.pieces) *
                                  static_cast<double>(choice.way->cores.size()) / static_cast<double>(cores);
            split.compute += weight * choice.computing;
            split.communication += weight * (choice.figures.cycles - choice.computing - choice.waiting);
        }
        split.communication += segment.times.loading * real(segment.times.runs);
    }
    split.waiting = std::max(0.0, sum.cycles - split.compute - split.communication);
    return {schedule, cores, whole_cycles(Duration(sum.cycles)).count(), sum.energy_pj, split};
}

NetworkResult outcome(const Machine& machine, Schedule schedule, const Segments& segments,
                      std::span<const Endpoint> cores) {
    const Workload& workload = machine.graph.workload();
    const Noc& noc = machine.noc;
    const ScheduleResult sum = summary(schedule, segments, std::ssize(cores));
    NetworkResult network{.name = workload.name,
                          .cycles = sum.cycles,
                          .cycle_seconds = machine.core.cycle_seconds,
                          .skipped = workload.skipped};
    network.language_model = workload.language_model;
    ChipResult& chip = network.chip.emplace(ChipResult{schedule, noc.chips(), noc.chip().columns, noc.chip().rows,
                                                       machine.options.inputs, sites(noc, cores),
                                                       sites(noc, noc.ports()), sum.cycle_split});
    const std::vector<PlacedRepeats> all = runs_of(machine, segments);
    std::set<const network::Solution*> searched;
    NocLoad load;
    for (const PlacedRepeats& runs : all) {
        const Choice& choice = *runs.placed->choice;
        const Result& result = network.layers.emplace_back(layer_result(machine, runs, std::ssize(cores))).result;
        chip.placements.push_back(placement(machine, runs, result));
        chip.noc_pj += *result.levels.front().wires_pj;
        load.add(load_of(choice), static_cast<double>(runs.pieces));
        load.add(loading_of(machine, runs.layer, *choice.way).load, static_cast<double>(runs.loadings));
        network.computes = saturating_sum(network.computes, result.computes);
        network.energy_pj += result.energy_pj;
        for (const TensorResult& tensor : result.levels.front().tensors) network.outer_bytes += network::bytes(tensor);
        if (result.search) searched.insert(choice.way->solution);
    }
    const Result& any = network.layers.front().result;
    network.area_um2 = any.area_um2;
    for (const LayerResult& layer : network.layers)
        network.utilization += utilization_of(layer.result.computes, real(network.cycles), layer.result.compute);
    network.distinct_layers = std::ssize(searched);
    add_phases(machine, segments, all, network);
    chip.noc_bytes = load.delivered;
    chip.links = noc.links(load, static_cast<double>(network.cycles));
    chip.timeline = timeline(machine, segments);
    return network;
}

}  // namespace tilebound::manycore
