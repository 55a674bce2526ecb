// One run of a layer, or of a part of it, with all that decides its cost.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arch/precision.hpp"
#include "mapping/design.hpp"
#include "network/graph.hpp"
#include "tilebound/result.hpp"
#include "tilebound/spec.hpp"

namespace tilebound::network {

/// A dimension that the instances of a level divide evenly among them.
struct JobSpread {
    std::size_t dimension = 0;
    Count instances = 1;
};

struct Job {
    /// All but the first give lower bounds for the layer in any fused group at the job's level.
    enum class Measure {
        cost,
        unlimited,       ///< With unlimited room, and no port time for what need not pass through the level.
        dynamic_energy,  ///< The same, for the least energy without `idle_pj`.
        port_time,       ///< The same, for the least time of the level's ports.
    };

    Layer::Kind kind = Layer::Kind::mapped;
    Problem problem{};
    TensorFormats formats{};
    std::vector<Count> words{};  ///< Of each tensor, without padding.
    std::vector<std::optional<Density>> densities{};
    Count operations = 0;  ///< For the vector unit.
    std::string unit{};
    std::optional<int> level{};  ///< The buffer, if it is not the design's.
    /// The tensors that live in the buffer, in room that is set aside for them, and never go above it.
    BitSet resident{};
    std::optional<Count> room{};     ///< The words of the buffer that are left for the others; all unless given.
    bool reduced_elsewhere = false;  ///< Other cores add to its sums once they leave the buffer.
    bool accumulates = false;        ///< It adds to the sums that other tiles leave in the output's outermost keeper.
    std::optional<JobSpread> spread{};
    double cache_share = 1;  ///< Of each cache, which it shares with the layer's other tiles.
    Measure measure = Measure::cost;
    bool inside_only = false;  ///< For a bound: the outermost level costs nothing.
    bool at_hand = false;      ///< It fetches nothing through the buffer, so all its loops are at or below that.

    /// Equal for jobs of equal cost.
    [[nodiscard]] std::string key() const;
};

[[nodiscard]] TensorFormats formats_of(const Graph& graph, std::size_t layer);

/// `part` is the layer's problem, perhaps with smaller sizes. It stands for the share `covered` of the layer's
/// operations, of which a streamed layer does only those that its mask leaves.
[[nodiscard]] Job job_of(const Graph& graph, std::size_t layer, Problem part, double covered = 1);

/// To three significant bits, so that layers which differ only a little in their room share one search.
[[nodiscard]] Count rounded_down(Count words);

/// Where whole values wait between layers: the largest bounded level, below the outermost, that has one instance.
[[nodiscard]] std::optional<int> buffer_of(const Architecture& architecture);

/// What a design leaks in a cycle whatever runs: its other components, and its levels that have one instance.
[[nodiscard]] double idle_pj(const Architecture& architecture);

/// Sets the spec's number formats, capacity and constraints as the job has them, and returns its design.
[[nodiscard]] Design apply(const Job& job, Spec& spec, Counting reported = Counting::exact);

}  // namespace tilebound::network
