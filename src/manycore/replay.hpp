// Messages with issue times, flowing through the NoC as a fluid.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "manycore/noc.hpp"

namespace tilebound::manycore {

struct Message {
    Endpoint from = 0;
    Endpoint to = 0;  ///< A message to its own sender still passes through the interfaces.
    double bytes = 0;
    double issued = 0;
    Routing routing = Routing::shortest;
    std::optional<Count> latency{};  ///< From issue until the bytes start to flow; the route's unless given.
};

/// The most that one message of this size reaches, in bytes a cycle.
struct PacketRate {
    double bytes = 0;
    double rate = 0;
};

struct ReplayOptions {
    bool congestion = true;  ///< Without it, each message has its route to itself.
    /// By rising size. Rates are linear from the origin through these points, and level after the last.
    std::vector<PacketRate> packet_rates{};
};

/// The cycle at which each message has arrived. Those under way have max-min fair rates, which change whenever one
/// starts or ends. Throws InputError.
[[nodiscard]] std::vector<double> replay(const Noc& noc, std::span<const Message> messages,
                                         const ReplayOptions& options = {});

/// Charges of a load. Beyond these there would be time for only a few changes of the rates.
inline constexpr double most_replayed = 250'000;

/// The cycle at which the last of a load's streams has arrived, with issue times derived from the chip. A load whose
/// streams were not recorded, or are too many, takes its static estimate.
[[nodiscard]] double replayed_cycles(const Noc& noc, const NocLoad& load);

}  // namespace tilebound::manycore
