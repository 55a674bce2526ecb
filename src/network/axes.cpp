#include "network/axes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "support/names.hpp"

namespace tilebound::network {
namespace {

const Dimension& dimension_of(const Graph& graph, std::size_t layer, std::size_t dimension) {
    return graph.layer(layer).problem.dimensions[dimension];
}

/// The only rank of a tensor that holds the dimension.
std::optional<std::size_t> rank_with(const Tensor& tensor, const std::string& dimension) {
    const auto holds = [&](const Rank& rank) { return std::ranges::count(rank, dimension, &Term::dimension) > 0; };
    if (std::ranges::count_if(tensor.ranks, holds) != 1) return std::nullopt;
    return std::ranges::find_if(tensor.ranks, holds) - tensor.ranks.begin();
}

/// How a dimension moves forwards along an axis of a tensor's value.
struct AxisWalk {
    int axis = -1;
    RowWindow window{};
    bool aligned = false;
};

AxisWalk walk_of(const Graph& graph, Use use, std::size_t dimension) {
    const Dimension& walker = dimension_of(graph, use.layer, dimension);
    const Operand& operand = graph.operand(use);
    const auto rank = rank_with(graph.tensor(use), walker.name);
    if (!rank || operand.axes.empty()) return {};
    const auto [axis, offset] = operand.axes[*rank];
    if (axis < 0 || std::ranges::count(operand.axes, axis, &RankAxis::axis) != 1) return {};
    RowWindow window{.stride = 0, .offset = offset};
    const Problem& problem = graph.layer(use.layer).problem;
    for (const Term& term : graph.tensor(use).ranks[*rank]) {
        if (term.coefficient < 0) return {};
        if (term.dimension == walker.name) {
            window.stride += term.coefficient;
        } else {
            window.span += box_words(problem, {.ranks = {{term}}}) - 1;
        }
    }
    const bool whole = offset == 0 && walker.size == graph.value(operand.value).shape[axis];
    return {axis, window, whole && window.stride == 1 && window.span == 1};
}

/// Follows one dimension of the last layer through the values, first those between the layers and then those that they
/// share.
class AxisFinder {
public:
    AxisFinder(const Graph& graph, std::size_t first, std::size_t end) : graph_(graph), first_(first), end_(end) {
        std::map<std::size_t, Use> first_use;
        for (std::size_t at = first; at < end; ++at) {
            for (std::size_t t = 0; t < graph.layer(at).operands.size(); ++t) {
                const auto [known, added] = first_use.try_emplace(graph.operand({at, t}).value, Use{at, t});
                if (added || known->second.layer == at) continue;
                (graph.tensor(known->second).output ? inner_ : shared_).push_back({known->second, {at, t}});
            }
        }
    }

    [[nodiscard]] std::optional<SharedAxis> from(std::size_t last_dimension) {
        chosen_.assign(end_ - first_, std::nullopt);
        chosen_.back() = last_dimension;
        while (spread(inner_, false) || spread(shared_, true)) {
        }
        SharedAxis axis{first_, end_};
        for (std::size_t at = first_; at < end_; ++at) {
            const auto dimension = chosen_[at - first_];
            if (!dimension || !may_cut(at, *dimension)) return std::nullopt;
            axis.dimensions.push_back(*dimension);
            axis.sizes.push_back(dimension_of(graph_, at, *dimension).size);
        }
        for (const auto& [writer, reader] : inner_) {
            if (!meet(writer, axis.dimension(writer.layer), reader, axis.dimension(reader.layer), false))
                return std::nullopt;
            AxisWalk walk = walk_of(graph_, reader, axis.dimension(reader.layer));
            walk.window.writer = writer.layer;
            walk.window.reader = reader.layer;
            axis.windows.push_back(walk.window);
            axis.aligned = axis.aligned && walk.aligned;
        }
        for (std::size_t at = first_; at < end_ && !axis.aligned; ++at) {
            if (sums_over(graph_, at, axis.dimension(at))) return std::nullopt;
        }
        return axis;
    }

private:
    using UsePair = std::pair<Use, Use>;

    /// Whether two dimensions walk one axis of a value. Only a reader that slides along its output may have a window.
    [[nodiscard]] bool meet(Use early, std::size_t one, Use late, std::size_t other, bool only_aligned) const {
        const AxisWalk source = walk_of(graph_, early, one);
        const AxisWalk walk = walk_of(graph_, late, other);
        if (!source.aligned || source.axis != walk.axis) return false;
        return walk.aligned || (!only_aligned && walk.window.stride > 0 && !sums_over(graph_, late.layer, other));
    }

    /// Gives one more layer its dimension, if it can.
    bool spread(const std::vector<UsePair>& pairs, bool only_aligned) {
        for (auto pair = pairs.rbegin(); pair != pairs.rend(); ++pair) {
            const auto [early, late] = *pair;
            auto& one = chosen_[early.layer - first_];
            auto& other = chosen_[late.layer - first_];
            if (one.has_value() == other.has_value()) continue;
            const std::size_t choices = graph_.layer((one ? late : early).layer).problem.dimensions.size();
            for (std::size_t d = 0; d < choices; ++d) {
                if (!meet(early, one.value_or(d), late, other.value_or(d), only_aligned)) continue;
                (one ? other : one) = d;
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] bool may_cut(std::size_t at, std::size_t dimension) const {
        const Layer& layer = graph_.layer(at);
        const std::string& name = dimension_of(graph_, at, dimension).name;
        if (std::ranges::count(layer.uncut, name) > 0) return false;
        if (sums_over(graph_, at, dimension)) return layer.kind == Layer::Kind::mapped;
        const Tensor& output = graph_.tensor(graph_.output(at));
        const auto rank = rank_with(output, name);
        if (!rank || output.ranks[*rank].size() > 1) return false;
        if (name != layer.softmax) return true;
        const std::size_t shares = graph_.operand(graph_.output(at)).value;
        const std::vector<Use>& readers = graph_.readers(shares);
        if (graph_.value(shares).result || readers.size() != 1 || readers.front().layer >= end_) return false;
        const auto summed = chosen_[readers.front().layer - first_];
        return summed && sums_over(graph_, readers.front().layer, *summed);
    }

    const Graph& graph_;
    std::size_t first_;
    std::size_t end_;
    std::vector<UsePair> inner_;   ///< A writer and a reader.
    std::vector<UsePair> shared_;  ///< Two readers of a value from outside.
    std::vector<std::optional<std::size_t>> chosen_;
};

}  // namespace

Count SharedAxis::step(std::size_t layer, Count step) const {
    if (aligned) return step;
    const Count scale = std::max<Count>(1, std::llround(real(size(layer)) / real(sizes.back())));
    return std::min(size(layer), saturating_product(step, scale));
}

std::vector<SharedAxis> shared_axes(const Graph& graph, std::size_t first, std::size_t end) {
    AxisFinder finder(graph, first, end);
    std::vector<SharedAxis> found;
    const std::vector<Dimension>& dimensions = graph.layer(end - 1).problem.dimensions;
    for (std::size_t d = 0; d < dimensions.size(); ++d) {
        if (dimensions[d].size == 1) continue;
        if (auto axis = finder.from(d)) found.push_back(std::move(*axis));
    }
    return found;
}

int walked_axis(const Graph& graph, Use use, std::size_t dimension) {
    const AxisWalk walk = walk_of(graph, use, dimension);
    return walk.aligned ? walk.axis : -1;
}

bool sums_over(const Graph& graph, std::size_t layer, std::size_t dimension) {
    return !uses(graph.tensor(graph.output(layer)), dimension_of(graph, layer, dimension).name);
}

}  // namespace tilebound::network
