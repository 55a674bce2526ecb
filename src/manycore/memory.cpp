#include "manycore/memory.hpp"

#include <algorithm>

namespace tilebound::manycore {

double bytes_in_memory(const Machine& machine, const Segments& segments, double stored) {
    const network::Graph& graph = machine.graph;
    std::vector<double> in_sram(graph.size());
    std::vector<double> changes(graph.size() + 1);
    for (const Segment& segment : segments) {
        for (std::size_t at = segment.first; at < segment.first + segment.layers.size(); ++at) {
            const std::vector<Home>& homes = segment.layers[at - segment.first].choice->way->homes;
            for (std::size_t t = 0; t < homes.size(); ++t) {
                const std::size_t value = graph.operand({at, t}).value;
                const Count words = network::words(graph.value(value));
                if (homes[t] == Home::lasting && !segment.loads_weights)
                    in_sram[at] += machine.lasting_bits({at, t}, words) / 8;
                const std::vector<network::Use>& uses = graph.uses(value);
                if (homes[t] != Home::memory || graph.value(value).kind != Value::Kind::activation ||
                    uses.front().layer != at || uses.front().tensor != t)
                    continue;
                changes[at] += real(words) * machine.bits({at, t}) / 8;
                changes[uses.back().layer + 1] -= real(words) * machine.bits({at, t}) / 8;
            }
        }
    }
    double most = 0;
    double live = 0;
    std::size_t at = 0;
    for (const ChipPass& pass : machine.unrolled.passes) {
        double most_live = 0;
        double left = stored;
        for (; at < pass.end; ++at) {
            most_live = std::max(most_live, live += changes[at]);
            left -= in_sram[at];
        }
        most = std::max(most, std::max(0.0, left) + most_live);
    }
    return most;
}

}  // namespace tilebound::manycore
