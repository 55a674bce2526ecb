#include "model/pricer.hpp"

#include <algorithm>
#include <tuple>

#include "arch/built.hpp"
#include "sparse/features.hpp"

namespace tilebound {
namespace {

TensorResult& entry_of(LevelResult& level, BitSet kept, TensorId tensor) {
    return level.tensors[(kept & BitSet::first(tensor)).size()];
}

/// Every part of the design with its name, its area and its words, and no cost yet.
Result unpriced(const Design& design, const Transfers& transfers) {
    const Architecture& architecture = design.architecture;
    const Compute& compute = architecture.compute;
    Result result{.computes = transfers.operations, .problem = design.problem};
    result.cycle_seconds = architecture.cycle_seconds;
    result.compute = {.name = compute.name,
                      .instances = transfers.instances.back(),
                      .area_um2 = compute.area_um2 * real(compute.instances),
                      .built = compute.instances,
                      .rate = compute.rate};
    result.area_um2 = result.compute.area_um2;
    for (const OtherComponent& other : architecture.others) {
        result.others.push_back({other.name, other.area_um2});
        result.area_um2 += other.area_um2;
    }
    for (LevelId level = 0; level < design.levels; ++level) {
        const Level& given = architecture.levels[level];
        LevelResult& added = result.levels.emplace_back(as_built(given));
        added.instances = transfers.instances[level];
        result.area_um2 += added.area_um2;
        for (const TensorId t : transfers.kept[level]) {
            const Tensor& tensor = design.problem.tensors[t];
            const Transfer total = transfers.total(level, t);
            added.tensors.push_back({.name = tensor.name,
                                     .instances = added.instances,
                                     .reads = total.reads.count(),
                                     .fills = total.fills.count(),
                                     .updates = total.updates.count(),
                                     .word_bits = word_bits(given, tensor.name)});
            if (tensor.output)
                added.tensors.back().sums = {transfers.sum_bits[level][t].count(), total.finished.count()};
            if (design.sparse) added.tensors.back().sparse.emplace();
        }
    }
    return result;
}

double thinning(const SparseTransfer& moved, const ByAction<Bits>& dense) {
    const Bits all = dense.reads + dense.fills + dense.updates;
    return all > Bits() ? (moved.at_ports.reads + moved.at_ports.fills + moved.at_ports.updates) / all : 1;
}

}  // namespace

Pricer::Pricer(const Design& design, Counting counting)
    : design_(design),
      counting_(counting),
      wire_prices_(design.levels),
      step_time_(real(design.architecture.compute.interval) / design.architecture.compute.rate),
      // The last operation's result comes out of the pipeline after the run's steps.
      fixed_cycles_(saturating_sum(design.latency, pipeline_cycles(design.architecture.compute))),
      time_(design),
      busiest_(time_.depends_on_tiles() ? design.levels : 0),
      chain_times_(time_.chains().size()) {
    for (LevelId level = 0; level < design.levels; ++level) {
        levels_.emplace_back(design, level);
        first_port_.push_back(std::ranges::find(time_.chains(), level, &TimeChain::level) - time_.chains().begin());
        leak_.emplace_back(design.architecture.levels[level].prices.leak_pj);
        for (TensorId t = 0; t < design.tensors; ++t) wire_prices_[level][t] = wire_prices(design, level, t);
    }
    // Timeloop lets only storage leak.
    const bool exact = counting == Counting::exact;
    leak_.emplace_back(exact ? design.architecture.compute.leak_pj : 0);
    for (const OtherComponent& other : design.architecture.others) other_leak_ += Picojoules(exact ? other.leak_pj : 0);
}

Picojoules Pricer::leakage(const std::vector<Count>& in_use) const {
    Picojoules all = other_leak_;
    for (LevelId level = 0; level <= design_.levels; ++level) all += leakage(level, in_use);
    return all;
}

// Where no price is given, Timeloop charges a gated or skipped operation as a whole one.
Picojoules Pricer::sparse_compute_energy(const SparseCounts& sparse) const {
    const ComputeSparsity& prices = design_.sparse->compute;
    const bool timeloop = counting_ == Counting::timeloop;
    const double gated = prices.gated_pj.value_or(timeloop ? design_.architecture.compute.compute_pj : 0);
    const double skipped = prices.skipped_pj.value_or(timeloop ? gated : 0);
    return compute_energy(sparse.computes) +
           Picojoules(sparse.gated_computes * gated + sparse.skipped_computes * skipped);
}

/// What a level serves, it serves in rows that are rounded up to bursts.
ByAction<Bits> Pricer::padded(const Transfers& transfers, LevelId level, TensorId tensor, const Transfer& words,
                              const ByAction<Bits>& bits) const {
    const Room& room = design_.room[level];
    const Count row = transfers.rows[level][tensor];
    const Bits wide = transfers.sum_bits[level][tensor];
    const ByAction<Bits> dense = transfers.bits(level, tensor, words);
    const Bits reads = (words.reads - words.forwarded) * room.in_bursts(wide, row) + words.forwarded * wide;
    const Bits updates = (words.updates - words.finished) * room.in_bursts(wide, row) +
                         words.finished * room.in_bursts(room.word[tensor], row);
    return {reads > Bits() ? reads * (bits.reads / dense.reads) : reads, bits.fills,
            updates > Bits() ? updates * (bits.updates / dense.updates) : updates};
}

StreamLoad Pricer::load_of(const Transfers& transfers, const TileStream& stream) const {
    const auto [t, parent, child] = std::tuple(stream.tensor, stream.parent, stream.child);
    const LevelCost& source = levels_[parent];
    const LevelCost& own = levels_[child];
    const Busiest& above = busiest_[parent][t];
    const Busiest& below = busiest_[child][t];
    const Room& room = design_.room[parent];
    const Bits width = room.in_bursts(above.finishes ? room.word[t] : transfers.sum_bits[parent][t],
                                      design_.bursty.has(parent) ? transfers.rows[parent][t] : 0);
    const Bits first = source.at_ports(t, stream.first * width * (real(stream.groups) * above.thinning));
    const double tiles = real(stream.tiles);
    StreamLoad load{.fill = std::max(source.read_time(above.at_ports.reads), own.write_time(below.at_ports.fills)),
                    .drain = source.write_time(above.at_ports.updates),
                    .tiles = tiles,
                    .fetches = design_.exceptions[parent].read_first_update.has(t) ? tiles : tiles * below.fetched,
                    .ends = 1};
    if (design_.shapes[t].output) {
        load.drains = tiles;
        load.flushes = tiles - 1;
        load.end = source.write_time(first);
    } else {
        load.end =
            std::max(source.read_time(first),
                     own.write_time(own.at_ports(t, stream.first * design_.room[child].word[t] * below.thinning)));
    }
    return load;
}

void Pricer::add_link(const TileStream& stream, const StreamLoad& load, Result* result) {
    const StreamTimes times = time_.times(stream.parent, stream.child, load);
    const std::vector<TimeChain>& chains = time_.chains();
    for (std::size_t i = 0; i < chains.size(); ++i)
        chain_times_[i] += time_.part(chains[i], stream.child, stream.tensor, times);
    if (result == nullptr) return;
    result->levels[stream.child].stall_cycles += times.stall.count();
    for (std::size_t i = 0; i < chains.size(); ++i) {
        if (chains[i].level == stream.child && !chains[i].at_port())
            own_times_[i] += time_.part(chains[i], stream.child, stream.tensor, times);
    }
}

// The tensors of one level wait out their latencies side by side, so only the longest wait counts.
void Pricer::add_streams(const Transfers& transfers, Result* result) {
    const std::vector<TileStream>& streams = transfers.streams;
    for (auto stream = streams.begin(); stream != streams.end();) {
        const TileStream* waiting = nullptr;
        double most_waits = 0;
        double longest = 0;
        for (const LevelId level = stream->child; stream != streams.end() && stream->child == level; ++stream) {
            const StreamLoad load = load_of(transfers, *stream);
            add_link(*stream, load, result);
            const double wait =
                (load.fetches + load.drains) * real(design_.architecture.levels[stream->parent].access_latency);
            if (wait <= longest) continue;
            longest = wait;
            most_waits = load.fetches + load.drains;
            waiting = &*stream;
        }
        if (waiting != nullptr) add_link(*waiting, {.waits = most_waits}, result);
    }
}

template <bool itemised>
Cost Pricer::price(const Transfers& transfers, Result* result) {
    const bool dense = transfers.sparse.of_class.empty();
    Picojoules energy = dense ? compute_energy(real(transfers.operations)) : sparse_compute_energy(transfers.sparse);
    Cycles computing = compute_cycles(transfers.steps);
    if (transfers.sparse.timed_steps < 1) {
        const Duration timed = step_time_ * (real(transfers.steps) * transfers.sparse.timed_steps);
        computing = std::max(Cycles(1), whole_cycles(timed));
    }
    if constexpr (itemised) {
        result->compute.energy_pj = energy.count();
        result->compute.cycles = computing.count();
    }

    const std::vector<TimeChain>& chains = time_.chains();
    const bool timed = time_.depends_on_tiles();
    std::ranges::fill(chain_times_, Duration());
    BitSet seen;
    for (std::size_t i = 0; i < transfers.size(); ++i) {
        const InstanceClass& alike = transfers[i];
        const LevelId level = alike.level;
        const LevelCost& rates = levels_[level];
        const double paying = real(alike.instances) * rates.cluster_share(transfers.instances[level]);
        Picojoules each;
        ByAction<Bits> passing{};
        const bool first_class = !seen.has(level);
        seen.add(level);
        for (const TensorId t : transfers.kept[level]) {
            const SparseTransfer* sparse = dense ? nullptr : &transfers.sparse.of_class[i][t];
            const ByAction<Bits> bits = dense ? transfers.bits(level, t, alike.traffic[t]) : sparse->bits;
            const ByAction<double> accesses = dense ? rates.accesses(bits) : sparse->accesses;
            const Picojoules own = rates.energy(t, accesses) + (dense ? Picojoules() : rates.sparse_overhead(*sparse));
            each += own;
            ByAction<Bits> ports = dense ? bits : sparse->at_ports;
            if (design_.bursty.has(level)) ports = padded(transfers, level, t, alike.traffic[t], ports);
            passing.reads += rates.at_ports(t, ports.reads);
            passing.fills += rates.at_ports(t, ports.fills);
            passing.updates += rates.at_ports(t, ports.updates);
            if (timed) {
                const Transfer& words = alike.traffic[t];
                if (words.forwarded > Words())
                    ports.reads -= words.forwarded * design_.room[level].word[t] *
                                   (bits.reads / transfers.bits(level, t, words).reads);
                Busiest& most = busiest_[level][t];
                if (first_class) most = {.finishes = words.finished > Words()};
                if (!dense && first_class) most.thinning = thinning(*sparse, transfers.bits(level, t, words));
                most.at_ports = {std::max(most.at_ports.reads, rates.at_ports(t, ports.reads)),
                                 std::max(most.at_ports.fills, rates.at_ports(t, ports.fills)),
                                 std::max(most.at_ports.updates, rates.at_ports(t, ports.updates))};
                most.fetched = std::max(most.fetched, words.fills / words.taken);
            }
            if constexpr (itemised) {
                LevelResult& at = result->levels[level];
                TensorResult& tensor = entry_of(at, transfers.kept[level], t);
                at.energy_pj += (own * paying).count();
                at.accesses = {at.accesses.reads + accesses.reads * paying, at.accesses.fills + accesses.fills * paying,
                               at.accesses.updates + accesses.updates * paying};
                tensor.energy_pj += (own * paying).count();
                tensor.bits.reads += bits.reads.count() * real(alike.instances);
                tensor.bits.fills += bits.fills.count() * real(alike.instances);
                tensor.bits.updates += bits.updates.count() * real(alike.instances);
                if (!dense) tensor.sparse->metadata_pj += (rates.metadata_energy(*sparse) * paying).count();
            }
        }
        energy += each * paying;
        for (std::size_t c = first_port_[level]; c < chains.size(); ++c) {
            if (!chains[c].at_port() || chains[c].level != level) break;
            chain_times_[c] =
                std::max(chain_times_[c], rates.port_time(chains[c].port, passing.reads, chains[c].written(passing)));
        }
    }
    if constexpr (itemised) own_times_ = chain_times_;
    if (timed) {
        for (std::size_t c = 0; c < chains.size(); ++c)
            chain_times_[c] += Duration(real(computing.count()) * time_.compute_share(chains[c]));
        add_streams(transfers, result);
    }
    const Duration longest = std::ranges::max(chain_times_);

    for (const LevelId level : design_.wired) {
        Picojoules wires;
        for (TensorId t = 0; t < design_.tensors; ++t)
            wires += crossing(design_, transfers, level, t).at(wire_prices_[level][t]);
        energy += wires;
        if constexpr (itemised)
            result->levels[level].energy_pj += result->levels[level].wires_pj.emplace(wires.count());
    }
    const Cycles cycles(saturating_sum(std::max(computing, whole_cycles(longest)).count(), fixed_cycles().count()));
    return {energy + leakage(transfers.instances) * real(cycles.count()), cycles};
}

template Cost Pricer::price<false>(const Transfers&, Result*);

Result Pricer::result(const Transfers& transfers) {
    Result result = unpriced(design_, transfers);
    const Cost total = price<true>(transfers, &result);
    result.counting = counting_;
    result.cycles = total.cycles.count();
    result.energy_pj = total.energy.count();
    result.utilization = utilization_of(result.computes, real(result.cycles), result.compute);

    // A level is the bottleneck only if its chain is longer than the compute units' and those of the levels above.
    Cycles longest(result.compute.cycles);
    result.bottleneck = result.compute.name;
    for (std::size_t c = 0; c < chain_times_.size(); ++c) {
        const LevelId level = time_.chains()[c].level;
        if (level < design_.levels) {
            LevelResult& own = result.levels[level];
            own.cycles = std::max(own.cycles, whole_cycles(own_times_[c]).count());
            if (whole_cycles(chain_times_[c]) > longest) result.bottleneck = own.name;
        }
        longest = std::max(longest, whole_cycles(chain_times_[c]));
    }
    const auto close = [&](auto& part, LevelId level) {
        part.leak_pj = (leakage(level, transfers.instances) * real(result.cycles)).count();
        part.energy_pj += part.leak_pj;
    };
    close(result.compute, design_.levels);
    for (LevelId level = 0; level < design_.levels; ++level) close(result.levels[level], level);
    for (std::size_t i = 0; counting_ == Counting::exact && i < result.others.size(); ++i)
        result.others[i].energy_pj = design_.architecture.others[i].leak_pj * real(result.cycles);
    return result;
}

}  // namespace tilebound
