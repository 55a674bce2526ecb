#include "network/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "arch/timing.hpp"
#include "network/masks.hpp"
#include "sparse/features.hpp"
#include "support/names.hpp"

namespace tilebound::network {
namespace {

void hold(const std::string& tensor, int buffer, Spec& spec) {
    for (int level = 0; level <= buffer; ++level) {
        const std::string& name = spec.architecture.levels[level].name;
        if (level < buffer) {
            std::erase_if(spec.constraints.keeps,
                          [&](const KeepConstraint& keep) { return keep.level == name && keep.tensor == tensor; });
        }
        spec.constraints.keeps.push_back({name, tensor, level == buffer});
    }
}

/// Each instance takes one stretch of the dimension, so it finds there what the layer before left.
void divide_among_instances(const JobSpread& spread, int buffer, Spec& spec) {
    const std::vector<Level>& levels = spec.architecture.levels;
    const std::string& divided = spec.problem.dimensions[spread.dimension].name;
    for (const Dimension& dimension : spec.problem.dimensions) {
        const Count trips = dimension.name == divided ? spread.instances : 1;
        spec.constraints.factors.push_back({levels[buffer - 1].name, LoopKind::spatial, dimension.name, trips, trips});
    }
    for (int level = 0; level < buffer; ++level)
        spec.constraints.factors.push_back({levels[level].name, LoopKind::temporal, divided, 1, 1});
}

/// Loops above the buffer would only repeat the choices that its own have, unless constraints take those away. A
/// bound keeps them for a window that slides, whose small tiles can reuse words in ways that one long loop cannot.
void keep_loops_inside(int buffer, bool for_bound, Spec& spec) {
    const auto slides = [&](const std::string& dimension) {
        const auto is_window = [&](const Rank& rank) {
            return rank.size() > 1 && std::ranges::count(rank, dimension, &Term::dimension) > 0;
        };
        const auto has_window = [&](const Tensor& tensor) { return std::ranges::any_of(tensor.ranks, is_window); };
        return uses(output_of(spec.problem), dimension) && std::ranges::any_of(spec.problem.tensors, has_window);
    };
    const std::vector<Level>& levels = spec.architecture.levels;
    const auto binds = [&](const auto& rule) {
        return rule.kind == LoopKind::temporal && resolve("level", levels, rule.level) <= buffer &&
               levels[resolve("level", levels, rule.level)].capacity != 0;
    };
    if (std::ranges::any_of(spec.constraints.factors, binds) || std::ranges::any_of(spec.constraints.orders, binds))
        return;
    for (int level = 0; level < buffer; ++level) {
        for (const Dimension& dimension : spec.problem.dimensions) {
            if (!for_bound || !slides(dimension.name))
                spec.constraints.factors.push_back({levels[level].name, LoopKind::temporal, dimension.name, 1, 1});
        }
    }
}

void relax(const Job& job, int buffer, Spec& spec) {
    Architecture& architecture = spec.architecture;
    Level& own = architecture.levels[buffer];
    for (const int t : job.resident) {
        const std::string& tensor = job.problem.tensors[t].name;
        const auto requires_it = [&](const KeepConstraint& rule) {
            return rule.keep && rule.level == own.name && rule.tensor == tensor;
        };
        if (std::ranges::none_of(spec.constraints.keeps, requires_it)) own.tensor_rules[tensor].bandwidth_scale = 0;
    }
    if (job.inside_only) {
        Level& outermost = architecture.levels.front();
        outermost.prices = {.leak_pj = outermost.prices.leak_pj};
        outermost.read_bandwidth = outermost.write_bandwidth = outermost.shared_bandwidth =
            outermost.miss_bandwidth = {};
    }
    if (job.measure == Job::Measure::dynamic_energy) {
        architecture.others.clear();
        for (Level& level : architecture.levels) level.prices.leak_pj *= level.instances == 1 ? 0 : 1;
    } else if (job.measure == Job::Measure::port_time) {
        constexpr double instant = 1e12;
        for (Level& level : architecture.levels) {
            level.latency = 0;
            if (&level != &own)
                level.read_bandwidth = level.write_bandwidth = level.shared_bandwidth = level.miss_bandwidth = {};
        }
        architecture.compute.rate = instant;
        architecture = without_waits(std::move(architecture));
    }
}

double default_operations(const Layer& layer) {
    if (layer.kind == Layer::Kind::mapped) return 0;
    double points = 1;
    for (const Dimension& dimension : layer.problem.dimensions) {
        if (!uses(output_of(layer.problem), dimension.name)) points *= real(dimension.size);
    }
    return points * real(std::max<Count>(1, std::ssize(layer.operands) - 2));
}

Count whole(double amount) {
    constexpr double rounding_error = 1e-12;
    return whole_bits(1, amount * (1 - rounding_error));
}

}  // namespace

std::string Job::key() const {
    std::string key = fmt::format("{} {} {:d}{:d}{:d}{:d} {} {} {} {} {}:{}", static_cast<int>(kind), room.value_or(-1),
                                  reduced_elsewhere, accumulates, inside_only, at_hand, level.value_or(-1), cache_share,
                                  static_cast<int>(measure), operations, unit.size(), unit);
    if (spread) key += fmt::format(" {}/{}", spread->dimension, spread->instances);
    const auto add = [&](const std::string& name, Count number) {
        key += fmt::format(" {}:{}{}", name.size(), name, number);
    };
    for (const Dimension& dimension : problem.dimensions) add(dimension.name, dimension.size);
    for (std::size_t t = 0; t < problem.tensors.size(); ++t) {
        const Tensor& tensor = problem.tensors[t];
        key += fmt::format("|{:d}{:d}", tensor.output, resident.has(static_cast<int>(t)));
        if (const auto& format = formats[t])
            key += fmt::format("f{} {} {}", format->bits, static_cast<int>(format->encoding), format->scale_bits);
        if (densities[t])
            key += fmt::format(" {} {} {} {}", static_cast<int>(densities[t]->kind), densities[t]->share,
                               densities[t]->band_width, static_cast<const void*>(densities[t]->nonzeros.get()));
        add(tensor.name, kind == Layer::Kind::streamed ? words[t] : 0);
        for (const Rank& rank : tensor.ranks) {
            key += ',';
            for (const Term& term : rank) add(term.dimension, term.coefficient);
        }
    }
    return key;
}

TensorFormats formats_of(const Graph& graph, std::size_t layer) {
    TensorFormats formats;
    for (const Operand& operand : graph.layer(layer).operands) formats.push_back(graph.value(operand.value).bits);
    return formats;
}

Job job_of(const Graph& graph, std::size_t layer, Problem part, double covered) {
    const Layer& given = graph.layer(layer);
    Job job{.kind = given.kind, .problem = std::move(part), .formats = formats_of(graph, layer), .unit = given.unit};
    const bool skips = given.kind == Layer::Kind::streamed && given.mask;
    for (std::size_t t = 0; t < job.problem.tensors.size(); ++t) {
        const Tensor& tensor = job.problem.tensors[t];
        const Value& value = graph.value(graph.operand({layer, t}).value);
        job.densities.push_back(value.density);
        // A tile has its share of the padding, and of the masked words.
        double share = std::min(1.0, real(words(value)) / real(box_words(given.problem, tensor)));
        if (skips && uses(tensor, given.mask->queries) && uses(tensor, given.mask->keys))
            share *= MaskShape(given).density() / covered;
        job.words.push_back(whole(real(box_words(job.problem, tensor)) * share));
        if (tensor.output)
            job.operations = whole(real(job.words.back()) * given.operations.value_or(default_operations(given)));
    }
    return job;
}

Count rounded_down(Count words) {
    const int dropped = std::max(0, static_cast<int>(std::bit_width(static_cast<std::uint64_t>(words))) - 3);
    return words >> dropped << dropped;
}

std::optional<int> buffer_of(const Architecture& architecture) {
    std::optional<int> buffer;
    Count most_bits = 0;
    for (int at = 1; at < std::ssize(architecture.levels); ++at) {
        const Level& level = architecture.levels[at];
        const Count bits = saturating_product(level.capacity.value_or(0), level.word_bits);
        if (level.instances != 1 || bits <= most_bits) continue;
        buffer = at;
        most_bits = bits;
    }
    return buffer;
}

double idle_pj(const Architecture& architecture) {
    double leak_pj = 0;
    for (const OtherComponent& other : architecture.others) leak_pj += other.leak_pj;
    for (const Level& level : architecture.levels) leak_pj += level.instances == 1 ? level.prices.leak_pj : 0;
    return leak_pj;
}

Design apply(const Job& job, Spec& spec, Counting reported) {
    spec.problem = job.problem;
    if (job.kind == Layer::Kind::mapped) set_compute(spec, job.formats);
    set_widths(spec, job.formats);
    for (std::size_t t = 0; t < job.densities.size(); ++t) {
        if (job.densities[t]) spec.sparsity.densities[job.problem.tensors[t].name] = *job.densities[t];
    }
    if (job.kind == Layer::Kind::streamed) spec.sparsity = {};
    const int buffer = job.level ? *job.level : buffer_of(spec.architecture).value_or(0);
    const std::string& output = output_of(job.problem).name;
    const int home = job.resident.has(resolve("tensor", job.problem.tensors, output)) ? buffer : 0;
    if (job.measure != Job::Measure::cost) relax(job, buffer, spec);
    for (const int t : job.resident) hold(job.problem.tensors[t].name, buffer, spec);
    if (job.at_hand) keep_loops_inside(buffer, job.measure != Job::Measure::cost, spec);
    if (job.spread) divide_among_instances(*job.spread, buffer, spec);
    if (job.accumulates) spec.architecture.levels[home].tensor_rules[output].read_first_update = true;
    for (Level& level : spec.architecture.levels) level.cache_words = whole(real(level.cache_words) * job.cache_share);

    Design design = sparse::design_of(spec, reported);
    // The network's footprint is checked as a whole.
    design.room[0].capacity = Room::unbounded;
    Room& room = design.room[buffer];
    if (job.room) room.capacity = Words(*job.room) * room.own_word;
    if (job.measure != Job::Measure::cost) room.capacity = Room::unbounded;
    room.set_aside = job.resident;
    if (job.spread) room.sharers = job.spread->instances;
    if (job.reduced_elsewhere) design.reduced_from = buffer;
    if (job.accumulates) design.reduced_from = home;
    return design;
}

}  // namespace tilebound::network
