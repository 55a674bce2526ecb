#include "arch/validate.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "arch/attributes.hpp"
#include "arch/timing.hpp"
#include "support/count.hpp"
#include "support/limits.hpp"
#include "support/names.hpp"

namespace tilebound {
namespace {

class ArchitectureChecker {
public:
    ArchitectureChecker(const Architecture& architecture, const Problem& problem, const Locate& locate)
        : architecture_(architecture), problem_(problem), locate_(locate) {}

    std::vector<Diagnostic> run() && {
        const std::size_t count = architecture_.levels.size();
        if (count == 0) return {{Severity::error, locate_(0, ""), "the architecture has no storage level"}};
        if (count > max_levels) {
            return {{Severity::error, locate_(0, ""),
                     fmt::format("the architecture has {} levels; the limit is {}", count, max_levels)}};
        }
        for (item_ = 0; item_ < count; ++item_) check_level(architecture_.levels[item_]);
        check_compute(architecture_.compute);
        return std::move(found_);
    }

private:
    struct Mesh {
        std::string name;
        Count x = 1;
        Count y = 1;
    };

    void fault(std::string_view field, const std::string& message) {
        found_.push_back({Severity::error, locate_(item_, field), name_.empty() ? message : name_ + ": " + message});
    }

    bool at_least(std::string_view field, Count value, Count least) {
        if (value < least) fault(field, fmt::format("{} must be at least {}, not {}", field, least, value));
        return value >= least;
    }

    template <class Component>
    void check_attributes(const Component& component) {
        for (const ModelAttribute& attribute : model_attributes()) {
            const std::optional<double> value = attribute.value(component);
            if (!value || attribute.admits(*value)) continue;
            fault(attribute.name(),
                  fmt::format("{} must be {}, not {}{}", attribute.name(), attribute.range_text(), *value,
                              attribute.fit == ModelAttribute::Fit::bandwidth ? "; leave it out for no limit" : ""));
        }
    }

    void check_rows(const Level& level) {
        for (const auto& [name, dimensions] : level.row_layout) {
            const auto tensor = index_named(problem_.tensors, name);
            if (!tensor) {
                fault("row_layout", unknown_name("tensor", name, names_of(problem_.tensors)));
            } else if (const Tensor& own = problem_.tensors[*tensor];
                       !own.ranks.empty() && row_ranks(level, own).empty()) {
                fault("row_layout", fmt::format("{} has no rank over {}", name, joined(dimensions, " or ")));
            }
        }
        if (level.cache_words > 0 && !level.miss_bandwidth) fault("cache_words", "a cache needs a 'miss_bandwidth'");
    }

    void check_price(std::string_view field, double value) {
        if (std::isfinite(value) && value >= 0) return;
        fault(field, fmt::format("{} must be finite and not negative, not {}", field, value));
    }

    void check_name(const std::string& name, std::string_view what) {
        name_ = name;
        if (name.empty()) {
            fault("name", fmt::format("{} has no name", what));
        } else if (index_named(architecture_.levels, name).value_or(item_) != item_) {
            fault("name", "another level has the same name");
        }
    }

    /// A broken mesh leaves `above_` empty, so that the next level is not blamed for it too.
    void check_mesh(Count instances, std::optional<Count> mesh_x) {
        const Mesh above = std::exchange(above_, {});
        if (!at_least("instances", instances, 1) || !at_least("mesh_x", mesh_x.value_or(1), 1)) return;
        if (instances % (above.x * above.y) != 0) {
            fault("instances", fmt::format("its {} instances do not divide evenly among the {} of {}", instances,
                                           above.x * above.y, above.name));
            return;
        }
        const Count x = mesh_x.value_or(instances / above.y);
        if (instances % x != 0) {
            fault("mesh_x", fmt::format("a mesh {} wide does not divide its {} instances", x, instances));
            return;
        }
        const Count y = instances / x;
        if (x % above.x != 0 || y % above.y != 0) {
            fault("mesh_x", fmt::format("its {} x {} mesh does not divide evenly among the {} x {} mesh of {}; "
                                        "meshX counts all of a level's instances along X",
                                        x, y, above.x, above.y, above.name));
            return;
        }
        above_ = {name_, x, y};
    }

    void check_gate(const std::optional<std::string>& gate) {
        if (!gate || *gate == name_) return;
        const auto level = index_named(architecture_.levels, *gate);
        if (!level) fault("power_gated_at", unknown_name("level", *gate, names_of(architecture_.levels)));
        if (level > item_)
            fault("power_gated_at", fmt::format("it cannot be power gated at '{}', which lies below it", *gate));
    }

    void check_level(const Level& level) {
        check_name(level.name, "a level");
        check_mesh(level.instances, level.mesh_x);
        at_least("capacity", level.capacity.value_or(0), 0);
        at_least("word_bits", level.word_bits, 1);
        at_least("block_size", level.block_size, 1);
        at_least("cluster_size", level.cluster_size, 1);
        for (const auto& [tensor, bits] : level.tensor_word_bits) {
            if (!index_named(problem_.tensors, tensor)) {
                fault("tensor_word_bits", unknown_name("tensor", tensor, names_of(problem_.tensors)));
            }
            at_least("tensor_word_bits", bits, 1);
        }
        for (const auto& [tensor, bits] : level.tensor_scale_bits) {
            if (!index_named(problem_.tensors, tensor))
                fault("tensor_scale_bits", unknown_name("tensor", tensor, names_of(problem_.tensors)));
            check_price("tensor_scale_bits", bits);
        }
        check_attributes(level);
        check_rows(level);
        check_price("read_pj", level.prices.read_pj);
        check_price("write_pj", level.prices.write_pj);
        check_price("update_pj", level.prices.update_pj.value_or(0));
        check_price("leak_pj", level.prices.leak_pj);
        check_price("area_um2", level.area_um2);
        const Wires wires = level.wires.value_or(Wires{});
        check_price("hop_pj", wires.hop_pj);
        check_price("router_pj", wires.router_pj);
        check_price("ingress_pj", wires.ingress_pj);
        check_price("add_pj", wires.add_pj);
        check_price("copy_pj", wires.copy_pj);
        if (level.buffers < 1 || level.buffers > max_buffers)
            fault("buffers", fmt::format("buffers must be from 1 to {}, not {}", max_buffers, level.buffers));
        check_gate(level.power_gated_at);
        for (const auto& [tensor, rules] : level.tensor_rules) {
            if (!index_named(problem_.tensors, tensor))
                fault("tensor_rules", unknown_name("tensor", tensor, names_of(problem_.tensors)));
            check_price("bandwidth_scale", rules.bandwidth_scale);
        }
    }

    void check_compute(const Compute& compute) {
        check_name(compute.name, "the compute unit");
        check_mesh(compute.instances, compute.mesh_x);
        check_price("compute_pj", compute.compute_pj);
        check_price("leak_pj", compute.leak_pj);
        check_price("area_um2", compute.area_um2);
        check_gate(compute.power_gated_at);
        if (!(compute.rate > 0 && std::isfinite(compute.rate)))
            fault("rate", fmt::format("rate must be above 0, not {}", compute.rate));
        check_attributes(compute);
        for (const OtherComponent& other : architecture_.others) {
            if (!(std::min(other.area_um2, other.leak_pj) >= 0 && std::isfinite(other.area_um2 + other.leak_pj)))
                fault("others",
                      fmt::format("beside it, {} must have a finite area and leakage of 0 or more", other.name));
        }
        for (const VectorUnit& unit : architecture_.vector_units) {
            if (unit.lanes < 1 || !(unit.operation_pj >= 0 && std::isfinite(unit.operation_pj)))
                fault("vector_units",
                      fmt::format("beside it, {} must have a lane and a finite energy of 0 or more", unit.name));
            if (!index_named(architecture_.levels, unit.level))
                fault("vector_units", unknown_name("level", unit.level, names_of(architecture_.levels)));
        }
    }

    const Architecture& architecture_;
    const Problem& problem_;
    const Locate& locate_;
    std::size_t item_ = 0;
    std::string name_;
    Mesh above_;
    std::vector<Diagnostic> found_;
};

}  // namespace

std::vector<Diagnostic> faults(const Architecture& architecture, const Problem& problem, const Locate& locate) {
    return ArchitectureChecker(architecture, problem, locate).run();
}

}  // namespace tilebound
