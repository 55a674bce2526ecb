#include "manycore/noc.hpp"

#include <algorithm>
#include <utility>

namespace tilebound::manycore {

std::size_t Noc::chip_of(Endpoint endpoint) const {
    return endpoint < cores_ ? endpoint / (cores_ / chips_) : (endpoint - cores_) / chip_.ports.size();
}

std::span<const Endpoint> Noc::ports_of(std::size_t first_chip, std::size_t last_chip) const {
    return ports().subspan(first_chip * chip_.ports.size(), (last_chip - first_chip + 1) * chip_.ports.size());
}

// A route is followed backwards, so that a tree's branch ends where it meets the tree. On a torus it takes the
// shorter way round, but only within the source's chip. Where it would turn in a gap of the last row of chips, it
// turns at that row's end, and goes the rest of X last.
const Noc::Arrival& Noc::last_hop(std::size_t source, std::size_t router) const {
    const Site from = sites_[source];
    const Site to = sites_[router];
    const bool on_chip = homes_[source] == homes_[router];
    const bool along_y = from.y != to.y && (on_chip || has_chip_[homes_[router_at({to.x, from.y})]]);
    Count ahead = along_y ? to.y - from.y : to.x - from.x;
    if (on_chip && chip_.torus) {
        const Count size = along_y ? chip_.rows : chip_.columns;
        if (2 * ahead > size) ahead -= size;
        if (2 * ahead <= -size) ahead += size;
    }
    const std::size_t side = (along_y ? 2 : 0) + (ahead > 0 ? 0 : 1);
    const auto& arrivals = arrivals_[router];
    return on_chip || arrivals[4 + side].link == nullptr ? arrivals[side] : arrivals[4 + side];
}

const Noc::Arrival& Noc::last_hop(std::size_t source, std::size_t router, Routing routing) const {
    if (routing == Routing::forward) return arrivals_[router][sites_[source].y != sites_[router].y ? 2 : 0];
    if (routing == Routing::backward) return arrivals_[router][sites_[source].x != sites_[router].x ? 1 : 3];
    return last_hop(source, router);
}

Routing Noc::network_for(Endpoint from, std::span<const Endpoint> to) const {
    const std::size_t home = homes_[routers_[from]];
    if (!chip_.one_way || to.empty() ||
        std::ranges::any_of(to, [&](Endpoint end) { return homes_[routers_[end]] != home; }))
        return Routing::shortest;
    const auto hops = [&](Site a, Site b) {
        return (b.x - a.x + chip_.columns) % chip_.columns + (b.y - a.y + chip_.rows) % chip_.rows;
    };
    return hops(site(from), site(to.front())) <= hops(site(to.front()), site(from)) ? Routing::forward
                                                                                    : Routing::backward;
}

Route Noc::route(Endpoint from, Endpoint to, Routing routing) const {
    if (routing != Routing::shortest && (!chip_.torus || chips_ > 1))
        throw InputError("a one-way network needs one chip with a torus");
    const auto offset = [&](Endpoint end) {
        return routing == Routing::backward && end < cores_ ? bandwidths_.size() : 0;
    };
    Route found{{}, chip_.message_latency};
    const auto pass = [&](std::size_t resource) { found.resources.push_back(static_cast<std::uint32_t>(resource)); };
    pass(inlet(to) + offset(to));
    for (std::size_t at = routers_[to]; at != routers_[from];) {
        const Arrival& hop = last_hop(routers_[from], at, routing);
        pass(hop.resource);
        found.latency += hop.link->latency;
        at = hop.from;
    }
    pass(2 * from + offset(from));
    std::ranges::reverse(found.resources);
    return found;
}

void Noc::time_barrier() {
    NocLoad in;
    NocLoad out;
    barriers_.resize(static_cast<std::size_t>(chips_));
    for (Endpoint core = 1; core < cores_; ++core) {
        send(in, core, 0, 0);
        send(out, 0, core, 0);
        barriers_[chip_of(core)] = in.latency + out.latency;
    }
}

void Noc::send(NocLoad& load, Endpoint from, std::span<const Endpoint> to, double bytes, Routing routing) {
    if (routing == Routing::shortest) routing = network_for(from, to);
    const std::size_t interfaces = routing == Routing::backward ? bandwidths_.size() : 0;
    const std::size_t source = routers_[from];
    reached_[source] = ++message_;
    latencies_[source] = chip_.message_latency;
    bool sent = false;
    Route tree;
    const auto charge = [&](std::size_t resource) {
        load.charge(resource, bytes);
        if (records_) tree.resources.push_back(static_cast<std::uint32_t>(resource));
    };
    for (const Endpoint receiver : to) {
        if (receiver == from) continue;
        sent = true;
        load.delivered += bytes;
        charge(inlet(receiver) + (receiver < cores_ ? interfaces : 0));
        branch_.clear();
        for (std::size_t at = routers_[receiver]; reached_[at] != message_; at = branch_.back().second->from) {
            reached_[at] = message_;
            branch_.emplace_back(at, &last_hop(source, at, routing));
        }
        for (auto hop = branch_.rbegin(); hop != branch_.rend(); ++hop) {
            const auto& [previous, resource, link] = *hop->second;
            latencies_[hop->first] = latencies_[previous] + link->latency;
            // The routes between two chips share one link, which a message crosses once.
            if (std::exchange(charged_[resource], message_) == message_) continue;
            charge(resource);
            load.energy_pj += bytes * link->energy_pj;
        }
        tree.latency = std::max(tree.latency, latencies_[routers_[receiver]]);
    }
    if (!sent) return;
    charge(2 * from + (from < cores_ ? interfaces : 0));
    load.latency = std::max(load.latency, tree.latency);
    if (records_) load.streams.push_back({std::make_shared<const Route>(std::move(tree)), bytes});
}

double Noc::attainable(std::size_t resource) const {
    const std::size_t own = resource < bandwidths_.size() ? resource : resource - bandwidths_.size();
    if (chip_.issue_interval == 0 || !is_core_inlet(own)) return bandwidths_[own];
    return std::min(bandwidths_[own], real(chip_.packet_bytes) / real(chip_.issue_interval));
}

double Noc::busiest(const NocLoad& load) const {
    double most = 0;
    load.for_each([&](std::size_t resource, double bytes) { most = std::max(most, bytes / attainable(resource)); });
    return most;
}

std::vector<LinkLoad> Noc::links(const NocLoad& load, double cycles) const {
    std::vector<LinkLoad> used;
    load.for_each([&](std::size_t resource, double bytes) {
        if (resource < 2 * endpoints() || resource >= bandwidths_.size()) return;
        LinkLoad& link = used.emplace_back(ends_[resource - 2 * endpoints()]);
        link.bytes = bytes;
        link.utilization = bytes / bandwidths_[resource] / cycles;
    });
    return used;
}

}  // namespace tilebound::manycore
