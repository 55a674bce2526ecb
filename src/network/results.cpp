#include "network/results.hpp"

#include <algorithm>
#include <cmath>

#include "arch/built.hpp"
#include "network/job.hpp"
#include "support/names.hpp"

namespace tilebound::network {
namespace {

Count checked_count(Count count) {
    if (count == max_count) throw InputError("a count of the network passes the limit of 2^63");
    return count;
}

/// Adds so many times each figure of a part to the same figure of a sum, which may be the part itself.
class Adder {
public:
    explicit Adder(Count times) : times_(times) {}

    void operator()(Count& sum, Count part) const {
        sum = checked_count(saturating_sum(sum, checked_count(saturating_product(part, times_))));
    }
    void operator()(double& sum, double part) const { sum += part * real(times_); }

    template <class Record, class... Members>
    void members(Record& sum, const Record& part, Members... member) const {
        ((*this)(sum.*member, part.*member), ...);
    }

    void operator()(TensorResult& sum, const TensorResult& part) const {
        using T = TensorResult;
        members(sum, part, &T::reads, &T::fills, &T::updates, &T::energy_pj);
        members(sum.reuse, part.reuse, &Reuse::forwarded);
        members(sum.bits, part.bits, &TensorBits::reads, &TensorBits::fills, &TensorBits::updates);
        if (sum.sums && part.sums) members(*sum.sums, *part.sums, &SumCounts::finished);
        if (!sum.sparse || !part.sparse) return;
        using S = SparseTensorResult;
        members(*sum.sparse, *part.sparse, &S::metadata_pj);
        for (const auto kind : {&S::gated, &S::skipped, &S::metadata_bits}) {
            members((*sum.sparse).*kind, (*part.sparse).*kind, &AccessCounts::reads, &AccessCounts::fills,
                    &AccessCounts::updates);
        }
    }

    void operator()(LevelResult& sum, const LevelResult& part) const {
        using L = LevelResult;
        members(sum, part, &L::cycles, &L::stall_cycles, &L::energy_pj, &L::leak_pj);
        members(sum.accesses, part.accesses, &BlockAccesses::reads, &BlockAccesses::fills, &BlockAccesses::updates);
        if (sum.wires_pj && part.wires_pj) (*this)(*sum.wires_pj, *part.wires_pj);
        sum.instances = std::max(sum.instances, part.instances);
        for (const TensorResult& tensor : part.tensors) {
            if (!index_named(sum.tensors, tensor.name)) sum.tensors.push_back(without_traffic(tensor));
            (*this)(sum.tensors[index_named(sum.tensors, tensor.name).value()], tensor);
        }
    }

    void operator()(Result& sum, const Result& part) const {
        members(sum, part, &Result::cycles, &Result::computes, &Result::energy_pj);
        members(sum.compute, part.compute, &ComputeResult::cycles, &ComputeResult::energy_pj, &ComputeResult::leak_pj);
        for (const OtherResult& other : part.others) {
            if (!index_named(sum.others, other.name)) sum.others.push_back({other.name, other.area_um2});
            (*this)(sum.others[index_named(sum.others, other.name).value()].energy_pj, other.energy_pj);
        }
        if (sum.sparse && part.sparse)
            members(*sum.sparse, *part.sparse, &SparseComputes::gated, &SparseComputes::skipped);
        if (part.vector) {
            if (!sum.vector) sum.vector = {part.vector->unit};
            members(*sum.vector, *part.vector, &VectorWork::operations, &VectorWork::cycles, &VectorWork::energy_pj);
        }
        for (std::size_t level = 0; level < sum.levels.size(); ++level) (*this)(sum.levels[level], part.levels[level]);
    }

private:
    static TensorResult without_traffic(const TensorResult& tensor) {
        TensorResult bare{
            .name = tensor.name, .tile = tensor.tile, .instances = tensor.instances, .word_bits = tensor.word_bits};
        if (tensor.sparse) bare.sparse = {tensor.sparse->density, tensor.sparse->format};
        bare.bits.tile = tensor.bits.tile;
        if (tensor.sums) bare.sums = {tensor.sums->unfinished_bits};
        return bare;
    }

    Count times_;
};

}  // namespace

double bytes(const TensorResult& tensor) {
    const AccessCounts metadata = tensor.sparse ? tensor.sparse->metadata_bits : AccessCounts{};
    return (tensor.bits.reads + tensor.bits.fills + tensor.bits.updates +
            real(metadata.reads + metadata.fills + metadata.updates)) /
           8;
}

double outer_words(const Result& result) {
    double words = 0;
    for (const TensorResult& tensor : result.levels.front().tensors)
        words += real(tensor.reads) + real(tensor.fills + tensor.updates);
    return words;
}

Result repeated(Result result, Count runs) {
    Adder(runs - 1)(result, result);
    for (ActionCounts& component : result.action_counts) {
        for (CountedAction& action : component.actions) action.count *= real(runs);
    }
    return result;
}

void add_runs(Result& sum, const Result& part, Count runs) { Adder{runs}(sum, part); }

void retime(Result& result, const Architecture& architecture, Count cycles, Counting counting) {
    const double more = real(cycles - result.cycles);
    result.cycles = cycles;
    result.utilization = cycles > 0 ? utilization_of(result.computes, real(cycles), result.compute) : 0;
    for (std::size_t i = 0; i < architecture.others.size() && counting == Counting::exact; ++i) {
        result.others[i].energy_pj += architecture.others[i].leak_pj * more;
        result.energy_pj += architecture.others[i].leak_pj * more;
    }
    for (std::size_t i = 0; i < architecture.levels.size(); ++i) {
        const double leak_pj = architecture.levels[i].instances == 1 ? architecture.levels[i].prices.leak_pj * more : 0;
        for (double* part : {&result.levels[i].leak_pj, &result.levels[i].energy_pj, &result.energy_pj})
            *part += leak_pj;
    }
}

void show_held_room(Result& result, const Architecture& architecture, int buffer, double held_bits) {
    LevelResult& level = result.levels[buffer];
    double bits = held_bits;
    for (const TensorResult& tensor : level.tensors) {
        if (index_named(result.levels.front().tensors, tensor.name)) {
            // A streamed layer works on words as they pass.
            if (result.computes > 0) bits += tensor.bits.tile;
        } else if (tensor.sums) {
            // Where a held value's sums are wide, all of it is.
            const double words = real(box_words(result.problem, output_of(result.problem))) / real(level.instances);
            bits += words * std::max(0.0, tensor.bits.tile / real(tensor.tile) -
                                              stored_bits(architecture.levels[buffer], tensor.name));
        }
    }
    level.occupancy = bits / real(level.capacity.value()) / real(level.word_bits);
}

void add_to_phase(const Graph& graph, std::size_t at, const Result& layer, PhaseResult& phase) {
    phase.cycles += layer.cycles;
    phase.energy_pj += layer.energy_pj;
    for (const TensorResult& tensor : layer.levels.front().tensors) {
        const Use use{at, index_named(layer.problem.tensors, tensor.name).value()};
        if (graph.value(graph.operand(use).value).kind == Value::Kind::cache) phase.kv_bytes += bytes(tensor);
    }
    const auto tokens = static_cast<double>(phase.tokens);
    phase.tokens_per_second = tokens / (static_cast<double>(phase.cycles) * layer.cycle_seconds);
    phase.joules_per_token = tokens > 0 ? phase.energy_pj * 1e-12 / tokens : 0;
}

RequestResult request_of(const GenerationRequest& request, const NetworkResult& network) {
    const auto seconds = [&](const char* phase) {
        const auto found = index_named(network.phases, phase);
        return found ? real(network.phases[*found].cycles) * network.cycle_seconds : 0;
    };
    const Count sequences = saturating_product(request.sequences, network.chip ? network.chip->inputs : 1);
    return {sequences,
            request.tokens,
            seconds("prefill"),
            seconds("decode") > 0 ? real(request.tokens) / seconds("decode") : 0,
            real(sequences) * real(request.tokens) / (real(network.cycles) * network.cycle_seconds),
            network.energy_pj * 1e-12 / real(sequences)};
}

void add_up(const Graph& graph, NetworkResult& network) {
    for (const Phase& phase : graph.workload().phases) network.phases.push_back({phase.name, phase.tokens});
    double used = 0;
    for (std::size_t at = 0; at < graph.size(); ++at) {
        const Result& layer = network.layers[at].result;
        network.cycles = checked_count(saturating_sum(network.cycles, layer.cycles));
        network.computes = checked_count(saturating_sum(network.computes, layer.computes));
        network.energy_pj += layer.energy_pj;
        used += layer.utilization * real(layer.cycles);
        for (const TensorResult& tensor : layer.levels.front().tensors) network.outer_bytes += bytes(tensor);
        if (const auto phase = index_named(network.phases, graph.layer(at).phase))
            add_to_phase(graph, at, layer, network.phases[*phase]);
    }
    const Result& any = network.layers.front().result;
    network.area_um2 = any.area_um2;
    network.cycle_seconds = any.cycle_seconds;
    network.utilization = used / real(network.cycles);
}

}  // namespace tilebound::network
