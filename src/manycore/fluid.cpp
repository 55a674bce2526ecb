#include "manycore/fluid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

namespace tilebound::manycore {

void Fluid::add(double start, double bytes, std::span<const std::uint32_t> resources, double most_rate) {
    const std::size_t first = resources_.size();
    std::ranges::copy_if(resources, std::back_inserter(resources_),
                         [&](std::uint32_t resource) { return std::isfinite(bandwidths_[resource]); });
    if (std::isfinite(most_rate) && bytes > 0) {
        resources_.push_back(static_cast<std::uint32_t>(bandwidths_.size()));
        bandwidths_.push_back(most_rate);
    }
    flows_.push_back({start, resources_.size() > first ? bytes : 0, first, resources_.size()});
}

// All rates rise together, and those of a resource stop where it is full. That only raises the others' fair shares.
double Fluid::share(std::span<const std::uint32_t> flowing) {
    std::vector<std::uint32_t> used;
    double work = 0;
    for (const std::uint32_t f : flowing) {
        flows_[f].rate = 0;
        for (const std::uint32_t resource : resources_of(flows_[f])) {
            if (users_[resource].empty()) used.push_back(resource);
            users_[resource].push_back(f);
            ++work;
        }
    }
    using Share = std::pair<double, std::uint32_t>;
    std::priority_queue<Share, std::vector<Share>, std::greater<>> lowest;
    for (const std::uint32_t resource : used) {
        spare_[resource] = bandwidths_[resource];
        rising_[resource] = static_cast<double>(users_[resource].size());
        lowest.emplace(spare_[resource] / rising_[resource], resource);
    }
    while (!lowest.empty()) {
        const auto [level, full] = lowest.top();
        lowest.pop();
        if (rising_[full] > 0 && spare_[full] / rising_[full] > level) {
            lowest.emplace(spare_[full] / rising_[full], full);
            continue;
        }
        for (const std::uint32_t f : users_[full]) {
            if (flows_[f].rate > 0) continue;
            flows_[f].rate = level;
            for (const std::uint32_t resource : resources_of(flows_[f])) {
                spare_[resource] -= level;
                --rising_[resource];
            }
        }
        users_[full].clear();
    }
    return work;
}

void Fluid::finish_evenly(double now, std::vector<double>& ends) const {
    std::vector<double> cycles(bandwidths_.size());
    for (const Flow& flow : flows_) {
        for (const std::uint32_t resource : resources_of(flow)) cycles[resource] += flow.bytes / bandwidths_[resource];
    }
    for (std::size_t f = 0; f < flows_.size(); ++f) {
        if (flows_[f].bytes == 0) continue;
        for (const std::uint32_t resource : resources_of(flows_[f])) {
            ends[f] =
                std::max({ends[f], now + cycles[resource], flows_[f].start + flows_[f].bytes / bandwidths_[resource]});
        }
    }
}

std::vector<double> Fluid::drain(const Effort& effort) && {
    constexpr double tie = 1 + 1e-9;  // Times this close are equal but for rounding.
    users_.resize(bandwidths_.size());
    spare_.resize(bandwidths_.size());
    rising_.resize(bandwidths_.size());
    std::vector<double> ends;
    std::vector<std::uint32_t> waiting;
    for (const Flow& flow : flows_) {
        if (flow.bytes > 0) waiting.push_back(static_cast<std::uint32_t>(ends.size()));
        ends.push_back(flow.start);
    }
    std::ranges::stable_sort(waiting, {}, [&](std::uint32_t f) { return flows_[f].start; });
    auto next = waiting.begin();
    std::vector<std::uint32_t> flowing;
    double now = 0;
    for (double work = 0; next != waiting.end() || !flowing.empty();) {
        if (flowing.empty()) now = std::max(now, flows_[*next].start);
        if (work + static_cast<double>(resources_.size()) > effort.most_work) break;
        for (; next != waiting.end() && flows_[*next].start <= now + effort.least_step; ++next)
            flowing.push_back(*next);
        work += share(flowing);
        const auto end_of = [&](const Flow& flow) { return std::max(now, flow.start) + flow.bytes / flow.rate; };
        double until = next != waiting.end() ? flows_[*next].start : std::numeric_limits<double>::infinity();
        for (const std::uint32_t f : flowing) until = std::min(until, end_of(flows_[f]));
        until = std::max(until, now + effort.least_step);
        for (const std::uint32_t f : flowing) {
            Flow& flow = flows_[f];
            const double end = end_of(flow);
            flow.bytes = end <= until * tie ? 0 : (end - until) * flow.rate;
            ends[f] = std::min(end, until);
        }
        std::erase_if(flowing, [&](std::uint32_t f) { return flows_[f].bytes == 0; });
        now = until;
    }
    finish_evenly(now, ends);
    return ends;
}

}  // namespace tilebound::manycore
