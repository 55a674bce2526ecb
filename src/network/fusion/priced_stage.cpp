#include "network/fusion/priced_stage.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "energy/pricing.hpp"
#include "network/balance.hpp"
#include "network/results.hpp"

namespace tilebound::network {
namespace {

double all_words(const Problem& problem) {
    double words = 0;
    for (const Tensor& tensor : problem.tensors) words += real(box_words(problem, tensor));
    return words;
}

bool is_held(Depth depth) { return depth != fetched; }

}  // namespace

PricedStage::PricedStage(FusedStage stage)
    : stage_(std::move(stage)), layout_(*stage_.layout), plan_(layout_.plan()), graph_(layout_.buffers().graph()) {
    layout_.room(stage_.depths, stage_.steps, held_bits_);
    for (std::size_t at = plan_.first; at < plan_.end; ++at) add_tiles(at);
    for (std::size_t v = 0; v < layout_.values().size(); ++v) {
        const StageValue& value = layout_.values()[v];
        if (value.softmax) add_rescaling(value);
        const auto moves = layout_.moves(value, stage_.depths[v], stage_.steps);
        if (!moves) continue;
        const std::size_t owner = value.uses.front().layer;
        const Buffers& buffers = layout_.buffers();
        (stage_.depths[v] == steady ? loads_ : moves_)
            .push_back({owner, moved(*moves, buffers.alone(owner).design(), plan_.level,
                                     buffers.layer(owner, plan_.level).sums)});
    }
}

// More room than the tile can use would only make equal jobs look different.
std::optional<Count> PricedStage::room_for(const Job& job, std::size_t layer) const {
    if (job.kind == Layer::Kind::streamed || plan_.level == 0) return std::nullopt;
    double left = stage_.free_bits - held_bits_[layer - plan_.first];
    double usable = 0;
    for (std::size_t t = 0; t < job.problem.tensors.size(); ++t) {
        const TensorAtLevel& tensor = layout_.buffers().tensor({layer, t}, plan_.level);
        const std::size_t v = layout_.value_of({layer, t});
        const double words = real(box_words(job.problem, job.problem.tensors[t]));
        if (!is_held(stage_.depths[v])) {
            usable += tensor.may_keep ? words * tensor.sum_bits : 0;
            continue;
        }
        const double widening = words / real(plan_.instances) * (tensor.sum_bits - tensor.bits);
        usable += widening;
        // The stage has already counted a split sum as wide.
        if (layout_.values()[v].split && stage_.depths[v] != lasting) left += widening;
    }
    const double word = real(layout_.buffers().architecture().levels[plan_.level].word_bits);
    constexpr double rounding_error = 1e-6;
    return static_cast<Count>(std::min(std::floor(left / word + rounding_error), std::ceil(usable / word)));
}

void PricedStage::add_tiles(std::size_t layer) {
    const Problem& whole = graph_.layer(layer).problem;
    const auto& skipping = layout_.skipping(layer);
    const double covered =
        skipping ? skipping->mask.covered(stage_.steps[skipping->queries], stage_.steps[skipping->keys]) : 1;
    const Architecture& architecture = layout_.buffers().architecture();
    const bool cached =
        std::ranges::any_of(architecture.levels, [](const Level& level) { return level.cache_words > 0; });
    const std::vector<TileClass> classes =
        layout_.tiles(layer, layout_.depth(layer), stage_.steps, skipping ? &*skipping : nullptr);
    const std::size_t first = parts_.size();
    double outputs = 0;
    for (const TileClass& alike : classes) {
        Problem tile = whole;
        for (std::size_t d = 0; d < alike.sizes.size(); ++d) tile.dimensions[d].size = alike.sizes[d];
        Job job = job_of(graph_, layer, std::move(tile), covered);
        for (std::size_t t = 0; t < whole.tensors.size(); ++t) {
            if (is_held(stage_.depths[layout_.value_of({layer, t})])) job.resident.add(static_cast<int>(t));
        }
        const bool as_alone = plan_.loops.empty() && plan_.spread == nullptr && job.resident.empty() &&
                              stage_.free_bits == layout_.buffers().capacity_bits(plan_.level);
        if (!as_alone) {
            if (plan_.level > 0) job.level = plan_.level;
            job.room = room_for(job, layer);
            job.at_hand = job.kind == Layer::Kind::mapped && !job.resident.empty() &&
                          job.resident == layout_.buffers().layer(layer, plan_.level).may_keep;
            job.accumulates = layout_.values()[layout_.value_of(graph_.output(layer))].split;
            if (plan_.spread != nullptr) job.spread = {plan_.spread->dimension(layer), plan_.instances};
            if (cached) job.cache_share = all_words(job.problem) / all_words(whole);
        }
        outputs += real(alike.runs) * real(box_words(job.problem, output_of(job.problem)));
        parts_.push_back({layer, std::move(job), alike.runs});
    }
    // The operations on a finished sum happen once, however many tiles add to it.
    const double once = real(box_words(whole, output_of(whole))) / outputs;
    for (std::size_t i = first; i < parts_.size() && parts_[i].job.accumulates; ++i)
        parts_[i].job.operations = whole_bits(parts_[i].job.operations, once);
}

// Each tile of the product ends with one pass over its sums and their statistics. The last pass is the division.
void PricedStage::add_rescaling(const StageValue& sums) {
    const Use output = sums.uses.front();
    const auto wide = static_cast<Count>(std::ceil(layout_.buffers().tensor(output, plan_.level).sum_bits));
    const std::vector<Rank> ranks{{{"N"}}};
    for (std::size_t i = 0, tiles = parts_.size(); i < tiles; ++i) {
        if (parts_[i].layer != output.layer) continue;
        const Count words = std::llround(real(parts_[i].job.words[output.tensor]) * (1 + sums.statistics));
        const Problem& own = graph_.layer(sums.softmax.value()).problem;
        const auto read = std::ranges::find(own.tensors, false, &Tensor::output);
        Job job{.kind = Layer::Kind::streamed,
                .problem = {own.name, {{"N", words}}, {{read->name, ranks}, {output_of(own).name, ranks, true}}},
                .formats = {wide, wide},
                .words = {words, words},
                .densities = {std::nullopt, std::nullopt},
                .operations = words,
                .unit = graph_.layer(*sums.softmax).unit,
                .level = plan_.level,
                .resident = BitSet::first(2)};
        if (plan_.spread != nullptr) job.spread = {0, plan_.instances};
        parts_.push_back({*sums.softmax, std::move(job), parts_[i].runs, false});
    }
}

/// Without a part, the result is a move's.
void PricedStage::add_busy(Busy& busy, const Result& result, double cycles, const Part* part) const {
    const double runs = part != nullptr ? real(part->runs) : 1;
    if (part == nullptr) {
        busy.stalls += std::ceil(result.levels[plan_.level].stall_cycles);
    } else {
        (part->job.kind == Layer::Kind::mapped ? busy.mapped : busy.streamed) += cycles * runs;
    }
    if (result.vector) busy.vector += real(result.vector->cycles) * runs;
    busy.outer += std::min(cycles, real(result.levels.front().cycles)) * runs;
    busy.inner += std::min(cycles, real(result.levels[plan_.level].cycles)) * runs;
}

Figures PricedStage::loading() const {
    Figures sum;
    for (const auto& [layer, result] : loads_)
        add(sum, {result.energy_pj, real(result.cycles), outer_words(result)}, 1);
    return sum;
}

/// The fewest of any layer.
double PricedStage::turns() const {
    std::vector<double> turns(plan_.end - plan_.first);
    for (const Part& part : parts_) turns[part.layer - plan_.first] += part.is_tile ? real(part.runs) : 0;
    return std::ranges::min(turns);
}

// Where the two kinds of layers work at once, the longer kind waits for one turn of the other.
double PricedStage::cycles(const Busy& busy) const {
    const double work = layout_.overlaps() ? std::max(busy.mapped + std::ceil(busy.streamed / turns()),
                                                      busy.streamed + std::ceil(busy.mapped / turns()))
                                           : busy.mapped + busy.streamed;
    return std::max({work + busy.stalls, busy.vector, busy.outer, busy.inner});
}

void PricedStage::set_solutions(const Solution* const* solutions) {
    std::vector<Menu> menus;
    for (Part& part : parts_) {
        part.solution = *solutions++;
        menus.push_back({part.solution->options(), real(part.runs)});
    }
    if (std::ranges::any_of(menus, [](const Menu& menu) { return menu.options.empty(); })) return;
    const double idle = idle_pj(layout_.buffers().architecture());
    const bool in_a_row = moves_.empty() && !layout_.overlaps();
    for (Balance& corner : corners_of(menus)) {
        Figures total = corner.total;
        if (!in_a_row) {
            Busy busy;
            for (std::size_t i = 0; i < parts_.size(); ++i) {
                add_busy(busy, parts_[i].solution->result(corner.chosen[i]), menus[i].options[corner.chosen[i]].cycles,
                         &parts_[i]);
            }
            for (const auto& [layer, result] : moves_) {
                add_busy(busy, result, real(result.cycles), nullptr);
                add(total, {result.energy_pj, real(result.cycles), outer_words(result)}, 1);
            }
            total.energy_pj += idle * (cycles(busy) - total.cycles);
            total.cycles = cycles(busy);
        }
        add(options_.emplace_back(loading()), total, repeats());
        choices_.push_back(std::move(corner.chosen));
    }
}

PricedStage::Least PricedStage::least() const {
    const double idle = idle_pj(layout_.buffers().architecture());
    std::vector<Menu> menus;
    Busy busy;
    Figures rest;
    for (const Part& part : parts_) {
        const std::vector<Figures>& floor = part.solution->floor();
        if (floor.empty()) return {};
        if (part.job.kind == Layer::Kind::mapped) {
            menus.push_back({floor, real(part.runs) * repeats()});
        } else {
            add(rest, floor.front(), real(part.runs));
            busy.streamed += floor.front().cycles * real(part.runs);
        }
    }
    for (const auto& [layer, result] : moves_) {
        add_busy(busy, result, real(result.cycles), nullptr);
        add(rest, {result.energy_pj, real(result.cycles), outer_words(result)}, 1);
    }
    const double exposed = busy.stalls + (layout_.overlaps() ? std::ceil(busy.streamed / turns()) : busy.streamed);
    rest = {rest.energy_pj + idle * (exposed - rest.cycles), exposed, rest.accesses};
    Least least{summed_hull(menus)};
    busy.mapped = least.corners.front().cycles / repeats();
    least.cycles = cycles(busy) * repeats() + loading().cycles;
    for (Figures& corner : least.corners) {
        add(corner, rest, repeats());
        add(corner, loading(), 1);
    }
    return least;
}

// Each layer has the time that nothing hides. What the stage takes beyond that goes to the layers that cause it.
std::vector<Count> PricedStage::shares_of_time(const std::vector<Busy>& layers, std::string& limit) const {
    Busy all;
    std::vector<Count> shares;
    double rest = 0;
    for (const Busy& own : layers) {
        for (const auto kind :
             {&Busy::mapped, &Busy::streamed, &Busy::stalls, &Busy::vector, &Busy::outer, &Busy::inner})
            all.*kind += own.*kind;
        shares.push_back(std::llround(own.mapped + own.stalls + (layout_.overlaps() ? 0 : own.streamed)));
        rest -= real(shares.back());
    }
    const double total = cycles(all);
    rest += total;
    auto cause = total == all.vector ? &Busy::vector : &Busy::streamed;
    if (total == all.inner || total == all.outer) {
        cause = total == all.outer ? &Busy::outer : &Busy::inner;
        limit = layout_.buffers().architecture().levels[total == all.outer ? 0 : plan_.level].name;
    }
    // A port's time goes to the layers that have less than their own words need.
    std::vector<double> claims;
    for (std::size_t i = 0; i < layers.size(); ++i)
        claims.push_back(std::max(0.0, layers[i].*cause - (limit.empty() ? 0 : real(shares[i]))));
    double weight = std::reduce(claims.begin(), claims.end());
    for (std::size_t i = 0; i < layers.size() && rest > 0; ++i) {
        const double part = claims[i] >= weight ? rest : std::round(rest * claims[i] / weight);
        shares[i] += std::llround(part);
        rest -= part;
        weight -= claims[i];
    }
    return shares;
}

std::vector<LayerResult> PricedStage::results(std::size_t option, Counting counting) const {
    const Buffers& buffers = layout_.buffers();
    std::vector<LayerResult> layers;
    std::vector<const Solution*> largest;
    std::vector<Busy> busy(plan_.end - plan_.first);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const Part& part = parts_[i];
        const std::size_t at = part.layer - plan_.first;
        Result once = part.solution->result(choices_[option][i]);
        add_busy(busy[at], once, real(once.cycles), &part);
        if (part.is_tile && part.job.level) {
            double held = held_bits_[at] + buffers.capacity_bits(plan_.level) - stage_.free_bits;
            const Use output = graph_.output(part.layer);
            const TensorAtLevel& sums = buffers.tensor(output, plan_.level);
            if (part.job.accumulates && part.job.resident.has(static_cast<int>(output.tensor)))
                held -= real(part.job.words[output.tensor]) / real(plan_.instances) * (sums.sum_bits - sums.bits);
            show_held_room(once, part.solution->architecture(), plan_.level, held);
        }
        if (at < layers.size()) {
            add_runs(layers[at].result, once, part.runs);
            layers[at].runs += part.is_tile ? part.runs : 0;
            double& occupancy = layers[at].result.levels[plan_.level].occupancy;
            if (part.is_tile) occupancy = std::max(occupancy, once.levels[plan_.level].occupancy);
            continue;
        }
        const Layer& layer = graph_.layer(part.layer);
        once.problem.name = layer.problem.name;
        layers.push_back(
            {layer.name, layer.operation, layer.kind, layer.phase, part.runs, repeated(std::move(once), part.runs)});
        largest.push_back(part.solution);
    }
    for (const auto& [layer, result] : moves_) {
        add_busy(busy[layer - plan_.first], result, real(result.cycles), nullptr);
        Result moving = result;
        retime(moving, buffers.architecture(), 0, Counting::exact);
        add_runs(layers[layer - plan_.first].result, moving, 1);
    }
    std::string limit;
    const std::vector<Count> shares = shares_of_time(busy, limit);
    for (std::size_t at = 0; at < layers.size(); ++at) {
        Result& result = layers[at].result;
        if (!limit.empty() && shares[at] > result.cycles) result.bottleneck = limit;
        retime(result, buffers.architecture(), shares[at],
               layers[at].kind == Layer::Kind::mapped ? counting : Counting::exact);
        result.action_counts.clear();
        trace_prices(largest[at]->spec(), result);
        result = repeated(std::move(result), graph_.layer(plan_.first).repeats);
        layers[at].runs = saturating_product(layers[at].runs, graph_.layer(plan_.first).repeats);
    }
    for (const auto& [layer, result] : loads_) add_runs(layers[layer - plan_.first].result, result, 1);
    return layers;
}

std::vector<TileMapping> PricedStage::mappings(std::size_t option) const {
    std::vector<TileMapping> tiles;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const Part& part = parts_[i];
        if (part.job.kind != Layer::Kind::mapped) continue;
        tiles.push_back({graph_.layer(part.layer).name, part.job.problem.dimensions,
                         part.solution->result(choices_[option][i]).mapping});
    }
    return tiles;
}

}  // namespace tilebound::network
