// The attributes of slices, reductions, transposes and pads, in every opset's form.
#include "input/onnx/geometry.hpp"

#include <algorithm>
#include <cstdlib>

namespace tilebound::input::nn {
namespace {

IndexSlice span(Count start, Count end, Count step, Count size) {
    require(step != 0, "a step is 0");
    if (size == 0) return {};
    step = std::clamp(step, -size, size);
    if (start < 0) start += size;
    if (end < 0) end += size;
    start = std::clamp<Count>(start, 0, step > 0 ? size : size - 1);
    end = step > 0 ? std::clamp<Count>(end, 0, size) : std::clamp<Count>(end, -1, size - 1);
    return {start, step, divide_up(std::max<Count>(step > 0 ? end - start : start - end, 0), std::abs(step))};
}

std::vector<std::vector<IndexSlice>> split(const OnnxNode& node, std::vector<IndexSlice> all) {
    IndexSlice& cut = all[axis_in(node.integer("axis", 0), all.size())];
    const Count total = cut.size;
    const Sizes sizes = node.list("split", 1);
    require(sizes.empty() || sizes.size() == node.outputs.size(), "it needs one size for each output");
    std::vector<std::vector<IndexSlice>> parts;
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
        cut.size = sizes.empty() ? std::min(divide_up(total, std::ssize(node.outputs)), total - cut.start) : sizes[i];
        require(cut.size >= 0 && cut.size <= total - cut.start, "its parts do not fit the axis");
        parts.push_back(all);
        cut.start += cut.size;
    }
    return parts;
}

}  // namespace

std::vector<std::size_t> axes_or_first(const Sizes& axes, std::size_t otherwise, std::size_t rank) {
    std::vector<std::size_t> found;
    for (const Count axis : axes) found.push_back(axis_in(axis, rank));
    for (std::size_t i = 0; axes.empty() && i < otherwise; ++i) found.push_back(axis_in(static_cast<Count>(i), rank));
    return found;
}

std::vector<std::vector<IndexSlice>> spans(const OnnxNode& node) {
    const Sizes& shape = shape_of(node.input(0));
    std::vector<IndexSlice> all;
    for (const Count size : shape) all.push_back({0, 1, size});
    if (node.operation.starts_with("Split")) return split(node, all);

    const Sizes starts = node.list("starts", 1);
    const Sizes ends = node.list("ends", 2);
    const auto axes = axes_or_first(node.list("axes", 3), starts.size(), shape.size());
    Sizes steps = node.list("steps", 4);
    if (steps.empty()) steps.assign(starts.size(), 1);
    require(ends.size() == starts.size() && axes.size() == starts.size() && steps.size() == starts.size(),
            "its starts, ends, axes and steps differ in number");
    for (std::size_t i = 0; i < axes.size(); ++i) all[axes[i]] = span(starts[i], ends[i], steps[i], shape[axes[i]]);
    return {all};
}

std::vector<bool> reduced_axes(const OnnxNode& node) {
    const std::size_t rank = shape_of(node.input(0)).size();
    if (node.operation.find("Global") != std::string::npos) {
        std::vector<bool> reduced(rank, true);
        reduced[axis_in(0, rank)] = false;
        reduced[axis_in(node.integer("channels_last", 0) != 0 ? -1 : 1, rank)] = false;
        return reduced;
    }
    const Sizes axes = node.operation.starts_with("Arg") ? Sizes{node.integer("axis", 0)} : node.list("axes", 1);
    std::vector<bool> reduced(rank, axes.empty() && node.integer("noop_with_empty_axes", 0) == 0);
    for (const Count axis : axes) reduced[axis_in(axis, rank)] = true;
    return reduced;
}

std::vector<std::size_t> permutation(const OnnxNode& node) {
    const std::size_t rank = shape_of(node.input(0)).size();
    const Sizes given = node.integers("perm");
    auto order = axes_or_first(given, rank, rank);
    if (given.empty()) std::reverse(order.begin(), order.end());
    require(order.size() == rank && std::set(order.begin(), order.end()).size() == rank,
            "perm does not name each axis once");
    return order;
}

Sizes padding(const OnnxNode& node) {
    const std::size_t rank = shape_of(node.input(0)).size();
    const auto axes = axes_or_first(node.list("axes", 3), rank, rank);
    const Sizes given = node.list(node.opset < 2 ? "paddings" : "pads", 1);
    require(given.size() == 2 * axes.size(), "it needs two pads for each axis");
    Sizes pads(2 * rank);
    for (std::size_t i = 0; i < axes.size(); ++i) {
        pads[axes[i]] = given[i];
        pads[rank + axes[i]] = given[axes.size() + i];
    }
    return pads;
}

}  // namespace tilebound::input::nn
