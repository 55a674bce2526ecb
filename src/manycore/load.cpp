#include "manycore/load.hpp"

#include <algorithm>

namespace tilebound::manycore {

void NocLoad::add(const NocLoad& other, double times) {
    if (times == 0) return;
    for (std::size_t at = 0; at < other.places_.size(); ++at) {
        if (other.places_[at] == 0) continue;
        Page& sum = page(at);
        const Page& part = other.pages_[other.places_[at] - 1];
        for (std::size_t i = 0; i < page_size; ++i) sum[i] += part[i] * times;
    }
    for (const auto& [route, bytes] : other.streams) streams.push_back({route, bytes * times});
    charges += other.charges;
    delivered += other.delivered * times;
    energy_pj += other.energy_pj * times;
    latency = std::max(latency, other.latency);
}

}  // namespace tilebound::manycore
