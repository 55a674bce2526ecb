// The pipelined schedule: where segments end, which layers form a stage, and how many cores each stage gets.
#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <queue>

#include "manycore/schedules.hpp"
#include "network/axes.hpp"
#include "support/primes.hpp"

namespace tilebound::manycore {
namespace {

/// Stages are rounded to whole cores and to the divisors of their layers, so a segment cannot fill every SRAM.
constexpr double packing = 0.8;
constexpr std::size_t short_segment = 6;
constexpr std::size_t layers_in_coarse_stage = 8;

class Pipeliner {
public:
    Pipeliner(const Machine& machine, Placer& placer, std::span<const Endpoint> cores, const Cost& cost)
        : machine_(machine), graph_(machine.graph), placer_(placer), cores_(cores), cost_(cost) {
        const double room = lasting_share * static_cast<double>(machine.sram_bits());
        for (std::size_t at = 0; at < graph_.size(); ++at) {
            work_.push_back(work_.back() + ideal_cycles(at));
            need_.push_back(need_.back() + lasting_bits(machine, at) / room);
            const auto& readers = graph_.readers(graph_.operand(graph_.output(at)).value);
            reach_.push_back(std::max(reach_.back(), readers.empty() ? 0 : readers.back().layer));
        }
    }

    Segments run() {
        Segments all;
        std::size_t first = 0;
        for (const ChipPass& pass : machine_.unrolled.passes) {
            const std::size_t end = pass.end;
            for (const std::size_t start = first; first < end;) {
                const std::size_t stop = segment_end(first, end, end - first);
                for (Segment segment : best_of(first, stop, first > start || stop < end)) {
                    segment.first += first;
                    all.push_back(std::move(segment));
                }
                first = stop;
            }
        }
        return all;
    }

private:
    [[nodiscard]] double ideal_cycles(std::size_t at) const {
        const Problem& problem = graph_.layer(at).problem;
        const Chip& chip = machine_.noc.chip();
        double operations = 1;
        for (const Dimension& dimension : problem.dimensions) operations *= static_cast<double>(dimension.size);
        const auto units = static_cast<double>(machine_.core.compute.instances);
        double cycles = operations / units / machine_.units(at).rate;
        for (std::size_t t = 0; t < problem.tensors.size(); ++t) {
            const Count words = network::words(graph_.value(graph_.operand({at, t}).value));
            const double bytes = static_cast<double>(words) * machine_.bits({at, t}) / 8;
            cycles += bytes / (machine_.lasting_bits({at, t}, words) > 0 ? std::sqrt(units) * 4 : chip.link.bandwidth);
        }
        return cycles;
    }

    /// As far as the weights fit, and then back to where no branch is open, if that is near.
    [[nodiscard]] std::size_t segment_end(std::size_t first, std::size_t end, std::size_t longest) const {
        std::size_t stop = first + 1;
        while (stop < std::min(end, first + longest) &&
               need_[stop + 1] - need_[first] <= packing * static_cast<double>(cores_.size()))
            ++stop;
        for (std::size_t at = stop; stop < end && 2 * (at - first) > stop - first; --at) {
            if (reach_[at - 1] < at) return at;
        }
        return stop;
    }

    /// The layers in one segment, with fine or coarse stages, or in several short ones. Their `first` counts from here.
    const Segments& best_of(std::size_t first, std::size_t end, bool loads) {
        const auto [known, added] = known_.try_emplace(
            {machine_.unrolled.origin[first], machine_.unrolled.origin[end - 1], end - first, loads});
        if (!added) return known->second;
        const std::size_t layers = end - first;
        const std::size_t fine = std::min(layers, cores_.size());
        const std::size_t coarse =
            std::max<std::size_t>(2, std::min(layers / layers_in_coarse_stage, cores_.size() / 8));
        std::vector<Segments> tried{{segment(first, end, fine, loads)}};
        if (coarse < fine && !machine_.solver.interrupted()) tried.push_back({segment(first, end, coarse, loads)});
        if (layers > short_segment && !machine_.solver.interrupted()) {
            Segments& parts = tried.emplace_back();
            for (std::size_t from = first; from < end; from += parts.back().layers.size()) {
                const std::size_t to = segment_end(from, end, short_segment);
                parts.push_back(best_of(from, to, true).front());
                parts.back().first = from;
            }
        }
        known->second =
            std::move(*std::ranges::min_element(tried, {}, [&](const Segments& one) { return cost_(total(one)); }));
        for (Segment& one : known->second) one.first -= first;
        return known->second;
    }

    /// Stages of about equal work. Each gets the cores that its weights need, and the slowest the rest, one by one.
    [[nodiscard]] std::vector<Stage> stages(std::size_t first, std::size_t end, std::size_t count) const {
        std::vector<Stage> made;
        for (std::size_t from = first; made.size() < count; from = made.back().end) {
            const std::size_t later = count - made.size() - 1;
            const double share = (work_[end] - work_[from]) / static_cast<double>(later + 1);
            std::size_t to = from + 1;
            while (to < end - later && (later == 0 || work_[to + 1] + work_[to] - 2 * work_[from] <= 2 * share)) ++to;
            made.push_back({from, to});
        }
        std::vector<std::size_t> shares(count, 1);
        const auto urgency = [&](std::size_t s) {
            const auto have = static_cast<double>(shares[s]);
            const double need = (need_[made[s].end] - need_[made[s].first]) / packing / have;
            return std::tuple(need > 1 ? need : 0, (work_[made[s].end] - work_[made[s].first]) / have, s);
        };
        std::priority_queue<std::tuple<double, double, std::size_t>> neediest;
        for (std::size_t s = 0; s < count; ++s) neediest.push(urgency(s));
        for (std::size_t given = count; given < cores_.size(); ++given) {
            const std::size_t s = std::get<2>(neediest.top());
            neediest.pop();
            ++shares[s];
            neediest.push(urgency(s));
        }
        for (std::size_t s = 0, used = 0; s < count; used += shares[s++])
            made[s].cores = cores_.subspan(used, shares[s]);
        return made;
    }

    /// Too few inputs to fill the stages are cut along an axis that runs through every layer, and no weight or sum.
    /// Returns the pieces of an input, and sets the problems to one piece.
    Count cut(std::size_t first, std::size_t stages, std::vector<Problem>& problems) const {
        const Count wanted = divide_up(4 * static_cast<Count>(stages), machine_.options.inputs);
        if (stages == 1 || wanted == 1) return 1;
        const auto is_free = [&](const network::SharedAxis& axis) {
            for (std::size_t at = axis.first; at < axis.end; ++at) {
                const Problem& whole = graph_.layer(at).problem;
                for (std::size_t t = 0; t < whole.tensors.size(); ++t) {
                    const bool cuts = uses(whole.tensors[t], whole.dimensions[axis.dimension(at)].name);
                    if (cuts ? machine_.lasting_bits({at, t}, 1) > 0 : whole.tensors[t].output) return false;
                }
            }
            return axis.aligned;
        };
        for (const network::SharedAxis& axis : network::shared_axes(graph_, first, first + problems.size())) {
            if (!is_free(axis)) continue;
            const std::vector<Count> counts = divisors(axis.sizes.back());
            const Count pieces = *std::ranges::lower_bound(counts, std::min(wanted, counts.back()));
            for (std::size_t i = 0; i < problems.size(); ++i) problems[i].dimensions[axis.dimensions[i]].size /= pieces;
            return pieces;
        }
        return 1;
    }

    Segment segment(std::size_t first, std::size_t end, std::size_t count, bool loads) {
        std::vector<Problem> problems;
        problems.reserve(end - first);
        for (std::size_t at = first; at < end; ++at) problems.push_back(graph_.layer(at).problem);
        const Count pieces = cut(first, count, problems);
        Segment made{first, place(machine_, placer_, stages(first, end, count), problems, cost_, loads),
                     saturating_product(pieces, machine_.options.inputs), loads};
        time(machine_, made);
        return made;
    }

    const Machine& machine_;
    const network::Graph& graph_;
    Placer& placer_;
    std::span<const Endpoint> cores_;
    const Cost& cost_;
    // Over the layers before each:
    std::vector<double> work_{0};
    std::vector<double> need_{0};        ///< Cores, for what lasts.
    std::vector<std::size_t> reach_{0};  ///< The last layer that reads any of their outputs.
    std::map<std::tuple<std::size_t, std::size_t, std::size_t, bool>, Segments> known_;
};

}  // namespace

Segments pipeline(const Machine& machine, Placer& placer, std::span<const Endpoint> cores, const Cost& cost) {
    return Pipeliner(machine, placer, cores, cost).run();
}

}  // namespace tilebound::manycore
