#include "mapper/lanes.hpp"

namespace tilebound {
namespace {

/// What a chain would take of one step in which every compute unit missed every tensor.
Duration longest_step(const Mapspace& mapspace, const Pricer& pricer, const TimeChain& chain) {
    const Design& design = mapspace.design();
    using Kind = TimeChain::Kind;
    if (chain.kind == Kind::compute)
        return Duration(pricer.time().depends_on_tiles() ? std::numeric_limits<double>::infinity() : 0);
    const LevelCost& rates = pricer.level(chain.level);
    Duration time = pricer.step_time() * pricer.time().compute_share(chain);
    for (const TensorId t : mapspace.may_keep(chain.level)) {
        const Shape& shape = design.shapes[t];
        if (!chain.at_port()) {
            Duration most;
            for (LevelId parent = 0; parent < chain.level; ++parent) {
                const StreamLoad one{.tiles = 1, .fetches = 1, .drains = shape.output ? 1.0 : 0, .waits = 1};
                most = std::max(
                    most, pricer.time().part(chain, chain.level, t, pricer.time().times(parent, chain.level, one)));
            }
            time += most;
            continue;
        }
        double words = 1;
        for (LevelId level = chain.level; level < design.levels; ++level) {
            const bool shared = !design.exceptions[level].no_multicast.has(t);
            double groups = 1;
            for (const DimensionId d : shared ? shape.moving : BitSet::first(design.dimensions))
                groups *= real(mapspace.spatial(level).trips[d].most);
            words *= std::min(groups, real(design.fan_out[level].x * design.fan_out[level].y));
        }
        const Bits bits =
            rates.at_ports(t, std::max(mapspace.widest_sums()[chain.level][t], design.room[chain.level].burst)) * words;
        time += rates.port_time(chain.port, bits, bits * (shape.output ? 2 : 1));
    }
    return time;
}

std::vector<TimeChain> likeliest_chains(const Mapspace& mapspace, const Pricer& pricer, std::size_t most) {
    std::vector<std::pair<double, TimeChain>> ranked;
    for (const TimeChain& chain : pricer.time().chains()) {
        if (const Duration time = longest_step(mapspace, pricer, chain); time > Duration())
            ranked.emplace_back(time.count(), chain);
    }
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, TimeChain>::first);
    std::vector<TimeChain> chains;
    for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i) chains.push_back(ranked[i].second);
    return chains;
}

}  // namespace

template <int width>
Lanes<width>::Lanes(const Task& task)
    : design_(task.design()),
      outer_levels_(task.ranking.outer_levels()),
      pricer_(design_),
      latency_(real(pricer_.fixed_cycles().count())),
      watched_(likeliest_chains(task.mapspace, pricer_, width - first_chain_lane())) {
    for (std::size_t i = 0; i < watched_.size(); ++i)
        computing_.lane[first_chain_lane() + i] = pricer_.time().compute_share(watched_[i]);
    for (LevelId level = 0; level < design_.levels; ++level) {
        const LevelCost& rates = pricer_.level(level);
        for (TensorId t = 0; t < design_.tensors; ++t) {
            const auto cost = [&](const ByAction<Bits>& bits) {
                Costs one = Costs::energy(rates.unrounded_energy(t, bits).count());
                int lane = first_chain_lane();
                for (const TimeChain& chain : watched_) {
                    const Duration time = rates.port_time(chain.port, rates.at_ports(t, bits.reads),
                                                          rates.at_ports(t, chain.written(bits)));
                    one.lane[lane++] = chain.at_port() && chain.level == level ? time.count() : 0;
                }
                return one;
            };
            per_bit_.push_back({cost({.reads = Bits(1)}), cost({.fills = Bits(1)}), cost({.updates = Bits(1)})});
        }
    }
}

template <int width>
LaneCosts<width> Lanes<width>::time(LevelId child, TensorId tensor, const StreamTimes& times) const {
    Costs cost;
    int lane = first_chain_lane();
    for (const TimeChain& chain : watched_)
        cost.lane[lane++] = pricer_.time().part(chain, child, tensor, times).count();
    return cost;
}

template class Lanes<8>;
template class Lanes<16>;

}  // namespace tilebound
