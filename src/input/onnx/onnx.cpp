// Decides what becomes of each node: a layer, a part of one, or an entry among the skipped.
#include "input/onnx/onnx.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "input/onnx/builder.hpp"
#include "input/onnx/formats.hpp"
#include "input/onnx/model.hpp"
#include "input/onnx/prepare.hpp"
#include "input/onnx/product.hpp"
#include "input/onnx/shapes.hpp"
#include "input/onnx/streamed.hpp"
#include "input/onnx/views.hpp"
#include "input/onnx/window.hpp"
#include "problem/operations.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace nn {
namespace {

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
                          node.role == OperatorKind::normalise || node.operation.ends_with("Grad");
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
    explicit Lowering(OnnxGraph& graph) : graph_(graph), builder_(graph) {
        for (const OnnxNode& node : graph.nodes) {
            const bool passes = node.role == OperatorKind::product || node.role == OperatorKind::measure;
            if (!passes) not_only_factors_.insert(node.inputs.begin(), node.inputs.end());
        }
    }

    Workload run(bool skip_unknown, std::vector<std::string>& warnings) && {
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
        std::vector<std::string> causes;
        if (costless_.count > 0) causes.push_back("no cost is known for " + costless_.text());
        if (shapeless_.count > 0) causes.push_back(fmt::format("the shapes of {} cannot be known", shapeless_.text()));
        if (!causes.empty() && !skip_unknown)
            throw Malformed(joined(causes, ", and ") + "; with --skip-unknown the totals leave that out");
        if (!causes.empty()) warnings.push_back("the totals are incomplete: " + joined(causes, ", and "));
        return std::move(builder_).finish();
    }

private:
    /// What it reads must be in memory, and what it writes is a value that no layer writes.
    void leave_out(const OnnxNode& node, std::string reason, bool missing = false) {
        for (const OnnxTensor* input : node.inputs) {
            if (input != nullptr) builder_.expose(*input);
        }
        builder_.skip(node, std::move(reason), missing);
    }

    void lacks_shapes(const OnnxNode& node) {
        for (const OnnxTensor* input : node.inputs) {
            if (input != nullptr) unbound_.insert(input->unbound.begin(), input->unbound.end());
        }
        shapeless_.add(node);
        leave_out(node, "its shapes cannot be known", true);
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
            case OperatorKind::control:
                if (std::ranges::any_of(
                        node.inputs, [](const OnnxTensor* edge) { return edge != nullptr && !edge->unbound.empty(); }))
                    return lacks_shapes(node);
                [[fallthrough]];
            case OperatorKind::unknown:
                costless_.add(node);
                return leave_out(node, node.role == OperatorKind::control ? "control flow" : "unknown operator", true);
            case OperatorKind::compound:
                return lacks_shapes(node);
            case OperatorKind::drafted:
                return builder_.add_layer(node.name, node.operation, *node.draft);
            case OperatorKind::append:
                return append(node);
            case OperatorKind::generate:
                return leave_out(node, "it only fills a tensor");
            case OperatorKind::view:
                alias(node, node.input(0));
                return builder_.skip(node, "a view of " + node.input(0).name);
            default:
                if (!outputs([](const OnnxTensor& edge) { return words(shape_of(edge)) > 0; })) {
                    return builder_.skip(node, "its output is empty");
                }
                if (!show(node) && !fuse(node)) add_layers(node);
        }
    }

    void alias(const OnnxNode& node, const OnnxTensor& from) {
        builder_.alias(from, node.output(), viewed_axes(node, from));
        node.output().repeats = viewed_repeats(node, from);
        if (node.operation == "DequantizeLinear" && from.format)
            builder_.value_of(from).bits = in_blocks(*from.format, node.integer("block_size", 0));
    }

    void append(const OnnxNode& node) {
        const OnnxTensor& fresh = node.input(node.operation.starts_with("Scatter") ? 2 : 1);
        if (words(shape_of(fresh)) == words(shape_of(node.output()))) alias(node, fresh);
        builder_.append(fresh, node.output());
        builder_.skip(node, "appends to a cache in its place");
    }

    /// The only input that is computed and has words, if there is one.
    static const OnnxTensor* data_of(const OnnxNode& node) {
        const OnnxTensor* data = nullptr;
        for (const OnnxTensor* input : node.inputs) {
            if (input == nullptr || input->constant || words(shape_of(*input)) == 0) continue;
            if (data != nullptr && data != input) return nullptr;
            data = input;
        }
        return data;
    }

    /// Some operators need make no copy, unless the model gives out their output.
    bool show(const OnnxNode& node) {
        const bool expands = node.operation == "Expand";
        const OnnxTensor* data = expands ? &node.input(0) : data_of(node);
        if (data == nullptr || node.outputs.size() != 1 || node.output().output) return false;
        const bool scales = (node.operation == "Mul" || node.operation == "Div") && data == node.given(0) &&
                            data != node.given(1) && words(shape_of(node.input(1))) == 1 &&
                            !not_only_factors_.contains(&node.output()) &&
                            (!data->repeats.empty() || builder_.private_writer(*data) == nullptr);
        const bool copies = node.role == OperatorKind::concat && shape_of(*data) == shape_of(node.output());
        if (!expands && !scales && !copies) return false;
        alias(node, *data);
        builder_.skip(node, scales ? "a scale that the next product applies" : "a view of " + data->name);
        return true;
    }

    bool fuse(const OnnxNode& node) {
        if (node.role != OperatorKind::pointwise && node.role != OperatorKind::broadcast) return false;
        const OnnxTensor* data = data_of(node);
        if (data == nullptr || words(shape_of(*data)) != words(shape_of(node.output()))) return false;
        Layer* writer = builder_.private_writer(*data);
        if (writer == nullptr) return false;
        // A batch norm right after a product is part of its weights.
        const bool in_weights = node.operation == "BatchNormalization" && !writer->operations;
        if (!in_weights) writer->operations = writer->operations.value_or(0) + operations_of(node, {});
        if (!writer->softmax.empty()) writer->uncut.push_back(std::exchange(writer->softmax, {}));
        alias(node, *data);
        builder_.value_of(*data).bits = node.output().format;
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
    NodeCount costless_;
    std::set<const OnnxTensor*> not_only_factors_;
};

}  // namespace
}  // namespace nn

Workload read_onnx(const std::string& path, const std::map<std::string, std::string>& defines,
                   std::set<std::string>& used_defines, bool skip_unknown, Log& log) {
    try {
        nn::OnnxGraph graph = nn::read_model(path);
        nn::prepare(graph);
        std::vector<std::string> warnings = nn::infer_shapes(graph, defines, used_defines);
        Workload workload = nn::Lowering(graph).run(skip_unknown, warnings);
        workload.batch = nn::batch_of(graph);
        workload.name = std::filesystem::path(path).stem().string();
        for (std::string& warning : warnings) log.add({Severity::warning, {path}, std::move(warning)});
        return workload;
    } catch (const nn::Malformed& fault) {
        throw InputError(fault.what(), {path});
    }
}

}  // namespace tilebound::input
