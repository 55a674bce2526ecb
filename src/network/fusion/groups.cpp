#include "network/fusion/groups.hpp"

#include <fmt/core.h>

#include "support/names.hpp"

namespace tilebound::network {
namespace {

/// Adds the lines of one stage to a group's tree.
class TreeWriter {
public:
    TreeWriter(const FusedStage& stage, FusedGroup& group)
        : stage_(stage),
          layout_(*stage.layout),
          plan_(layout_.plan()),
          graph_(layout_.buffers().graph()),
          group_(group) {}

    void run() {
        for (std::size_t v = 0; v < stage_.depths.size(); ++v) {
            const StageValue& value = layout_.values()[v];
            if (stays_whole(stage_.depths[v]) && graph_.uses(value.value).front().layer >= plan_.first) add_value(v, 0);
        }
        if (plan_.spread != nullptr) {
            add_loop(*plan_.spread, 0, fmt::format("divided among {} instances", plan_.instances));
            indent_ = 1;
        }
        add_body(plan_.first, plan_.end, 0);
    }

private:
    void add_body(std::size_t first, std::size_t end, std::size_t depth) {
        for (std::size_t v = 0; v < stage_.depths.size(); ++v) {
            if (std::cmp_equal(stage_.depths[v], depth)) add_value(v, depth);
        }
        for (std::size_t at = first; at < end;) {
            if (layout_.depth(at) == depth) {
                add_layer(at++, depth);
                continue;
            }
            const SharedAxis& axis = *plan_.loops[depth];
            const Count trips = layout_.trips(depth, axis.end - 1, stage_.steps);
            const Count rest = axis.sizes.back() % stage_.steps[depth];
            add_loop(axis, depth,
                     fmt::format("{} tiles of {}{}{}", trips, stage_.steps[depth],
                                 rest > 0 ? fmt::format(", the last of {}", rest) : "",
                                 axis.aligned ? "" : ", with halos kept"));
            const std::string cut = fmt::format("{} in {}", group_.tree.back().name, trips);
            group_.cut = group_.cut == "whole" ? cut : group_.cut + ", " + cut;
            add_body(axis.first, axis.end, depth + 1);
            at = axis.end;
        }
    }

    void add_loop(const SharedAxis& axis, std::size_t depth, const std::string& detail) {
        const Layer& last = graph_.layer(axis.end - 1);
        group_.tree.push_back({TreeLine::Kind::loop, indent_ + static_cast<Count>(depth),
                               fmt::format("{}.{}", last.name, last.problem.dimensions[axis.dimensions.back()].name),
                               detail});
    }

    void add_value(std::size_t v, std::size_t depth) {
        const StageValue& value = layout_.values()[v];
        const std::string& name = graph_.value(value.value).name;
        const auto moves = layout_.moves(value, stage_.depths[v], stage_.steps);
        std::vector<std::string> details{!moves ? "stays on the chip" : value.written ? "written out" : "read in"};
        if (stage_.depths[v] == steady) details.back() += " once for all repeats";
        if (!moves) group_.values.push_back(name);
        const double passes = moves ? real(std::max(moves->down, moves->up)) / value.words : 0;
        if (passes > 1) details.back() += fmt::format(" {:.3g} times", passes);
        if (value.split) details.emplace_back(value.softmax ? "running sums and softmax statistics" : "running sums");
        if (layout_.takes_over(v, stage_.depths)) details.emplace_back("in place of its operand");
        double bits = 0;
        for (std::size_t at = plan_.first; at < plan_.end; ++at)
            bits = std::max(bits, layout_.held_bits(value, stage_.depths[v], stage_.steps, at));
        group_.tree.push_back(
            {TreeLine::Kind::value, indent_ + static_cast<Count>(depth), name, joined(details), bits / 8});
    }

    void add_layer(std::size_t at, std::size_t depth) {
        std::vector<std::string> reads;
        std::vector<std::string> details;
        for (std::size_t t = 0; t < graph_.layer(at).operands.size(); ++t) {
            if (stage_.depths[layout_.value_of({at, t})] != fetched) continue;
            const std::string& name = graph_.value(graph_.operand({at, t}).value).name;
            if (graph_.tensor({at, t}).output) {
                details.push_back("writes out " + name);
            } else {
                reads.push_back(name);
            }
        }
        if (!reads.empty()) details.insert(details.begin(), "fetches " + joined(reads));
        if (layout_.skipping(at)) details.emplace_back("skips masked tiles");
        group_.tree.push_back(
            {TreeLine::Kind::layer, indent_ + static_cast<Count>(depth), graph_.layer(at).name, joined(details, "; ")});
    }

    const FusedStage& stage_;
    const StageLayout& layout_;
    const LoopPlan& plan_;
    const Graph& graph_;
    FusedGroup& group_;
    Count indent_ = 0;
};

}  // namespace

std::vector<FusedGroup> groups_of(const NetworkPlan& plan, const std::vector<LayerResult>& layers) {
    std::vector<FusedGroup> groups;
    std::size_t reach = 0;  // The end of the last group.
    for (const NetworkPlan::Leg& leg : plan.legs) {
        const FusedStage& stage = leg.stage->stage();
        const LoopPlan& own = stage.layout->plan();
        const Buffers& buffers = stage.layout->buffers();
        if (own.first >= reach) {
            if (!stage.is_tiled() && std::ranges::none_of(stage.depths, stays_whole)) continue;
            groups.push_back({.level = buffers.architecture().levels[own.level].name, .cut = "whole"});
        }
        reach = std::max(reach, own.end);
        for (std::size_t v = 0; v < stage.depths.size(); ++v) {
            if (stays_whole(stage.depths[v]))
                reach = std::max(reach, life_of(buffers.graph(), stage.layout->values()[v].value).end);
        }
        FusedGroup& group = groups.back();
        TreeWriter(stage, group).run();
        for (std::size_t at = own.first; at < own.end; ++at) {
            group.layers.push_back(at);
            group.occupancy = std::max(group.occupancy, layers[at].result.levels[own.level].occupancy);
        }
    }
    return groups;
}

}  // namespace tilebound::network
