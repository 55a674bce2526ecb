#include "manycore/schedules.hpp"

#include <map>

#include "network/balance.hpp"

namespace tilebound::manycore {
namespace {

/// The part of it that the next layer's dispatch does not hide.
Count barrier(const Machine& machine, std::span<const Endpoint> cores) {
    return cores.size() > 1 ? std::max<Count>(0, machine.noc.barrier(machine.noc.chip_of(cores.back())) -
                                                     machine.noc.chip().dispatch_cycles)
                            : 0;
}

}  // namespace

Segments kernel(const Machine& machine, Placer& placer, std::span<const Endpoint> cores, Objective objective) {
    std::vector<const std::vector<Choice>*> lists;
    std::map<const std::vector<Choice>*, std::size_t> menu_of;
    std::vector<network::Menu> menus;
    for (std::size_t at = 0; at < machine.graph.size(); ++at) {
        const Problem& whole = machine.graph.layer(at).problem;
        const std::size_t tensors = whole.tensors.size();
        lists.push_back(
            &placer.choices({at, whole, cores, std::vector<const Way*>(tensors), std::vector<double>(tensors)}));
        const auto [known, added] = menu_of.try_emplace(lists.back(), menus.size());
        if (added) menus.push_back({.runs = 0});
        network::Menu& menu = menus[known->second];
        menu.runs += real(machine.unrolled.pass_of(at).runs);
        for (std::size_t i = menu.options.size(); i < lists.back()->size(); ++i) {
            menu.options.push_back((*lists.back())[i].figures);
            menu.options.back().cycles +=
                real(barrier(machine, (*lists.back())[i].way->cores) + machine.noc.chip().dispatch_cycles);
        }
    }
    const network::Balance best = network::balance(menus, objective);
    Segments segments;
    for (std::size_t at = 0; at < lists.size(); ++at) {
        const Choice& choice = (*lists[at])[best.chosen[menu_of.at(lists[at])]];
        segments.push_back({at, {{&choice}}, machine.options.inputs, false, barrier(machine, cores)});
        time(machine, segments.back());
    }
    return segments;
}

Segments bsp(const Machine& machine, Placer& placer, std::span<const Endpoint> cores, const Cost& cost) {
    Segments segments;
    std::size_t first = 0;
    for (const auto [end, runs] : machine.unrolled.passes) {
        std::vector<Problem> wholes;
        for (std::size_t at = first; at < end; ++at) wholes.push_back(machine.graph.layer(at).problem);
        segments.push_back({first, place(machine, placer, {{first, end, cores}}, wholes, cost), machine.options.inputs,
                            false, barrier(machine, cores)});
        time(machine, segments.back());
        first = end;
    }
    return segments;
}

void replay(const Machine& machine, Placer& placer, Segments& segments) {
    // The blocks of a model are placed alike, and so take the same time.
    std::map<std::tuple<std::vector<std::pair<const Choice*, Count>>, Count, bool, Count>, const Segment*> timed;
    for (Segment& segment : segments) {
        std::vector<std::pair<const Choice*, Count>> layers;
        for (Placed& placed : segment.layers) {
            placed.choice = &placer.replayed(*placed.choice);
            layers.emplace_back(placed.choice, placed.stage);
        }
        const auto [known, added] =
            timed.try_emplace({std::move(layers), segment.pieces, segment.loads_weights, segment.barrier}, &segment);
        if (added) time(machine, segment);
        segment.times = known->second->times;
    }
}

Figures total(const Segments& segments) {
    Figures sum;
    for (const Segment& segment : segments) network::add(sum, segment.times.figures, 1);
    return sum;
}

double lasting_bits(const Machine& machine, std::size_t layer) {
    double bits = 0;
    const std::vector<Operand>& operands = machine.graph.layer(layer).operands;
    for (std::size_t t = 0; t < operands.size(); ++t)
        bits += machine.lasting_bits({layer, t}, network::words(machine.graph.value(operands[t].value)));
    return bits;
}

}  // namespace tilebound::manycore
