// The three schedules. Each returns the segments of the whole network, in order and timed.
#pragma once

#include "manycore/segment.hpp"

namespace tilebound::manycore {

using Segments = std::vector<Segment>;

/// A segment for each layer. Among the choices that it tries, its result is the best.
[[nodiscard]] Segments kernel(const Machine& machine, Placer& placer, std::span<const Endpoint> cores,
                              Objective objective);

/// A segment of one stage for each pass.
[[nodiscard]] Segments bsp(const Machine& machine, Placer& placer, std::span<const Endpoint> cores, const Cost& cost);

[[nodiscard]] Segments pipeline(const Machine& machine, Placer& placer, std::span<const Endpoint> cores,
                                const Cost& cost);

/// Those three choose by the static estimate of the NoC. This prices what they chose by the timed model.
void replay(const Machine& machine, Placer& placer, Segments& segments);

[[nodiscard]] Figures total(const Segments& segments);

/// Of all that a layer would keep from one input to the next.
[[nodiscard]] double lasting_bits(const Machine& machine, std::size_t layer);

}  // namespace tilebound::manycore
