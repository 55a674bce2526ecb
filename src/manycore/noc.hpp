// The network between cores, ports and chips: routes, multicast trees, and the load that they put on each link.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "arch/chip.hpp"
#include "manycore/load.hpp"
#include "support/count.hpp"
#include "tilebound/chip.hpp"
#include "tilebound/error.hpp"

namespace tilebound::manycore {

/// A core or a port. The cores come first.
using Endpoint = std::size_t;

/// A torus can be run as two one-way networks, which share no link.
enum class Routing {
    shortest,  ///< Along X and then along Y, or on a one-way chip the network with fewer hops.
    forward,   ///< Up X and then up Y, wrapping round.
    backward,  ///< Down Y and then down X, with core interfaces of its own.
};

class Noc {
public:
    /// As many chips as this many cores take. Throws InputError.
    Noc(Chip chip, Count cores);
    Noc(const Noc&) = delete;
    Noc& operator=(const Noc&) = delete;

    [[nodiscard]] const Chip& chip() const { return chip_; }
    [[nodiscard]] Count chips() const { return chips_; }
    /// Of all the chips, even if fewer were asked for.
    [[nodiscard]] std::size_t cores() const { return cores_; }
    [[nodiscard]] std::size_t endpoints() const { return routers_.size(); }
    [[nodiscard]] Site site(Endpoint endpoint) const { return sites_[routers_[endpoint]]; }
    [[nodiscard]] std::size_t chip_of(Endpoint endpoint) const;
    [[nodiscard]] std::span<const Endpoint> ports() const { return ports_; }
    [[nodiscard]] std::span<const Endpoint> ports_of(std::size_t first_chip, std::size_t last_chip) const;
    [[nodiscard]] std::span<const Endpoint> ports_of(std::size_t chip) const { return ports_of(chip, chip); }

    /// While it records, loads keep their messages, so that they can be replayed.
    void record(bool on) { records_ = on; }

    /// One message, along a tree of routes. On a one-way chip, its first receiver decides the network.
    void send(NocLoad& load, Endpoint from, std::span<const Endpoint> to, double bytes,
              Routing routing = Routing::shortest);
    void send(NocLoad& load, Endpoint from, Endpoint to, double bytes, Routing routing = Routing::shortest) {
        send(load, from, {&to, 1}, bytes, routing);
    }

    /// Throws InputError for a one-way route on anything but one chip with a torus.
    [[nodiscard]] Route route(Endpoint from, Endpoint to, Routing routing = Routing::shortest) const;
    /// The interfaces, the links, and then the backward network's core interfaces.
    [[nodiscard]] std::size_t resources() const { return bandwidths_.size() + 2 * cores_; }
    [[nodiscard]] double bandwidth(std::size_t resource) const { return bandwidths_[resource % bandwidths_.size()]; }
    [[nodiscard]] bool is_core_inlet(std::size_t resource) const {
        const std::size_t own = resource < bandwidths_.size() ? resource : resource - bandwidths_.size();
        return own < 2 * cores_ && own % 2 == 1;
    }
    /// A core receives no faster than it can ask.
    [[nodiscard]] double attainable(std::size_t resource) const;

    /// The cycles that the most loaded link, interface or port needs.
    [[nodiscard]] double busiest(const NocLoad& load) const;
    /// The slowest message from a core to the first, and then the slowest one back, on the chips up to this one.
    [[nodiscard]] Count barrier(std::size_t last_chip) const { return barriers_[last_chip]; }

    [[nodiscard]] std::vector<LinkLoad> links(const NocLoad& load, double cycles) const;

private:
    /// The link by which a router is reached from one of its four sides.
    struct Arrival {
        std::size_t from = 0;
        std::size_t resource = 0;
        const ChipLink* link = nullptr;
    };

    [[nodiscard]] std::size_t router_at(Site site) const { return site.y * width_ + site.x; }

    /// A port has one interface for both directions.
    [[nodiscard]] std::size_t inlet(Endpoint endpoint) const { return 2 * endpoint + (endpoint < cores_ ? 1 : 0); }

    [[nodiscard]] Routing network_for(Endpoint from, std::span<const Endpoint> to) const;
    void place_endpoints();
    void join_routers();
    void time_barrier();
    [[nodiscard]] const Arrival& last_hop(std::size_t source, std::size_t router) const;
    [[nodiscard]] const Arrival& last_hop(std::size_t source, std::size_t router, Routing routing) const;

    Chip chip_;
    Count chips_ = 1;
    Count chips_across_ = 1;
    Count width_ = 1;
    std::size_t cores_ = 0;
    std::vector<Site> sites_;           ///< Of each router.
    std::vector<std::size_t> homes_;    ///< The corner router of each router's chip.
    std::vector<bool> has_chip_;        ///< By corner router: the last row of chips may have gaps.
    std::vector<std::size_t> routers_;  ///< Of each endpoint.
    std::vector<Endpoint> ports_;
    std::vector<double> bandwidths_;  ///< Two for each endpoint, out and in, and then the links'.
    /// From the left, the right, above and below: within the chip, and then from the next chip.
    std::vector<std::array<Arrival, 8>> arrivals_;
    std::vector<LinkLoad> ends_;  ///< Of each link.
    std::vector<Count> barriers_;
    bool records_ = false;
    // Scratch for `send`:
    std::size_t message_ = 0;
    std::vector<std::size_t> reached_;
    std::vector<std::size_t> charged_;
    std::vector<Count> latencies_;
    std::vector<std::pair<std::size_t, const Arrival*>> branch_;
};

}  // namespace tilebound::manycore
