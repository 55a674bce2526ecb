#include "model/level_cost.hpp"

#include <algorithm>

#include "sparse/features.hpp"

namespace tilebound {

LevelCost::LevelCost(const Design& design, LevelId level)
    : room_(&design.room[level]), rounds_(design.least_prices.empty()) {
    const Level& given = design.architecture.levels[level];
    for (TensorId t = 0; t < design.tensors; ++t) {
        const auto rules = given.tensor_rules.find(design.problem.tensors[t].name);
        bandwidth_scale_[t] = rules == given.tensor_rules.end() ? 1 : rules->second.bandwidth_scale;
    }
    cycles_per_bit_ = cycles_per_word(given, design.problem);
    for (double& cycles : cycles_per_bit_) cycles /= room_->own_word.count();
    slowest_read_ = std::max(port_time(Port::read, Bits(1), {}), port_time(Port::shared, Bits(1), {})).count();
    slowest_write_ = std::max(port_time(Port::write, {}, Bits(1)), port_time(Port::shared, {}, Bits(1))).count();
    clusters_ = divide_up(given.instances, given.cluster_size);
    data_.fill({given.prices.read_pj, given.prices.write_pj, given.prices.update_pj.value_or(given.prices.write_pj)});
    if (!rounds_) data_ = design.least_prices[level];
    if (!design.sparse) return;
    sparsity_ = &design.sparse->levels[level].given;
    metadata_ = sparsity_->metadata.value_or(data_.front());
}

Picojoules LevelCost::sparse_overhead(const SparseTransfer& moved) const {
    return metadata_energy(moved) + priced(moved.gated_accesses, sparsity_->gated) +
           priced(moved.skipped_accesses, sparsity_->skipped) +
           Picojoules(moved.decompressed_words * sparsity_->decompress_pj +
                      moved.compressed_words * sparsity_->compress_pj);
}

Cycles whole_cycles(Duration time) {
    constexpr double rounding_error = 1e-14;
    const double cycles = time.count();
    if (cycles >= real(max_count)) throw InputError("the cycles pass the limit of 2^63");
    const auto below = static_cast<Count>(cycles);
    return Cycles(cycles - real(below) > cycles * rounding_error ? below + 1 : below);
}

}  // namespace tilebound
