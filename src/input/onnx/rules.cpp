// Asks the library about a node or an equivalent that it knows, and has rules for what it cannot tell.
#include "input/onnx/rules.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "input/onnx/fold.hpp"
#include "input/onnx/geometry.hpp"
#include "input/onnx/library.hpp"
#include "input/onnx/product.hpp"
#include "input/onnx/window.hpp"

namespace tilebound::input::nn {
namespace {

using Shapes = std::vector<std::optional<Sizes>>;

/// An opset in which the axes of Squeeze and Unsqueeze are attributes, and windows have all of theirs.
constexpr Count plain_opset = 12;

OnnxNode as(const OnnxNode& node, std::string operation, std::vector<OnnxTensor*> inputs) {
    return {node.name, std::move(operation), node.role, plain_opset, std::move(inputs), {nullptr}, node.attributes};
}

Shapes window(const OnnxNode& node) {
    check_window(node);
    OnnxNode plain = node.role == OperatorKind::pool
                         ? as(node, "MaxPool", {&node.input(0)})
                         : as(node, node.operation == "ConvTranspose" ? node.operation : "Conv",
                              {&node.input(0), &node.input(second_factor(node.operation))});
    const std::string mode = node.text("auto_pad");
    if (mode.empty() || mode == "NOTSET") plain.attributes.erase("auto_pad");
    if (mode.starts_with("SAME")) plain.attributes.erase("pads");
    const Sizes& input = shape_of(node.input(0));
    Sizes given = node.integers("output_shape");
    if (given.size() == input.size()) plain.attributes["output_shape"].integers.assign(given.begin() + 2, given.end());
    std::optional<Sizes> shape = library_shapes(plain).at(0);
    if (!shape || shape->size() != input.size()) throw UnknownShape();

    const Sizes strides = node.integers("strides", Sizes(input.size(), 1));
    const Sizes pads = node.integers("pads", Sizes(input.size()));
    for (std::size_t i = 2; i < input.size(); ++i) {
        Count& size = (*shape)[i];
        if (plain.operation == "ConvTranspose" && mode.starts_with("SAME") && given.empty()) {
            size = saturating_product(input[i], strides[i - 2]);
        }
        // A last window that would start in the padding is dropped, as the runtimes do.
        if (node.integer("ceil_mode", 0) != 0 && size > 0 &&
            saturating_product(size - 1, strides[i - 2]) >= saturating_sum(input[i], pads[i - 2])) {
            --size;
        }
        require(size > 0 || input[i] == 0, "its window is larger than its input");
    }
    return Shapes(node.outputs.size(), shape);
}

Shapes view(const OnnxNode& node) {
    const std::string& name = node.operation;
    Sizes shape = shape_of(node.input(0));
    if (name == "Transpose") {
        std::size_t i = 0;
        for (const std::size_t axis : permutation(node)) shape[i++] = shape_of(node.input(0))[axis];
    } else if (name == "Squeeze" || name == "Unsqueeze") {
        OnnxNode plain = as(node, name, {&node.input(0)});
        Sizes axes = node.list("axes", 1);
        const std::size_t rank = shape.size() + (name == "Unsqueeze" ? axes.size() : 0);
        for (Count& axis : axes) axis = static_cast<Count>(axis_in(axis, rank));
        std::sort(axes.begin(), axes.end());
        plain.attributes["axes"] = {.integers = axes, .list = true};
        if (!axes.empty()) return library_shapes(plain);
        if (name == "Squeeze") std::erase(shape, 1);
    } else if (name == "Reshape" || name == "Flatten") {
        const Shapes found = library_shapes(name == "Flatten" ? as(node, name, {&node.input(0)}) : node);
        require(found.empty() || !found[0] || words(*found[0]) == words(shape), "it changes the number of words");
        return found;
    }
    return Shapes(node.outputs.size(), shape);
}

Sizes reduced(const OnnxNode& node) {
    const std::vector<bool> gone = reduced_axes(node);
    Sizes shape;
    for (std::size_t i = 0; i < gone.size(); ++i) {
        if (!gone[i] || node.integer("keepdims", 1) != 0) shape.push_back(gone[i] ? 1 : shape_of(node.input(0))[i]);
    }
    return shape;
}

Sizes padded(const OnnxNode& node) {
    Sizes shape = shape_of(node.input(0));
    const Sizes pads = padding(node);
    for (std::size_t i = 0; i < shape.size(); ++i) {
        shape[i] = saturating_sum(shape[i], saturating_sum(pads[i], pads[shape.size() + i]));
    }
    return shape;
}

Sizes resized(const OnnxNode& node) {
    Sizes shape = shape_of(node.input(0));
    const auto axes = axes_or_first(node.integers("axes"), shape.size(), shape.size());
    const bool sized = node.given(3) != nullptr && words(shape_of(node.input(3))) > 0;
    const std::string policy = node.text("keep_aspect_ratio_policy");
    if (sized && !policy.empty() && policy != "stretch") throw UnknownShape();
    const Numbers& given = numbers_of(node.inputs.size() == 1 ? node.literal
                                                              : node.input(sized                     ? 3
                                                                           : node.inputs.size() == 2 ? 1
                                                                                                     : 2));
    require(given.size() == axes.size(), "it needs one scale or size for each axis");
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const float scaled = static_cast<float>(shape[axes[i]]) * static_cast<float>(std::clamp(given[i], -1e9, 1e9));
        shape[axes[i]] = whole(sized ? given[i] : scaled);
    }
    return shape;
}

Sizes range(const OnnxNode& node) {
    const auto scalar = [&](std::size_t i) {
        require(numbers_of(node.input(i)).size() == 1, "its inputs must be scalars");
        return numbers_of(node.input(i))[0];
    };
    require(scalar(2) != 0, "its step is 0");
    return {std::max<Count>(whole(std::ceil((scalar(1) - scalar(0)) / scalar(2))), 0)};
}

Shapes sliced(const OnnxNode& node) {
    Shapes shapes;
    for (const auto& part : spans(node)) {
        Sizes& shape = shapes.emplace_back().emplace();
        for (const IndexSlice& span : part) shape.push_back(span.size);
    }
    return shapes;
}

Shapes normalised(const OnnxNode& node) {
    const Sizes& shape = shape_of(node.input(0));
    if (node.operation == "DynamicQuantizeLinear") return {shape, Sizes(), Sizes()};
    if (node.operation.starts_with("Skip")) return {shape, std::nullopt, std::nullopt, shape};
    if (node.operation.ends_with("NormalizationGrad")) return {shape, node.input(2).shape, node.input(2).shape};
    if (node.operation != "LayerNormalization") return {shape};
    Sizes statistics = shape;
    for (std::size_t i = axis_in(node.integer("axis", -1), shape.size()); i < shape.size(); ++i) statistics[i] = 1;
    return {shape, statistics, statistics};
}

/// The operators of training graphs whose outputs have no shape of their first input.
Shapes of_training(const OnnxNode& node) {
    const std::string& name = node.operation;
    if (name == "GatherGrad" || name == "GatherNDGrad") return {node.list("", 0)};
    if (name == "GatherElementsGrad" || name == "SliceGrad") return {node.list("", 1)};
    if (name == "DivGrad") return {node.input(1).shape, node.input(2).shape};
    if (name == "InPlaceAccumulatorV2") return {Sizes{1}, node.input(0).shape};
    if (name.starts_with("SoftmaxCrossEntropy")) {
        if (name.ends_with("Grad")) return {node.input(1).shape};
        return {node.text("reduction") == "none" ? node.input(1).shape : Sizes(), node.input(0).shape};
    }
    if (node.output().stated) return {};
    // Without a stated shape, the pool's input is taken to end with its last window.
    Sizes shape = shape_of(node.input(0));
    const Sizes taps = node.integers("kernel_shape");
    const Sizes strides = node.integers("strides", Sizes(taps.size(), 1));
    const Sizes pads = node.integers("pads", Sizes(2 * taps.size()));
    require(shape.size() == taps.size() + 2 && strides.size() == taps.size() && pads.size() == 2 * taps.size(),
            "its window does not fit its input");
    for (std::size_t i = 0; i < taps.size(); ++i) {
        shape[i + 2] = whole(real(shape[i + 2] - 1) * real(strides[i]) + real(taps[i]) - real(pads[i]) -
                             real(pads[taps.size() + i]));
    }
    return {shape};
}

}  // namespace

Shapes output_shapes(const OnnxNode& node) {
    const std::string& name = node.operation;
    if (node.role == OperatorKind::unknown || node.role == OperatorKind::control || node.role == OperatorKind::compound)
        return {};
    require(!node.outputs.empty() && (node.outputs[0] != nullptr || node.role == OperatorKind::slice),
            "its output is missing");
    if (node.role == OperatorKind::append && name != "Concat") return {shape_of(node.input(0))};
    switch (node.role) {
        case OperatorKind::convolution:
        case OperatorKind::pool:
            return window(node);
        case OperatorKind::product:
            return {product_shape(node)};
        case OperatorKind::pointwise:
            return {shape_of(node.input(0))};
        case OperatorKind::broadcast: {
            if (node.opset < 7 || name == "DropoutGrad") return {shape_of(node.input(0))};
            std::vector<OnnxTensor*> inputs = node.inputs;
            std::erase(inputs, nullptr);
            return library_shapes(as(node, "Sum", inputs));
        }
        case OperatorKind::normalise:
            return normalised(node);
        case OperatorKind::reduce:
            return {reduced(node)};
        case OperatorKind::append:
        case OperatorKind::concat: {
            require(std::ranges::count(node.inputs, nullptr) == 0, "an input is missing");
            OnnxNode plain = as(node, name, node.inputs);
            plain.attributes["axis"] = {.integers = {node.integer("axis", 1)}};
            return library_shapes(plain);
        }
        case OperatorKind::slice:
            return sliced(node);
        case OperatorKind::view:
            return view(node);
        case OperatorKind::measure:
            return {name == "Size" ? Sizes() : Sizes{std::ssize(measured(node))}};
        default:
            if (name == "Constant") return {node.literal.shape};
            if (name == "Range") return {range(node)};
            if (name == "Pad") return {padded(node)};
            if (name == "Resize" || name == "Upsample") return {resized(node)};
            if (name.find("Scatter") != std::string::npos) return {shape_of(node.input(0))};
            if (name.ends_with("Grad") || name.starts_with("SoftmaxCrossEntropy") || name == "InPlaceAccumulatorV2")
                return of_training(node);
            return library_shapes(node);
    }
}

}  // namespace tilebound::input::nn
