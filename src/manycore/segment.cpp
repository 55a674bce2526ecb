#include "manycore/segment.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "manycore/replay.hpp"

namespace tilebound::manycore {
namespace {

using network::Use;

/// One stage's SRAM. Every layer's part starts at the stage's first core, so that core is the fullest.
class Sram {
public:
    Sram(const Machine& machine, const Stage& stage, bool pipelined) : machine_(machine) {
        const auto bits = static_cast<double>(machine.sram_bits());
        const auto cores = static_cast<double>(stage.cores.size());
        double cache = 0;
        double weights = 0;
        for_each_use(stage, [&](Use use) { (machine_.is_cache(use) ? cache : weights) += whole_bits(use) / cores; });
        holds_cache_ = cache <= lasting_share * bits;
        const double first = holds_cache_ ? cache : 0;
        holds_weights_ = first + weights <= lasting_share * bits;
        const double even = first + (holds_weights_ ? weights : 0);
        // Room beyond an even share lets a layer copy its weights to several cores, or use fewer of them.
        if (even > 0) share_ = std::clamp(2 * even, bits / 4, lasting_share * bits) / even / cores;
        double reserved = 0;
        for_each_use(stage, [&](Use use) { reserved += allowance(use); });
        free_ = static_cast<Count>(bits - reserved);
        if (pipelined) free_ -= for_later_ = free_ / 2;
    }

    [[nodiscard]] double allowance(Use use) const {
        return (machine_.is_cache(use) ? holds_cache_ : holds_weights_) ? whole_bits(use) * std::min(1.0, share_) : 0;
    }
    [[nodiscard]] Count free() const { return free_ - live_; }
    /// For values that later stages read. They take room from all of this stage's layers.
    [[nodiscard]] Count for_later() const { return for_later_; }
    void keep_for_later(Count bits) { for_later_ -= bits; }

    void keep_until(std::size_t layer, Count bits) {
        live_ += bits;
        ending_[layer] += bits;
    }
    void pass(std::size_t layer) { live_ -= ending_[layer]; }
    [[nodiscard]] Count live() const { return live_; }

private:
    template <class Visit>
    void for_each_use(const Stage& stage, Visit visit) const {
        for (std::size_t at = stage.first; at < stage.end; ++at) {
            for (std::size_t t = 0; t < machine_.graph.layer(at).operands.size(); ++t) visit({at, t});
        }
    }
    [[nodiscard]] const Value& value(Use use) const { return machine_.graph.value(machine_.graph.operand(use).value); }
    [[nodiscard]] double whole_bits(Use use) const { return machine_.lasting_bits(use, network::words(value(use))); }

    const Machine& machine_;
    bool holds_cache_ = false;
    bool holds_weights_ = false;
    double share_ = 0;
    Count free_ = 0;
    Count for_later_ = 0;
    Count live_ = 0;
    std::map<std::size_t, Count> ending_;
};

class StagePlacer {
public:
    StagePlacer(const Machine& machine, const std::vector<Stage>& stages, std::size_t index, bool takes_turns,
                std::vector<Placed>& placed)
        : machine_(machine),
          graph_(machine.graph),
          stages_(stages),
          index_(index),
          takes_turns_(takes_turns),
          placed_(placed),
          sram_(machine, stages[index], stages.size() > 1) {}

    void place(Placer& placer, const std::vector<Problem>& pieces, const Cost& cost) {
        const Stage& stage = stages_[index_];
        double always = 0;
        for (std::size_t at = stage.first; at < stage.end; ++at) {
            const Offer offer = offer_to(at, pieces[at - stages_.front().first]);
            const Choice& best = *std::ranges::min_element(
                placer.choices(offer), {}, [&](const Choice& choice) { return cost(with_spill(at, choice)); });
            Placed& made =
                placed_.emplace_back(Placed{&best, static_cast<Count>(index_), static_cast<double>(sram_.live())});
            for (std::size_t t = 0; t < best.way->homes.size(); ++t) {
                const Count bits = best.way->bits[t];
                const Use use{at, t};
                if (best.way->homes[t] == Home::lasting) always += lasting_part(use, *best.way);
                if (best.way->homes[t] != Home::sram) continue;
                made.held_bits += static_cast<double>(bits);
                if (!graph_.tensor(use).output) continue;
                if (const Count copies = copies_for_later(at); copies > 0) {
                    sram_.keep_for_later(bits * copies);
                    always += static_cast<double>(bits * copies);
                }
                sram_.keep_until(std::min(last_reader(at), stage.end - 1), bits);
            }
            sram_.pass(at);
        }
        for (std::size_t i = stage.first - stages_.front().first; i < placed_.size(); ++i)
            placed_[i].held_bits += always;
    }

private:
    [[nodiscard]] double lasting_part(Use use, const Way& way) const {
        return machine_.lasting_bits(use, static_cast<Count>(real(way.bits[use.tensor]) / machine_.bits(use)));
    }

    [[nodiscard]] std::size_t last_reader(std::size_t at) const {
        const std::vector<Use>& readers = graph_.readers(graph_.operand(graph_.output(at)).value);
        return readers.empty() ? graph_.size() : readers.back().layer;
    }

    [[nodiscard]] bool may_stay(std::size_t at) const {
        return !graph_.value(graph_.operand(graph_.output(at)).value).result && last_reader(at) < stages_.back().end;
    }

    /// A piece waits for each stage between its writer and its last reader.
    [[nodiscard]] Count copies_for_later(std::size_t at) const {
        const auto reading = std::ranges::upper_bound(stages_, last_reader(at), {}, &Stage::end);
        return reading - stages_.begin() - static_cast<Count>(index_);
    }

    /// An output that goes to memory costs its readers about as much again.
    [[nodiscard]] Figures with_spill(std::size_t at, const Choice& choice) const {
        const bool spills = may_stay(at) && choice.way->homes[graph_.output(at).tensor] == Home::memory;
        const double times = spills ? 2 : 1;
        return {choice.figures.energy_pj * times, choice.figures.cycles * times, choice.figures.accesses * times};
    }

    [[nodiscard]] Offer offer_to(std::size_t at, const Problem& piece) const {
        Offer offer{at, piece, stages_[index_].cores, {}, {}, 0, sram_.free()};
        for (std::size_t t = 0; t < piece.tensors.size(); ++t) {
            const auto& writer = graph_.writer(graph_.operand({at, t}).value);
            const Way* way = nullptr;
            if (writer && writer->layer < at && writer->layer >= stages_.front().first)
                way = placed_[writer->layer - stages_.front().first].choice->way.get();
            offer.writers.push_back(way != nullptr && way->homes[writer->tensor] != Home::memory ? way : nullptr);
            // Room for a cache that is written piece by piece is not worked out, so that one goes to memory.
            const bool is_cut =
                box_words(piece, piece.tensors[t]) < box_words(graph_.layer(at).problem, piece.tensors[t]);
            // So does one that the next segment would overwrite.
            const bool is_lost = takes_turns_ && piece.tensors[t].output;
            offer.lasting.push_back(is_cut || is_lost ? 0 : sram_.allowance({at, t}));
        }
        if (!may_stay(at)) return offer;
        // Live values leave the later layers room for their tiles.
        offer.output = std::max<Count>(0, std::min(sram_.free() / 2, sram_.free() - machine_.sram_bits() / 16));
        if (const Count copies = copies_for_later(at); copies > 0)
            offer.output = std::min(offer.output, sram_.for_later() / copies);
        return offer;
    }

    const Machine& machine_;
    const network::Graph& graph_;
    const std::vector<Stage>& stages_;
    std::size_t index_;
    bool takes_turns_;
    std::vector<Placed>& placed_;
    Sram sram_;
};

}  // namespace

std::vector<Placed> place(const Machine& machine, Placer& placer, const std::vector<Stage>& stages,
                          const std::vector<Problem>& pieces, const Cost& cost, bool takes_turns) {
    std::vector<Placed> placed;
    for (std::size_t i = 0; i < stages.size(); ++i)
        StagePlacer(machine, stages, i, takes_turns, placed).place(placer, pieces, cost);
    return placed;
}

Loading loading_of(const Machine& machine, std::size_t layer, const Way& way) {
    const Level& memory = machine.core.levels.front();
    Loading loading{std::vector<double>(way.homes.size())};
    loading.memory_pj = memory.prices.read_pj * 8 / static_cast<double>(memory.block_size * memory.word_bits);
    for (std::size_t t = 0; t < way.homes.size(); ++t) {
        if (way.homes[t] != Home::lasting || way.whole.tensors[t].output) continue;
        // Each input has a cache of its own.
        const double part = static_cast<double>(way.bits[t]) / 8 *
                            static_cast<double>(machine.is_cache({layer, t}) ? machine.options.inputs : 1);
        loading.bytes[t] = part * static_cast<double>(way.split.parts(way.whole, way.whole.tensors[t]));
        loading.load.add(way.loads[t], part);
    }
    return loading;
}

NocLoad load_of(const Choice& choice) {
    PieceMessages traffic = traffic_of(*choice.way, choice.way->solution->result(choice.option));
    traffic.stream.add(traffic.exchange);
    traffic.stream.add(choice.way->reduction.load);
    traffic.stream.streams.clear();
    return std::move(traffic.stream);
}

void time(const Machine& machine, Segment& segment) {
    const auto pieces = static_cast<double>(segment.pieces);
    SegmentTimes& times = segment.times;
    times.stages.assign(segment.layers.back().stage + 1, 0);
    Figures& total = times.figures = {};
    NocLoad piece;
    NocLoad weights;
    for (std::size_t i = 0; i < segment.layers.size(); ++i) {
        const Placed& layer = segment.layers[i];
        const Figures& own = layer.choice->figures;
        times.stages[layer.stage] += own.cycles + segment.wait_after(*layer.choice);
        total.energy_pj += (own.energy_pj - layer.choice->others_pj) * pieces;
        total.accesses += own.accesses * pieces;
        if (times.stages.size() > 1) piece.add(load_of(*layer.choice));
        if (!segment.loads_weights) continue;
        const Loading loading = loading_of(machine, segment.first + i, *layer.choice->way);
        const double bytes = std::reduce(loading.bytes.begin(), loading.bytes.end());
        weights.add(loading.load);
        total.energy_pj += bytes * loading.memory_pj + energy_of(machine, loading.load);
        total.accesses += bytes * 8 / static_cast<double>(machine.core.levels.front().word_bits);
    }
    times.loading = std::ceil(replayed_cycles(machine.noc, weights));
    times.interval = std::max(std::ranges::max(times.stages), std::ceil(machine.noc.busiest(piece)));
    // The stages of a pipeline start once. Layers that take turns on the same cores start for each piece.
    times.dispatching = real(machine.noc.chip().dispatch_cycles) * real(std::ssize(segment.layers)) *
                        (times.stages.size() > 1 ? 1 : pieces);
    total.cycles = times.dispatching + times.loading + std::reduce(times.stages.begin(), times.stages.end()) +
                   (pieces - 1) * times.interval;
    total.energy_pj += segment.layers.front().choice->idle_pj * real(machine.cores) * total.cycles;
    times.runs = machine.unrolled.pass_of(segment.first).runs;
    const double runs = real(times.runs);
    total = {total.energy_pj * runs, total.cycles * runs, total.accesses * runs};
}

}  // namespace tilebound::manycore
