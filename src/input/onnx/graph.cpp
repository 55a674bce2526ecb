// Checked access to the parts of a node.
#include "input/onnx/graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tilebound::input::nn {

OnnxTensor& OnnxNode::input(std::size_t index) const {
    if (given(index) == nullptr) throw Malformed(fmt::format("its input {} is missing", index + 1));
    return *inputs[index];
}

OnnxTensor& OnnxNode::output(std::size_t index) const {
    require(index < outputs.size() && outputs[index] != nullptr, "its output is missing");
    return *outputs[index];
}

Count OnnxNode::integer(const std::string& attribute, Count otherwise) const {
    const Sizes found = integers(attribute);
    return found.empty() ? otherwise : found.front();
}

Sizes OnnxNode::integers(const std::string& attribute, const Sizes& otherwise) const {
    const auto found = attributes.find(attribute);
    return found == attributes.end() || found->second.integers.empty() ? otherwise : found->second.integers;
}

std::string OnnxNode::text(const std::string& attribute) const {
    const auto found = attributes.find(attribute);
    return found == attributes.end() ? "" : found->second.text;
}

Sizes OnnxNode::list(const std::string& attribute, std::size_t index) const {
    if (given(index) == nullptr) return integers(attribute);
    Sizes found;
    for (const double number : numbers_of(*inputs[index])) found.push_back(whole(number));
    return found;
}

OnnxTensor& OnnxGraph::add_edge(std::string name) {
    return edges.emplace_hint(edges.end(), edges.size(), OnnxTensor{.name = std::move(name)})->second;
}

std::optional<Count> batch_of(const OnnxGraph& graph) {
    for (const auto& [index, edge] : graph.edges) {
        if (!edge.input || edge.constant || !edge.shape || edge.shape->size() < 2) continue;
        const Count batch = edge.shape->at(edge.batch_axis);
        return batch > 1 ? std::optional(batch) : std::nullopt;
    }
    return std::nullopt;
}

const Sizes& shape_of(const OnnxTensor& edge) {
    if (!edge.shape) throw UnknownShape();
    return *edge.shape;
}

const Numbers& numbers_of(const OnnxTensor& edge) {
    if (!edge.numbers) throw UnknownShape();
    return *edge.numbers;
}

Count words(const Sizes& shape) {
    Count product = 1;
    for (const Count size : shape) product = saturating_product(product, size);
    return product;
}

Count whole(double number) { return std::isnan(number) ? 0 : static_cast<Count>(std::clamp(number, -0x1p60, 0x1p60)); }

std::size_t axis_in(Count axis, std::size_t rank) {
    const auto axes = static_cast<Count>(rank);
    if (axis < -axes || axis >= axes) throw Malformed(fmt::format("a tensor of {} axes has no axis {}", rank, axis));
    return static_cast<std::size_t>(axis < 0 ? axis + axes : axis);
}

std::string shown(const Sizes& shape) {
    std::string text;
    for (const Count size : shape) text += fmt::format("{}{}", text.empty() ? "" : ", ", size);
    return "[" + text + "]";
}

void require(bool holds, const char* otherwise) {
    if (!holds) throw Malformed(otherwise);
}

}  // namespace tilebound::input::nn
