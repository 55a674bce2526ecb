#include "network/fusion/stage_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "network/footprint.hpp"

namespace tilebound::network {
namespace {

using ValueSet = std::vector<std::size_t>;

/// The values that may be resident. The shortest-lived are *free*: each may stay or not, which doubles the nodes at
/// its borders. The next are *stacked*: once one stays, so do those that come while it lives.
struct ResidentCandidates {
    static constexpr int most_free = 4;
    static constexpr int most_stacked = 4;

    std::vector<ValueSet> starting;  ///< By their first layer.
    ValueSet stacked{};
    ValueSet crowded_out{};  ///< The stacked ones, and those that are no candidates for want of a place.

    explicit ResidentCandidates(std::size_t layers) : starting(layers) {}

    ResidentCandidates(const Buffers& buffers, const LastingValues& lasting_values) : starting(buffers.graph().size()) {
        const Graph& graph = buffers.graph();
        const double room = buffers.capacity_bits(buffers.main()) - lasting_values.bits;
        std::vector<std::array<std::size_t, 3>> lives;
        for (std::size_t value = 0; value < graph.workload().values.size(); ++value) {
            if (!may_be_resident(buffers, value) || buffers.whole_bits(value) > room ||
                std::ranges::binary_search(lasting_values.values, value))
                continue;
            const auto [first, end] = life_of(graph, value);
            lives.push_back({std::max<std::size_t>(1, end - 1 - first), first, value});
        }
        std::ranges::sort(lives);
        std::vector<int> live(graph.size());
        for (const auto [length, first, value] : lives) {
            const std::span<int> borders(&live[first], length);
            const int crowd = std::ranges::max(borders);
            if (crowd >= most_free) crowded_out.push_back(value);
            if (crowd == most_free + most_stacked) continue;
            if (crowd >= most_free) stacked.push_back(value);
            for (int& count : borders) ++count;
            starting[first].push_back(value);
        }
        std::ranges::sort(stacked);
    }

    /// Whether no stacked value that is born goes out while an older one stays.
    [[nodiscard]] bool allows(const ValueSet& before, const ValueSet& born, std::size_t staying) const {
        const auto is_stacked = [&](std::size_t value) { return std::ranges::binary_search(stacked, value); };
        bool any = std::ranges::any_of(before, is_stacked);
        for (std::size_t i = 0; i < born.size(); ++i) {
            const bool stays = ((staying >> i) & 1U) != 0;
            if (is_stacked(born[i]) && std::exchange(any, any || stays) && !stays) return false;
        }
        return true;
    }
};

/// Whether a value in the level crosses each border between the layers. If not, they are two shorter stages.
bool is_connected(const StageLayout& whole, const Depths& depths) {
    std::size_t reach = whole.plan().first;
    for (std::size_t v = 0; v < depths.size(); ++v) {
        const StageValue& value = whole.values()[v];
        if (depths[v] == undecided && value.deepest >= 0 && value.uses.front().layer <= reach)
            reach = std::max(reach, value.uses.back().layer);
    }
    return reach + 1 == whole.plan().end;
}

class GraphBuilder {
public:
    GraphBuilder(const Buffers& buffers, StageSpace& space, const LastingValues& lasting_values, bool fuse)
        : buffers_(buffers),
          graph_(buffers.graph()),
          space_(space),
          lasting_(lasting_values),
          fuse_(fuse),
          candidates_(fuse ? ResidentCandidates(buffers, lasting_values) : ResidentCandidates(graph_.size())),
          nodes_(graph_.size() + 1) {}

    StageGraph run() && {
        nodes_[0][{}] = 0;
        for (std::size_t first = 0; first < graph_.size(); ++first) {
            const std::size_t longest = fuse_ ? most_tiled_layers : 1;
            for (std::size_t end = first + 1; end <= std::min(graph_.size(), first + longest); ++end) {
                if (!run_together(graph_, first, end - 1)) break;
                if (end - first == 1 || !space_.axes(first, end).empty()) add_stages(first, end);
            }
        }
        made_.goal = node(graph_.size(), {});
        made_.crowded_out = std::move(candidates_.crowded_out);
        return std::move(made_);
    }

private:
    std::size_t node(std::size_t border, const ValueSet& values) {
        const auto [known, added] = nodes_[border].try_emplace(values, made_.nodes);
        if (added) ++made_.nodes;
        return known->second;
    }

    [[nodiscard]] bool outlives(std::size_t value, std::size_t end) const { return life_of(graph_, value).end > end; }

    void add_stages(std::size_t first, std::size_t end) {
        ValueSet born;
        for (std::size_t at = first; at < end; ++at)
            std::ranges::copy_if(candidates_.starting[at], std::back_inserter(born),
                                 [&](std::size_t value) { return outlives(value, end) || graph_.is_steady(value); });
        for (const auto& [before, from] : nodes_[first]) {
            for (std::size_t subset = 0; subset < std::size_t{1} << born.size(); ++subset) {
                if (!candidates_.allows(before, born, subset)) continue;
                ValueSet during = before;
                for (std::size_t i = 0; i < born.size(); ++i) {
                    if (((subset >> i) & 1U) != 0) during.push_back(born[i]);
                }
                std::ranges::sort(during);
                add_arc(space_.whole(first, end, buffers_.main()), from, during);
            }
        }
        for (const int level : buffers_.levels()) {
            if (level != buffers_.main() && end - first > 1 && lasting_.bits == 0)
                add_arc(space_.whole(first, end, level), node(first, {}), {});
        }
    }

    void add_arc(const StageLayout& whole, std::size_t from, ValueSet during) {
        const LoopPlan& plan = whole.plan();
        StageSearch search = stage_among(whole, during, lasting_);
        if (!is_connected(whole, search.depths())) return;
        whole.room(search.depths(), {}, room_);
        if (plan.end - plan.first == 1 && room_.front() > search.free_bits()) return;
        const bool alone = during.empty() && plan.end - plan.first == 1;
        std::erase_if(during, [&](std::size_t value) { return !outlives(value, plan.end); });
        if (search.free_bits() >= 0) made_.arcs.push_back({from, node(plan.end, during), std::move(search), alone});
    }

    const Buffers& buffers_;
    const Graph& graph_;
    StageSpace& space_;
    const LastingValues& lasting_;
    bool fuse_;
    ResidentCandidates candidates_;
    std::vector<std::map<ValueSet, std::size_t>> nodes_;
    std::vector<double> room_;
    StageGraph made_;
};

}  // namespace

bool run_together(const Graph& graph, std::size_t a, std::size_t b) {
    return graph.layer(a).repeats == graph.layer(b).repeats && graph.layer(a).phase == graph.layer(b).phase;
}

ValueLife life_of(const Graph& graph, std::size_t value) {
    ValueLife life{graph.uses(value).front().layer, graph.uses(value).back().layer + 1};
    if (!graph.is_steady(value)) return life;
    while (life.first > 0 && run_together(graph, life.first - 1, life.first)) --life.first;
    while (life.end < graph.size() && run_together(graph, life.end - 1, life.end)) ++life.end;
    return life;
}

bool may_be_resident(const Buffers& buffers, std::size_t value) {
    const Graph& graph = buffers.graph();
    const std::vector<Use>& uses = graph.uses(value);
    if (uses.empty() || (uses.front().layer == uses.back().layer && !graph.is_steady(value)) ||
        std::isinf(buffers.whole_bits(value)))
        return false;
    for (std::size_t at = uses.front().layer; at < uses.back().layer; ++at) {
        if (!run_together(graph, at, at + 1)) return false;
    }
    const Value& given = graph.value(value);
    return buffers.moves_words() || (graph.writer(value) && !given.result && given.kind != Value::Kind::cache);
}

LastingValues lasting_values(const Buffers& buffers, std::vector<std::size_t> values) {
    const Graph& graph = buffers.graph();
    std::erase_if(values, [&](std::size_t value) { return graph.uses(value).empty(); });
    std::ranges::sort(values);
    if (values.empty()) return {};
    if (buffers.main() == 0) throw MappingError("nothing can stay on the chip, since the design has no buffer for it");
    const std::string& level = buffers.architecture().levels[buffers.main()].name;
    double bits = 0;
    for (const std::size_t value : values) {
        if (std::isinf(buffers.whole_bits(value))) {
            throw MappingError(fmt::format("'{}' cannot stay on the chip, since the design has it bypass '{}'",
                                           graph.value(value).name, level));
        }
        bits += buffers.whole_bits(value) / real(words(graph.value(value))) * stored_words(graph, value);
    }
    if (bits > buffers.capacity_bits(buffers.main())) {
        throw MappingError(fmt::format("what is to stay on the chip takes {:.0f} bytes, but '{}' holds {:.0f}",
                                       std::ceil(bits / 8), level, buffers.capacity_bits(buffers.main()) / 8));
    }
    return {std::move(values), bits};
}

StageSearch stage_among(const StageLayout& whole, const std::vector<std::size_t>& resident_values,
                        const LastingValues& lasting_values) {
    double free_bits = whole.buffers().capacity_bits(whole.plan().level) - lasting_values.bits;
    Depths depths;
    for (const StageValue& value : whole.values())
        depths.push_back(std::ranges::binary_search(lasting_values.values, value.value) ? lasting : undecided);
    for (const std::size_t value : resident_values) {
        const auto used = std::ranges::find(whole.values(), value, &StageValue::value);
        const bool is_steady = whole.buffers().graph().is_steady(value);
        if (used == whole.values().end() || is_steady) free_bits -= whole.buffers().whole_bits(value);
        if (used != whole.values().end()) depths[used - whole.values().begin()] = is_steady ? steady : resident;
    }
    return {whole, std::move(depths), free_bits};
}

StageGraph stage_graph(const Buffers& buffers, StageSpace& space, const LastingValues& lasting_values, bool fuse) {
    return GraphBuilder(buffers, space, lasting_values, fuse).run();
}

}  // namespace tilebound::network
