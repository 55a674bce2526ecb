// Decides what becomes of each node: a layer, a part of one, or an entry among the skipped.
#include "input/onnx/onnx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "input/onnx/builder.hpp"
#include "input/onnx/geometry.hpp"
#include "input/onnx/model.hpp"
#include "input/onnx/prepare.hpp"
#include "input/onnx/product.hpp"
#include "input/onnx/shapes.hpp"
#include "input/onnx/streamed.hpp"
#include "input/onnx/window.hpp"
#include "problem/operations.hpp"

namespace tilebound::input {
namespace nn {
namespace {

/// For each axis of a reshaped tensor, the axis that it was, or -1 if it is merged or split.
std::vector<int> surviving_axes(const Sizes& from, const Sizes& to) {
    std::vector<int> axes(to.size(), -1);
    Count before_from = 1;
    Count before_to = 1;
    for (std::size_t i = 0, j = 0; i < from.size() && j < to.size();) {
        if (before_from == before_to && from[i] == to[j]) {
            axes[j++] = static_cast<int>(i++);
        } else if (before_from < before_to || (before_from == before_to && from[i] < to[j])) {
            before_from = saturating_product(before_from, from[i++]);
        } else {
            before_to = saturating_product(before_to, to[j++]);
        }
    }
    return axes;
}

/// For each word of its output. An operator that only copies has none.
double operations_of(const OnnxNode& node, const Draft& draft) {
    if (const auto listed = vector_operations(node.operation)) return *listed;
    if (node.role == OperatorKind::pool || node.role == OperatorKind::reduce) {
        double points = 1;
        for (const Dimension& dimension : draft.dimensions) points *= real(dimension.size);
        return points / real(std::max<Count>(1, words(shape_of(node.output()))));
    }
    if (node.role == OperatorKind::broadcast && !node.operation.starts_with("QLinear"))
        return real(std::max<Count>(1, std::ssize(node.inputs) - 1));
    const bool computes = node.role == OperatorKind::pointwise || node.role == OperatorKind::broadcast ||
                          node.role == OperatorKind::normalise;
    return computes ? 1 : 0;
}

/// The first of some nodes, and how many there are.
struct NodeCount {
    std::string first{};
    std::size_t count = 0;

    void add(const OnnxNode& node) {
        if (count++ == 0) first = described(node);
    }
    [[nodiscard]] std::string text() const {
        return count == 1 ? first : fmt::format("{} and {} more", first, count - 1);
    }
};

class Lowering {
public:
    explicit Lowering(OnnxGraph& graph) : graph_(graph), builder_(graph) {}

    Workload run(std::vector<std::string>& warnings) && {
        for (const OnnxNode& node : graph_.nodes) {
            try {
                lower(node);
            } catch (const UnknownShape&) {
                lacks_shapes(node);
            } catch (const Malformed& fault) {
                throw Malformed(fmt::format("{}: {}", described(node), fault.what()));
            }
        }
        for (const auto& [index, edge] : graph_.edges) {
            if (edge.output) builder_.expose(edge);
        }
        if (!unbound_.empty()) {
            std::string flags;
            for (const std::string& symbol : unbound_) flags += fmt::format(" -D {}=SIZE", symbol);
            throw Malformed("the model has symbolic sizes; give" + flags);
        }
        if (shapeless_.count > 0) {
            warnings.push_back(fmt::format("costs are missing: the shapes of {} cannot be known", shapeless_.text()));
        }
        if (unmodelled_.count > 0) {
            warnings.push_back(fmt::format("costs are missing: the work inside {} is not counted", unmodelled_.text()));
        }
        return std::move(builder_).finish();
    }

private:
    /// What it reads must be in memory, and what it writes is a value that no layer writes.
    void leave_out(const OnnxNode& node, std::string reason) {
        for (const OnnxTensor* input : node.inputs) {
            if (input != nullptr) builder_.expose(*input);
        }
        builder_.skip(node, std::move(reason));
    }

    void lacks_shapes(const OnnxNode& node) {
        for (const OnnxTensor* input : node.inputs) {
            if (input != nullptr) unbound_.insert(input->unbound.begin(), input->unbound.end());
        }
        shapeless_.add(node);
        leave_out(node, "its shapes cannot be known");
    }

    void lower(const OnnxNode& node) {
        const auto outputs = [&](auto test) {
            return std::ranges::any_of(node.outputs,
                                       [&](const OnnxTensor* edge) { return edge != nullptr && test(*edge); });
        };
        if (node.role == OperatorKind::measure) return builder_.skip(node, "shape arithmetic");
        if (outputs([](const OnnxTensor& edge) { return edge.constant; })) {
            // Weights that are read both plainly and transposed are one value.
            if (node.role == OperatorKind::view && node.input(0).shape && node.output().shape &&
                !node.output().numbers) {
                alias(node, node.input(0));
            }
            return builder_.skip(node, node.inputs.empty() ? "a constant" : "computed from constants and shapes");
        }
        switch (node.role) {
            case OperatorKind::unknown:
                if (outputs([](const OnnxTensor& edge) { return !edge.shape; })) shapeless_.add(node);
                return leave_out(node, "unknown operator");
            case OperatorKind::control:
            case OperatorKind::unmodelled:
                unmodelled_.add(node);
                return leave_out(node,
                                 node.role == OperatorKind::control ? "control flow" : "its work is not modelled");
            case OperatorKind::generate:
                return leave_out(node, "it only fills a tensor");
            case OperatorKind::view:
                alias(node, node.input(0));
                return builder_.skip(node, "a view of " + node.input(0).name);
            default:
                if (!outputs([](const OnnxTensor& edge) { return words(shape_of(edge)) > 0; })) {
                    return builder_.skip(node, "its output is empty");
                }
                if (!fuse(node)) add_layers(node);
        }
    }

    void alias(const OnnxNode& node, const OnnxTensor& from) {
        const Sizes& shape = shape_of(node.output());
        std::vector<int> axes = surviving_axes(shape_of(from), shape);
        if (node.operation == "Transpose") {
            const auto order = permutation(node);
            axes.assign(order.begin(), order.end());
        }
        builder_.alias(from, node.output(), std::move(axes));
    }

    bool fuse(const OnnxNode& node) {
        if (node.role != OperatorKind::pointwise && node.role != OperatorKind::broadcast) return false;
        const OnnxTensor* data = nullptr;
        for (const OnnxTensor* input : node.inputs) {
            if (input == nullptr || input->constant) continue;
            if (data != nullptr && data != input) return false;
            data = input;
        }
        if (data == nullptr || words(shape_of(*data)) != words(shape_of(node.output()))) return false;
        Layer* writer = builder_.private_writer(*data);
        if (writer == nullptr) return false;
        // A batch norm right after a product is part of its weights.
        const bool in_weights = node.operation == "BatchNormalization" && !writer->operations;
        if (!in_weights) writer->operations = writer->operations.value_or(0) + operations_of(node, {});
        if (!writer->softmax.empty()) writer->uncut.push_back(std::exchange(writer->softmax, {}));
        alias(node, *data);
        builder_.skip(node, "fused into " + writer->name);
        return true;
    }

    void add_layers(const OnnxNode& node) {
        if (node.role == OperatorKind::convolution) return add_mapped(node, convolution(node));
        if (node.role == OperatorKind::product) return add_mapped(node, product(node));
        std::vector<Draft> drafts = node.role == OperatorKind::pool ? std::vector{pool(node)} : streamed(node);
        for (Draft& draft : drafts) draft.operations = operations_of(node, draft);
        for (std::size_t i = 1; i < node.outputs.size() && node.role != OperatorKind::slice; ++i) {
            const OnnxTensor* more = node.outputs[i];
            if (more != nullptr && more->shape && builder_.is_read(*more)) drafts.push_back(opaque(node.inputs, *more));
        }
        expose_unread(node, drafts.front());
        for (Draft& draft : drafts) {
            if (words(shape_of(*draft.output.edge)) > 0)
                builder_.add_layer(node.name, node.operation, std::move(draft));
        }
    }

    /// A mapped layer has three tensors, so a computed bias is added by a layer of its own.
    void add_mapped(const OnnxNode& node, Draft draft) {
        if (std::ranges::any_of(draft.dimensions, [](const Dimension& each) { return each.size == 0; })) {
            return leave_out(node, "its input is empty");
        }
        expose_unread(node, draft);
        OnnxTensor* bias = node.operation == "Gemm" ? node.given(2) : nullptr;
        if (bias == nullptr || bias->constant || !bias->shape) {
            return builder_.add_layer(node.name, node.operation, std::move(draft));
        }
        OnnxTensor& partial = graph_.add_edge(node.name + "/product");
        partial.shape = node.output().shape;
        draft.output.edge = &partial;
        builder_.add_layer(node.name, node.operation, std::move(draft));
        const OnnxNode sum{node.name + "/bias", "Add",       OperatorKind::broadcast, node.opset,
                           {&partial, bias},    node.outputs};
        Draft adding = streamed(sum).front();
        adding.operations = 1;
        builder_.add_layer(sum.name, sum.operation, std::move(adding));
    }

    /// A computed scale or zero point is no tensor of the layer, so it must be in memory.
    void expose_unread(const OnnxNode& node, const Draft& draft) {
        for (const OnnxTensor* input : node.inputs) {
            if (input == nullptr || (node.operation == "Gemm" && input == node.given(2))) continue;
            if (std::ranges::count(draft.inputs, input, &Access::edge) == 0) builder_.expose(*input);
        }
    }

    OnnxGraph& graph_;
    Builder builder_;
    std::set<std::string> unbound_;
    NodeCount shapeless_;
    NodeCount unmodelled_;
};

}  // namespace
}  // namespace nn

Workload read_onnx(const std::string& path, const std::map<std::string, std::string>& defines,
                   std::set<std::string>& used_defines, Log& log) {
    try {
        nn::OnnxGraph graph = nn::read_model(path);
        nn::prepare(graph);
        std::vector<std::string> warnings = nn::infer_shapes(graph, defines, used_defines);
        Workload workload = nn::Lowering(graph).run(warnings);
        workload.name = std::filesystem::path(path).stem().string();
        for (std::string& warning : warnings) log.add({Severity::warning, {path}, std::move(warning)});
        return workload;
    } catch (const nn::Malformed& fault) {
        throw InputError(fault.what(), {path});
    }
}

}  // namespace tilebound::input
