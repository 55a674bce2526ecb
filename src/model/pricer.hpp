// From transfers to cycles and energy. Every figure of the model comes from here, and the search's bounds take their
// rates from here too.
#pragma once

#include <vector>

#include "model/level_cost.hpp"
#include "model/time_model.hpp"
#include "model/wires.hpp"
#include "tilebound/result.hpp"

namespace tilebound {

struct Cost {
    Picojoules energy;
    Cycles cycles;
};

/// One for each thread. It keeps a reference to the design.
class Pricer {
public:
    explicit Pricer(const Design& design, Counting counting = Counting::exact);

    [[nodiscard]] Cost cost(const Transfers& transfers) { return price<false>(transfers, nullptr); }
    /// The same, level by level and tensor by tensor. It knows nothing of tiles or of the mapping.
    [[nodiscard]] Result result(const Transfers& transfers);
    /// Of the transfers priced last, in the order of `time().chains()`.
    [[nodiscard]] const std::vector<Duration>& chain_times() const { return chain_times_; }

    [[nodiscard]] const TimeModel& time() const { return time_; }

    [[nodiscard]] const LevelCost& level(int index) const { return levels_[index]; }
    [[nodiscard]] const Crossing& wires(LevelId level, TensorId tensor) const { return wire_prices_[level][tensor]; }
    [[nodiscard]] Picojoules compute_energy(double computes) const {
        return Picojoules(computes * design_.architecture.compute.compute_pj);
    }
    /// That the compute units need for so many steps.
    [[nodiscard]] Cycles compute_cycles(Count steps) const {
        return step_time_ == Duration(1) ? Cycles(steps) : whole_cycles(step_time_ * real(steps));
    }
    [[nodiscard]] Duration step_time() const { return step_time_; }
    /// What every run adds to its slowest part.
    [[nodiscard]] Cycles fixed_cycles() const { return fixed_cycles_; }
    /// In one cycle, of one level or the compute units. `in_use` is by level.
    [[nodiscard]] Picojoules leakage(LevelId level, const std::vector<Count>& in_use) const {
        const PowerGate gate = design_.gates[level];
        return leak_[level] * real(in_use[gate.at] * gate.each);
    }
    /// And of the whole design.
    [[nodiscard]] Picojoules leakage(const std::vector<Count>& in_use) const;

private:
    template <bool itemised>
    Cost price(const Transfers& transfers, Result* result);
    [[nodiscard]] ByAction<Bits> padded(const Transfers& transfers, LevelId level, TensorId tensor,
                                        const Transfer& words, const ByAction<Bits>& bits) const;
    [[nodiscard]] StreamLoad load_of(const Transfers& transfers, const TileStream& stream) const;
    void add_streams(const Transfers& transfers, Result* result);
    void add_link(const TileStream& stream, const StreamLoad& load, Result* result);
    [[nodiscard]] Picojoules sparse_compute_energy(const SparseCounts& sparse) const;

    const Design& design_;
    Counting counting_;
    std::vector<LevelCost> levels_;
    std::vector<PerTensor<Crossing>> wire_prices_;
    std::vector<Picojoules> leak_;  ///< Of one instance, by level and last for the compute units.
    Picojoules other_leak_{};
    Duration step_time_;
    Cycles fixed_cycles_;
    TimeModel time_;
    std::vector<std::size_t> first_port_;  ///< Of each level, among the chains.

    /// What the busiest instance of a keeper moves of one tensor with its parent and its children.
    struct Busiest {
        ByAction<Bits> at_ports{};
        double fetched = 0;  ///< The share of its deltas that it needs fills for.
        bool finishes = false;
        double thinning = 1;  ///< The bits at its ports, over those of a dense design.
    };
    std::vector<PerTensor<Busiest>> busiest_;
    std::vector<Duration> chain_times_;
    std::vector<Duration> own_times_;  ///< The same without the stalls of other levels; only for a result.
};

}  // namespace tilebound
