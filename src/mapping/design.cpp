#include "mapping/design.hpp"

#include <numeric>
#include <utility>

#include "arch/validate.hpp"
#include "problem/validate.hpp"
#include "support/names.hpp"
#include "tilebound/error.hpp"

namespace tilebound {
namespace {

Room room_of(const Level& level, const Problem& problem) {
    Count unit = level.word_bits;
    for (const auto& [tensor, bits] : level.tensor_word_bits) unit = std::gcd(unit, bits);
    Room room;
    room.word = level.word_bits / unit;
    if (level.capacity) room.capacity = saturating_product(*level.capacity, room.word);
    for (std::size_t t = 0; t < problem.tensors.size(); ++t) {
        const auto own = level.tensor_word_bits.find(problem.tensors[t].name);
        room.tensor_word[t] = own == level.tensor_word_bits.end() ? room.word : own->second / unit;
    }
    room.tile_word = room.tensor_word;
    return room;
}

Exceptions exceptions_of(const Level& level, const Problem& problem) {
    Exceptions found;
    for (const auto& [name, rules] : level.tensor_rules) {
        const int t = static_cast<int>(index_named(problem.tensors, name).value());
        if (!rules.reuse) found.no_reuse.add(t);
        if (!rules.multicast) found.no_multicast.add(t);
        if (!rules.forwarding) found.no_forwarding.add(t);
        if (!rules.coalesce) found.no_coalesce.add(t);
        if (rules.read_first_update) found.read_first_update.add(t);
    }
    return found;
}

template <class Unit>
PowerGate gate_of(const Unit& unit, int level, const Architecture& architecture) {
    if (!unit.power_gated_at || *unit.power_gated_at == unit.name) return {level, 1};
    const std::size_t at = index_named(architecture.levels, *unit.power_gated_at).value();
    return {static_cast<int>(at), unit.instances / architecture.levels[at].instances};
}

}  // namespace

Design::Design(Problem given_problem, Architecture given_architecture)
    : problem(std::move(given_problem)),
      architecture(std::move(given_architecture)),
      dimensions(static_cast<int>(problem.dimensions.size())),
      tensors(static_cast<int>(problem.tensors.size())),
      levels(static_cast<int>(architecture.levels.size())) {
    std::vector<Diagnostic> found = faults(problem);
    for (Diagnostic& fault : faults(architecture, problem)) found.push_back(std::move(fault));
    if (!found.empty()) throw InputError(std::move(found));

    for (int d = 0; d < dimensions; ++d) {
        sizes[d] = problem.dimensions[d].size;
        operations *= sizes[d];
    }
    for (const Tensor& tensor : problem.tensors) shapes.emplace_back(problem, tensor);
    fan_out = fan_outs(architecture);
    for (int level = 0; level < levels; ++level) {
        room.push_back(room_of(architecture.levels[level], problem));
        if (architecture.levels[level].wires) wired.add(level);
        exceptions.push_back(exceptions_of(architecture.levels[level], problem));
        gates.push_back(gate_of(architecture.levels[level], level, architecture));
        latency = saturating_sum(latency, architecture.levels[level].latency);
    }
    exceptions.front().no_coalesce = {};
    exceptions.emplace_back();
    gates.push_back(gate_of(architecture.compute, levels, architecture));
}

}  // namespace tilebound
