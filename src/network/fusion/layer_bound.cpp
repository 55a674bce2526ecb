#include "network/fusion/layer_bound.hpp"

#include <cmath>
#include <numeric>

#include "network/balance.hpp"

namespace tilebound::network {
namespace {

/// The share of a tensor's words that one index of a dimension touches. It is 1 where the dimension is absent.
double share_of_one_index(const Problem& problem, const Tensor& tensor, const Dimension& cut, bool with_halos) {
    if (!uses(tensor, cut.name)) return 1;
    const auto holds = [](const std::string& name) {
        return [&name](const Rank& rank) { return std::ranges::count(rank, name, &Term::dimension) > 0; };
    };
    const Rank& rank = *std::ranges::find_if(tensor.ranks, holds(cut.name));
    const auto is_alone = [&](const Term& term) {
        return std::ranges::count_if(tensor.ranks, holds(term.dimension)) == 1;
    };
    if (!with_halos || rank.size() != 2 || !std::ranges::all_of(rank, is_alone) || !uses(output_of(problem), cut.name))
        return 1 / real(cut.size);
    const bool first = rank[0].dimension == cut.name;
    const Term& other = rank[first ? 1 : 0];
    const Count stride = std::abs(rank[first ? 0 : 1].coefficient);
    const Count dilation = std::abs(other.coefficient);
    if (uses(output_of(problem), other.dimension) || stride == 0 || dilation == 0) return 1 / real(cut.size);
    const Count taps = std::ranges::find(problem.dimensions, other.dimension, &Dimension::name)->size;
    const Count common = std::gcd(stride, dilation);
    const Count repeated =
        std::max<Count>(0, cut.size - dilation / common) * std::max<Count>(0, taps - stride / common);
    return real(taps) / real(cut.size * taps - repeated);
}

Figures middle_of(const std::vector<Figures>& points) {
    return points.empty() ? Figures()
                          : std::ranges::min(points, {}, [](const Figures& at) { return at.energy_pj * at.cycles; });
}

double operations_of(const Problem& problem) {
    double operations = 1;
    for (const Dimension& dimension : problem.dimensions) operations *= real(dimension.size);
    return operations;
}

/// The searches of one layer at one level. One that would be of no use is an earlier one again.
struct BoundJobs {
    static constexpr std::size_t count = 5;

    static void add(const Buffers& buffers, const Job& whole, std::vector<Job>& jobs) {
        const bool searched = whole.kind == Layer::Kind::mapped && whole.level;
        const Objective objective = buffers.objective();
        const bool by_energy = searched && (objective == Objective::edp || objective == Objective::energy);
        // The last three matter only where something can outlast the mapped layers.
        const bool idles = by_energy && idle_pj(buffers.architecture()) > 0 &&
                           tiles_in_flight(buffers.architecture(), *whole.level) != 1;
        Job inside = whole;
        inside.inside_only = by_energy && whole.resident.size() < std::ssize(whole.problem.tensors);
        jobs.insert(jobs.end(), {whole, inside, whole, inside, whole});
        if (idles) jobs[jobs.size() - 3].measure = jobs[jobs.size() - 2].measure = Job::Measure::dynamic_energy;
        if (searched && buffers.overlaps(*whole.level) && objective != Objective::last_level_accesses)
            jobs.back().measure = Job::Measure::port_time;
    }

    static CostFloor floor(const Solution& cost, const Solution& dynamic, const CyclePrices& prices) {
        CostFloor floor = CostFloor::of(cost.floor(), prices);
        double& dynamic_pj = floor.least[CostFloor::dynamic_energy];
        if (&dynamic != &cost) dynamic_pj = dynamic.report().bound;
        if (cost.job().kind == Layer::Kind::streamed)
            dynamic_pj = cost.floor().front().energy_pj + prices.front() * cost.floor().front().cycles;
        return floor;
    }
};

}  // namespace

double StageBox::covered(const StageLayout::Skipping& skipping) const {
    const Count queries = least[skipping.queries];
    const Count keys = least[skipping.keys];
    const bool fixed = queries == most[skipping.queries] && keys == most[skipping.keys];
    return fixed ? skipping.mask.covered(queries, keys) : skipping.mask.least_covered(queries, keys);
}

double StageBox::passes(std::size_t layer, std::size_t loop, const StageLayout::Skipping* skipping) const {
    if (skipping != nullptr && (loop == skipping->queries || loop == skipping->keys))
        return real(layout->plan().loops[loop]->size(layer)) / real(most[loop]);
    return real(layout->trips(loop, layer, most));
}

// The words that a tile touches are concave in its size, so k tiles touch at least what the chord says.
double StageBox::touched(Use use) const {
    const Graph& graph = layout->buffers().graph();
    const Layer& layer = graph.layer(use.layer);
    const LoopPlan& plan = layout->plan();
    const auto& skipping = layout->skipping(use.layer);
    const bool mapped = layer.kind == Layer::Kind::mapped;
    double words = layout->buffers().tensor(use, plan.level).touched;
    const Tensor& tensor = graph.tensor(use);
    // A streamed layer's own words already leave out the masked ones.
    if (skipping && (mapped || !uses(tensor, layer.mask->queries) || !uses(tensor, layer.mask->keys)))
        words *= covered(*skipping);
    for (std::size_t loop = 0; loop < layout->depth(use.layer); ++loop) {
        const Dimension& cut = layer.problem.dimensions[plan.loops[loop]->dimension(use.layer)];
        if (cut.size == 1) continue;
        const double one = share_of_one_index(layer.problem, tensor, cut, mapped);
        const double tiles = passes(use.layer, loop, skipping ? &*skipping : nullptr);
        words *= tiles * one + (real(cut.size) - tiles) * (1 - one) / real(cut.size - 1);
    }
    return words;
}

void OuterTraffic::add(const WordCost& each, double count) {
    cost.energy_pj += each.energy_pj * count;
    cost.stall += each.stall * count;
    for (std::size_t port = 0; port < each.ports.size(); ++port) cost.ports[port] += each.ports[port] * count;
}

Job unlimited_job(const Graph& graph, std::size_t layer, Problem part, BitSet kept, int level) {
    Job job = job_of(graph, layer, std::move(part));
    if (level == 0) return job;
    job.level = level;
    job.resident = kept;
    job.measure = Job::Measure::unlimited;
    job.at_hand = job.kind == Layer::Kind::mapped;
    return job;
}

LayerBound::LayerBound(const Buffers& buffers, const std::set<std::pair<std::size_t, int>>& needed, Solver& solver,
                       const SearchOptions& options)
    : buffers_(buffers), graph_(buffers.graph()), unlimited_(buffers.architecture().levels.size()) {
    std::vector<Job> jobs;
    for (const auto& [layer, level] : needed) {
        BoundJobs::add(
            buffers,
            unlimited_job(graph_, layer, graph_.layer(layer).problem, buffers.layer(layer, level).may_keep, level),
            jobs);
    }
    const std::vector<const Solution*> solutions = solver.solve(jobs, options);

    Figures alone;
    Figures relaxed;
    auto next = solutions.begin();
    for (const auto& [layer, level] : needed) {
        add(alone, buffers.alone(layer).options().front(), real(graph_.layer(layer).repeats));
        add(relaxed, middle_of((*next)->options()), real(graph_.layer(layer).repeats));
        next += BoundJobs::count;
    }
    const double idle = idle_pj(buffers.architecture());
    const double ratios = alone.energy_pj / alone.cycles * (relaxed.energy_pj / relaxed.cycles);
    prices_ = prices_around(std::isfinite(ratios) ? std::sqrt(ratios) : 1, idle);
    next = solutions.begin();
    for (const auto& [layer, level] : needed) {
        const Solution& ports = *next[4];
        unlimited_[level].resize(graph_.size());
        Unlimited& own = unlimited_[level][layer];
        own.floor = BoundJobs::floor(*next[0], *next[2], prices_);
        if (next[1] != next[0] || next[0]->job().resident.size() == std::ssize(next[0]->job().problem.tensors))
            own.inside = BoundJobs::floor(*next[1], *next[3], prices_);
        if (ports.job().measure == Job::Measure::port_time) own.port_cycles = ports.report().bound;
        if (ports.job().kind == Layer::Kind::streamed) own.port_cycles = real(ports.result(0).levels[level].cycles);
        own.port_cycles = std::max(0.0, own.port_cycles - 1);  // It was rounded up.
        next += BoundJobs::count;
    }
}

/// However its tiles are mapped, a dimension takes no more compute units than the constraints and the meshes give it.
double LayerBound::least_steps(const StageBox& box, std::size_t layer) const {
    const LoopPlan& plan = box.layout->plan();
    const std::vector<Dimension>& dimensions = graph_.layer(layer).problem.dimensions;
    const std::vector<Count>& reach = buffers_.layer(layer, plan.level).reach;
    const auto& skipping = box.layout->skipping(layer);
    double steps = 1;
    for (std::size_t d = 0; d < reach.size(); ++d) {
        const Count size = dimensions[d].size;
        double along = real(divide_up(size, reach[d]));
        for (std::size_t loop = 0; loop < box.layout->depth(layer); ++loop) {
            if (plan.loops[loop]->dimension(layer) != d) continue;
            const Count step = plan.loops[loop]->step(layer, box.most[loop]);
            along = box.least[loop] == box.most[loop]
                        ? real(size / step * divide_up(step, reach[d]) + divide_up(size % step, reach[d]))
                        : std::max(along, box.passes(layer, loop, skipping ? &*skipping : nullptr));
        }
        steps *= along;
    }
    return steps;
}

// Two fetched operands meet in every pair of their own indices. If the room holds neither's, then one passes again for
// each roomful of the other.
void LayerBound::add_refetching(const StageBox& box, std::size_t layer, double room, OuterTraffic& traffic) const {
    const Problem& problem = graph_.layer(layer).problem;
    const LayerAtLevel& facts = buffers_.layer(layer, box.layout->plan().level);
    std::vector<std::size_t> pair;
    for (std::size_t t = 0; t < problem.tensors.size(); ++t) {
        if (box.depths[box.layout->value_of({layer, t})] == fetched && facts.tensors[t].may_keep &&
            facts.tensors[t].from_outermost && buffers_.alone(layer).design().shapes[t].solid)
            pair.push_back(t);
    }
    if (pair.size() != 2 || box.layout->skipping(layer)) return;
    const TileClass largest = box.layout->tiles(layer, box.layout->depth(layer), box.most, nullptr).front();
    std::array<double, 2> own{1, 1};
    double common = real(largest.runs);
    for (std::size_t d = 0; d < largest.sizes.size(); ++d) {
        const bool first = uses(problem.tensors[pair[0]], problem.dimensions[d].name);
        const bool second = uses(problem.tensors[pair[1]], problem.dimensions[d].name);
        if (first || second) (first && second ? common : own[first ? 0 : 1]) *= real(largest.sizes[d]);
    }
    const double held = std::floor(room / std::min(facts.tensors[pair[0]].bits, facts.tensors[pair[1]].bits)) *
                            real(box.layout->plan().instances) +
                        facts.words_below;
    const auto again = [&](int one) { return std::max(0.0, own[one] - held) * (std::ceil(own[1 - one] / held) - 1); };
    const auto cost = [&](std::size_t t) {
        return (problem.tensors[t].output ? facts.tensors[t].up : facts.tensors[t].down).fetched;
    };
    const double words = common * std::min(again(0), again(1));
    traffic.add(cheaper(cost(pair[0]), cost(pair[1])), words);
    traffic.words += words;
}

// A held output that has no room for wide sums must finish below the buffer. Then either the operands stream past a
// block of K outputs that fits there, for 2 / sqrt(K) words an operation, or the room holds whole rows of one of them.
double LayerBound::words_for_narrow_sums(const StageBox& box, std::size_t layer, double room) const {
    const Problem& problem = graph_.layer(layer).problem;
    const LayerAtLevel& facts = buffers_.layer(layer, box.layout->plan().level);
    const Use output = graph_.output(layer);
    const std::size_t sums = box.layout->value_of(output);
    if (problem.tensors.size() != 3 || box.depths[sums] == fetched || box.layout->values()[sums].split ||
        box.layout->skipping(layer) || box.layout->plan().spread != nullptr)
        return 0;
    const TileClass largest = box.layout->tiles(layer, box.layout->depth(layer), box.most, nullptr).front();
    double outputs = 1;
    double length = 1;
    for (std::size_t d = 0; d < largest.sizes.size(); ++d) {
        const auto has_it = [&](const Tensor& tensor) { return uses(tensor, problem.dimensions[d].name); };
        if (largest.sizes[d] > 1 && std::ranges::count_if(problem.tensors, has_it) < 2) return 0;
        (has_it(graph_.tensor(output)) ? outputs : length) *= real(largest.sizes[d]);
    }
    if (room >= outputs * facts.tensors[output.tensor].least_widening) return 0;
    double words = 0;
    double held = facts.words_below;
    for (std::size_t t = 0; t < problem.tensors.size(); ++t) {
        if (t == output.tensor) continue;
        const TensorAtLevel& tensor = facts.tensors[t];
        if (box.depths[box.layout->value_of({layer, t})] != fetched || !tensor.from_outermost ||
            !buffers_.alone(layer).design().shapes[t].solid)
            return 0;
        words += box.touched({layer, t});
        if (tensor.may_keep) held = std::max(held, facts.words_below + room / tensor.bits);
    }
    const double an_operation = std::min(2 / std::sqrt(facts.words_below), length / held);
    return std::max(0.0, real(largest.runs) * outputs * length * an_operation - words);
}

CostFloor LayerBound::of(const StageBox& box, std::size_t layer, double share, double room,
                         const SearchedTiles& searched, PortTimes& ports) const {
    const int level = box.layout->plan().level;
    const LayerAtLevel& facts = buffers_.layer(layer, level);
    const auto& skipping = box.layout->skipping(layer);
    const bool mapped = graph_.layer(layer).kind == Layer::Kind::mapped;
    OuterTraffic own;
    double bypassing_words = 0;
    double bypassing_pj = 0;
    double bypassing_stall = 0;
    for (std::size_t t = 0; t < facts.tensors.size(); ++t) {
        const std::size_t v = box.layout->value_of({layer, t});
        const TensorAtLevel& tensor = facts.tensors[t];
        if (box.depths[v] != fetched || !tensor.from_outermost) continue;
        const bool output = graph_.tensor({layer, t}).output;
        const bool adds = output && box.layout->values()[v].split;
        const double words = box.touched({layer, t});
        const double narrow_words = words * (adds ? tensor.spill : 1);
        const WordCosts& costs = output ? tensor.up : tensor.down;
        own.add(costs.fetched, narrow_words);
        if (adds) own.add({tensor.may_keep ? tensor.down.outside_pj : 0, 0, tensor.down.fetched.ports}, narrow_words);
        (tensor.may_keep ? own.words : bypassing_words) += words;
        if (!output) bypassing_stall += words * tensor.bypassing_stall;
        if (!tensor.may_keep) bypassing_pj += narrow_words * (costs.outside_pj + (adds ? tensor.down.outside_pj : 0));
    }
    if (mapped && std::isfinite(room) && box.is_single()) {
        const double more = words_for_narrow_sums(box, layer, room);
        if (more > 0) {
            const auto cost = [&](std::size_t after_output) {
                const TensorAtLevel& tensor = facts.tensors[(graph_.output(layer).tensor + after_output) % 3];
                return WordCost{tensor.may_keep ? tensor.down.fetched.energy_pj : tensor.down.outside_pj, 0,
                                tensor.down.fetched.ports};
            };
            own.add({0, 0, cheaper(cost(1), cost(2)).ports}, more);
            bypassing_pj += more * cheaper(cost(1), cost(2)).energy_pj;
        } else {
            add_refetching(box, layer, room, own);
        }
    }

    double tiles = share;
    for (std::size_t loop = 0; loop < box.layout->depth(layer); ++loop)
        tiles *= box.passes(layer, loop, skipping ? &*skipping : nullptr);
    const Unlimited& whole = unlimited_[level][layer];
    CostFloor floor;
    floor.add(whole.inside, share);
    floor.add(bypassing_pj, 0, prices_);
    floor.raise_to(CostFloor().add(whole.floor, share));
    floor.add(0, (tiles - share) * facts.fixed_cycles, prices_);
    // A searched tile replaces its share of the layer.
    const auto with_searched = [&] {
        const double rest = std::max(0.0, 1 - searched.runs * operations_of(searched.solution->job().problem) /
                                                  operations_of(graph_.layer(layer).problem) / share);
        const bool unlimited = searched.solution->job().measure != Job::Measure::cost;
        return CostFloor()
            .add(CostFloor::of(searched.solution->floor(), prices_), searched.runs)
            .add(unlimited ? CostFloor().add(whole.floor, share) : floor, rest);
    };
    const bool has_tiles = searched.solution != nullptr && searched.solution->job().measure == Job::Measure::cost;
    if (searched.solution != nullptr && !has_tiles) floor.raise_to(with_searched());
    if (mapped && buffers_.moves_words())
        floor.stretch_to(
            least_steps(box, layer) * share * facts.step_cycles + bypassing_stall + tiles * facts.fixed_cycles,
            prices_);
    floor.add(own.cost.energy_pj, own.cost.stall, prices_);
    floor.stretch_to(std::ranges::max(own.cost.ports), prices_);
    double& accesses = floor.least[CostFloor::accesses];
    accesses = std::max(accesses, bypassing_words) + own.words;
    if (has_tiles) floor.raise_to(with_searched());
    for (std::size_t port = 0; port < ports.size(); ++port) ports[port] += own.cost.ports[port];
    return floor;
}

}  // namespace tilebound::network
