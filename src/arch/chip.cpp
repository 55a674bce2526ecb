#include "arch/chip.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace tilebound {
namespace {

constexpr Count max_latency = 1'000'000'000;

bool is_positive(double value) { return std::isfinite(value) && value > 0; }

}  // namespace

std::vector<std::string> faults(const Chip& chip) {
    if (chip.columns < 1 || chip.rows < 1 || chip.chips < 1) return {"the columns, rows and chips must be at least 1"};
    if (saturating_product(saturating_product(chip.columns, chip.rows), chip.chips) > max_routers)
        return {fmt::format("the limit is {} routers over all chips", max_routers)};
    std::vector<std::string> found;
    const auto require = [&](bool holds, std::string message) {
        if (!holds && std::ranges::find(found, message) == found.end()) found.push_back(std::move(message));
    };
    const auto inside = [&](Site site) {
        require(site.x >= 0 && site.x < chip.columns && site.y >= 0 && site.y < chip.rows,
                fmt::format("({}, {}) lies outside the {} x {} routers", site.x, site.y, chip.columns, chip.rows));
    };
    for (const ChipLink& link : {chip.link, chip.chip_link}) {
        require(is_positive(link.bandwidth), "a link's bandwidth must be above 0");
        require(link.latency >= 0 && link.latency <= max_latency, "a link's latency must be from 0 to 10^9 cycles");
        require(link.energy_pj == 0 || is_positive(link.energy_pj), "a link's energy must be at least 0");
    }
    require(is_positive(chip.core_bandwidth.value_or(1)), "a core's bandwidth must be above 0");
    require(chip.message_latency >= 0 && chip.message_latency <= max_latency,
            "a message's latency must be from 0 to 10^9 cycles");
    require(chip.torus || !chip.one_way, "one_way needs a torus");
    require(chip.issue_interval >= 0 && chip.dispatch_cycles >= 0 && chip.packet_bytes >= 1,
            "the issue interval and the dispatch must be at least 0, and a packet at least 1 byte");
    require(chip.memory_bytes.value_or(0) >= 0, "the memory's size must be at least 0");
    require(!chip.ports.empty(), "a chip needs a port, to memory or to its host");
    require(std::ssize(chip.ports) <= max_routers / chip.chips, fmt::format("the limit is {} ports", max_routers));
    std::ranges::for_each(chip.without_core, inside);
    for (const MemoryPort& port : chip.ports) {
        inside(port.site);
        require(is_positive(port.bandwidth), "a port's bandwidth must be above 0");
    }
    require(!found.empty() || cores_of_one(chip) > 0, "no router has a core");
    return found;
}

Count cores_of_one(const Chip& chip) {
    std::set<Count> empty;
    for (const Site site : chip.without_core) empty.insert(site.y * chip.columns + site.x);
    return chip.columns * chip.rows - std::ssize(empty);
}

}  // namespace tilebound
