// Noc: builds a chip's graph.
#include <fmt/core.h>

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "manycore/noc.hpp"
#include "support/names.hpp"

namespace tilebound::manycore {
namespace {

struct Wire {
    std::size_t side = 0;  ///< As in `Noc::arrivals_`.
};
using Routers = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Wire>;

Routers wired(const Chip& chip, Count width, Count height) {
    Routers graph(width * height);
    const std::array<Site, 4> steps{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
    for (Count router = 0; router < width * height; ++router) {
        const Site at{router % width, router / width};
        const Site corner{at.x - at.x % chip.columns, at.y - at.y % chip.rows};
        for (std::size_t side = 0; side < steps.size(); ++side) {
            const Site next{at.x + steps[side].x, at.y + steps[side].y};
            const Site around{corner.x + (next.x - corner.x + chip.columns) % chip.columns,
                              corner.y + (next.y - corner.y + chip.rows) % chip.rows};
            if (around == next || (chip.torus && around != at))
                boost::add_edge(router, around.y * width + around.x, Wire{side}, graph);
            if (around != next && next.x >= 0 && next.x < width && next.y >= 0 && next.y < height)
                boost::add_edge(router, next.y * width + next.x, Wire{4 + side}, graph);
        }
    }
    return graph;
}

}  // namespace

Noc::Noc(Chip chip, Count cores) : chip_(std::move(chip)) {
    if (cores < 1) throw InputError("the number of cores must be at least 1");
    if (faults(chip_).empty()) chip_.chips = divide_up(cores, cores_of_one(chip_));
    if (const auto found = faults(chip_); !found.empty()) throw InputError("the chip: " + joined(found, "; "));
    chips_ = chip_.chips;
    while (chips_across_ * chips_across_ < chips_) ++chips_across_;
    width_ = chips_across_ * chip_.columns;
    const Count height = divide_up(chips_, chips_across_) * chip_.rows;
    for (Count router = 0; router < width_ * height; ++router) {
        const Site site = sites_.emplace_back(Site{router % width_, router / width_});
        homes_.push_back(router_at({site.x - site.x % chip_.columns, site.y - site.y % chip_.rows}));
    }
    place_endpoints();
    join_routers();
    reached_.resize(sites_.size());
    latencies_.resize(sites_.size());
    charged_.resize(bandwidths_.size());
    time_barrier();
}

// Chips follow each other back and forth, so that each lies beside the one before.
void Noc::place_endpoints() {
    const auto router_on = [&](Count chip, Site site) {
        const Count row = chip / chips_across_;
        const Count column = row % 2 == 0 ? chip % chips_across_ : chips_across_ - 1 - chip % chips_across_;
        return router_at({column * chip_.columns + site.x, row * chip_.rows + site.y});
    };
    std::vector<bool> empty(chip_.columns * chip_.rows);
    for (const Site site : chip_.without_core) empty[site.y * chip_.columns + site.x] = true;
    has_chip_.resize(sites_.size());
    for (Count chip = 0; chip < chips_; ++chip) {
        has_chip_[router_on(chip, {})] = true;
        for (Count i = 0; i < std::ssize(empty); ++i) {
            if (!empty[i]) routers_.push_back(router_on(chip, {i % chip_.columns, i / chip_.columns}));
        }
    }
    cores_ = routers_.size();
    bandwidths_.assign(2 * cores_, chip_.core_bandwidth.value_or(std::numeric_limits<double>::infinity()));
    for (Count chip = 0; chip < chips_; ++chip) {
        for (const MemoryPort& port : chip_.ports) {
            ports_.push_back(routers_.size());
            routers_.push_back(router_on(chip, port.site));
            bandwidths_.insert(bandwidths_.end(), 2, port.bandwidth);
        }
    }
}

void Noc::join_routers() {
    const Routers graph = wired(chip_, width_, std::ssize(sites_) / width_);
    arrivals_.resize(sites_.size());
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> between_chips;
    for (const auto edge : boost::make_iterator_range(boost::edges(graph))) {
        const std::size_t from = boost::source(edge, graph);
        const std::size_t to = boost::target(edge, graph);
        if (!has_chip_[homes_[from]] || !has_chip_[homes_[to]]) continue;
        const bool crosses = homes_[from] != homes_[to];
        const ChipLink& link = crosses ? chip_.chip_link : chip_.link;
        std::size_t resource = bandwidths_.size();
        if (crosses) resource = between_chips.try_emplace({homes_[from], homes_[to]}, resource).first->second;
        if (resource == bandwidths_.size()) {
            bandwidths_.push_back(link.bandwidth);
            ends_.push_back({sites_[from], sites_[to]});
        }
        arrivals_[to][graph[edge].side] = {from, resource, &link};
    }
}

}  // namespace tilebound::manycore
