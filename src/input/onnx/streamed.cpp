// Projections for element-wise operators, normalisations, reductions and the operators that copy.
#include "input/onnx/streamed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "input/onnx/geometry.hpp"

namespace tilebound::input::nn {
namespace {

/// A dimension for each axis, named as in a convolution.
Draft over(const Sizes& shape, const OnnxTensor& output) {
    Draft draft{.output = {&output}};
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const std::size_t from_end = shape.size() - 1 - i;
        const std::string name = i < 2          ? std::string(1, "NC"[i])
                                 : from_end < 3 ? std::string(1, "PQD"[from_end])
                                                : fmt::format("X{}", i);
        draft.dimensions.push_back({name, shape[i]});
    }
    return draft;
}

/// Walks each axis with its own dimension.
Access straight(const Draft& draft, const OnnxTensor& edge) {
    require(shape_of(edge).size() == draft.dimensions.size(), "its tensors differ in rank");
    Access access{&edge};
    for (const Dimension& dimension : draft.dimensions)
        access.add(dimension.name, static_cast<int>(access.axes.size()));
    return access;
}

Draft over_output(const OnnxTensor& output) {
    Draft draft = over(shape_of(output), output);
    draft.output = straight(draft, output);
    return draft;
}

/// The axis of the output on which an input's first axis lies.
Count alignment(const OnnxNode& node, const OnnxTensor& input) {
    const std::string& name = node.operation;
    const Count rank = std::ssize(shape_of(node.output()));
    const Count trailing = rank - std::ssize(shape_of(input));
    if (trailing == 0) return 0;
    if (name == "BatchNormalization" || name == "BatchNormalizationGrad" || name == "InstanceNormalization" ||
        name == "GroupNormalization")
        return 1;
    if (name.ends_with("uantizeLinear")) return node.integer("axis", 1) + (node.integer("axis", 1) < 0 ? rank : 0);
    return node.opset < 7 && node.integer("broadcast", 0) != 0 ? node.integer("axis", trailing) : trailing;
}

Draft word_by_word(const OnnxNode& node) {
    Draft draft = over_output(node.output());
    const Sizes& sizes = shape_of(node.output());
    for (const OnnxTensor* input : node.inputs) {
        if (input == nullptr) continue;
        const Sizes& shape = shape_of(*input);
        Access access{input};
        const auto first = static_cast<std::size_t>(alignment(node, *input));
        for (std::size_t i = 0; i < shape.size(); ++i) {
            const bool inside = first < sizes.size() && first + i < sizes.size();
            if (inside && shape[i] == sizes[first + i]) {
                access.add(draft.dimensions[first + i].name, static_cast<int>(i));
            } else if (inside && shape[i] > 1 && shape[i] < sizes[first + i]) {
                access.add(draft.dimensions[first + i].name, -1);  // One scale for each block or group.
            } else if (shape[i] != 1) {
                return opaque(node.inputs, node.output());
            }
        }
        draft.inputs.push_back(access);
        if (node.operation == "Expand") break;
    }
    return draft;
}

Sizes mixed_axes(const OnnxNode& node, std::size_t rank) {
    const std::string& name = node.operation;
    const auto from = [&](Count first) {
        Sizes axes;
        for (std::size_t i = axis_in(first, rank); i < rank; ++i) axes.push_back(static_cast<Count>(i));
        return axes;
    };
    if (name == "LRN") return {1};
    if (name.starts_with("Cum")) return node.input(1).numbers ? node.list("axis", 1) : from(0);
    if (name == "InstanceNormalization") return from(2);
    if (name == "GroupNormalization") return from(1);
    if (name == "DynamicQuantizeLinear") return rank == 0 ? Sizes() : from(0);
    if (name == "MeanVarianceNormalization") return node.integers("axes", {0, 2, 3});
    if (name.starts_with("BatchNormalization")) {
        Sizes axes = from(0);
        std::erase(axes, 1);
        return axes;
    }
    if (name == "BiasSoftmax" || name.ends_with("maxGrad")) return from(node.integer("axis", 1));
    if (name.ends_with("max") && node.integer("opset", node.opset) < 13) return from(node.integer("axis", rank > 1));
    if (name.ends_with("max") || name == "LpNormalization") return {node.integer("axis", -1)};
    return from(node.integer("axis", -1));
}

Draft normalisation(const OnnxNode& node) {
    Draft draft = word_by_word(node);
    if (draft.output.axes.empty()) return draft;
    const std::size_t rank = draft.dimensions.size();
    for (const Count axis : mixed_axes(node, rank)) draft.uncut.push_back(draft.dimensions[axis_in(axis, rank)].name);
    if (node.operation.ends_with("Softmax") && node.operation != "LogSoftmax" && draft.uncut.size() == 1)
        draft.softmax = std::exchange(draft.uncut, {}).front();
    return draft;
}

Draft reduction(const OnnxNode& node) {
    Draft draft = over(shape_of(node.input(0)), node.output());
    draft.inputs = {straight(draft, node.input(0))};
    const std::vector<bool> reduced = reduced_axes(node);
    const bool keeps_axes = shape_of(node.output()).size() == reduced.size();
    for (std::size_t i = 0; i < reduced.size(); ++i) {
        if (reduced[i]) {
            draft.uncut.push_back(draft.dimensions[i].name);
        } else {
            draft.output.add(draft.dimensions[i].name, static_cast<int>(keeps_axes ? i : draft.output.axes.size()));
        }
    }
    return draft;
}

Draft concatenation(const OnnxNode& node) {
    Draft draft = over_output(node.output());
    const std::size_t axis = axis_in(node.integer("axis", 1), draft.dimensions.size());
    draft.uncut = {draft.dimensions[axis].name};
    Count start = 0;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
        if (words(shape_of(node.input(i))) == 0) continue;
        draft.inputs.push_back(straight(draft, node.input(i)));
        draft.inputs.back().axes[axis].offset = -start;
        start = saturating_sum(start, shape_of(node.input(i))[axis]);
    }
    return draft;
}

std::vector<Draft> slices(const OnnxNode& node) {
    std::vector<Draft> drafts;
    const auto parts = spans(node);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (node.outputs[part] == nullptr) continue;
        Draft& draft = drafts.emplace_back(over_output(*node.outputs[part]));
        draft.inputs = {straight(draft, node.input(0))};
        for (std::size_t i = 0; i < parts[part].size(); ++i) {
            // A rank with a step would have the words between its own in its bounding box.
            const IndexSlice& span = parts[part][i];
            draft.inputs[0].axes[i] = span.step == 1 ? RankAxis{static_cast<int>(i), span.start} : RankAxis{};
        }
    }
    return drafts;
}

Draft gathering(const OnnxNode& node) {
    Draft draft = over_output(node.output());
    Access table{&node.input(0)};
    Access indices{&node.input(1)};
    const int rank = static_cast<int>(shape_of(*table.edge).size());
    const int axis = static_cast<int>(axis_in(node.integer("axis", 0), shape_of(*table.edge).size()));
    const int chosen = static_cast<int>(shape_of(*indices.edge).size());
    require(std::ssize(draft.dimensions) == rank + chosen - 1, "its output has the wrong rank");
    int i = 0;
    for (const Dimension& dimension : draft.dimensions) {
        const bool indexed = i >= axis && i < axis + chosen;
        table.add(dimension.name, indexed ? -1 : i < axis ? i : i - chosen + 1);
        if (indexed) indices.add(dimension.name, i - axis);
        ++i;
    }
    draft.inputs = {table, indices};
    return draft;
}

Draft resizing(const OnnxNode& node) {
    const Sizes& from = shape_of(node.input(0));
    const Sizes& to = shape_of(node.output());
    Draft draft = over_output(node.output());
    draft.inputs = {straight(draft, node.input(0))};
    const bool pad = node.operation == "Pad";
    const bool shifts = pad && (node.given(1) == nullptr || node.input(1).numbers);
    const Sizes pads = shifts ? padding(node) : Sizes();
    for (std::size_t i = 0; i < from.size(); ++i) {
        if (shifts && (node.text("mode").empty() || node.text("mode") == "constant")) {
            draft.inputs[0].axes[i].offset = saturating_product(pads[i], -1);
        } else if (from[i] != to[i] ||
                   (node.operation == "TopK" && i == axis_in(node.integer("axis", -1), to.size()))) {
            draft.dimensions[i].size = std::max(from[i], to[i]);
            (from[i] > to[i] ? draft.output : draft.inputs[0]).axes[i] = {};
            draft.uncut.push_back(draft.dimensions[i].name);
        }
    }
    return draft;
}

}  // namespace

Draft opaque(const std::vector<OnnxTensor*>& inputs, const OnnxTensor& output) {
    const std::vector<Rank> ranks{Rank{Term{"N", 1}}};
    Draft draft{
        .dimensions = {{"N", words(shape_of(output))}}, .output = {&output, ranks}, .uncut = {"N"}, .operations = 0};
    for (const OnnxTensor* input : inputs) {
        if (input == nullptr) continue;
        draft.dimensions[0].size = std::max(draft.dimensions[0].size, words(shape_of(*input)));
        draft.inputs.push_back({input, ranks});
    }
    return draft;
}

std::vector<Draft> streamed(const OnnxNode& node) {
    switch (node.role) {
        case OperatorKind::pointwise:
        case OperatorKind::broadcast:
            return {word_by_word(node)};
        case OperatorKind::normalise:
            return {normalisation(node)};
        case OperatorKind::reduce:
            return {reduction(node)};
        case OperatorKind::concat:
            return {concatenation(node)};
        case OperatorKind::slice:
            return slices(node);
        case OperatorKind::gather:
            return {gathering(node)};
        case OperatorKind::resize:
            return {node.operation == "Expand" ? word_by_word(node) : resizing(node)};
        default:
            Draft draft = opaque(node.inputs, node.output());
            if (node.operation.starts_with("Gather") && !node.operation.ends_with("Grad")) {
                draft.dimensions[0].size = std::max(words(shape_of(node.output())), words(shape_of(node.input(1))));
            }
            return {draft};
    }
}

}  // namespace tilebound::input::nn
