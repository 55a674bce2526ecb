#include "network/fusion/stage_bound.hpp"

#include <cmath>
#include <limits>

namespace tilebound::network {
namespace {

constexpr double unreachable = std::numeric_limits<double>::infinity();

}  // namespace

bool StageBound::fits(const StageBox& box, const Steps& steps, double free_bits) const {
    constexpr double rounding_error = 1e-12;
    box.layout->room(box.depths, steps, room_);
    const LoopPlan& plan = box.layout->plan();
    for (std::size_t v = 0; v < box.depths.size(); ++v) {
        if (box.depths[v] != fetched) continue;
        for (const Use use : box.layout->values()[v].uses) {
            const TensorAtLevel& tensor = buffers_.tensor(use, plan.level);
            if (tensor.must_keep && graph_.layer(use.layer).kind == Layer::Kind::mapped)
                room_[use.layer - plan.first] += tensor.bits;
        }
    }
    return std::ranges::max(room_) <= free_bits * (1 + rounding_error);
}

// The room grows in a straight line with each step.
void StageBound::drop_large_steps(StageBox& box, double free_bits) const {
    other_room_ = room_;
    for (std::size_t loop = 0; loop < box.layout->plan().loops.size(); ++loop) {
        Steps steps = box.least;
        steps[loop] = box.most[loop];
        if (box.least[loop] == box.most[loop] || fits(box, steps, free_bits)) continue;
        double share = 1;
        for (std::size_t i = 0; i < room_.size(); ++i) {
            if (room_[i] > free_bits)
                share = std::min(share, (free_bits - other_room_[i]) / (room_[i] - other_room_[i]));
        }
        constexpr double rounding_error = 1e-6;
        box.most[loop] =
            box.least[loop] +
            static_cast<Count>(std::max(0.0, share) * real(box.most[loop] - box.least[loop]) + rounding_error);
    }
}

bool StageBound::narrow(StageBox& box, double free_bits) const {
    least_words_.assign(box.depths.size(), 0);
    if (!fits(box, box.least, free_bits)) return false;
    drop_large_steps(box, free_bits);
    const LoopPlan& plan = box.layout->plan();
    for (std::size_t loop = 0; loop < plan.loops.size(); ++loop)
        box.most[loop] = box.layout->step_sizes(loop).at_most(box.most[loop]);
    for (std::size_t v = 0; v < box.depths.size(); ++v) {
        if (box.depths[v] != undecided) continue;
        const StageValue& value = box.layout->values()[v];
        Depths fitting;
        least_words_[v] = unreachable;
        for (const Depth depth : value.choices) {
            box.depths[v] = depth;
            if (!fits(box, box.least, free_bits)) continue;
            fitting.push_back(depth);
            double words = depth == fetched ? 0 : held_words(box, value, depth);
            for (const Use use : value.uses) words += depth == fetched ? box.touched(use) : 0;
            least_words_[v] = std::min(least_words_[v], words);
        }
        if (fitting.empty()) return false;
        box.depths[v] = fitting.size() == 1 ? fitting.front() : undecided;
    }
    box.floor = floor_of(box, free_bits);
    return box.floor.least[CostFloor::cycles] < unreachable;
}

CostFloor StageBound::for_any_loops(const StageLayout& layout, const Depths& depths) const {
    const StageBox box{.layout = &layout, .depths = depths};
    least_words_.clear();
    for (const StageValue& value : layout.values()) {
        double words = value.words;
        for (const Use use : value.uses) {
            const Layer& layer = graph_.layer(use.layer);
            const double share = layer.mask && layer.kind == Layer::Kind::mapped ? MaskShape(layer).density() : 1;
            words = std::min(words, buffers_.tensor(use, layout.plan().level).touched * share);
        }
        least_words_.push_back(words);
    }
    return floor_of(box, std::nullopt);
}

void StageBound::raise(StageBox& box, double free_bits, const std::vector<LayerBound::SearchedTiles>& searched) const {
    box.floor.raise_to(floor_of(box, free_bits, searched));
}

double StageBound::held_words(const StageBox& box, const StageValue& value, Depth depth) {
    const StageLayout::Skipping* skipping = box.layout->skipping(value, static_cast<std::size_t>(depth));
    double words = value.words * (skipping != nullptr ? box.covered(*skipping) : 1);
    for (const int loop : BitSet::first(depth) - value.cut_by)
        words *= box.passes(value.uses.front().layer, loop, skipping);
    return words;
}

void StageBound::add_moves(const StageBox& box, std::size_t v, OuterTraffic& traffic) const {
    const StageValue& value = box.layout->values()[v];
    const TensorAtLevel& tensor = buffers_.tensor(value.uses.front(), box.layout->plan().level);
    double words = 0;
    if (box.depths[v] == resident) {
        if (box.layout->moves_whole(value)) words = real(network::words(graph_.value(value.value)));
    } else if (!value.written || value.exported) {
        words = held_words(box, value, box.depths[v]);
    }
    const double spilled = value.split ? std::max(0.0, words - value.words) * (1 + value.statistics) : 0;
    if (value.written) {
        words = std::min(words, value.words);
        traffic.add(tensor.up.held, words + spilled * tensor.spill);
    }
    traffic.add(tensor.down.held, value.written ? spilled * tensor.spill : words);
    traffic.words += words + 2 * spilled;
}

// It is priced at the cheaper of being held and being fetched.
void StageBound::add_undecided(const StageBox& box, std::size_t v, OuterTraffic& traffic) const {
    const StageValue& value = box.layout->values()[v];
    if (value.written && !value.exported) return;
    std::optional<WordCost> cheapest;
    for (const Use use : value.uses) {
        const TensorAtLevel& tensor = buffers_.tensor(use, box.layout->plan().level);
        const WordCost& cost = (value.written ? tensor.up : tensor.down).fetched;
        cheapest = cheaper(cheapest.value_or(cost), cost);
    }
    traffic.add(*cheapest, least_words_[v]);
    if (std::ranges::all_of(value.uses,
                            [&](Use use) { return buffers_.tensor(use, box.layout->plan().level).may_keep; }))
        traffic.words += buffers_.moves_words() ? least_words_[v] : 0;
}

CostFloor StageBound::floor_of(const StageBox& box, std::optional<double> free_bits,
                               const std::vector<LayerBound::SearchedTiles>& searched) const {
    const StageLayout& layout = *box.layout;
    const bool any_loops = !free_bits;
    layout.room(box.depths, box.least, room_);
    const LoopPlan& plan = layout.plan();
    OuterTraffic moves;
    CostFloor streamed;
    double inner_ports = 0;
    for (std::size_t v = 0; v < box.depths.size(); ++v) {
        if (box.depths[v] == undecided) add_undecided(box, v, moves);
        if (box.depths[v] >= 0 || box.depths[v] == resident) add_moves(box, v, moves);
        const StageValue& value = layout.values()[v];
        if (!value.softmax) continue;
        const Use sums = value.uses.front();
        const VectorLanes lanes = lanes_of(buffers_.alone(*value.softmax).job(), buffers_.architecture());
        const double words = box.touched(sums) * (1 + value.statistics);
        const LayerAtLevel& facts = buffers_.layer(sums.layer, plan.level);
        streamed.add(words * (lanes.operation_pj + facts.rescale_pj),
                     words * std::max(1 / lanes.rate, facts.rescale_cycles / real(plan.instances)), prices());
    }
    CostFloor total;
    double turns = unreachable;
    for (std::size_t at = plan.first; at < plan.end; ++at) {
        const Layer& layer = graph_.layer(at);
        const bool mapped = layer.kind == Layer::Kind::mapped;
        double share = 1;
        if (mapped && layer.mask && any_loops) share = MaskShape(layer).density();
        if (mapped && layout.skipping(at)) share = box.covered(*layout.skipping(at));
        const std::size_t i = at - plan.first;
        (mapped ? total : streamed)
            .add(layers_.of(box, at, share, free_bits.value_or(unreachable) - room_[i],
                            searched.empty() ? LayerBound::SearchedTiles() : searched[i], moves.cost.ports),
                 1);
        inner_ports += layers_.port_cycles(at, plan.level) * share;
        double tiles = 1;
        for (std::size_t loop = 0; loop < layout.depth(at); ++loop) tiles *= real(layout.trips(loop, at, box.least));
        if (!any_loops) turns = std::min(turns, tiles);
    }
    const double vector_cycles = streamed.least[CostFloor::cycles];
    const double behind_vector = vector_cycles + total.least[CostFloor::cycles] / turns;
    total.add(streamed.least[CostFloor::dynamic_energy], layout.overlaps() ? vector_cycles / turns : vector_cycles,
              prices());
    if (layout.overlaps()) total.stretch_to(behind_vector, prices());
    total.add(moves.cost.energy_pj, moves.cost.stall, prices());
    total.stretch_to(std::max(inner_ports, std::ranges::max(moves.cost.ports)), prices());
    total.least[CostFloor::accesses] += streamed.least[CostFloor::accesses] + moves.words;
    return CostFloor().add(total, real(graph_.layer(plan.first).repeats));
}

}  // namespace tilebound::network
