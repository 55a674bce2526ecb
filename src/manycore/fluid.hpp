// Flows that share resources at max-min fair rates, from one start or end to the next.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace tilebound::manycore {

class Fluid {
public:
    /// Without these, it is exact.
    struct Effort {
        double least_step = 0;  ///< Rates stay as they are for at least this long.
        /// In resources of flows, for each change of rates. What is left then moves at the pace of its busiest
        /// resource.
        double most_work = std::numeric_limits<double>::infinity();
    };

    /// Bytes a cycle, by resource. They may be infinite.
    explicit Fluid(std::vector<double> bandwidths) : bandwidths_(std::move(bandwidths)) {}

    void add(double start, double bytes, std::span<const std::uint32_t> resources,
             double most_rate = std::numeric_limits<double>::infinity());

    /// The time at which each flow ends, in the order in which they were added.
    [[nodiscard]] std::vector<double> drain(const Effort& effort) &&;

private:
    struct Flow {
        double start = 0;
        double bytes = 0;  ///< Still to go.
        std::size_t first = 0;
        std::size_t end = 0;  ///< Of its bounded resources, in `resources_`.
        double rate = 0;
    };

    [[nodiscard]] std::span<const std::uint32_t> resources_of(const Flow& flow) const {
        return std::span(resources_).subspan(flow.first, flow.end - flow.first);
    }
    /// Returns the work.
    double share(std::span<const std::uint32_t> flowing);
    void finish_evenly(double now, std::vector<double>& ends) const;

    std::vector<double> bandwidths_;
    std::vector<Flow> flows_;
    std::vector<std::uint32_t> resources_;
    // Scratch for `share`, by resource:
    std::vector<std::vector<std::uint32_t>> users_;
    std::vector<double> spare_;
    std::vector<double> rising_;
};

}  // namespace tilebound::manycore
