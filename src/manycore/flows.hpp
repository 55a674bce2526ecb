// The messages that bring each part of a tensor to its cores. Each load is for parts of one byte.
#pragma once

#include "manycore/split.hpp"

namespace tilebound::manycore {

/// A part comes from the writers whose parts it overlaps, in proportion, by multicast to the cores that share it.
[[nodiscard]] NocLoad from_cores(Noc& noc, const Spread& written, const Spread& wanted);

/// Words are spread over all ports. With `local`, as for weights, a part that one chip wants is behind its ports.
[[nodiscard]] NocLoad from_memory(Noc& noc, std::span<const Endpoint> ports, const Spread& wanted, bool local);

/// The cores that share a part each write a share of it.
[[nodiscard]] NocLoad to_memory(Noc& noc, std::span<const Endpoint> ports, const Spread& written);

}  // namespace tilebound::manycore
