#include "network/fusion/given.hpp"

#include <fmt/core.h>

#include <cmath>

#include "network/balance.hpp"
#include "support/names.hpp"

namespace tilebound::network {
namespace {

const std::string& dimension_name(const Graph& graph, const SharedAxis& axis) {
    return graph.layer(axis.end - 1).problem.dimensions[axis.dimensions.back()].name;
}

TiledLayers named_stage(const FusedStage& stage) {
    const LoopPlan& plan = stage.layout->plan();
    const Buffers& buffers = stage.layout->buffers();
    const Graph& graph = buffers.graph();
    TiledLayers tiled{graph.layer(plan.first).name, graph.layer(plan.end - 1).name,
                      buffers.architecture().levels[plan.level].name};
    for (std::size_t loop = 0; loop < plan.loops.size(); ++loop) {
        const SharedAxis& axis = *plan.loops[loop];
        tiled.loops.push_back({graph.layer(axis.first).name, graph.layer(axis.end - 1).name,
                               dimension_name(graph, axis), stage.steps[loop]});
    }
    for (std::size_t v = 0; v < stage.depths.size(); ++v) {
        const StageValue& value = stage.layout->values()[v];
        if (stage.depths[v] >= 0 && !value.inner)
            tiled.held.push_back({graph.value(value.value).name, stage.depths[v]});
    }
    if (plan.spread != nullptr) tiled.spread = dimension_name(graph, *plan.spread);
    return tiled;
}

/// From names to stages, with the reason why one cannot be.
class StageReader {
public:
    StageReader(const NetworkMapping& mapping, const Buffers& buffers, StageSpace& space,
                const LastingValues& lasting_values)
        : mapping_(mapping),
          buffers_(buffers),
          graph_(buffers.graph()),
          space_(space),
          lasting_(lasting_values),
          resident_(values_named(graph_, mapping.resident, mapping.place)) {
        for (std::size_t at = 0; at < graph_.size(); ++at) layer_names_.push_back(graph_.layer(at).name);
        for (const std::size_t value : resident_) {
            if (may_be_resident(buffers, value) && !std::ranges::binary_search(lasting_.values, value)) continue;
            throw MappingError(
                fmt::format("'{}' cannot be resident: several layers that run equally often must use it, "
                            "and the design must let each keep it in its buffer",
                            graph_.value(value).name),
                mapping.place);
        }
    }

    [[nodiscard]] std::size_t layer_named(const std::string& name, const Place& place) const {
        const auto found = std::ranges::find(layer_names_, name);
        if (found == layer_names_.end()) throw InputError(unknown_name("layer", name, layer_names_), place);
        return found - layer_names_.begin();
    }

    [[nodiscard]] std::vector<FusedStage> stages() {
        std::vector<const TiledLayers*> starting(graph_.size());
        std::vector<bool> taken(graph_.size());
        for (const TiledLayers& tiled : mapping_.tiled) {
            const auto [first, end] = range_of(tiled.first, tiled.last, tiled.place);
            starting[first] = &tiled;
            for (std::size_t at = first; at < end; ++at) {
                if (taken[at])
                    throw InputError(fmt::format("layer '{}' is tiled twice", layer_names_[at]), tiled.place);
                if (!run_together(graph_, first, at))
                    throw MappingError("tiled layers must run equally often, in one phase", tiled.place);
                taken[at] = true;
            }
        }
        std::vector<FusedStage> all;
        for (std::size_t at = 0; at < graph_.size(); at = all.back().layout->plan().end) {
            all.push_back(starting[at] != nullptr ? tiled_stage(*starting[at])
                                                  : among(at, at + 1, buffers_.main()).plain());
            check_room(all.back(), starting[at] != nullptr ? starting[at]->place : mapping_.place);
        }
        return all;
    }

private:
    [[nodiscard]] std::pair<std::size_t, std::size_t> range_of(const std::string& first, const std::string& last,
                                                               const Place& place) const {
        const std::pair range(layer_named(first, place), layer_named(last, place) + 1);
        if (range.first >= range.second)
            throw InputError(fmt::format("layer '{}' runs before '{}'", last, first), place);
        return range;
    }

    [[nodiscard]] StageSearch among(std::size_t first, std::size_t end, int level) {
        std::vector<std::size_t> during;
        for (const std::size_t value : resident_) {
            if (const ValueLife life = life_of(graph_, value); life.first < end && life.end > first)
                during.push_back(value);
        }
        if (level != buffers_.main() && !(during.empty() && lasting_.values.empty()))
            throw MappingError("values can be resident only around layers that are tiled in the same buffer",
                               mapping_.place);
        return stage_among(space_.whole(first, end, level), during, lasting_);
    }

    [[nodiscard]] const SharedAxis& axis_named(std::size_t first, std::size_t end, const std::string& name,
                                               const Place& place) {
        std::vector<std::string> possible;
        for (const SharedAxis& axis : space_.axes(first, end)) {
            if (dimension_name(graph_, axis) == name) return axis;
            possible.push_back(dimension_name(graph_, axis));
        }
        throw MappingError(fmt::format("the layers from '{}' to '{}' cannot share a loop over '{}'; {}",
                                       layer_names_[first], layer_names_[end - 1], name,
                                       possible.empty() ? "no dimension passes through them all"
                                                        : "they can over the last one's " + joined(possible)),
                           place);
    }

    [[nodiscard]] int level_of(const TiledLayers& tiled) const {
        if (tiled.level.empty()) return buffers_.main();
        const int level = resolve("level", buffers_.architecture().levels, tiled.level, tiled.place);
        if (level == buffers_.main() || std::ranges::count(buffers_.levels(), level) > 0) return level;
        throw MappingError(
            fmt::format("layers cannot be fused in '{}': that takes a bounded level, above which each has one instance",
                        tiled.level),
            tiled.place);
    }

    void add_loop(const SharedLoop& loop, const Place& place, LoopPlan& plan, Steps& steps) {
        const auto [first, end] = range_of(loop.first, loop.last, place);
        const SharedAxis& axis = axis_named(first, end, loop.dimension, place);
        const bool around_all = first == plan.first && end == plan.end;
        const SharedAxis* outer = plan.loops.empty() ? nullptr : plan.loops.back();
        const auto refuse = [&](const std::string& why) {
            throw MappingError(fmt::format("the loop over '{}' {}", loop.dimension, why), place);
        };
        if (plan.loops.size() == most_shared_loops)
            refuse(fmt::format("is beyond the limit of {} loops", most_shared_loops));
        if (outer == nullptr ? !around_all : first < outer->first || end > outer->end)
            refuse("must lie within the loop before it, and the first loop around all the layers");
        if ((outer != nullptr && !outer->aligned) || (!axis.aligned && !around_all))
            refuse("cannot stand here: a loop that moves a window is the last, and passes all the layers");
        if (std::ranges::any_of(plan.loops, [&, last = end - 1](const SharedAxis* other) {
                return other->dimension(last) == axis.dimensions.back();
            }))
            refuse("is the second over that dimension");
        const Count unit = &axis == plan.spread ? plan.instances : 1;
        const Count least = axis.aligned ? unit : divide_up(axis.sizes.back(), most_turns);
        if (loop.step < least || loop.step > axis.sizes.back() || loop.step % unit != 0)
            refuse(fmt::format("needs a step from {} to {}{}", least, axis.sizes.back(),
                               unit > 1 ? fmt::format(", and a multiple of {}", unit) : ""));
        steps[plan.loops.size()] = loop.step;
        plan.loops.push_back(&axis);
    }

    [[nodiscard]] FusedStage tiled_stage(const TiledLayers& tiled) {
        const auto [first, end] = range_of(tiled.first, tiled.last, tiled.place);
        LoopPlan plan{first, end, level_of(tiled)};
        if ((buffers_.architecture().levels[plan.level].instances > 1) == tiled.spread.empty())
            throw InputError("a level with several instances needs a 'spread', and no other has one", tiled.place);
        if (!tiled.spread.empty()) {
            plan.spread = &axis_named(first, end, tiled.spread, tiled.place);
            if (!space_.may_spread(*plan.spread))
                throw MappingError("instances cannot divide a sum or a window among them", tiled.place);
            plan.instances = space_.instances_for(plan.spread->sizes.back(), plan.level);
        }
        FusedStage stage = among(first, end, plan.level).plain();
        for (const SharedLoop& loop : tiled.loops) add_loop(loop, tiled.place, plan, stage.steps);
        stage.layout = &space_.make(std::move(plan));
        set_depths(tiled, stage);
        return stage;
    }

    void set_depths(const TiledLayers& tiled, FusedStage& stage) const {
        const std::vector<StageValue>& values = stage.layout->values();
        std::vector<std::string> names;
        for (std::size_t v = 0; v < values.size(); ++v) {
            names.push_back(graph_.value(values[v].value).name);
            if (values[v].inner && stage.depths[v] == fetched) stage.depths[v] = values[v].deepest;
        }
        for (const auto& [name, depth] : tiled.held) {
            const auto v = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
            if (v == names.size()) throw InputError(unknown_name("value of these layers", name, names), tiled.place);
            if (stage.depths[v] != fetched)
                throw InputError(fmt::format("'{}' is already in the level, so it needs no depth", name), tiled.place);
            if (depth < 0 || depth > values[v].deepest) {
                throw MappingError(values[v].deepest < 0
                                       ? fmt::format("'{}' cannot be held in this level", name)
                                       : fmt::format("'{}' needs a depth from 0 to {}", name, int{values[v].deepest}),
                                   tiled.place);
            }
            stage.depths[v] = static_cast<Depth>(depth);
        }
        for (std::size_t v = 0; v < values.size(); ++v) {
            if (values[v].softmax && stage.depths[v] == fetched)
                throw MappingError(
                    fmt::format("a loop cuts a softmax, so '{}' must be held, with its statistics", names[v]),
                    tiled.place);
        }
    }

    void check_room(const FusedStage& stage, const Place& place) const {
        const LoopPlan& plan = stage.layout->plan();
        std::vector<double> bits;
        stage.layout->room(stage.depths, stage.steps, bits);
        const auto most = std::ranges::max_element(bits);
        constexpr double rounding_error = 1e-12;
        if (*most <= stage.free_bits * (1 + rounding_error)) return;
        const double capacity = buffers_.capacity_bits(plan.level);
        throw MappingError(
            fmt::format("while layer '{}' runs, the values in '{}' take {:.0f} bytes, but it holds {:.0f}",
                        layer_names_[plan.first + (most - bits.begin())],
                        buffers_.architecture().levels[plan.level].name,
                        std::ceil((*most + capacity - stage.free_bits) / 8), capacity / 8),
            place);
    }

    const NetworkMapping& mapping_;
    const Buffers& buffers_;
    const Graph& graph_;
    StageSpace& space_;
    const LastingValues& lasting_;
    std::vector<std::size_t> resident_;
    std::vector<std::string> layer_names_;
};

std::string sizes_text(const std::vector<Dimension>& sizes) {
    std::vector<std::string> parts;
    parts.reserve(sizes.size());
    for (const auto& [name, size] : sizes) parts.push_back(fmt::format("{}={}", name, size));
    return joined(parts, " ");
}

}  // namespace

std::vector<std::size_t> values_named(const Graph& graph, const std::vector<std::string>& names, const Place& place) {
    std::set<std::size_t> values;
    for (const std::string& name : names) values.insert(resolve("value", graph.workload().values, name, place));
    return {values.begin(), values.end()};
}

NetworkMapping named_plan(const NetworkPlan& plan, const LastingValues& lasting_values) {
    NetworkMapping mapping;
    const Graph& graph = plan.legs.front().stage->stage().layout->buffers().graph();
    for (const std::size_t value : lasting_values.values) mapping.lasting.push_back(graph.value(value).name);
    std::set<std::size_t> seen;
    for (const NetworkPlan::Leg& leg : plan.legs) {
        const FusedStage& stage = leg.stage->stage();
        for (std::size_t v = 0; v < stage.depths.size(); ++v) {
            const std::size_t value = stage.layout->values()[v].value;
            if (stays_whole(stage.depths[v]) && seen.insert(value).second)
                mapping.resident.push_back(graph.value(value).name);
        }
        if (stage.is_tiled()) mapping.tiled.push_back(named_stage(stage));
        std::ranges::move(leg.stage->mappings(leg.option), std::back_inserter(mapping.tiles));
    }
    return mapping;
}

GivenPlan::GivenPlan(const NetworkMapping& mapping, const Buffers& buffers, StageSpace& space,
                     const LastingValues& lasting_values, Solver& solver) {
    StageReader reader(mapping, buffers, space, lasting_values);
    std::multimap<std::size_t, const TileMapping*> unused;
    for (const TileMapping& tile : mapping.tiles)
        unused.emplace(reader.layer_named(tile.layer, tile.mapping.place), &tile);
    std::vector<const Solution*> solutions;
    std::vector<Job> to_search;
    for (FusedStage& stage : reader.stages()) {
        for (const PricedStage::Part& part :
             stages_.emplace_back(std::make_unique<PricedStage>(std::move(stage)))->parts()) {
            auto [tile, end] = unused.equal_range(part.layer);
            while (tile != end && tile->second->sizes != part.job.problem.dimensions) ++tile;
            const bool given = tile != end && part.job.kind == Layer::Kind::mapped;
            solutions.push_back(given ? solver.price(part.job, tile->second->mapping) : nullptr);
            if (given) unused.erase(tile);
            if (!given) to_search.push_back(part.job);
        }
    }
    if (!unused.empty()) {
        const TileMapping& tile = *unused.begin()->second;
        throw InputError(
            fmt::format(
                "layer '{}' has no other tile of the sizes {} to map; remove this one, and its tiles are searched",
                tile.layer, sizes_text(tile.sizes)),
            tile.mapping.place);
    }
    const std::vector<const Solution*> searched = solver.solve(to_search);
    auto found = searched.begin();
    for (const Solution*& solution : solutions) solution = solution != nullptr ? solution : *found++;

    std::vector<Menu> menus;
    std::vector<Menu> floors;
    const Solution* const* next = solutions.data();
    for (const auto& stage : stages_) {
        stage->set_solutions(next);
        for (const PricedStage::Part& part : stage->parts()) {
            if (!(*next++)->options().empty()) continue;
            throw MappingError(
                fmt::format("the tile {} of layer '{}' has no mapping in the room that is left",
                            sizes_text(part.job.problem.dimensions), buffers.graph().layer(part.layer).name),
                mapping.place);
        }
        menus.push_back({stage->options()});
        const bool all_given = std::ranges::all_of(stage->parts(), [](const PricedStage::Part& part) {
            return part.solution->options().size() == 1 && part.solution->report().status == SearchStatus::optimal;
        });
        const PricedStage::Least least = stage->least();
        floors.push_back({all_given ? stage->options() : clipped(least.corners, 0, least.cycles)});
    }
    const Balance best = balance(menus, buffers.objective());
    plan_.total = best.total;
    plan_.bound = Ranking::value(buffers.objective(), balance(floors, buffers.objective()).total);
    for (std::size_t i = 0; i < stages_.size(); ++i)
        plan_.legs.push_back({stages_[i].get(), best.chosen[i], menus[i].options});
}

}  // namespace tilebound::network
