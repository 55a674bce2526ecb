// What a network keeps in the outermost level, and whether that fits.
#pragma once

#include "network/graph.hpp"
#include "tilebound/network.hpp"

namespace tilebound::network {

/// The words that weights or a cache take from one run to the next.
[[nodiscard]] double stored_words(const Graph& graph, std::size_t value);

/// Values that `fusion` keeps on the chip are not live. Without a result of the search, none are.
[[nodiscard]] MemoryFootprint footprint_of(const Graph& graph, const NetworkSpec& spec, const NetworkResult* mapped);

/// Throws MappingError.
void check_fits(const MemoryFootprint& footprint);

/// The bits of a word of most of the weights. Nothing without weights.
[[nodiscard]] std::optional<double> usual_weight_bits(const Graph& graph, const NetworkSpec& spec);

}  // namespace tilebound::network
