// From drafts over edges to layers over values.
#include "input/onnx/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "problem/validate.hpp"

namespace tilebound::input::nn {
namespace {

bool same_walk(const Access& a, const Access& b) {
    return a.edge == b.edge && std::ranges::equal(a.axes, b.axes, [](const RankAxis& x, const RankAxis& y) {
               return x.axis == y.axis && x.offset == y.offset;
           });
}

/// Without empty tensors, constant scalars, and the second reading of an edge.
std::vector<Access> worth_moving(const std::vector<Access>& inputs) {
    std::vector<Access> kept;
    for (const Access& input : inputs) {
        if (words(shape_of(*input.edge)) <= (input.edge->constant ? 1 : 0)) continue;
        if (std::ranges::none_of(kept, [&](const Access& other) { return same_walk(input, other); }))
            kept.push_back(input);
    }
    return kept;
}

}  // namespace

Builder::Builder(const OnnxGraph& graph) {
    for (const OnnxNode& node : graph.nodes) {
        if (node.role == OperatorKind::measure) continue;
        const auto last =
            node.role == OperatorKind::view && !node.inputs.empty() ? node.inputs.begin() + 1 : node.inputs.end();
        for (const OnnxTensor* input : std::set<const OnnxTensor*>(node.inputs.begin(), last)) ++readers_[input];
    }
    for (const auto& [index, edge] : graph.edges) {
        if (edge.output) ++readers_[&edge];
    }
}

Builder::Alias& Builder::resolve(const OnnxTensor& edge) {
    if (const auto found = aliases_.find(&edge); found != aliases_.end()) return found->second;
    Alias fresh{workload_.values.size(), std::vector<int>(shape_of(edge).size()), std::nullopt, is_shared(edge)};
    std::iota(fresh.axes.begin(), fresh.axes.end(), 0);
    workload_.values.push_back({.name = edge.name,
                                .shape = shape_of(edge),
                                .kind = edge.constant ? Value::Kind::weight : Value::Kind::activation,
                                .bits = edge.format,
                                .stored = edge.stored});
    return aliases_[&edge] = std::move(fresh);
}

void Builder::add_tensor(Layer& layer, std::string name, const Access& access) {
    const Alias& found = resolve(*access.edge);
    Operand operand{found.value, access.axes};
    for (RankAxis& rank : operand.axes) {
        if (rank.axis >= 0) rank.axis = found.axes.at(static_cast<std::size_t>(rank.axis));
        if (rank.axis < 0) rank.offset = 0;
    }
    layer.problem.tensors.push_back({std::move(name), access.ranks});
    layer.operands.push_back(std::move(operand));
}

void Builder::add_layer(const std::string& name, const std::string& operation, Draft draft) {
    const std::size_t uses = ++layer_names_[name];
    Layer layer{
        .name = uses == 1 ? name : fmt::format("{}#{}", name, uses), .operation = operation, .kind = draft.kind};
    if (draft.dimensions.empty()) draft.dimensions.push_back({"N", 1});
    layer.problem = {layer.name, std::move(draft.dimensions)};
    layer.uncut = std::move(draft.uncut);
    layer.softmax = std::move(draft.softmax);
    layer.operations = draft.operations;
    layer.mask = draft.mask;
    layer.repeats = draft.repeats;
    if (draft.kind == Layer::Kind::mapped) {
        add_tensor(layer, "Weights", draft.inputs[0]);
        add_tensor(layer, "Inputs", draft.inputs[1]);
        if (draft.repeats > 1) {
            Value& weights = value_of(*draft.inputs[0].edge);
            weights.stored = words(shape_of(*draft.inputs[0].edge));
            weights.steady = true;
        }
    } else {
        std::map<std::string, int> counts;
        for (const Access& input : worth_moving(draft.inputs)) {
            const std::string kind = input.edge->constant ? "Weights" : "Inputs";
            const int count = ++counts[kind];
            add_tensor(layer, count == 1 ? kind : kind + std::to_string(count), input);
        }
    }
    add_tensor(layer, "Outputs", draft.output);
    layer.problem.tensors.back().output = true;
    if (const auto broken = faults(layer.problem); !broken.empty()) throw Malformed(broken.front().message);
    resolve(*draft.output.edge).writer = workload_.layers.size();
    workload_.layers.push_back(std::move(layer));
    if (draft.result) expose(*draft.output.edge);
}

void Builder::skip(const OnnxNode& node, std::string reason, bool missing) {
    workload_.skipped.push_back({node.name, node.operation, std::move(reason), missing});
}

void Builder::alias(const OnnxTensor& from, const OnnxTensor& to, std::vector<int> axes) {
    const Alias& source = resolve(from);
    for (int& axis : axes) {
        if (axis >= 0) axis = source.axes.at(static_cast<std::size_t>(axis));
    }
    aliases_[&to] = {source.value, std::move(axes), source.writer, source.shared || is_shared(to)};
}

void Builder::append(const OnnxTensor& fresh, const OnnxTensor& cache) {
    if (words(shape_of(fresh)) > 0 && resolve(fresh).writer) {
        expose(fresh);
        value_of(fresh).kind = Value::Kind::cache;
        if (resolve(fresh).value != resolve(cache).value) value_of(fresh).stored = 0;
    }
    value_of(cache).kind = Value::Kind::cache;
}

void Builder::expose(const OnnxTensor& edge) {
    const auto found = aliases_.find(&edge);
    if (found != aliases_.end() && found->second.writer) workload_.values[found->second.value].result = true;
}

Layer* Builder::private_writer(const OnnxTensor& edge) {
    const auto found = aliases_.find(&edge);
    if (found == aliases_.end() || found->second.shared || !found->second.writer) return nullptr;
    return &workload_.layers[*found->second.writer];
}

}  // namespace tilebound::input::nn
