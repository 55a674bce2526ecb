// The `network_mapping` section: a schedule of a whole network. Whether it can run is not decided here.
#pragma once

#include "input/workload/network_design.hpp"
#include "tilebound/network_mapping.hpp"

namespace tilebound::input {

[[nodiscard]] std::optional<NetworkMapping> read_network_mapping(const Fields& top, const Workload& workload,
                                                                 const NetworkDesign& design, Reader& reader);

}  // namespace tilebound::input
