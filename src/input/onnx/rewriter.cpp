#include "input/onnx/rewriter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "input/syntax/log.hpp"
#include "support/names.hpp"

namespace tilebound::input::nn {
namespace {

/// In this one the sizes of a Split are an attribute, and a softmax is along one axis only where it says so.
constexpr Count rewritten_opset = 12;

}  // namespace

OnnxTensor& Rewriter::tensor(const std::string& name, Sizes shape) {
    require(words(shape) < max_count && std::ranges::none_of(shape, [](Count size) { return size < 0; }),
            "its sizes are impossible");
    OnnxTensor& made = graph_.add_edge(node_.name + "/" + name);
    made.shape = std::move(shape);
    return made;
}

OnnxTensor& Rewriter::weights(const std::string& name, Sizes shape, std::optional<NumberFormat> format) {
    OnnxTensor& made = tensor(name, std::move(shape));
    made.constant = true;
    made.format = std::move(format);
    return made;
}

OnnxTensor* Rewriter::output(std::size_t index, Sizes shape) {
    OnnxTensor* const found = index < node_.outputs.size() ? node_.outputs[index] : nullptr;
    if (found != nullptr) found->shape = std::move(shape);
    return found;
}

OnnxTensor& Rewriter::apply(const std::string& operation, std::vector<OnnxTensor*> inputs, Attributes attributes,
                            OnnxTensor* output) {
    const OperatorKind role = plain_role_of(operation);
    if (role == OperatorKind::unknown) throw Malformed(fmt::format("{} is not a known operator", quote(operation)));
    const bool main = role != OperatorKind::view && !std::exchange(named_, true);
    const std::string name = main ? node_.name : node_.name + "/" + operation;
    if (output == nullptr) output = &graph_.add_edge(fmt::format("{}/{}", name, graph_.edges.size()));
    emit_({name, operation, role, rewritten_opset, std::move(inputs), {output}, std::move(attributes), node_.literal});
    return *output;
}

OnnxTensor& Rewriter::reshaped(OnnxTensor& input, const Sizes& shape, OnnxTensor* output) {
    OnnxTensor& sizes = weights("shape", {std::ssize(shape)}, std::nullopt);
    sizes.numbers = Numbers(shape.begin(), shape.end());
    return apply("Reshape", {&input, &sizes}, {}, output);
}

OnnxTensor& Rewriter::transposed(OnnxTensor& input, Sizes order, OnnxTensor* output) {
    return apply("Transpose", {&input}, {{"perm", {std::move(order), "", true}}}, output);
}

std::vector<OnnxTensor*> Rewriter::split(OnnxTensor& input, const Sizes& sizes) {
    std::vector<OnnxTensor*> parts;
    while (parts.size() < sizes.size())
        parts.push_back(&graph_.add_edge(fmt::format("{}/part{}", node_.name, parts.size())));
    emit_({node_.name + "/Split",
           "Split",
           OperatorKind::slice,
           rewritten_opset,
           {&input},
           parts,
           {{"axis", {{-1}}}, {"split", {sizes, "", true}}}});
    return parts;
}

OnnxTensor& Rewriter::appended(const std::string& name, OnnxTensor& fresh, Sizes shape) {
    OnnxTensor& cache = tensor(name, std::move(shape));
    emit_({cache.name, "Append", OperatorKind::append, rewritten_opset, {nullptr, &fresh}, {&cache}});
    return cache;
}

void Rewriter::layer(const std::string& name, const std::string& operation, Draft draft) {
    OnnxNode made{node_.name + "/" + name, operation, OperatorKind::drafted};
    // The graph owns its tensors, and a draft only points at them.
    const auto owned = [](const Access& access) {
        return const_cast<OnnxTensor*>(access.edge);
    };  // NOLINT(*-const-cast)
    std::ranges::transform(draft.inputs, std::back_inserter(made.inputs), owned);
    made.outputs = {owned(draft.output)};
    made.draft = std::make_shared<const Draft>(std::move(draft));
    emit_(std::move(made));
}

Access walk(const Draft& draft, const OnnxTensor& tensor, std::string_view ranks) {
    std::vector<std::string> names;
    Sizes spans;
    for (const char letter : ranks) {
        const auto dimension = index_named(draft.dimensions, std::string(1, letter));
        if (!dimension) continue;
        names.emplace_back(1, letter);
        spans.push_back(draft.dimensions[*dimension].size);
    }
    Access access{&tensor};
    for (const std::string& name : names)
        access.add(name, spans == shape_of(tensor) ? static_cast<int>(access.axes.size()) : -1);
    return access;
}

Draft matrix_product(const Sizes& sizes, const OnnxTensor& weights, std::string_view weight_ranks,
                     const OnnxTensor& input, const OnnxTensor& output) {
    Draft draft{.kind = Layer::Kind::mapped, .dimensions = {{"N", sizes[1]}, {"M", sizes[2]}, {"C", sizes[3]}}};
    if (sizes[0] > 0) draft.dimensions.push_back({"G", sizes[0]});
    draft.inputs = {walk(draft, weights, weight_ranks), walk(draft, input, "GNC")};
    draft.output = walk(draft, output, "GNM");
    return draft;
}

const Sizes& shape_with(std::size_t rank, const OnnxTensor& tensor) {
    const Sizes& shape = shape_of(tensor);
    if (shape.size() == rank) return shape;
    throw Malformed(fmt::format("{} must have {} axes, but its shape is {}", quote(tensor.name), rank, shown(shape)));
}

Count quotient(Count whole, Count parts, const char* otherwise) {
    require(parts > 0 && whole % parts == 0, otherwise);
    return whole / parts;
}

}  // namespace tilebound::input::nn
