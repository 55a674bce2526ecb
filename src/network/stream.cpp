#include "network/stream.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/pricer.hpp"
#include "support/names.hpp"

namespace tilebound::network {
namespace {

/// With nothing kept, and the levels that have one instance in use.
Transfers at_rest(const Design& design) {
    Transfers transfers(design);
    for (int level = 0; level < design.levels; ++level)
        transfers.instances[level] = design.architecture.levels[level].instances == 1 ? 1 : 0;
    return transfers;
}

/// The share of the hardware below the buffer that works.
double share_in_use(const Job& job, const Architecture& architecture) {
    return job.spread ? real(job.spread->instances) / real(architecture.levels[job.level.value()].instances) : 1;
}

/// It takes as few tiles as the room allows. They run on from one row to the next.
void add_streams(const Job& job, const Design& design, BitSet tensors, int parent, int child, Transfers& transfers) {
    Bits passing;
    for (const int t : tensors) passing += Words(job.words[t]) * design.room[child].word[t];
    const Count capacity = std::max<Count>(1, design.architecture.levels[child].capacity.value_or(max_count));
    const Bits room = Words(capacity) * design.room[child].own_word * real(transfers.instances[child]);
    for (const int t : tensors) {
        transfers.streams.push_back({t, parent, child, static_cast<Count>(std::ceil(passing / room))});
        for (int level = parent; level < child && !design.wired.empty(); ++level)
            transfers.entering[level][t] = Words(job.words[t]);
    }
}

Transfers streamed_transfers(const Job& job, const Design& design, const VectorLanes& lanes) {
    const Architecture& architecture = design.architecture;
    const BitSet all = BitSet::first(design.tensors);
    const int given = job.level ? *job.level : buffer_of(architecture).value_or(0);
    const int work = lanes.level.value_or(given);
    const int buffer = std::min(given, work);
    const auto in_use = [&](Count built) {
        return std::max<Count>(1, std::llround(real(built) * share_in_use(job, architecture)));
    };
    Transfers transfers = at_rest(design);
    // However wide the ports are, a compute unit takes one word of a tensor a cycle.
    transfers.steps = std::max(lanes.cycles(job.operations),
                               divide_up(std::ranges::max(job.words), in_use(architecture.compute.instances)));
    if (!lanes.level && job.operations > 0) transfers.instances.back() = in_use(architecture.compute.instances);
    int parent = 0;
    for (int level = 0; level <= work; ++level) {
        if (level != 0 && level != buffer && level != work) continue;
        const BitSet kept = transfers.kept[level] = level < buffer ? all - job.resident : all;
        const BitSet filled = level == 0 ? BitSet() : level == buffer ? all - job.resident : all;
        const Count instances = transfers.instances[level] =
            level == 0 ? 1 : in_use(architecture.levels[level].instances);
        if (kept.empty()) continue;
        InstanceClass& alike = transfers.add(level, instances);
        for (const int t : kept) {
            const Words words(divide_up(job.words[t], instances));
            alike.traffic[t] = design.shapes[t].output
                                   ? Transfer{.updates = words, .taken = words, .served = words, .finished = words}
                                   : Transfer{words, filled.has(t) ? words : Words(), {}, words, words};
        }
        add_streams(job, design, filled, std::exchange(parent, level), level, transfers);
    }
    return transfers;
}

}  // namespace

Count VectorLanes::cycles(Count operations) const { return whole_cycles(Duration(real(operations) / rate)).count(); }

VectorLanes lanes_of(const Job& job, const Architecture& architecture) {
    const double share = share_in_use(job, architecture);
    const Compute& compute = architecture.compute;
    if (architecture.vector_units.empty() && job.unit.empty())
        return {compute.name, real(compute.instances) * compute.rate / real(compute.interval) * share,
                compute.compute_pj};
    const VectorUnit& unit =
        architecture.vector_units[job.unit.empty() ? 0 : resolve("vector unit", architecture.vector_units, job.unit)];
    const int level = resolve("level", architecture.levels, unit.level);
    return {unit.name, real(unit.lanes) * (architecture.levels[level].instances > 1 ? share : 1), unit.operation_pj,
            level};
}

void add_vector_work(Result& result, const VectorLanes& lanes, Count operations) {
    if (operations == 0) return;
    const double energy_pj = real(operations) * lanes.operation_pj;
    result.vector = {lanes.name, operations, lanes.cycles(operations), energy_pj};
    result.energy_pj += energy_pj;
    if (!lanes.level) {
        result.compute.energy_pj += energy_pj;
        return;
    }
    const auto listed = index_named(result.others, lanes.name);
    (listed ? result.others[*listed] : result.others.emplace_back(OtherResult{lanes.name})).energy_pj += energy_pj;
}

Result stream(const Job& job, const Design& design) {
    const VectorLanes lanes = lanes_of(job, design.architecture);
    // The steps are cycles of the lanes, which do not pass through the compute units' pipeline.
    Design plain = design;
    plain.architecture.compute.interval = plain.architecture.compute.latency = 1;
    plain.architecture.compute.rate = 1;
    Result result = Pricer(plain).result(streamed_transfers(job, design, lanes));
    result.compute.rate = design.architecture.compute.rate;
    add_vector_work(result, lanes, job.operations);
    if (lanes.level && result.vector) {
        if (result.bottleneck == result.compute.name) result.bottleneck = lanes.name;
        result.compute.cycles = 0;
    }
    BitSet seen;
    for (int level = 0; level < design.levels; ++level) {
        for (TensorResult& tensor : result.levels[level].tensors) {
            const int t = resolve("tensor", job.problem.tensors, tensor.name);
            tensor.tile = seen.has(t) ? 1 : divide_up(job.words[t], tensor.instances);
            tensor.bits.tile = (Words(tensor.tile) * design.room[level].word[t]).count();
            seen.add(t);
        }
    }
    return result;
}

Result moved(const Moves& moves, const Design& design, int buffer, const SumWidths& sums) {
    const auto t = static_cast<int>(moves.tensor);
    Transfers transfers = at_rest(design);
    transfers.sum_bits = sums;
    transfers.kept.front() = transfers.kept[buffer] = BitSet::only(t);
    transfers.instances[buffer] = moves.instances;
    const Count parts = moves.divided ? moves.instances : 1;
    const Words all(std::max(moves.down, moves.up));
    transfers.add(0, 1).traffic[t] = {.reads = Words(moves.down),
                                      .updates = Words(moves.up),
                                      .taken = all,
                                      .served = all,
                                      .finished = Words(moves.finished)};
    transfers.add(buffer, moves.instances).traffic[t] = {.fills = Words(divide_up(moves.down, parts)),
                                                         .taken = Words(divide_up(all.count(), parts))};
    const Count tile = std::min(design.shapes[t].tile(moves.extents.data()), all.count());
    transfers.streams.push_back({t, 0, buffer, moves.tiles, Words(divide_up(tile, parts)), parts});
    for (int level = 0; level < buffer && !design.wired.empty(); ++level) transfers.entering[level][t] = all;
    if (design.bursty.has(0)) transfers.rows[0][t] = design.row(0, t, moves.extents.data());
    return Pricer(design).result(transfers);
}

}  // namespace tilebound::network
