// Windows that slide over one to three axes, as ranks with two terms.
#include "input/onnx/window.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tilebound::input::nn {
namespace {

bool is_transposed(const OnnxNode& node) { return node.operation == "ConvTranspose"; }

const OnnxTensor& weights_of(const OnnxNode& node) { return node.input(second_factor(node.operation)); }

Sizes taps_of(const OnnxNode& node) {
    if (node.role == OperatorKind::pool) return node.integers("kernel_shape");
    const Sizes& weights = shape_of(weights_of(node));
    return {weights.begin() + 2, weights.end()};
}

void check_channels(const OnnxNode& node) {
    const Sizes& input = shape_of(node.input(0));
    const Sizes& weights = shape_of(weights_of(node));
    const Count groups = node.integer("group", 1);
    require(groups >= 1, "group must be at least 1");
    if (weights.size() != input.size() || weights[0] % groups != 0 ||
        input[1] != (is_transposed(node) ? weights[0] : saturating_product(weights[1], groups))) {
        throw Malformed(
            fmt::format("weights of {} with group {} do not fit an input of {}", shown(weights), groups, shown(input)));
    }
    require(node.integers("kernel_shape", taps_of(node)) == taps_of(node), "kernel_shape is not that of its weights");
}

/// The padding before an axis over which a window reaches `excess` words more than there are.
Count leading_pad(const OnnxNode& node, std::size_t axis, Count excess) {
    const std::string mode = node.text("auto_pad");
    excess = std::max<Count>(excess, 0);
    if (mode == "SAME_UPPER") return excess / 2;
    if (mode == "SAME_LOWER" || !node.integers("output_shape").empty()) return excess - excess / 2;
    const Sizes pads = node.integers("pads");
    return pads.empty() ? 0 : pads[axis];
}

/// `stepped` has a word for each place of the window, and `covered` lies under it.
void slide(const OnnxNode& node, Draft& draft, Access& stepped, Access& covered, Access& weights) {
    const Sizes taps = taps_of(node);
    const Sizes ones(taps.size(), 1);
    const Sizes strides = node.integers("strides", ones);
    const Sizes dilations = node.integers("dilations", ones);
    const Sizes extra = node.integers("output_padding", Sizes(taps.size()));
    const auto name = [&](const char* letters, std::size_t i) { return std::string(1, letters[taps.size() - 1 - i]); };
    const Sizes& places = shape_of(*stepped.edge);
    for (std::size_t i = 0; i < taps.size(); ++i) {
        const Count reach = saturating_sum(saturating_product(strides[i], places[i + 2] - 1),
                                           saturating_sum(saturating_product(dilations[i], taps[i] - 1), 1 + extra[i]));
        const int axis = static_cast<int>(i) + 2;
        stepped.add(name("PQD", i), axis);
        weights.add(name("RST", i), axis);
        covered.add(Rank{{name("PQD", i), strides[i]}, {name("RST", i), dilations[i]}}, axis,
                    -leading_pad(node, i, reach - shape_of(*covered.edge)[i + 2]));
    }
    for (std::size_t i = taps.size(); i-- > 0;) draft.dimensions.push_back({name("PQD", i), places[i + 2]});
    for (std::size_t i = taps.size(); i-- > 0;) draft.dimensions.push_back({name("RST", i), taps[i]});
}

}  // namespace

void check_window(const OnnxNode& node) {
    const std::size_t rank = shape_of(node.input(0)).size();
    require(rank >= 3 && rank <= 5, "its input needs a batch, channels and one to three more axes");
    if (node.role == OperatorKind::convolution) check_channels(node);
    const auto check = [&](const char* name, std::size_t count, Count least) {
        const Sizes given = node.integers(name, Sizes(count, least));
        if (given.size() == count && std::ranges::min(given) >= least && std::ranges::max(given) < Count{1} << 31)
            return;
        throw Malformed(fmt::format("{} must be {} numbers of at least {}, not {}", name, count, least, shown(given)));
    };
    for (const char* name : {"kernel_shape", "strides", "dilations"}) check(name, rank - 2, 1);
    check("output_padding", rank - 2, 0);
    check("pads", 2 * (rank - 2), 0);
    require(taps_of(node).size() == rank - 2, "kernel_shape is missing");
    const std::string mode = node.text("auto_pad");
    require(mode.empty() || mode == "NOTSET" || mode == "VALID" || mode == "SAME_UPPER" || mode == "SAME_LOWER",
            "auto_pad must be NOTSET, VALID, SAME_UPPER or SAME_LOWER");
}

Draft convolution(const OnnxNode& node) {
    check_window(node);
    Access weights{&weights_of(node)};
    Access input{&node.input(0)};
    Access output{&node.output()};
    const bool transposed = is_transposed(node);
    const Sizes& shape = shape_of(*input.edge);
    require(shape_of(*output.edge).size() == shape.size(), "its input and output differ in rank");
    const Count groups = node.integer("group", 1);
    const Count channels = shape[1] / groups;
    const Count filters = transposed ? shape_of(*weights.edge)[1] : shape_of(*weights.edge)[0] / groups;

    Draft draft{.kind = Layer::Kind::mapped, .dimensions = {{"N", shape[0]}}};
    input.add("N", 0);
    output.add("N", 0);
    if (groups == 1) {
        draft.dimensions.insert(draft.dimensions.end(), {{"C", channels}, {"M", filters}});
        weights.add("M", transposed ? 1 : 0);
        weights.add("C", transposed ? 0 : 1);
        input.add("C", 1);
        output.add("M", 1);
    } else if (channels == 1) {
        draft.dimensions.push_back({"C", groups});
        weights.add("C", filters == 1 || transposed ? 0 : -1);
        input.add("C", 1);
        output.add("C", filters == 1 ? 1 : -1);
        if (filters != 1) {
            draft.dimensions.push_back({"M", filters});
            weights.add("M", transposed ? 1 : -1);
            output.add("M", -1);
        }
    } else {
        draft.dimensions.insert(draft.dimensions.end(), {{"G", groups}, {"C", channels}, {"M", filters}});
        for (Access* access : {&weights, &input, &output}) access->add("G", -1);
        weights.add("M", transposed ? 1 : -1);
        weights.add("C", transposed ? -1 : 1);
        input.add("C", -1);
        output.add("M", -1);
    }
    slide(node, draft, transposed ? input : output, transposed ? output : input, weights);
    draft.inputs = {weights, input};
    draft.output = output;
    return draft;
}

Draft pool(const OnnxNode& node) {
    check_window(node);
    Draft draft{.inputs = {{&node.input(0)}}, .output = {&node.output()}};
    const Sizes& shape = shape_of(node.input(0));
    require(shape_of(node.output()).size() == shape.size(), "its input and output differ in rank");
    draft.dimensions = {{"N", shape[0]}, {"C", shape[1]}};
    for (Access* access : {&draft.inputs[0], &draft.output}) {
        access->add("N", 0);
        access->add("C", 1);
    }
    Access no_weights;
    slide(node, draft, draft.output, draft.inputs[0], no_weights);
    return draft;
}

}  // namespace tilebound::input::nn
