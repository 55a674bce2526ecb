// All schedules of a network, as the paths of a graph. A node is a border between two layers with the values that are
// resident across it, so partial schedules join where those agree. An arc is a stage.
#pragma once

#include <vector>

#include "network/fusion/stage_search.hpp"

namespace tilebound::network {

/// The values that stay in the buffer from one run to the next.
struct LastingValues {
    std::vector<std::size_t> values{};  ///< Ascending.
    double bits = 0;
};

/// Throws MappingError if the buffer cannot hold them.
[[nodiscard]] LastingValues lasting_values(const Buffers& buffers, std::vector<std::size_t> values);

/// Whether two layers run equally often in the same phase, as fused ones must.
[[nodiscard]] bool run_together(const Graph& graph, std::size_t a, std::size_t b);

/// The layers during which a resident value takes room: from its first use to its last, or for a steady one all that
/// repeat with its readers.
struct ValueLife {
    std::size_t first = 0;
    std::size_t end = 0;
};
[[nodiscard]] ValueLife life_of(const Graph& graph, std::size_t value);

/// Whether it could stay whole in the main buffer for its life.
[[nodiscard]] bool may_be_resident(const Buffers& buffers, std::size_t value);

/// The stage of these layers while these values are resident, whether it uses them or not.
[[nodiscard]] StageSearch stage_among(const StageLayout& whole, const std::vector<std::size_t>& resident_values,
                                      const LastingValues& lasting_values);

struct StageGraph {
    struct Arc {
        std::size_t from = 0;
        std::size_t to = 0;
        StageSearch search;
        bool alone = false;  ///< One layer with nothing resident, so part of a schedule without fusion.
    };

    std::size_t nodes = 1;
    std::size_t goal = 0;
    std::vector<Arc> arcs{};  ///< By their first layer.
    /// Where many values are live at once, these are not tried in every combination with the others.
    std::vector<std::size_t> crowded_out{};
};

[[nodiscard]] StageGraph stage_graph(const Buffers& buffers, StageSpace& space, const LastingValues& lasting_values,
                                     bool fuse);

}  // namespace tilebound::network
