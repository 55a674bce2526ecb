// Labels the axes of a product, and names each label by the tensors that have it.
#include "input/onnx/product.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace tilebound::input::nn {
namespace {

/// An axis has a letter, or else its distance from the end of the broadcast axes, which is below any letter.
struct Labelled {
    const OnnxTensor* edge = nullptr;
    std::string labels{};
    Sizes sizes{};        ///< For each label.
    std::string split{};  ///< The labels that are not a whole axis.
};

struct Contraction {
    std::vector<Labelled> factors{};
    std::string output{};
    std::map<char, Count> sizes{};
};

bool has(std::string_view labels, char label) { return labels.find(label) != std::string_view::npos; }

std::string with_broadcast_axes(std::string labels, std::size_t count) {
    std::string axes;
    for (; count > 0; --count) axes += static_cast<char>(count);
    return has(labels, '.') ? labels.replace(labels.find('.'), 1, axes) : labels;
}

/// One factor of a Gemm or a MatMul.
std::string matrix(const OnnxNode& node, std::string labels, const std::string& side, std::size_t rank) {
    if (node.operation.ends_with("Gemm")) require(rank == 2, "its factors must be matrices");
    if (rank == 1) return "k";
    if (node.integer("trans" + side, 0) != 0) std::swap(labels[0], labels[1]);
    return labels.insert(node.integer("transBatch" + side, 0) != 0 ? 1 : 0, ".");
}

Contraction contraction(const OnnxNode& node) {
    Contraction found;
    if (node.operation == "Einsum") {
        const Equation equation = equation_of(node);
        for (const std::string& term : equation.inputs)
            found.factors.push_back({&node.input(found.factors.size()), term});
        found.output = equation.output;
    } else {
        const OnnxTensor& left = node.input(0);
        const OnnxTensor& right = node.input(second_factor(node.operation));
        found.factors = {{&left, matrix(node, "nk", "A", shape_of(left).size())},
                         {&right, matrix(node, "km", "B", shape_of(right).size())}};
        found.output = std::string(".") + (left.shape->size() > 1 ? "n" : "") + (right.shape->size() > 1 ? "m" : "");
    }
    std::size_t broadcast = 0;
    for (auto& [edge, labels, shape, split] : found.factors) {
        shape = shape_of(*edge);
        if (has(labels, '.') && shape.size() + 1 >= labels.size()) {
            broadcast = std::max(broadcast, shape.size() + 1 - labels.size());
            labels = with_broadcast_axes(labels, shape.size() + 1 - labels.size());
        }
        if (labels.size() != shape.size())
            throw Malformed(fmt::format("a factor of {} has the wrong rank", shown(shape)));
        for (std::size_t i = 0; i < shape.size(); ++i) {
            Count& size = found.sizes.try_emplace(labels[i], shape[i]).first->second;
            const bool stretches = (size == 1 || shape[i] == 1) && (labels[i] < 'A' || node.operation == "Einsum");
            if (size != shape[i] && !stretches) {
                throw Malformed(fmt::format("factors of {} and {} do not fit each other",
                                            shown(shape_of(*found.factors[0].edge)), shown(shape)));
            }
            if (size == 1) size = shape[i];
        }
    }
    found.output = with_broadcast_axes(found.output, broadcast);
    return found;
}

/// Whether it has the label, and is not broadcast along it.
bool walks(const Labelled& tensor, char label, Count size) {
    return has(tensor.labels, label) && tensor.sizes[tensor.labels.find(label)] == size;
}

/// None for a diagonal.
int axis_of(const Labelled& tensor, char label) {
    const std::size_t first = tensor.labels.find(label);
    return first == tensor.labels.rfind(label) && !has(tensor.split, label) ? static_cast<int>(first) : -1;
}

Draft one_factor(const Contraction& found, const Labelled& output) {
    const Labelled& input = found.factors[0];
    Draft draft{.inputs = {{input.edge}}, .output = {output.edge}};
    for (const auto& [label, size] : found.sizes) {
        const std::string name = fmt::format("X{}", draft.dimensions.size());
        draft.dimensions.push_back({name, size});
        draft.inputs[0].add(name, axis_of(input, label));
        if (has(output.labels, label)) {
            draft.output.add(name, axis_of(output, label));
        } else {
            draft.uncut.push_back(name);
        }
    }
    return draft;
}

/// Where one factor only repeats its words along a shared axis, as grouped heads do their keys, the repeats become a
/// label that it lacks. That hides the axis from fusion, so it is done only for as few rows as decoding has, where
/// reading the factor is the cost.
void share_repeats(Labelled& repeated, Labelled& other, Labelled& output, std::map<char, Count>& sizes) {
    Count rows = 1;
    Count narrowest = max_count;
    for (const auto& [label, size] : sizes) {
        if (!has(repeated.labels, label)) {
            rows = saturating_product(rows, size);
        } else if (!has(other.labels, label) || !has(output.labels, label)) {
            narrowest = std::min(narrowest, size);
        }
    }
    for (std::size_t i = 0; i < repeated.edge->repeats.size(); ++i) {
        const char label = repeated.labels[i];
        const Count copies = repeated.edge->repeats[i];
        const Count size = sizes.at(label);
        if (copies == 1 || size % copies != 0 || !walks(other, label, size) || !walks(output, label, size)) continue;
        if (copies == size) repeated.sizes[i] = 1;
        if (copies == size || rows > narrowest || sizes.contains('~')) continue;
        sizes[label] = size / copies;
        sizes['~'] = copies;
        for (Labelled* tensor : {&repeated, &other, &output}) {
            tensor->sizes[tensor->labels.find(label)] = size / copies;
            tensor->split += {label, '~'};
            if (tensor == &repeated) continue;
            tensor->labels += '~';
            tensor->sizes.push_back(copies);
        }
    }
}

/// `tensors` are the weights, the inputs and the outputs.
Draft two_factors(const std::map<char, Count>& sizes, const std::array<Labelled, 3>& tensors) {
    std::map<char, std::string> roles;
    for (const char label : tensors[1].labels + tensors[0].labels) {
        const bool in_weights = walks(tensors[0], label, sizes.at(label));
        const bool in_inputs = walks(tensors[1], label, sizes.at(label));
        std::string& labels = roles[!has(tensors[2].labels, label) ? 'C' : !in_weights ? 'N' : !in_inputs ? 'M' : 'G'];
        if (sizes.at(label) > 1 && !has(labels, label)) labels += label;
    }

    Draft draft{.kind = Layer::Kind::mapped};
    std::array<Access, 3> accesses{{{tensors[0].edge}, {tensors[1].edge}, {tensors[2].edge}}};
    // A dimension stands for its labels together. With none it has size 1, in the tensors that its role has.
    const auto add = [&](char name, const std::string& labels, std::size_t absent) {
        Count size = 1;
        for (const char label : labels) size = saturating_product(size, sizes.at(label));
        draft.dimensions.push_back({std::string(1, name), size});
        for (std::size_t i = 0; i < tensors.size(); ++i) {
            if (labels.empty() ? i == absent : !walks(tensors[i], labels[0], sizes.at(labels[0]))) continue;
            accesses[i].add(draft.dimensions.back().name, labels.size() == 1 ? axis_of(tensors[i], labels[0]) : -1);
        }
    };
    std::string_view spare = "BEFHIJKLOUVWXYZA";
    for (const char role : {'G', 'N', 'M', 'C'}) {
        std::string& labels = roles[role];
        std::stable_sort(labels.begin(), labels.end(), [&](char a, char b) { return sizes.at(a) > sizes.at(b); });
        if (role == 'N' || labels.empty()) {
            if (role != 'G') add(role, labels, std::string_view("NMC").find(role));
            continue;
        }
        add(role, labels.substr(0, 1), 0);
        for (const char label : labels.substr(1)) {
            require(!spare.empty(), "it has too many axes");
            add(spare.front(), {label}, 0);
            spare.remove_prefix(1);
        }
    }
    draft.inputs = {accesses[0], accesses[1]};
    draft.output = accesses[2];
    return draft;
}

}  // namespace

Equation equation_of(const OnnxNode& node) {
    std::string text = node.text("equation");
    std::erase(text, ' ');
    require(text.size() <= 4096, "its equation is too long");
    for (std::size_t at = 0; (at = text.find("...")) != std::string::npos;) text.replace(at, 3, ".");
    const std::size_t arrow = text.find("->");
    const std::string inputs = text.substr(0, arrow);
    Equation equation{.inputs = {""}};
    for (const char label : inputs) {
        if (label == ',') {
            equation.inputs.emplace_back();
        } else {
            equation.inputs.back() += label;
        }
    }
    require(equation.inputs.size() == node.inputs.size(), "its equation does not have one term for each input");
    for (const std::string& term : equation.inputs) {
        const bool letters = std::ranges::all_of(
            term, [](char c) { return c == '.' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); });
        require(letters && term.find('.') == term.rfind('.'), "a term must be letters and at most one ellipsis");
    }
    if (arrow != std::string::npos) {
        equation.output = text.substr(arrow + 2);
    } else {
        for (const char label : std::set(inputs.begin(), inputs.end())) {
            if (label == '.' || (label != ',' && inputs.find(label) == inputs.rfind(label))) equation.output += label;
        }
    }
    for (const char label : equation.output) {
        require(
            (label == '.' || (label != ',' && has(inputs, label))) && std::ranges::count(equation.output, label) == 1,
            "its equation's output repeats a letter, or has one that no input has");
    }
    return equation;
}

Sizes product_shape(const OnnxNode& node) {
    const Contraction found = contraction(node);
    Sizes shape;
    for (const char label : found.output) shape.push_back(found.sizes.at(label));
    return shape;
}

Draft product(const OnnxNode& node) {
    Contraction found = contraction(node);
    Labelled output{&node.output(), found.output, shape_of(node.output())};
    if (found.factors.size() == 1) return one_factor(found, output);
    share_repeats(found.factors[1], found.factors[0], output, found.sizes);
    share_repeats(found.factors[0], found.factors[1], output, found.sizes);
    const bool weights_first = found.factors[0].edge->constant;
    return two_factors(found.sizes,
                       {found.factors[weights_first ? 0 : 1], found.factors[weights_first ? 1 : 0], output});
}

}  // namespace tilebound::input::nn
