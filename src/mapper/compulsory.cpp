#include "mapper/compulsory.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tilebound {
namespace {

/// Every word that an operation touches passes through each of its keepers, and the innermost keeper
/// serves every operation, at best with one read for all the compute units below it.
class Compulsory {
public:
    explicit Compulsory(const Task& task)
        : task_(task), design_(task.design()), pricer_(design_), below_(design_.levels + 1, 1) {
        for (LevelId level = design_.levels - 1; level >= 0; --level)
            below_[level] = below_[level + 1] * children(level);
    }

    [[nodiscard]] Figures figures() const {
        const double operations = real(design_.operations);
        const std::vector<Count> one_each(design_.levels + 1, 1);
        Picojoules energy = pricer_.compute_energy(operations);
        Duration time = pricer_.step_time() * (operations / below_.front());
        double accesses = 0;
        for (TensorId t = 0; t < design_.tensors; ++t) energy += least_energy(t);
        for (LevelId level = 0; level < design_.levels; ++level) {
            const LevelCost& rates = pricer_.level(level);
            Bits read;
            Bits written;
            for (const TensorId t : task_.mapspace.must_keep(level)) {
                const ByAction<Bits> bits = traffic(t, level, touched(t));
                read += rates.at_ports(t, bits.reads);
                written += rates.at_ports(t, bits.fills + bits.updates);
                if (level < task_.ranking.outer_levels())
                    accesses += std::round((bits.reads + bits.fills + bits.updates) / design_.room[level].word[t]);
            }
            for (const Port port : all_ports)
                time = std::max(time, rates.port_time(port, read, written) * (below_[level] / below_.front()));
        }
        constexpr double rounding_error = 1e-12;
        const double cycles = std::ceil(time.count() * (1 - rounding_error)) + real(pricer_.fixed_cycles().count());
        // One instance of each level leaks throughout, and a compute unit for as long as it works.
        const Picojoules unit = pricer_.leakage(design_.levels, one_each);
        const Picojoules working(design_.architecture.compute.leak_pj * operations * pricer_.step_time().count());
        energy += (pricer_.leakage(one_each) - unit) * cycles + std::max(unit * cycles, working);
        return {energy.count() * (1 - rounding_error), cycles, accesses};
    }

private:
    /// The most that the constraints let a fan-out use.
    [[nodiscard]] double children(LevelId level) const {
        Count most = 1;
        for (const DimensionId d : task_.mapspace.spatial(level).open)
            most = saturating_product(most, task_.mapspace.spatial(level).trips[d].most);
        return static_cast<double>(std::min(most, design_.fan_out[level].x * design_.fan_out[level].y));
    }

    [[nodiscard]] double touched(TensorId t) const { return touched_words(design_, design_.shapes[t]); }

    [[nodiscard]] bool is_filled(TensorId t, LevelId level) const {
        while (--level >= 0) {
            if (task_.mapspace.must_keep(level).has(t)) return true;
        }
        return false;
    }

    /// An output's reads and fills may all be first touches, and its updates all as narrow as its words.
    [[nodiscard]] ByAction<Bits> traffic(TensorId t, LevelId level, double served) const {
        const Bits word = design_.room[level].word[t];
        if (design_.shapes[t].output) return {.updates = word * served};
        return {word * served, word * (is_filled(t, level) ? touched(t) : 0)};
    }

    /// The cheapest choice of the innermost keeper, under the levels that must keep the tensor.
    [[nodiscard]] Picojoules least_energy(TensorId t) const {
        Picojoules cheapest(std::numeric_limits<double>::infinity());
        Picojoules above;
        for (LevelId level = 0; level < design_.levels; ++level) {
            if (!task_.mapspace.may_keep(level).has(t)) continue;
            const LevelCost& rates = pricer_.level(level);
            const auto priced = [&](double served) {
                return rates.unrounded_energy(t, traffic(t, level, served)) *
                       rates.cluster_share(design_.architecture.levels[level].instances);
            };
            const Picojoules innermost = above + priced(std::max(touched(t), real(design_.operations) / below_[level]));
            const bool must = task_.mapspace.must_keep(level).has(t);
            cheapest = must ? innermost : std::min(cheapest, innermost);
            if (must) above += priced(touched(t));
        }
        return cheapest;
    }

    const Task& task_;
    const Design& design_;
    Pricer pricer_;
    std::vector<double> below_;  ///< The most compute units in use under one instance of each level.
};

}  // namespace

Count touched_words(const Design& design, const Shape& shape, const Window& window) {
    std::vector<Progression> terms;
    Count at_least = 1;
    for (const DimensionId d : window.dimensions) {
        terms.push_back({shape.address[d], design.sizes[d]});
        at_least += design.sizes[d] - 1;
    }
    // Three terms or more may have to be listed, which a bound is not worth for a huge window.
    constexpr Count largest_listed = Count{1} << 21;
    if (terms.size() > 2 && window.words(design.sizes.data()) > largest_listed) return at_least;
    Runs runs;
    return distinct_sums(terms, runs);
}

double touched_words(const Design& design, const Shape& shape) {
    Count words = 1;
    for (const DimensionId d : shape.plain) words *= design.sizes[d];
    for (const Window& window : shape.windows) words *= touched_words(design, shape, window);
    return static_cast<double>(words);
}

Figures compulsory_figures(const Task& task) { return Compulsory(task).figures(); }

}  // namespace tilebound
