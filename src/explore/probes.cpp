// Small cases that each isolate one effect of a design.
#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "arch/mesh.hpp"
#include "arch/validate.hpp"
#include "explore/dataflow.hpp"
#include "explore/figures.hpp"
#include "problem/geometry.hpp"
#include "support/names.hpp"
#include "tilebound/calibrate.hpp"

namespace tilebound {
namespace {

using Names = std::vector<std::string>;

/// The dimensions, by what a loop over them does.
struct Roles {
    Names summed{};   ///< No output has them.
    Names written{};  ///< An output has them. Those that an input lacks come first.
    Names shared{};   ///< An output has them and an input lacks them.
    std::vector<std::pair<std::string, std::string>> windows{};  ///< Two that add up to an index of an input.
};

Roles roles_in(const Problem& problem) {
    Roles roles;
    Names others;
    std::vector<Dimension> largest_first = problem.dimensions;
    std::ranges::stable_sort(largest_first, std::greater(), &Dimension::size);
    for (const Dimension& dimension : largest_first) {
        const auto writes = [&](const Tensor& tensor) { return tensor.output && uses(tensor, dimension.name); };
        const auto shares = [&](const Tensor& tensor) { return !tensor.output && !uses(tensor, dimension.name); };
        Names& of_output = std::ranges::any_of(problem.tensors, shares) ? roles.shared : others;
        (std::ranges::any_of(problem.tensors, writes) ? of_output : roles.summed).push_back(dimension.name);
    }
    roles.written = roles.shared;
    roles.written.insert(roles.written.end(), others.begin(), others.end());
    for (const Tensor& tensor : problem.tensors) {
        for (const Rank& rank : tensor.ranks) {
            if (rank.size() < 2) continue;
            roles.windows.emplace_back(rank[0].dimension, rank[1].dimension);
            roles.windows.emplace_back(rank[1].dimension, rank[0].dimension);
        }
    }
    return roles;
}

/// One loop of a probe, over the first of these dimensions that the design allows there.
struct ProbeLoop {
    std::size_t level = 0;
    Names dimensions{};
    Count (*trips)(Count size) = [](Count size) { return size; };
    bool spatial = false;
    bool optional = false;  ///< The probe has its effect without it.
};

struct Probe {
    std::string name{};
    std::vector<ProbeLoop> loops{};  ///< Innermost first.
    bool ordered = false;            ///< Its effect depends on their order.
};

class Prober {
public:
    Prober(const Spec& spec, const CalibrateOptions& options)
        : spec_(spec), options_(options), roles_(roles_in(spec.problem)), fan_outs_(fan_outs(spec.architecture)) {
        for (const Level& level : spec.architecture.levels) bare_.levels.push_back({.level = level.name});
        for (const KeepConstraint& keep : spec.constraints.keeps) {
            if (!keep.keep) bypass(keep.level, keep.tensor);
        }
        for (const LevelMapping& level : spec.mapping.value_or(Mapping{}).levels) {
            for (const std::string& tensor : level.bypass) bypass(level.level, tensor);
        }
        for (std::size_t at = 0; at < bare_.levels.size(); ++at) make_room(at);
    }

    std::vector<MeasuredRun> run() && {
        add({"latency"});
        add({"compute", sums(bare_.levels.size() - 1)});
        for (std::size_t level = 0; level < bare_.levels.size(); ++level) {
            if (stores(level)) probe_ports(level);
            probe_fan_out(level);
            if (level + 1 < bare_.levels.size() && stores(level + 1)) probe_tiles(level);
        }
        if (found_.empty() && refusal_) throw MappingError(*refusal_);
        if (found_.empty()) throw InputError("no probe can obey the constraints on this design's loops");
        return std::move(found_);
    }

private:
    void bypass(const std::string& level, const std::string& tensor) {
        for (LevelMapping& own : bare_.levels) {
            if (own.level == level && std::ranges::count(own.bypass, tensor) == 0) own.bypass.push_back(tensor);
        }
    }

    /// A level too small for a word of each tensor keeps only those that it must.
    void make_room(std::size_t at) {
        const Level& level = spec_.architecture.levels[at];
        const Count kept = std::ssize(spec_.problem.tensors) - std::ssize(bare_.levels[at].bypass);
        if (level.capacity.value_or(kept) >= kept) return;
        for (const Tensor& tensor : spec_.problem.tensors) {
            if (std::ranges::none_of(spec_.constraints.keeps, [&](const KeepConstraint& keep) {
                    return keep.keep && keep.level == level.name && keep.tensor == tensor.name;
                }))
                bypass(level.name, tensor.name);
        }
    }

    /// False for a level that is only a fan-out.
    [[nodiscard]] bool stores(std::size_t at) const {
        return bare_.levels[at].bypass.size() < spec_.problem.tensors.size();
    }

    /// Each output is finished before the next, where the design allows that order.
    [[nodiscard]] std::vector<ProbeLoop> sums(std::size_t at) const {
        return {{.level = at, .dimensions = roles_.summed, .optional = true},
                {.level = at, .dimensions = roles_.written, .optional = true}};
    }

    void probe_ports(std::size_t at) {
        const std::string& name = bare_.levels[at].level;
        const auto square = [](Count size) { return size * size; };
        add({name + " reads", {{at, roles_.summed, square}}});
        add({name + " writes", {{at, roles_.written, square}}});
        add({name + " partial-sum spill", {{at, roles_.written}, {at, roles_.summed}}, true});
    }

    void probe_tiles(std::size_t at) {
        const auto tiles = [](Count /*size*/) { return Count{8}; };
        const std::string& child = bare_.levels[at + 1].level;
        std::vector<ProbeLoop> loops = sums(at + 1);
        add({child + " one tile", loops});
        loops.push_back({at, roles_.summed, tiles});
        loops.back().dimensions.insert(loops.back().dimensions.end(), roles_.written.begin(), roles_.written.end());
        add({child + " double buffering", loops});
        for (const auto& [inner, outer] : roles_.windows) {
            if (add({child + " sliding window", {{at + 1, {inner}}, {at, {outer}, tiles}}})) break;
        }
    }

    void probe_fan_out(std::size_t at) {
        if (fan_outs_[at].x == 1 && fan_outs_[at].y == 1) return;
        const auto spread = [&](const std::string& effect, const Names& across, const Names& in_time) {
            add({bare_.levels[at].level + effect,
                 {{.level = at, .dimensions = across, .spatial = true},
                  {.level = at, .dimensions = in_time, .optional = true}}});
        };
        spread(" multicast", roles_.shared, roles_.summed);
        spread(" spatial reduction", roles_.summed, roles_.written);
    }

    /// The spec with a problem of the size that the loops cover.
    [[nodiscard]] Spec sized_for(const Mapping& mapping) const {
        Spec spec{.problem = spec_.problem,
                  .architecture = spec_.architecture,
                  .mapping = mapping,
                  .settings = spec_.settings};
        // A probe has the design's formats, but no zeros.
        spec.sparsity = {.levels = spec_.sparsity.levels, .compute = spec_.sparsity.compute};
        std::vector<Dimension>& dimensions = spec.problem.dimensions;
        for (Dimension& dimension : dimensions) dimension.size = 1;
        for (const LevelMapping& level : mapping.levels) {
            for (const auto* loops : {&level.temporal, &level.spatial_x, &level.spatial_y}) {
                for (const Loop& loop : *loops) {
                    if (const auto index = index_named(dimensions, loop.dimension))
                        dimensions[*index].size *= loop.trips;
                }
            }
        }
        return spec;
    }

    /// Places the loops from `next` on, in the first way that the design's dataflow allows.
    [[nodiscard]] std::optional<Mapping> placed(const Probe& probe, std::size_t next, Count size,
                                                const Mapping& so_far) const {
        if (next == probe.loops.size()) return explore::in_dataflow(spec_, so_far, probe.ordered);
        const ProbeLoop& loop = probe.loops[next];
        const FanOut mesh = fan_outs_[loop.level];
        for (const std::string& dimension : loop.dimensions) {
            for (const bool along_x : {mesh.x >= mesh.y, mesh.x < mesh.y}) {
                Mapping mapping = so_far;
                LevelMapping& level = mapping.levels[loop.level];
                const Count trips = loop.spatial ? std::min(size, along_x ? mesh.x : mesh.y) : loop.trips(size);
                const LoopKind kind = loop.spatial ? LoopKind::spatial : LoopKind::temporal;
                const Count allowed = explore::allowed_trips(spec_.constraints, level.level, kind, dimension, trips);
                if (allowed == 1) continue;
                (!loop.spatial ? level.temporal
                 : along_x     ? level.spatial_x
                               : level.spatial_y)
                    .push_back({dimension, allowed});
                if (auto whole = placed(probe, next + 1, size, mapping)) return whole;
                if (!loop.spatial) break;
            }
        }
        return loop.optional ? placed(probe, next + 1, size, so_far) : std::nullopt;
    }

    /// At the largest size that the design can run, unless an earlier probe is the same. False if it can run none.
    bool add(const Probe& probe) {
        constexpr Count largest = 16;
        for (Count size = largest; size > 1; size /= 2) {
            const std::optional<Mapping> mapping = placed(probe, 0, size, bare_);
            if (!mapping) continue;
            if (std::ranges::count(found_, *mapping, &MeasuredRun::mapping) > 0) return true;
            MeasuredRun run{.name = probe.name, .spec = sized_for(*mapping), .mapping = *mapping, .held_out = false};
            try {
                for (const explore::Figure& figure : explore::figures_of(run.spec, *mapping, options_)) {
                    if (!figure.detail) run.figures[figure.name] = figure.value;
                }
                found_.push_back(std::move(run));
                return true;
            } catch (const MappingError& error) {
                if (!refusal_) refusal_ = error.diagnostics();
            }
        }
        return false;
    }

    const Spec& spec_;
    const CalibrateOptions& options_;
    Roles roles_;
    std::vector<FanOut> fan_outs_;
    Mapping bare_;
    std::vector<MeasuredRun> found_;
    std::optional<std::vector<Diagnostic>> refusal_;  ///< Of the first probe that could not run.
};

}  // namespace

std::vector<MeasuredRun> probes(const Spec& spec, const CalibrateOptions& options) {
    if (auto found = faults(spec.architecture, spec.problem); !found.empty()) throw InputError(std::move(found));
    return Prober(spec, options).run();
}

}  // namespace tilebound
