// The names of these attributes and actions follow Timeloop's, and so does the order in which they are tried.
#include "input/hardware/sparse_attributes.hpp"

#include "energy/actions.hpp"

namespace tilebound::input {
namespace {

std::optional<double> price(const std::vector<PricedAction>& actions, std::initializer_list<std::string_view> names) {
    return energy::energy_of(actions, {names.begin(), names.size()});
}

AccessPrices prices_of(const std::vector<PricedAction>& actions, const std::string& kind,
                       const AccessPrices& otherwise) {
    const auto written = price(actions, {kind + "_fill", kind + "_write"});
    return {price(actions, {kind + "_read"}).value_or(otherwise.read_pj), written.value_or(otherwise.write_pj),
            price(actions, {kind + "_update", kind + "_write"}).value_or(otherwise.update_pj)};
}

}  // namespace

LevelSparsity read_sparse_attributes(const Component& level, const std::vector<PricedAction>& actions, Log& log) {
    const Fields& attributes = level.attributes;
    const auto above_zero = [&](Keys keys) {
        const auto value = integer_from(0, attributes.find(keys), log);
        return value > 0 ? value : std::nullopt;
    };
    LevelSparsity sparsity;
    sparsity.metadata_word_bits = above_zero({"metadata_datawidth", "metadata_word_bits"});
    sparsity.metadata_width = above_zero({"metadata_storage_width", "metadata_width"});
    if (const auto depth = above_zero({"metadata_storage_depth", "metadata_depth"}); depth && sparsity.metadata_width)
        sparsity.metadata_capacity = saturating_product(*depth, *sparsity.metadata_width);
    sparsity.cuts_tiles = boolean(attributes.find({"tile_partition_supported"}), log).value_or(false);
    const Field confidence = attributes.find({"confidence"});
    sparsity.confidence = number(confidence, log).value_or(1);
    if (!(sparsity.confidence > 0 && sparsity.confidence <= 1)) mismatch(*confidence, "above 0 and at most 1", log);

    if (price(actions, {"random_metadata_read", "metadata_read"}))
        sparsity.metadata = prices_of(actions, "random_metadata", prices_of(actions, "metadata", {}));
    sparsity.gated = prices_of(actions, "gated", {});
    sparsity.skipped = prices_of(actions, "skipped", sparsity.gated);
    sparsity.compress_pj = price(actions, {"compression_count"}).value_or(0);
    sparsity.decompress_pj = price(actions, {"decompression_count"}).value_or(0);
    return sparsity;
}

ComputeSparsity sparse_prices(const std::vector<PricedAction>& actions) {
    return {.gated_pj = price(actions, {"mac_gated", "mult_gated", "compute_gated"}),
            .skipped_pj = price(actions, {"mac_skipped", "mult_skipped", "compute_skipped"})};
}

}  // namespace tilebound::input
