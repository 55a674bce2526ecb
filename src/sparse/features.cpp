#include "sparse/features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sparse/instances.hpp"
#include "support/names.hpp"

namespace tilebound::sparse {
namespace {

constexpr std::size_t most_ranks = 256;
constexpr Count widest_word = 4096;

bool has_metadata(const Format& format) {
    return std::ranges::any_of(format.ranks,
                               [](const RankFormat& rank) { return rank.kind != RankFormat::Kind::uncompressed; });
}

TensorFormat format_of(const Format& given, const std::string& tensor, const Problem& problem) {
    if (given.ranks.empty() || given.ranks.size() > most_ranks)
        throw InputError(
            fmt::format("the format of {} must have 1 to {} ranks, not {}", tensor, most_ranks, given.ranks.size()),
            given.place);
    TensorFormat format{.inner_to_outer = given.inner_to_outer, .place = given.place};
    std::vector<std::string> names;
    for (const RankFormat& rank : given.ranks) {
        for (const auto bits : {rank.metadata_bits, rank.payload_bits}) {
            if (bits && (*bits < 0 || *bits > widest_word))
                throw InputError(fmt::format("a word of metadata must have 0 to {} bits, not {}", widest_word, *bits),
                                 given.place);
        }
        RankRule& rule = format.ranks.emplace_back(RankRule{rank});
        for (const auto& group : rank.flattened) {
            BitSet& dimensions = rule.flattened.emplace_back();
            for (const std::string& name : group)
                dimensions.add(resolve("dimension", problem.dimensions, name, given.place));
        }
        format.compressed = format.compressed || rule.compresses();
        names.emplace_back(std::array{"U", "UB", "UOP", "CP", "B", "RLE"}[static_cast<std::size_t>(rank.kind)]);
    }
    format.name = joined(names, " ");
    return format;
}

void check(const std::string& name, const LevelSparsity& level) {
    const auto require = [&](bool holds, std::string_view what) {
        if (!holds) throw InputError(fmt::format("{}: {}", name, what));
    };
    require(level.confidence > 0 && level.confidence <= 1, "the confidence must be above 0 and at most 1");
    require(level.metadata_width.value_or(1) >= 1 && level.metadata_word_bits.value_or(0) >= 0 &&
                level.metadata_word_bits.value_or(0) <= widest_word && level.metadata_capacity.value_or(0) >= 0,
            "a size of the metadata is out of range");
    for (const AccessPrices& prices : {level.gated, level.skipped, level.metadata.value_or(AccessPrices{}),
                                       AccessPrices{level.compress_pj, level.decompress_pj}}) {
        for (const double price : {prices.read_pj, prices.write_pj, prices.update_pj})
            require(std::isfinite(price) && price >= 0, "a price must be at least 0");
    }
}

EliminationRule rule_of(const Elimination& given, LevelId level, const Problem& problem) {
    EliminationRule rule{given.kind != Elimination::Kind::gating, level};
    for (const auto& [target, leaders] : given.options) {
        Condition& option =
            rule.options.emplace_back(Condition{resolve("tensor", problem.tensors, target, given.place)});
        for (const std::string& leader : leaders)
            option.leaders.add(resolve("tensor", problem.tensors, leader, given.place));
        if (leaders.empty()) throw InputError(fmt::format("the condition for {} names no tensor", target), given.place);
    }
    return rule;
}

}  // namespace

bool is_used(const Sparsity& sparsity) {
    return sparsity.compute.gating || sparsity.compute.skipping ||
           std::ranges::any_of(sparsity.levels, [](const auto& level) {
               return !level.second.formats.empty() || !level.second.eliminations.empty();
           });
}

Design design_of(const Spec& spec, Counting reported) {
    const Sparsity& sparsity = spec.sparsity;
    Design design(spec.problem, spec.architecture);
    if (sparsity.densities.empty() && !is_used(sparsity)) return design;
    const Problem& problem = design.problem;
    const auto features = std::make_shared<Features>();
    for (const auto& [name, density] : sparsity.densities)
        static_cast<void>(resolve("tensor", problem.tensors, name, density.place));
    for (const Tensor& tensor : problem.tensors) {
        const auto given = sparsity.densities.find(tensor.name);
        features->zeros.emplace_back(problem, tensor, given == sparsity.densities.end() ? Density{} : given->second);
    }
    if (!is_used(sparsity)) return design;
    features->compute = sparsity.compute;
    features->reported = reported;
    features->levels.resize(design.levels);
    for (const auto& [name, given] : sparsity.levels) {
        const LevelId level = resolve("level", design.architecture.levels, name, {});
        check(name, given);
        LevelFeatures& own = features->levels[level];
        own.given = given;
        for (const auto& [tensor, format] : given.formats) {
            const TensorId t = resolve("tensor", problem.tensors, tensor, format.place);
            own.formats[t] = format_of(format, tensor, problem);
            if (!has_metadata(format)) continue;
            own.formatted.add(t);
            design.room[level].formatted.add(t);
        }
        own.mesh = design.fan_out[level];
        for (const Elimination& elimination : given.eliminations) {
            const EliminationRule& rule = features->rules.emplace_back(rule_of(elimination, level, problem));
            if (elimination.kind != Elimination::Kind::skipping_spatial) continue;
            for (const Condition& option : rule.options) own.packed_by = own.packed_by | option.leaders;
        }
    }
    widen_meshes(design, *features);
    design.sparse = features;
    return design;
}

}  // namespace tilebound::sparse
