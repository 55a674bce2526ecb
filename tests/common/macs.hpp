// The work of a workload, from its sizes alone.
#pragma once

#include <cstdint>

#include "tilebound/workload.hpp"

namespace tilebound {

inline std::int64_t macs(const Workload& workload) {
    std::int64_t all = 0;
    for (const Layer& layer : workload.layers) {
        std::int64_t each = layer.kind == Layer::Kind::mapped ? layer.repeats : 0;
        for (const Dimension& dimension : layer.problem.dimensions) each *= dimension.size;
        all += each;
    }
    return all;
}

}  // namespace tilebound
