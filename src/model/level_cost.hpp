// One level's rates: the cycles for which bits hold its ports (rule 8), and the energy of its accesses (rule 9).
#pragma once

#include <array>

#include "arch/timing.hpp"
#include "count/transfers.hpp"
#include "tilebound/sparsity.hpp"

namespace tilebound {

class LevelCost {
public:
    LevelCost(const Design& design, LevelId level);

    /// The whole blocks that one instance's bits of a tensor take.
    [[nodiscard]] ByAction<double> accesses(const ByAction<Bits>& bits) const {
        if (!rounds_) return {bits.reads / room_->block, bits.fills / room_->block, bits.updates / room_->block};
        return {room_->accesses(bits.reads), room_->accesses(bits.fills),
                bits.updates > Bits() ? room_->accesses(bits.updates) : 0};
    }

    /// Of one instance, as though it had a cluster to itself.
    [[nodiscard]] Picojoules energy(TensorId tensor, const ByAction<double>& accesses) const {
        return priced(accesses, data_[tensor]);
    }
    /// The same without the rounding to whole blocks, so never more, and linear in the bits.
    [[nodiscard]] Picojoules unrounded_energy(TensorId tensor, const ByAction<Bits>& bits) const {
        return energy(tensor, {bits.reads / room_->block, bits.fills / room_->block, bits.updates / room_->block});
    }
    [[nodiscard]] Picojoules metadata_energy(const SparseTransfer& moved) const {
        return priced(moved.metadata_accesses, metadata_);
    }
    /// What a sparse transfer costs beside its accesses to data: metadata, gating, skipping and conversion.
    [[nodiscard]] Picojoules sparse_overhead(const SparseTransfer& moved) const;

    /// The part of their energy that this many instances pay, as those of a cluster share an access.
    [[nodiscard]] double cluster_share(Count instances) const {
        return instances <= clusters_ ? 1 : real(clusters_) / real(instances);
    }
    [[nodiscard]] Count clusters() const { return clusters_; }

    [[nodiscard]] bool limited() const { return slowest_read_ > 0 || slowest_write_ > 0; }
    /// What a tensor's bits count as at the ports.
    [[nodiscard]] Bits at_ports(TensorId tensor, Bits bits) const { return bits * bandwidth_scale_[tensor]; }
    /// For one instance.
    [[nodiscard]] Duration port_time(Port port, Bits read, Bits written) const {
        const Bits bits = port == Port::read ? read : port == Port::write ? written : read + written;
        return Duration(bits.count() * cycles_per_bit_[static_cast<int>(port)]);
    }
    /// For bits that pass alone, at the slowest port that they pass.
    [[nodiscard]] Duration read_time(Bits bits) const { return Duration(bits.count() * slowest_read_); }
    [[nodiscard]] Duration write_time(Bits bits) const { return Duration(bits.count() * slowest_write_); }

private:
    [[nodiscard]] static Picojoules priced(const ByAction<double>& accesses, const AccessPrices& prices) {
        return Picojoules(accesses.reads * prices.read_pj + accesses.fills * prices.write_pj +
                          accesses.updates * prices.update_pj);
    }

    const Room* room_;
    const LevelSparsity* sparsity_ = nullptr;
    bool rounds_;
    PerTensor<AccessPrices> data_{};
    AccessPrices metadata_;
    PerTensor<double> bandwidth_scale_{};
    std::array<double, all_ports.size()> cycles_per_bit_{};
    double slowest_read_ = 0;
    double slowest_write_ = 0;
    Count clusters_ = 1;
};

/// Rounded up, where a rounding error in the time does not add a cycle. Throws InputError beyond 2^63.
[[nodiscard]] Cycles whole_cycles(Duration time);

}  // namespace tilebound
