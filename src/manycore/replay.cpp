#include "manycore/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "manycore/fluid.hpp"

namespace tilebound::manycore {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

void check(const Noc& noc, std::span<const Message> messages, const std::vector<PacketRate>& rates) {
    double smaller = 0;
    for (const PacketRate& point : rates) {
        if (!std::isfinite(point.bytes + point.rate) || point.bytes <= smaller || point.rate <= 0)
            throw InputError("packet rates must be above 0, and listed by rising size");
        smaller = point.bytes;
    }
    for (std::size_t i = 0; i < messages.size(); ++i) {
        const Message& message = messages[i];
        if (std::max(message.from, message.to) >= noc.endpoints())
            throw InputError(fmt::format("message {}: there are only {} cores and ports", i + 1, noc.endpoints()));
        if (!std::isfinite(message.bytes + message.issued) || message.bytes < 0 || message.issued < 0 ||
            message.latency.value_or(0) < 0)
            throw InputError(fmt::format("message {}: its size and times must be finite and at least 0", i + 1));
    }
}

double packet_rate(const std::vector<PacketRate>& rates, double bytes) {
    if (rates.empty()) return unbounded;
    PacketRate below;
    for (const PacketRate& above : rates) {
        if (bytes < above.bytes)
            return std::lerp(below.rate, above.rate, (bytes - below.bytes) / (above.bytes - below.bytes));
        below = above;
    }
    return below.rate;
}

}  // namespace

std::vector<double> replay(const Noc& noc, std::span<const Message> messages, const ReplayOptions& options) {
    check(noc, messages, options.packet_rates);
    std::vector<double> bandwidths(noc.resources());
    for (std::size_t resource = 0; resource < bandwidths.size(); ++resource)
        bandwidths[resource] = noc.bandwidth(resource);
    Fluid fluid(std::move(bandwidths));
    for (const Message& message : messages) {
        Route route = noc.route(message.from, message.to, message.routing);
        double rate = packet_rate(options.packet_rates, message.bytes);
        if (!options.congestion) {
            for (const std::uint32_t resource : std::exchange(route.resources, {}))
                rate = std::min(rate, noc.bandwidth(resource));
        }
        fluid.add(message.issued + real(message.latency.value_or(route.latency)), message.bytes, route.resources, rate);
    }
    return std::move(fluid).drain({});
}

// A core asks for the first packet of each of its streams in turn, and then keeps them all going as fast as it can ask.
double replayed_cycles(const Noc& noc, const NocLoad& load) {
    constexpr double steps = 32;
    const double least = noc.busiest(load);
    if (load.streams.empty() || load.charges > most_replayed) return least + real(load.latency);
    std::vector<double> rates(noc.resources());
    for (std::size_t resource = 0; resource < rates.size(); ++resource) rates[resource] = noc.attainable(resource);
    Fluid fluid(std::move(rates));
    const double packet = real(noc.chip().packet_bytes);
    std::vector<double> asked(noc.resources());
    for (const auto& [route, bytes] : load.streams) {
        double issued = 0;
        for (const std::uint32_t resource : route->resources) {
            if (!noc.is_core_inlet(resource)) continue;
            issued = std::max(issued, asked[resource]);
            asked[resource] += real(noc.chip().issue_interval) * std::min(1.0, bytes / packet);
        }
        fluid.add(issued + real(route->latency), bytes, route->resources);
    }
    return std::max(least, std::ranges::max(std::move(fluid).drain({least / steps, 4 * most_replayed})));
}

}  // namespace tilebound::manycore
