// After the schemas of ONNX Runtime's contributed and training operators.
#include "input/onnx/compound.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "input/onnx/formats.hpp"
#include "input/onnx/window.hpp"
#include "problem/operations.hpp"

namespace tilebound::input::nn {
namespace {

bool has_channels_last(const OnnxNode& node) {
    if (node.operation.starts_with("Nhwc") || node.domain == "com.ms.internal.nhwc") return true;
    return node.integer("channels_last", node.operation.ends_with("GroupNorm") ? 1 : 0) != 0;
}

/// The order that moves the last axis to the second place, or back.
Sizes channel_order(const OnnxTensor& tensor, bool to_front) {
    Sizes order(shape_of(tensor).size());
    require(order.size() > 2, "its input needs a batch, channels and at least one more axis");
    std::iota(order.begin(), order.end(), 0);
    std::rotate(order.begin() + 1, to_front ? order.end() - 1 : order.begin() + 2, order.end());
    return order;
}

OnnxTensor& channels_first(Rewriter& out, OnnxTensor& tensor) {
    return out.transposed(tensor, channel_order(tensor, true));
}

OnnxTensor& activated(Rewriter& out, OnnxTensor& tensor) {
    const std::string activation = out.node().operation == "GemmFastGelu" ? "FastGelu" : out.node().text("activation");
    return activation.empty() || activation == "NONE" ? tensor : out.apply(activation, {&tensor});
}

/// A blocked layout pads the weights' channels, and an input that was only reordered here has none of that padding.
OnnxTensor& unpadded(Rewriter& out, const OnnxTensor& input, OnnxTensor& weights, Attributes& attributes) {
    Sizes shape = shape_with(4, weights);
    const Count channels = shape_with(4, input)[1];
    const Count groups = out.node().integer("group", 1);
    if (times(shape[1], groups) <= channels) return weights;
    shape[groups == 1 ? 1 : 0] = channels;
    if (groups > 1) attributes["group"].integers = {channels};
    return out.weights("weights", shape, weights.format);
}

/// Convolutions, pools and group norms in any layout, with a residual and an activation.
void rewrite_image_operator(Rewriter& out) {
    const OnnxNode& node = out.node();
    const bool last = has_channels_last(node);
    const auto plain = [&](OnnxTensor& tensor) { return last ? &channels_first(out, tensor) : &tensor; };
    std::string operation = node.operation.substr(node.operation.starts_with("Nhwc") ? 4 : 0);
    Attributes attributes = node.attributes;
    attributes.erase("channels_last");
    std::vector<OnnxTensor*> inputs = node.inputs;
    inputs.at(0) = plain(node.input(0));
    OnnxTensor* residual = nullptr;
    if (operation == "Conv" || operation == "FusedConv") {
        residual = node.given(3);
        inputs = {inputs[0], &node.input(1)};
        const bool weights_last =
            node.operation.starts_with("Nhwc") && times(shape_with(shape_of(*inputs[0]).size(), node.input(1)).back(),
                                                        node.integer("group", 1)) == shape_of(*inputs[0])[1];
        if (weights_last) inputs[1] = &channels_first(out, node.input(1));
        if (node.domain.ends_with("nchwc")) inputs[1] = &unpadded(out, *inputs[0], *inputs[1], attributes);
    } else if (operation.ends_with("GroupNorm")) {
        if (OnnxTensor* skip = operation == "SkipGroupNorm" ? node.given(3) : nullptr) {
            const Sizes& shape = shape_with(4, node.input(0));
            if (shape_of(*skip).size() == 2) skip = &out.reshaped(*skip, {shape[0], 1, 1, shape[3]});
            OnnxTensor* const sum = node.outputs.size() > 1 ? node.outputs[1] : nullptr;
            inputs[0] = plain(out.apply("Add", {&node.input(0), skip}, {}, sum));
        }
        operation = "GroupNormalization";
        inputs.resize(3);
    }
    OnnxTensor* result = &out.apply(operation, inputs, attributes);
    if (residual != nullptr) result = &out.apply("Add", {result, plain(*residual)});
    result = node.integer("activation", 0) == 1 ? &out.apply("Swish", {result}) : &activated(out, *result);
    if (last) result = &out.transposed(*result, channel_order(*result, false));
    out.apply("Identity", {result}, {}, &node.output());
}

void rewrite_reordering(Rewriter& out) {
    const OnnxNode& node = out.node();
    OnnxTensor* result = &node.input(0);
    const bool last = has_channels_last(node);
    if (node.operation == "ReorderInput") {
        if (last) result = &channels_first(out, *result);
    } else {
        const Count channels = node.integer("channels", 0);
        if (channels > 0 && channels < shape_with(4, *result)[1])
            result = &out.apply("Slice", {result}, {{"starts", {{0}}}, {"ends", {{channels}}}, {"axes", {{1}}}});
        if (last) result = &out.transposed(*result, channel_order(*result, false));
    }
    out.apply("Identity", {result}, {}, &node.output());
}

void rewrite_product(Rewriter& out) {
    const OnnxNode& node = out.node();
    const bool has_bias = node.operation == "FusedGemm" || node.operation == "GemmFloat8";
    OnnxTensor* weights = &node.input(1);
    Attributes attributes = node.attributes;
    if (node.operation == "MatMulNBits" || node.operation == "MatMulBnb4") {
        const bool forwards = node.integer("transB", 1) != 0;
        const Count block = node.integer("block_size", 0);
        NumberFormat format = in_blocks(integer_format(node.integer("bits", 4)), block);
        if (node.operation == "MatMulBnb4") format = bitsandbytes_format(node.integer("quant_type", 0) == 1, block);
        weights = &out.weights("weights",
                               {node.integer(forwards ? "K" : "N", 0), node.integer(forwards ? "N" : "K", 0)}, format);
        attributes.clear();
    }
    std::vector<OnnxTensor*> inputs{&node.input(0), weights};
    if (has_bias) inputs.push_back(node.given(2));
    out.apply("Identity", {&activated(out, out.apply(has_bias ? "Gemm" : "MatMul", inputs, attributes))}, {},
              &node.output());
}

void rewrite_quantised_gather(Rewriter& out) {
    const OnnxNode& node = out.node();
    Sizes shape = shape_of(node.input(0));
    const NumberFormat word = integer_format(node.integer("bits", 4));
    require(!shape.empty() && node.input(0).format, "its data must be a quantised tensor");
    const Count packed = std::max<Count>(1, node.input(0).format.value_or(word).bits / word.bits);
    shape.back() = times(shape.back(), packed);
    OnnxTensor& table = out.weights("table", shape, in_blocks(word, node.integer("block_size", 128)));
    out.apply("Gather", {&table, &node.input(1)}, {{"axis", {{node.integer("gather_axis", 0)}}}}, &node.output())
        .format.reset();
}

void rewrite_embedding(Rewriter& out) {
    const OnnxNode& node = out.node();
    const Sizes& ids = shape_with(2, node.input(0));
    const Sizes shape{ids[0], ids[1], shape_with(2, node.input(2))[1]};
    Draft draft{.dimensions = {{"G", shape[0]}, {"N", shape[1]}, {"C", shape[2]}}, .uncut = {"C"}};
    draft.inputs = {walk(draft, node.input(0), "GN"), walk(draft, node.input(2), "GNC"),
                    walk(draft, node.input(3), "NC")};
    if (node.given(4) != nullptr) draft.inputs.push_back(walk(draft, node.input(4), "GNC"));
    out.output(1, {shape[0]});
    if (const OnnxTensor* sum = out.output(2, shape)) {
        draft.output = walk(draft, *sum, "GNC");
        out.layer("sum", node.operation, draft);
        draft.inputs = {draft.output};
    }
    draft.operations = vector_operations("LayerNormalization").value_or(0) + real(std::ssize(draft.inputs) - 1);
    out.output(0, shape);
    draft.output = walk(draft, node.output(), "GNC");
    out.layer("norm", node.operation, std::move(draft));
}

/// Each gradient has the loops of the convolution itself, with another of its tensors as the output.
void rewrite_convolution_gradient(Rewriter& out) {
    const OnnxNode& node = out.node();
    const std::string operation = node.operation == "ConvGrad" ? "Conv" : "ConvTranspose";
    const Draft forward = convolution({node.name,
                                       operation,
                                       OperatorKind::convolution,
                                       node.opset,
                                       {&node.input(1), &node.input(2)},
                                       {&node.input(0)},
                                       node.attributes});
    for (const std::size_t factor : {std::size_t{1}, std::size_t{0}}) {
        const OnnxTensor* gradient = out.output(1 - factor, shape_of(*forward.inputs[factor].edge));
        if (gradient == nullptr) continue;
        Draft draft = forward;
        std::swap(draft.inputs[factor], draft.output);
        draft.output.edge = gradient;
        out.layer(factor == 1 ? "input" : "weights", node.operation, std::move(draft));
    }
    if (node.outputs.size() < 3 || node.outputs[2] == nullptr) return;
    Sizes axes(shape_of(node.input(0)).size());
    std::iota(axes.begin(), axes.end(), 0);
    std::erase(axes, 1);
    out.apply("ReduceSum", {&node.input(0)}, {{"axes", {axes, "", true}}, {"keepdims", {{0}}}}, node.outputs[2]);
}

void rewrite_concatenation(Rewriter& out) {
    const OnnxNode& node = out.node();
    const bool quantised = node.operation == "QLinearConcat";
    std::vector<OnnxTensor*> inputs;
    for (std::size_t i = quantised ? 2 : 0; i < node.inputs.size(); i += quantised ? 3 : 1)
        inputs.push_back(&node.input(i));
    const std::size_t rank = shape_of(out.apply("Concat", inputs, node.attributes, &node.output())).size();
    if (OnnxTensor* lengths = out.output(1, {std::ssize(inputs)})) {
        lengths->constant = true;
        lengths->numbers.emplace();
        for (const OnnxTensor* input : inputs)
            lengths->numbers->push_back(real(shape_of(*input)[axis_in(node.integer("axis", 1), rank)]));
    }
}

}  // namespace

bool is_compound(const OnnxNode& node) {
    if (node.role == OperatorKind::unknown) return false;
    if (node.role == OperatorKind::compound) return true;
    const bool has_layout = node.role == OperatorKind::convolution || node.role == OperatorKind::pool ||
                            node.operation.starts_with("Global");
    return has_layout && (has_channels_last(node) || node.domain.ends_with("nchwc") || node.operation == "FusedConv");
}

void rewrite(Rewriter& out) {
    const OnnxNode& node = out.node();
    const std::string& name = node.operation;
    const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    if (has("Attention")) return rewrite_attention(out);
    if (has("LSTM") || name == "GRU" || name == "RNN") return rewrite_recurrence(out);
    if (has("MoE")) return rewrite_mixture(out);
    if (has("MatMul") || has("Gemm")) return rewrite_product(out);
    if (has("Embed")) return rewrite_embedding(out);
    if (has("Grad")) return rewrite_convolution_gradient(out);
    if (has("Concat")) return rewrite_concatenation(out);
    if (has("Reorder")) return rewrite_reordering(out);
    if (name == "GatherBlockQuantized") return rewrite_quantised_gather(out);
    if (name == "QLinearReduceMean") {
        out.apply("ReduceMean", {&node.input(0)}, node.attributes, &node.output()).format = node.input(0).format;
    } else if (name == "BiasSplitGelu") {
        const Count half = quotient(shape_with(3, node.input(0))[2], 2, "its last axis must be even");
        const auto halves = out.split(node.input(0), {half, half});
        out.apply("Mul", {halves[0], &out.apply("BiasGelu", {halves[1]})}, {}, &node.output());
    } else {
        rewrite_image_operator(out);
    }
}

}  // namespace tilebound::input::nn
