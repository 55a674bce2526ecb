#include "network/graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <cmath>

#include "problem/validate.hpp"
#include "support/names.hpp"
#include "tilebound/error.hpp"

namespace tilebound::network {
namespace {

[[noreturn]] void refuse(const Layer& layer, const std::string& why) {
    throw InputError(fmt::format("layer '{}': {}", layer.name, why));
}

void check(const Value& value) {
    constexpr Count widest = 4096;
    if (std::ranges::any_of(value.shape, [](Count size) { return size < 1; }))
        throw InputError(fmt::format("value '{}' has a size below 1", value.name));
    if (value.bits && (value.bits->bits < 1 || value.bits->bits > widest))
        throw InputError(
            fmt::format("value '{}' must have 1 to {} bits, not {}", value.name, widest, value.bits->bits));
}

void check_vector_work(const Layer& layer) {
    const std::vector<Dimension>& dimensions = layer.problem.dimensions;
    const auto size_of = [&](const std::string& name) {
        const auto found = index_named(dimensions, name);
        if (!found) refuse(layer, unknown_name("dimension", name, names_of(dimensions)));
        return dimensions[*found].size;
    };
    if (layer.operations && !(*layer.operations >= 0 && std::isfinite(*layer.operations)))
        refuse(layer, "its operations must be a finite number from 0");
    if (!layer.softmax.empty() && size_of(layer.softmax) > 0 && layer.kind != Layer::Kind::streamed)
        refuse(layer, "only a streamed layer can be a softmax");
    if (!layer.mask) return;
    const Mask& mask = *layer.mask;
    const Count rows = size_of(mask.queries);
    if (mask.queries == mask.keys || mask.rows_per_query < 1 || rows % mask.rows_per_query != 0 ||
        mask.window.value_or(1) < 1)
        refuse(layer, "its mask needs two dimensions, whole queries and a window of at least 1");
    if (mask.past < 0 || mask.past > size_of(mask.keys) - rows / mask.rows_per_query)
        refuse(layer, "its mask needs a key for each query, beside those of the past");
}

void check(const Layer& layer, const Workload& workload) {
    const std::vector<Tensor>& tensors = layer.problem.tensors;
    if (const auto found = faults(layer.problem); !found.empty()) refuse(layer, found.front().message);
    if (std::ranges::count(tensors, true, &Tensor::output) != 1) refuse(layer, "it must have one output");
    check_vector_work(layer);
    if (layer.repeats < 1) refuse(layer, "it must run at least once");
    if (layer.operands.size() != tensors.size())
        refuse(layer, fmt::format("it has {} tensors but {} operands", tensors.size(), layer.operands.size()));
    if (!layer.phase.empty() && !index_named(workload.phases, layer.phase))
        refuse(layer, unknown_name("phase", layer.phase, names_of(workload.phases)));
    for (std::size_t t = 0; t < tensors.size(); ++t) {
        const Operand& operand = layer.operands[t];
        if (operand.value >= workload.values.size()) refuse(layer, tensors[t].name + " stands for no value");
        if (!operand.axes.empty() && operand.axes.size() != tensors[t].ranks.size())
            refuse(layer, tensors[t].name + " needs one axis for each rank, or none");
        for (const RankAxis& rank : operand.axes) {
            if (rank.axis >= std::ssize(workload.values[operand.value].shape))
                refuse(layer, fmt::format("the value of {} has no axis {}", tensors[t].name, rank.axis));
        }
    }
}

/// An edge leads from a layer to one whose output it reads.
using Needs = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;

Needs needs_of(const Workload& workload) {
    std::vector<std::optional<std::size_t>> writers(workload.values.size());
    const auto each_operand = [&](bool output, const auto& visit) {
        for (std::size_t at = 0; at < workload.layers.size(); ++at) {
            const Layer& layer = workload.layers[at];
            for (std::size_t t = 0; t < layer.operands.size(); ++t) {
                if (layer.problem.tensors[t].output == output) visit(at, layer.operands[t].value);
            }
        }
    };
    each_operand(true, [&](std::size_t at, std::size_t value) {
        if (writers[value]) {
            refuse(workload.layers[at], fmt::format("it writes '{}', as layer '{}' does", workload.values[value].name,
                                                    workload.layers[*writers[value]].name));
        }
        writers[value] = at;
    });
    Needs needs(workload.layers.size());
    each_operand(false, [&](std::size_t at, std::size_t value) {
        if (writers[value]) boost::add_edge(at, *writers[value], needs);
    });
    return needs;
}

/// A layer is finished after all that it needs, so an order that already works is kept.
class Orderer : public boost::default_dfs_visitor {
public:
    Orderer(const Workload& workload, std::vector<const Layer*>& order) : workload_(workload), order_(order) {}

    void finish_vertex(std::size_t at, const Needs&) { order_.push_back(&workload_.layers[at]); }
    void back_edge(Needs::edge_descriptor edge, const Needs& needs) {
        refuse(workload_.layers[boost::target(edge, needs)], "it depends on its own output");
    }

private:
    const Workload& workload_;
    std::vector<const Layer*>& order_;
};

}  // namespace

Graph::Graph(const Workload& workload)
    : workload_(workload),
      writers_(workload.values.size()),
      readers_(workload.values.size()),
      uses_(workload.values.size()) {
    for (const Value& value : workload.values) check(value);
    for (const Layer& layer : workload.layers) check(layer, workload);
    boost::depth_first_search(needs_of(workload), boost::visitor(Orderer(workload, layers_)));
    for (std::size_t at = 0; at < size(); ++at) {
        for (std::size_t t = 0; t < layer(at).operands.size(); ++t) {
            const Use use{at, t};
            uses_[operand(use).value].push_back(use);
            if (tensor(use).output) {
                writers_[operand(use).value] = use;
            } else {
                readers_[operand(use).value].push_back(use);
            }
        }
    }
}

Use Graph::output(std::size_t at) const {
    const std::vector<Tensor>& tensors = layer(at).problem.tensors;
    return {at, static_cast<std::size_t>(std::ranges::find(tensors, true, &Tensor::output) - tensors.begin())};
}

Count words(const Value& value) {
    Count total = 1;
    for (const Count size : value.shape) total = saturating_product(total, size);
    return total;
}

Count whole_bits(Count words, double each) {
    const double bits = std::ceil(real(words) * each);
    return bits < real(max_count) ? static_cast<Count>(bits) : max_count;
}

}  // namespace tilebound::network
