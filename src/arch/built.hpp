// What follows from a level's own attributes, whatever runs on it.
#pragma once

#include <string>

#include "tilebound/architecture.hpp"
#include "tilebound/result.hpp"

namespace tilebound {

[[nodiscard]] std::int64_t word_bits(const Level& level, const std::string& tensor);
/// The same with the word's share of its block's scale.
[[nodiscard]] double stored_bits(const Level& level, const std::string& tensor);

/// What is built for one word of its capacity: that word in each of its buffers.
[[nodiscard]] inline double built_bytes_per_word(const Level& level) {
    return static_cast<double>(level.word_bits) * static_cast<double>(level.buffers) / 8;
}

/// A result with the level's name, area, sizes and rules, and no traffic yet.
[[nodiscard]] LevelResult as_built(const Level& level);

/// The share of what the compute units that are built could do in so many cycles.
[[nodiscard]] inline double utilization_of(std::int64_t computes, double cycles, const ComputeResult& units) {
    return static_cast<double>(computes) / cycles / (static_cast<double>(units.built) * units.rate);
}

}  // namespace tilebound
