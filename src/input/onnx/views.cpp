#include "input/onnx/views.hpp"

#include "input/onnx/geometry.hpp"

namespace tilebound::input::nn {
namespace {

/// The axes of `from` that lie wholly within each axis of the output.
std::vector<std::vector<std::size_t>> sources_of(const OnnxNode& node, const Sizes& from) {
    const Sizes& to = shape_of(node.output());
    std::vector<std::vector<std::size_t>> sources(to.size());
    if (node.operation == "Transpose") {
        for (std::size_t j = 0; const std::size_t axis : permutation(node)) sources[j++] = {axis};
    } else if (node.operation == "Expand" || from == to) {
        require(from.size() <= to.size(), "its output has too few axes");
        for (std::size_t i = 0; i < from.size(); ++i) sources[to.size() - from.size() + i] = {i};
    } else {
        Count before_from = 1;
        Count before_to = 1;
        for (std::size_t i = 0, j = 0; i < from.size() && j < to.size();) {
            const Count after_from = saturating_product(before_from, from[i]);
            const Count after_to = saturating_product(before_to, to[j]);
            if (before_from >= before_to && after_from <= after_to && (from[i] > 1 || to[j] == 1))
                sources[j].push_back(i);
            if (after_from <= after_to) before_from = after_from, ++i;
            if (after_to <= after_from) before_to = after_to, ++j;
        }
    }
    return sources;
}

}  // namespace

std::vector<int> viewed_axes(const OnnxNode& node, const OnnxTensor& from) {
    const Sizes& shape = shape_of(from);
    std::vector<int> axes;
    for (const auto& sources : sources_of(node, shape)) {
        const bool whole = sources.size() == 1 && shape[sources[0]] == shape_of(node.output())[axes.size()];
        axes.push_back(whole ? static_cast<int>(sources[0]) : -1);
    }
    return axes;
}

Sizes viewed_repeats(const OnnxNode& node, const OnnxTensor& from) {
    const bool expands = node.operation == "Expand";
    if (!expands && from.repeats.empty()) return {};
    const Sizes& shape = shape_of(from);
    Sizes repeats;
    for (const auto& sources : sources_of(node, shape)) {
        Count copies =
            expands && (sources.empty() || shape[sources[0]] == 1) ? shape_of(node.output())[repeats.size()] : 1;
        for (const std::size_t axis : sources)
            copies = saturating_product(copies, from.repeats.empty() ? 1 : from.repeats[axis]);
        repeats.push_back(copies);
    }
    return repeats;
}

}  // namespace tilebound::input::nn
