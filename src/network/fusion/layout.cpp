#include "network/fusion/layout.hpp"

#include <algorithm>
#include <cmath>

#include "support/names.hpp"

namespace tilebound::network {

StageLayout::StageLayout(const Buffers& buffers, LoopPlan plan)
    : buffers_(buffers), graph_(buffers.graph()), plan_(std::move(plan)) {
    BitSet kinds;
    for (std::size_t at = plan_.first; at < plan_.end; ++at) {
        add_layer(at);
        kinds.add(static_cast<int>(graph_.layer(at).kind));
    }
    for (const SharedAxis* axis : plan_.loops)
        step_sizes_.emplace_back(axis->sizes.back(), axis == plan_.spread ? plan_.instances : 1, plan_.even);
    overlaps_ = kinds.several() && buffers.overlaps(plan_.level);
    for (StageValue& value : values_) place(value);
    for (std::size_t at = plan_.first; at < plan_.end; ++at) {
        find_statistics(at);
        find_overwrites(at);
    }
    for (StageValue& value : values_) list_choices(value);
}

void StageLayout::add_layer(std::size_t at) {
    const Layer& layer = graph_.layer(at);
    StageLayer& added = layers_.emplace_back();
    std::optional<std::size_t> queries;
    std::optional<std::size_t> keys;
    for (; added.depth < plan_.loops.size() && plan_.loops[added.depth]->passes(at); ++added.depth) {
        const SharedAxis& axis = *plan_.loops[added.depth];
        const std::string& name = layer.problem.dimensions[axis.dimension(at)].name;
        if (layer.mask && axis.aligned && name == layer.mask->queries) queries = added.depth;
        if (layer.mask && axis.aligned && name == layer.mask->keys) keys = added.depth;
    }
    if (queries && keys) added.skipping = {MaskShape(layer), *queries, *keys};
    for (std::size_t t = 0; t < layer.operands.size(); ++t) {
        const auto known = std::ranges::find(values_, layer.operands[t].value, &StageValue::value);
        added.values.push_back(known - values_.begin());
        (known == values_.end() ? values_.emplace_back(StageValue{layer.operands[t].value}) : *known)
            .uses.push_back({at, t});
    }
}

std::optional<bool> StageLayout::cuts(const SharedAxis& axis, const StageValue& value) const {
    const auto ranks_with_it = [&](Use use) {
        const std::string& name = graph_.layer(use.layer).problem.dimensions[axis.dimension(use.layer)].name;
        std::vector<Rank> ranks;
        std::ranges::copy_if(graph_.tensor(use).ranks, std::back_inserter(ranks),
                             [&](const Rank& rank) { return std::ranges::count(rank, name, &Term::dimension) > 0; });
        return ranks;
    };
    if (value.inner) return true;
    if (!axis.aligned) return std::nullopt;
    if (std::ranges::all_of(value.uses, [&](Use use) { return ranks_with_it(use).empty(); })) return false;
    if (value.uses.size() == 1) {
        const std::vector<Rank> ranks = ranks_with_it(value.uses.front());
        const bool plain = ranks.size() == 1 && ranks[0].size() == 1 && std::abs(ranks[0][0].coefficient) == 1;
        return plain ? std::optional(true) : std::nullopt;
    }
    const auto walked = [&](Use use) { return walked_axis(graph_, use, axis.dimension(use.layer)); };
    const int first = walked(value.uses.front());
    const bool alike = first >= 0 && std::ranges::all_of(value.uses, [&](Use use) { return walked(use) == first; });
    return alike ? std::optional(true) : std::nullopt;
}

void StageLayout::place(StageValue& value) const {
    const Use first = value.uses.front();
    const Value& given = graph_.value(value.value);
    const std::vector<Use>& readers = graph_.readers(value.value);
    value.written = graph_.tensor(first).output;
    value.exported = value.written && (given.result || given.kind == Value::Kind::cache || readers.empty() ||
                                       readers.back().layer >= plan_.end);
    value.words = real(words(given));
    if (value.uses.size() == 1 && !value.written)
        value.words = std::min(value.words, real(box_words(graph_.layer(first.layer).problem, graph_.tensor(first))));
    bool keepable = true;
    std::size_t common = plan_.loops.size();
    for (const Use use : value.uses) {
        keepable = keepable && buffers_.tensor(use, plan_.level).may_keep;
        value.bits = std::max(value.bits, buffers_.tensor(use, plan_.level).bits);
        common = std::min(common, depth(use.layer));
    }
    for (std::size_t loop = 0; value.written && loop < depth(first.layer); ++loop)
        value.split = value.split || sums_over(graph_, first.layer, plan_.loops[loop]->dimension(first.layer));
    if (value.split) value.bits = std::max(value.bits, buffers_.tensor(first, plan_.level).sum_bits);
    value.inner = keepable && value.written && value.uses.size() > 1 && (buffers_.moves_words() || !value.exported);
    const std::optional<bool> divided = plan_.spread != nullptr ? cuts(*plan_.spread, value) : false;
    if (!value.inner && !(keepable && divided && buffers_.moves_words())) return;
    value.divided = divided.value();
    for (value.deepest = 0; std::cmp_less(value.deepest, common); ++value.deepest) {
        const std::optional<bool> cut = cuts(*plan_.loops[value.deepest], value);
        if (!cut) break;
        if (*cut) value.cut_by.add(value.deepest);
    }
}

void StageLayout::find_statistics(std::size_t softmax) {
    const Layer& layer = graph_.layer(softmax);
    for (std::size_t loop = 0; loop < depth(softmax); ++loop) {
        const Dimension& cut = layer.problem.dimensions[plan_.loops[loop]->dimension(softmax)];
        if (cut.name != layer.softmax) continue;
        const StageValue& shares = values_[value_of(graph_.output(softmax))];
        StageValue& sums = values_[value_of(graph_.output(shares.uses.back().layer))];
        sums.statistics = 2 * shares.words / real(cut.size) / sums.words;
        sums.softmax = softmax;
    }
}

void StageLayout::find_overwrites(std::size_t layer) {
    const Layer& given = graph_.layer(layer);
    const Use output = graph_.output(layer);
    StageValue& written = values_[value_of(output)];
    for (std::size_t t = 0; t < given.operands.size() && given.kind == Layer::Kind::streamed && !has_halos(); ++t) {
        const StageValue& read = values_[value_of({layer, t})];
        const auto in_layer = std::ranges::count(read.uses, layer, &Use::layer);
        if (t != output.tensor && in_layer == 1 && graph_.tensor({layer, t}).ranks == graph_.tensor(output).ranks &&
            read.words == written.words && read.bits >= written.bits && read.divided == written.divided)
            written.overwrites.push_back(value_of({layer, t}));
    }
}

// Below a loop that cuts it, a value takes less room for the same traffic. Above one that does not, it moves less and
// takes the same room, though perhaps while more layers run.
void StageLayout::list_choices(StageValue& value) const {
    if (value.inner) {
        value.choices = {value.deepest};
        return;
    }
    const auto lives_less = [&](Depth depth) {
        return plan_.loops[depth]->end - plan_.loops[depth]->first < plan_.end - plan_.first;
    };
    for (Depth depth = 0; depth <= value.deepest; ++depth) {
        const bool beaten =
            depth < value.deepest &&
            (value.cut_by.has(depth) || (depth > 0 && !value.cut_by.has(depth - 1) && !lives_less(depth)));
        if (!beaten) value.choices.push_back(depth);
    }
    if (!value.softmax) value.choices.push_back(fetched);
}

const StageLayout::Skipping* StageLayout::skipping(const StageValue& value, std::size_t depth) const {
    const std::optional<Skipping>& first = skipping(value.uses.front().layer);
    if (!first || std::max(first->queries, first->keys) >= depth) return nullptr;
    const auto rule = [&](Use use) {
        const std::optional<Skipping>& own = skipping(use.layer);
        const Mask mask = graph_.layer(use.layer).mask.value_or(Mask());
        return std::tuple(own ? own->queries : depth, own ? own->keys : depth, mask.past, mask.window,
                          mask.rows_per_query);
    };
    const bool alike = std::ranges::all_of(value.uses, [&](Use use) { return rule(use) == rule(value.uses.front()); });
    return alike ? &*first : nullptr;
}

std::vector<TileClass> StageLayout::tiles(std::size_t layer, std::size_t depth, const Steps& steps,
                                          const Skipping* skipped) const {
    TileClass whole;
    for (const Dimension& dimension : graph_.layer(layer).problem.dimensions) whole.sizes.push_back(dimension.size);
    const TileCounts live =
        skipped != nullptr ? skipped->mask.live_tiles(steps[skipped->queries], steps[skipped->keys]) : TileCounts();
    std::vector<TileClass> classes;
    for (std::size_t edges = 0; edges < std::size_t{1} << depth; ++edges) {
        const auto at_edge = [&](std::size_t loop) { return (edges >> loop) & 1U; };
        TileClass made = whole;
        if (skipped != nullptr) made.runs = live[at_edge(skipped->queries)][at_edge(skipped->keys)];
        for (std::size_t loop = 0; loop < depth; ++loop) {
            const SharedAxis& axis = *plan_.loops[loop];
            const Count step = axis.step(layer, steps[loop]);
            const Count size = made.sizes[axis.dimension(layer)] = at_edge(loop) != 0 ? axis.size(layer) % step : step;
            const bool counted = skipped != nullptr && (loop == skipped->queries || loop == skipped->keys);
            made.runs *= size == 0 ? 0 : counted || at_edge(loop) != 0 ? 1 : axis.size(layer) / step;
        }
        if (made.runs > 0) classes.push_back(std::move(made));
    }
    return classes;
}

double StageLayout::held_bits(const StageValue& value, Depth depth, const Steps& steps, std::size_t layer) const {
    const std::size_t owner = value.uses.front().layer;
    double words = value.words;
    if (stays_whole(depth))
        return std::max(buffers_.whole_bits(value.value), words * (1 + value.statistics) * value.bits);
    for (const int loop : value.cut_by& BitSet::first(std::max<int>(depth, 0))) {
        const SharedAxis& axis = *plan_.loops[loop];
        Count rows = steps[loop];
        if (!axis.aligned) {
            const auto [known, added] = live_rows_.try_emplace(rows);
            if (added) known->second = live_rows(axis, rows);
            rows = known->second[layer - plan_.first][owner - plan_.first];
        }
        words = words / real(axis.size(owner)) * real(rows);
    }
    return words * (1 + value.statistics) * value.bits / real(value.divided ? plan_.instances : 1);
}

std::pair<std::size_t, std::size_t> StageLayout::live(const StageValue& value, Depth depth) const {
    if (depth == resident || has_halos()) return {plan_.first, plan_.end};
    const std::size_t first = value.uses.front().layer;
    const std::size_t last = value.uses.back().layer;
    return {std::cmp_greater(this->depth(first), depth) ? plan_.loops[depth]->first : first,
            std::cmp_greater(this->depth(last), depth) ? plan_.loops[depth]->end : last + 1};
}

bool StageLayout::takes_over(std::size_t value, const Depths& depths) const {
    const std::size_t layer = values_[value].uses.front().layer;
    const Depth own = depths[value];
    if (own == resident ? !plan_.loops.empty() : std::cmp_not_equal(own, depth(layer))) return false;
    return std::ranges::any_of(values_[value].overwrites, [&](std::size_t read) {
        const std::vector<Use>& later = own == resident ? graph_.readers(values_[read].value) : values_[read].uses;
        return depths[read] == own && later.back().layer == layer;
    });
}

void StageLayout::room(const Depths& depths, const Steps& steps, std::vector<double>& bits) const {
    bits.assign(layers_.size(), 0);
    for (std::size_t v = 0; v < values_.size(); ++v) {
        if (depths[v] < 0 && depths[v] != resident) continue;
        const auto [first, end] = live(values_[v], depths[v]);
        double taken = held_bits(values_[v], depths[v], steps, first);
        for (std::size_t at = first + (takes_over(v, depths) ? 1 : 0); at < end; ++at) {
            if (has_halos()) taken = held_bits(values_[v], depths[v], steps, at);
            bits[at - plan_.first] += taken;
        }
    }
}

bool StageLayout::moves_whole(const StageValue& value) const {
    const Value& given = graph_.value(value.value);
    if (value.written) return given.result || given.kind == Value::Kind::cache;
    return graph_.uses(value.value).front().layer >= plan_.first;
}

std::optional<Moves> StageLayout::moves(const StageValue& value, Depth depth, const Steps& steps) const {
    const Use owner = value.uses.front();
    const Value& given = graph_.value(value.value);
    const bool whole = stays_whole(depth);
    const bool loads = !value.written;
    if (whole ? !moves_whole(value) : depth < 0 || !(loads || value.exported)) return std::nullopt;

    const std::size_t above = whole ? 0 : static_cast<std::size_t>(depth);
    const std::vector<TileClass> classes = tiles(owner.layer, above, steps, skipping(value, above));
    Moves moves{owner.tensor, 0, 0, 0, 0, classes.front().sizes, plan_.instances, value.divided};
    const double all = whole ? real(words(given)) : value.words;
    double visits = 0;
    for (const TileClass& alike : classes) {
        double words = all;
        for (const int loop : value.cut_by& BitSet::first(static_cast<int>(above))) {
            const SharedAxis& axis = *plan_.loops[loop];
            words = words / real(axis.size(owner.layer)) * real(alike.sizes[axis.dimension(owner.layer)]);
        }
        visits += words * real(alike.runs);
        moves.tiles += alike.runs;
    }
    // A sum that leaves unfinished comes back, and its statistics go with it.
    const Count spilled = std::llround(std::max(0.0, visits - all) * (1 + value.statistics));
    moves.down = loads ? std::llround(visits) : spilled;
    moves.finished = loads ? 0 : std::llround(std::min(visits, all));
    moves.up = loads ? 0 : spilled + moves.finished;
    return moves;
}

}  // namespace tilebound::network
