// The turns of layers along an axis with windows, and the rows that wait between them.
//
// No word is computed twice: the rows that a window still needs, its halo, stay until the last reader has passed them.
#pragma once

#include <vector>

#include "network/axes.hpp"

namespace tilebound::network {

/// Which layer has each turn. A layer's tiles run in order.
[[nodiscard]] std::vector<std::size_t> turns(const SharedAxis& axis, Count step);

/// By the layer that has its turn and by the writer, both from the axis's first: the most rows that are live.
using LiveRows = std::vector<std::vector<Count>>;
[[nodiscard]] LiveRows live_rows(const SharedAxis& axis, Count step);

}  // namespace tilebound::network
