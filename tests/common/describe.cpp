#include <fmt/core.h>

#include <optional>
#include <string>
#include <vector>

#include "common/random_cases.hpp"
#include "support/names.hpp"

namespace tilebound::testing {
namespace {

template <class T>
std::string if_given(const char* name, const std::optional<T>& value) {
    return value ? fmt::format(" {}={}", name, *value) : "";
}

std::string describe(const Tensor& tensor) {
    std::vector<std::string> ranks;
    for (const Rank& rank : tensor.ranks) {
        std::vector<std::string> terms;
        for (const Term& term : rank) terms.push_back(fmt::format("{}*{}", term.coefficient, term.dimension));
        ranks.push_back(joined(terms, " + "));
    }
    return fmt::format("{} {}[{}]\n", tensor.output ? "output" : "input", tensor.name, joined(ranks));
}

std::string exceptions(const Level& level) {
    std::string text = fmt::format(" latency={} gated_at={}", level.latency, level.power_gated_at.value_or(level.name));
    for (const auto& [tensor, rules] : level.tensor_rules) {
        text += fmt::format(" {}(reuse={} multicast={} forwarding={} coalesce={} read_first_update={} scale={})",
                            tensor, rules.reuse, rules.multicast, rules.forwarding, rules.coalesce,
                            rules.read_first_update, rules.bandwidth_scale);
    }
    return text;
}

std::string describe(const Level& level) {
    std::string text = fmt::format("level {} instances={} word_bits={} block={} cluster={}", level.name,
                                   level.instances, level.word_bits, level.block_size, level.cluster_size);
    for (const auto& [tensor, bits] : level.tensor_word_bits) text += fmt::format(" {}_bits={}", tensor, bits);
    return text + if_given("mesh_x", level.mesh_x) + if_given("capacity", level.capacity) +
           if_given("read_bandwidth", level.read_bandwidth) + if_given("write_bandwidth", level.write_bandwidth) +
           if_given("shared_bandwidth", level.shared_bandwidth) +
           fmt::format(" read_pj={} write_pj={} leak_pj={}", level.prices.read_pj, level.prices.write_pj,
                       level.prices.leak_pj) +
           exceptions(level) +
           (level.wires ? fmt::format(" network={},{},{},{}", level.wires->hop_pj, level.wires->router_pj,
                                      level.wires->ingress_pj, level.wires->add_pj)
                        : "") +
           if_given("update_pj", level.prices.update_pj) + "\n";
}

std::string describe(const char* kind, const std::vector<Loop>& loops) {
    std::vector<std::string> parts;
    for (const Loop& loop : loops) {
        parts.push_back(fmt::format("{}={}", loop.dimension, loop.trips));
        if (loop.residual) parts.back() += fmt::format(",{}", *loop.residual);
    }
    return parts.empty() ? "" : fmt::format(" {}({})", kind, joined(parts, " "));
}

}  // namespace

std::string describe(const Mapping& mapping) {
    std::string text;
    for (const LevelMapping& level : mapping.levels) {
        text += "map " + level.level + describe("temporal", level.temporal) + describe("x", level.spatial_x) +
                describe("y", level.spatial_y);
        text += level.bypass.empty() ? "\n" : fmt::format(" bypass({})\n", joined(level.bypass));
    }
    return text;
}

std::string describe(const Spec& spec) {
    std::string text = "sizes";
    for (const auto& [name, size] : spec.problem.dimensions) text += fmt::format(" {}={}", name, size);
    text += "\n";
    for (const Tensor& tensor : spec.problem.tensors) text += describe(tensor);
    for (const Level& level : spec.architecture.levels) text += describe(level);
    const Compute& compute = spec.architecture.compute;
    text += fmt::format("compute {} instances={}{} compute_pj={} leak_pj={}\n", compute.name, compute.instances,
                        if_given("mesh_x", compute.mesh_x), compute.compute_pj, compute.leak_pj);
    return spec.mapping ? text + describe(*spec.mapping) : text;
}

}  // namespace tilebound::testing
