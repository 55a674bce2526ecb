#include "network/least.hpp"

#include <cmath>
#include <map>

#include "mapper/run.hpp"
#include "model/pricer.hpp"
#include "network/balance.hpp"
#include "network/fusion/layer_bound.hpp"

namespace tilebound::network {
namespace {

/// The quick bounds of jobs, each found once.
class QuickBounds {
public:
    QuickBounds(const NetworkSpec& spec, const SearchOptions& options) : spec_(spec), options_(options) {}

    const Figures& of(const Job& job) {
        const auto [known, added] = known_.try_emplace(job.key());
        if (!added) return known->second;
        Spec spec = spec_.design(job.problem);
        const Design design = apply(job, spec);
        if (job.kind == Layer::Kind::streamed) {
            const Result streamed = stream(job, design);
            return known->second = {streamed.energy_pj, real(streamed.cycles)};
        }
        const SearchOptions options = with_mapspace_of(spec, options_);
        Budget budget(options);
        const Ranking ranking({Objective::edp});
        known->second = Mapper(design, spec.constraints, ranking, options, budget).least();
        known->second.energy_pj += real(job.operations) * lanes_of(job, spec.architecture).operation_pj;
        return known->second;
    }

private:
    const NetworkSpec& spec_;
    const SearchOptions& options_;
    std::map<std::string, Figures> known_;
};

/// The least of a layer alone, and with its tensors at hand in any level that can fuse.
Figures least_of_layer(const Graph& graph, std::size_t at, const NetworkSpec& spec, bool fuses, QuickBounds& bounds) {
    const Layer& layer = graph.layer(at);
    const Job alone = job_of(graph, at, layer.problem);
    Figures least = bounds.of(alone);
    const bool mapped = layer.kind == Layer::Kind::mapped;
    if (fuses || (mapped && layer.mask)) {
        Spec own = spec.design(layer.problem);
        const Design design = apply(alone, own);
        const Architecture& architecture = own.architecture;
        for (const int level : fusing_levels(architecture)) {
            const BitSet kept = keepable(alone, design, own.constraints, level);
            if (kept.empty()) continue;
            Figures relaxed = bounds.of(unlimited_job(graph, at, layer.problem, kept, level));
            if (!mapped && !architecture.vector_units.empty() && architecture.levels[level].buffers > 1)
                relaxed = {relaxed.energy_pj - idle_pj(architecture) * relaxed.cycles, 0};
            least = {std::min(least.energy_pj, relaxed.energy_pj), std::min(least.cycles, relaxed.cycles)};
        }
    }
    const double share = mapped && layer.mask ? MaskShape(layer).density() : 1;
    return {least.energy_pj * share, least.cycles * share};
}

/// What the outermost level must serve: each value that no layer writes, once. Its energy is left at 0, since that of a
/// tensor which bypasses the buffer is among its layer's.
double least_port_cycles(const Graph& graph, const NetworkSpec& spec, const NetworkOptions& options) {
    double cycles = 0;
    for (std::size_t value = 0; value < graph.workload().values.size(); ++value) {
        const Value::Kind kind = graph.value(value).kind;
        if (graph.writer(value) || graph.readers(value).empty() ||
            (kind == Value::Kind::weight && options.keep_weights) || (kind == Value::Kind::cache && options.keep_cache))
            continue;
        const Use use = graph.readers(value).front();
        const Layer& layer = graph.layer(use.layer);
        const Job job = job_of(graph, use.layer, layer.problem);
        Spec own = spec.design(layer.problem);
        const Design design = apply(job, own);
        const auto t = static_cast<int>(use.tensor);
        if (design.sparse || layer.mask || !design.shapes[t].solid || !keepable(job, design, own.constraints, 0).has(t))
            continue;
        const LevelCost outer(design, 0);
        const Bits bits = outer.at_ports(t, Words(job.words[t]) * design.room[0].word[t]);
        if (design.architecture.levels[0].cache_words == 0)
            cycles += outer.read_time(bits).count() * (graph.is_steady(value) ? 1 : real(layer.repeats));
    }
    return cycles;
}

}  // namespace

Totals least_totals(const Graph& graph, const NetworkSpec& spec, const NetworkOptions& options) {
    const bool fuses = (options.fuse && (graph.size() > 1 || graph.layer(0).repeats > 1)) || options.keep_weights ||
                       options.keep_cache || spec.mapping;
    QuickBounds bounds(spec, options.search);
    Figures sum;
    for (std::size_t at = 0; at < graph.size(); ++at)
        add(sum, least_of_layer(graph, at, spec, fuses, bounds), real(graph.layer(at).repeats));
    if (fuses && !spec.mapping) sum.cycles = std::max(sum.cycles, least_port_cycles(graph, spec, options));
    // The model adds the same terms in another order.
    constexpr double margin = 1 - 1e-9;
    constexpr double most_cycles = 9e18;
    return {static_cast<Count>(std::min(std::ceil(sum.cycles * margin), most_cycles)), sum.energy_pj * margin};
}

}  // namespace tilebound::network
