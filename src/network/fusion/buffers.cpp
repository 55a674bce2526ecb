#include "network/fusion/buffers.hpp"

#include <algorithm>
#include <limits>

#include "mapper/compulsory.hpp"
#include "model/pricer.hpp"

namespace tilebound::network {
namespace {

/// Prices the words of one layer's tensors.
class WordPricer {
public:
    WordPricer(const Design& design, int level, bool any_bypass)
        : design_(design), pricer_(design), level_(level), outer_(pricer_.level(0)), own_(pricer_.level(level)) {
        const Level& top = design.architecture.levels.front();
        // The port that a bypassing tensor holds need not wait for the other direction.
        const bool one_port = !any_bypass || !(top.read_bandwidth || top.write_bandwidth);
        blocks_ = tiles_in_flight(design.architecture, level) == 1 && one_port;
        share_ = own_.cluster_share(design.architecture.levels[level].instances);
    }

    [[nodiscard]] const Pricer& pricer() const { return pricer_; }
    [[nodiscard]] double inside(int t, const ByAction<Bits>& bits) const {
        return own_.unrounded_energy(t, bits).count() * share_;
    }

    [[nodiscard]] WordCosts costs(int t, const TensorAtLevel& tensor, bool down) const {
        const auto action = [&](int level) {
            const Bits word = design_.room[level].word[t];
            return down ? ByAction<Bits>{.reads = word} : ByAction<Bits>{.updates = word};
        };
        const Bits passing = outer_.at_ports(t, design_.room[0].word[t]);
        const double outside = outer_.unrounded_energy(t, action(0)).count();
        WordCost held{outside + (down ? inside(t, {.fills = design_.room[level_].word[t]}) : 0)};
        for (const Port port : all_ports) {
            held.ports[static_cast<int>(port)] =
                outer_.port_time(port, down ? passing : Bits(), down ? Bits() : passing).count();
        }
        if (blocks_) held.stall = (down ? outer_.read_time(passing) : outer_.write_time(passing)).count();
        if (tensor.must_keep) return {held, held, outside};
        return {
            held, {tensor.may_keep ? std::max(0.0, outside - inside(t, action(level_))) : 0, 0, held.ports}, outside};
    }

private:
    const Design& design_;
    Pricer pricer_;
    int level_;
    const LevelCost& outer_;
    const LevelCost& own_;
    bool blocks_ = false;
    double share_ = 1;
};

void add_reach(const Mapspace& mapspace, int buffer, LayerAtLevel& facts) {
    const Design& design = mapspace.design();
    facts.reach.assign(design.dimensions, 1);
    facts.words_below = real(design.architecture.compute.instances);
    for (int level = 0; level < design.levels; ++level) {
        const Count children = design.fan_out[level].x * design.fan_out[level].y;
        for (const int d : mapspace.spatial(level).open)
            facts.reach[d] *= std::min(children, mapspace.spatial(level).trips[d].most);
        const Room& room = design.room[level];
        for (const int t : level > 0 && level != buffer ? mapspace.may_keep(level) : BitSet())
            facts.words_below += room.capacity / room.word[t] * real(design.architecture.levels[level].instances);
    }
}

/// The tensors that go from the outermost level straight to one whose fills stop the compute units.
BitSet blocked_by_outermost(const Mapspace& mapspace) {
    const Design& design = mapspace.design();
    BitSet passing = BitSet::first(design.tensors);
    BitSet blocked;
    for (int level = 1; level < design.levels; ++level) {
        if (tiles_in_flight(design.architecture, level) == 1)
            blocked = blocked | ((passing & mapspace.must_keep(level)) - design.exceptions[level].no_coalesce);
        passing = passing - mapspace.may_keep(level);
    }
    return blocked;
}

LayerAtLevel facts_of(const Solution& alone, int level, bool dense) {
    const Design& design = alone.design();
    const bool mapped = alone.job().kind == Layer::Kind::mapped;
    const BitSet all = BitSet::first(design.tensors);
    const BitSet may_keep = level > 0 ? alone.may_keep(level) : BitSet();
    LayerAtLevel facts{.may_keep = may_keep, .sums = design.ordinary_widths()};
    SumWidths narrowest = facts.sums;
    BitSet must_keep = all;
    BitSet from_outermost = all;
    BitSet blocking;
    if (mapped) {
        const Mapspace mapspace(design, alone.spec().constraints);
        facts.sums = mapspace.widest_sums();
        narrowest = mapspace.narrowest_sums();
        must_keep = mapspace.must_keep(level);
        from_outermost = mapspace.must_keep(0);
        add_reach(mapspace, level, facts);
        blocking = blocked_by_outermost(mapspace) - may_keep;
    }
    const WordPricer prices(design, level, may_keep != all);
    facts.step_cycles = prices.pricer().step_time().count();
    facts.fixed_cycles = mapped ? real(prices.pricer().fixed_cycles().count()) : 0;
    for (const int t : all) {
        const double touched = touched_words(design, design.shapes[t]);
        TensorAtLevel tensor{.may_keep = may_keep.has(t),
                             .must_keep = (may_keep & must_keep).has(t),
                             .from_outermost = dense && from_outermost.has(t),
                             .bits = design.room[level].word[t].count(),
                             .sum_bits = facts.sums[level][t].count(),
                             .spill = narrowest[0][t] / design.room[0].word[t],
                             .least_widening = (narrowest[level][t] - design.room[level].word[t]).count(),
                             .touched = mapped ? touched : std::min(touched, real(alone.job().words[t]))};
        if (tensor.from_outermost) {
            tensor.down = prices.costs(t, tensor, true);
            tensor.up = prices.costs(t, tensor, false);
            if (blocking.has(t)) tensor.bypassing_stall = std::ranges::max(tensor.down.held.ports);
        }
        if (design.shapes[t].output) {
            const Bits wide = facts.sums[level][t];
            const LevelCost& own = prices.pricer().level(level);
            facts.rescale_pj = prices.inside(t, {.reads = wide, .updates = wide});
            for (const Port port : all_ports)
                facts.rescale_cycles = std::max(
                    facts.rescale_cycles, own.port_time(port, own.at_ports(t, wide), own.at_ports(t, wide)).count());
        }
        facts.tensors.push_back(tensor);
    }
    return facts;
}

}  // namespace

WordCost cheaper(const WordCost& a, const WordCost& b) {
    WordCost least{std::min(a.energy_pj, b.energy_pj), std::min(a.stall, b.stall)};
    for (std::size_t port = 0; port < least.ports.size(); ++port)
        least.ports[port] = std::min(a.ports[port], b.ports[port]);
    return least;
}

std::vector<int> fusing_levels(const Architecture& architecture) {
    const std::vector<Level>& levels = architecture.levels;
    std::vector<int> found;
    for (int level = 1; level < std::ssize(levels) && levels[level - 1].instances == 1; ++level) {
        if (levels[level].capacity > 0) found.push_back(level);
    }
    return found;
}

Buffers::Buffers(const Graph& graph, std::vector<const Solution*> alone)
    : graph_(graph), alone_(std::move(alone)), layers_(architecture().levels.size()) {
    dense_ = std::ranges::none_of(alone_, [](const Solution* one) { return one->design().sparse != nullptr; });
    const std::vector<Level>& levels = architecture().levels;
    levels_ = fusing_levels(architecture());
    if (!levels_.empty()) main_ = buffer_of(architecture()).value_or(0);
    for (int level = 0; level < std::ssize(levels); ++level) {
        if (level != main_ && std::ranges::count(levels_, level) == 0) continue;
        for (const Solution* one : alone_) {
            const auto [facts, added] = known_.try_emplace({one, level});
            if (added) facts->second = facts_of(*one, level, dense_);
            layers_[level].push_back(&facts->second);
        }
    }
}

double Buffers::capacity_bits(int level) const {
    const Level& own = architecture().levels[level];
    return level == 0 ? std::numeric_limits<double>::infinity() : real(own.capacity.value()) * real(own.word_bits);
}

double Buffers::whole_bits(std::size_t value) const {
    double bits = 0;
    for (const Use use : graph_.uses(value)) {
        if (!tensor(use, main_).may_keep) return std::numeric_limits<double>::infinity();
        bits = std::max(bits, tensor(use, main_).bits);
    }
    return bits * real(words(graph_.value(value)));
}

}  // namespace tilebound::network
