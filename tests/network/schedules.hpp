// Lists schedules by their names, with no regard for which of them could be the best.
#pragma once

#include <functional>

#include "network/axes.hpp"
#include "network/models.hpp"

namespace tilebound::testing {

using StepChoices = std::function<std::vector<Count>(Count size)>;

/// Every order of up to `most` loops around the layers, with a last one around some of them. Some cannot run.
inline std::vector<TiledLayers> all_loops(const network::Graph& graph, std::size_t first, std::size_t end,
                                          std::size_t most, const StepChoices& steps) {
    std::vector<TiledLayers> found{{graph.layer(first).name, graph.layer(end - 1).name}};
    for (std::size_t next = 0; next < found.size(); ++next) {
        const TiledLayers outer = found[next];
        const auto around_all = [&](const SharedLoop& loop) {
            return loop.first == outer.first && loop.last == outer.last;
        };
        if (outer.loops.size() == most || !std::ranges::all_of(outer.loops, around_all)) continue;
        for (std::size_t from = first; from < end; ++from) {
            for (std::size_t to = std::min(from + 2, first + 1 == end ? end : end + 1); to <= end; ++to) {
                if (outer.loops.empty() && to - from < end - first) continue;
                for (const network::SharedAxis& axis : shared_axes(graph, from, to)) {
                    const Layer& last = graph.layer(to - 1);
                    const auto repeats_it = [&](const SharedLoop& loop) {
                        return loop.dimension == last.problem.dimensions[axis.dimensions.back()].name;
                    };
                    if (std::ranges::any_of(outer.loops, repeats_it)) continue;
                    for (const Count step : steps(axis.sizes.back())) {
                        found.push_back(outer);
                        found.back().loops.push_back({graph.layer(from).name, last.name,
                                                      last.problem.dimensions[axis.dimensions.back()].name, step});
                    }
                }
            }
        }
    }
    found.erase(found.begin());
    return found;
}

/// The values that enter or leave the layers.
inline std::vector<std::string> outer_values(const network::Graph& graph, std::size_t first, std::size_t end) {
    std::vector<std::string> names;
    for (std::size_t value = 0; value < graph.workload().values.size(); ++value) {
        const auto inside = std::ranges::count_if(
            graph.uses(value), [&](network::Use use) { return first <= use.layer && use.layer < end; });
        const auto& writer = graph.writer(value);
        if (inside > 0 && !(inside > 1 && writer && writer->layer >= first)) names.push_back(graph.value(value).name);
    }
    return names;
}

/// Each of these values fetched, or held at each depth.
inline std::vector<TiledLayers> all_depths(const TiledLayers& loops, const std::vector<std::string>& values) {
    std::vector<TiledLayers> found{loops};
    for (const std::string& value : values) {
        for (std::size_t i = 0, without = found.size(); i < without; ++i) {
            for (Count depth = 0; depth <= std::ssize(loops.loops); ++depth) {
                found.push_back(found[i]);
                found.back().held.push_back({value, depth});
            }
        }
    }
    return found;
}

}  // namespace tilebound::testing
