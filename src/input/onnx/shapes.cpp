// One pass over the nodes, from the shapes of the graph's inputs.
#include "input/onnx/shapes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "input/onnx/compound.hpp"
#include "input/onnx/fold.hpp"
#include "input/onnx/formats.hpp"
#include "input/onnx/prepare.hpp"
#include "input/onnx/rules.hpp"
#include "input/onnx/symbols.hpp"
#include "input/syntax/log.hpp"
#include "support/limits.hpp"

namespace tilebound::input::nn {
namespace {

constexpr std::size_t most_unbound = 8;

void set_shape(OnnxTensor& edge, const std::optional<Sizes>& shape) {
    if (!shape) return;
    if (shape->size() > max_ranks) {
        throw Malformed(fmt::format("{} has {} axes; the limit is {}", quote(edge.name), shape->size(), max_ranks));
    }
    if (std::ranges::any_of(*shape, [](Count size) { return size < 0; })) {
        throw Malformed(fmt::format("{} would have the shape {}", quote(edge.name), shown(*shape)));
    }
    if (words(*shape) == max_count) throw Malformed(quote(edge.name) + " is beyond the limit of 2^63 words");
    edge.shape = shape;
}

bool gives_constants(const OnnxNode& node) {
    if (node.role == OperatorKind::measure) return node.input(0).shape.has_value();
    if (node.role == OperatorKind::view) return node.input(0).constant;
    if (node.inputs.empty()) return node.role == OperatorKind::generate;
    return std::ranges::all_of(node.inputs,
                               [](const OnnxTensor* input) { return input == nullptr || input->constant; });
}

class ShapePass {
public:
    ShapePass(OnnxGraph& graph, const std::map<std::string, std::string>& defines, std::set<std::string>& used)
        : graph_(graph), symbols_(graph, defines, used, warnings_) {}

    std::vector<std::string> run() && {
        for (auto& [index, edge] : graph_.edges) {
            if (edge.input) set_shape(edge, symbols_.stated_shape(edge));
        }
        add_all(std::exchange(graph_.nodes, {}));
        return std::move(warnings_);
    }

private:
    void add_all(std::vector<OnnxNode> nodes) {
        for (OnnxNode& node : nodes) {
            if (const OnnxBranch* branch = taken(node)) {
                add_branch(node, *branch);
                continue;
            }
            const std::string place = described(node);
            try {
                if (!is_compound(node) || !write_out(node)) add(std::move(node));
            } catch (const Malformed& fault) {
                throw Malformed(fmt::format("{}: {}", place, fault.what()));
            }
        }
    }

    /// Null unless it is an If that is decided.
    const OnnxBranch* taken(const OnnxNode& node) {
        OnnxTensor* const condition = node.branches.size() == 2 ? node.given(0) : nullptr;
        if (condition == nullptr) return nullptr;
        if (condition->input && !condition->numbers) {
            warnings_.push_back(fmt::format("the input {} chooses a branch, and is taken as false; set it with -D {}=1",
                                            quote(condition->name), condition->name));
            condition->numbers = {0.0};
        }
        if (!condition->numbers || condition->numbers->size() != 1) return nullptr;
        return &node.branches[condition->numbers->front() != 0 ? 1 : 0];
    }

    void add_branch(const OnnxNode& node, const OnnxBranch& branch) {
        std::vector<OnnxNode> nodes = branch.nodes;
        for (std::size_t i = 0; i < std::min(node.outputs.size(), branch.outputs.size()); ++i) {
            if (node.outputs[i] == nullptr) continue;
            nodes.push_back(
                {node.name, "Identity", OperatorKind::view, node.opset, {branch.outputs[i]}, {node.outputs[i]}});
        }
        add_all(simplified(graph_, std::move(nodes)));
    }

    /// False for want of a shape.
    bool write_out(OnnxNode& node) {
        const std::size_t before = graph_.nodes.size();
        Rewriter out(graph_, node, [&](OnnxNode part) { add(std::move(part)); });
        try {
            rewrite(out);
        } catch (const UnknownShape&) {
            graph_.nodes.resize(before);
            node.role = OperatorKind::compound;
            return false;
        }
        for (const OnnxTensor* output : node.outputs) {
            if (output != nullptr) symbols_.learn(*output);
        }
        return true;
    }

    void add(OnnxNode node) {
        if (node.role != OperatorKind::drafted && node.operation != "Append") infer(node);
        graph_.nodes.push_back(std::move(node));
    }

    void infer(const OnnxNode& node) {
        std::vector<std::optional<Sizes>> shapes;
        try {
            shapes = output_shapes(node);
        } catch (const UnknownShape&) {
            shapes.clear();
        }
        shapes.resize(node.outputs.size());
        const bool constant = gives_constants(node);
        std::set<std::string> unbound;
        for (const OnnxTensor* input : node.inputs) {
            if (input != nullptr && unbound.size() < most_unbound)
                unbound.insert(input->unbound.begin(), input->unbound.end());
        }
        for (std::size_t i = 0; i < shapes.size(); ++i) {
            OnnxTensor* output = node.outputs[i];
            if (output == nullptr) continue;
            output->constant = constant;
            if (i == 0 || node.role == OperatorKind::slice) output->format = output_format(node);
            set_shape(*output, shapes[i] ? shapes[i] : symbols_.stated_shape(*output));
            if (shapes[i]) symbols_.learn(*output);
            if (!constant) output->unbound = unbound;
        }
        try {
            if (constant && !shapes.empty() && shapes[0]) fold(node);
        } catch (const UnknownShape&) {
            return;  // Its numbers matter only if a shape is made from them, and that shape is then unknown.
        }
    }

    OnnxGraph& graph_;
    std::vector<std::string> warnings_;
    Symbols symbols_;
};

}  // namespace

std::vector<std::string> infer_shapes(OnnxGraph& graph, const std::map<std::string, std::string>& defines,
                                      std::set<std::string>& used_defines) {
    return ShapePass(graph, defines, used_defines).run();
}

}  // namespace tilebound::input::nn
