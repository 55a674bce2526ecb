// An interpreter for the operators of shape arithmetic.
#include "input/onnx/fold.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "input/onnx/geometry.hpp"

namespace tilebound::input::nn {
namespace {

/// The number at an index, which is aligned with the last axis and broadcast.
double at(const OnnxTensor& edge, const Sizes& index) {
    const Sizes& shape = shape_of(edge);
    require(shape.size() <= index.size(), "its shapes do not agree");
    Count flat = 0;
    for (std::size_t i = 0; i < shape.size(); ++i) {
        const Count position = shape[i] == 1 ? 0 : index[index.size() - shape.size() + i];
        require(position >= 0 && position < shape[i], "an index is out of range");
        flat = flat * shape[i] + position;
    }
    return numbers_of(edge)[static_cast<std::size_t>(flat)];
}

void tabulate(OnnxTensor& edge, const std::function<double(Sizes)>& number) {
    const Sizes& shape = shape_of(edge);
    if (words(shape) > most_numbers) return;
    Numbers numbers;
    Sizes index(shape.size());
    while (std::ssize(numbers) < words(shape)) {
        numbers.push_back(number(index));
        for (std::size_t i = shape.size(); i-- > 0 && ++index[i] == shape[i];) index[i] = 0;
    }
    edge.numbers = std::move(numbers);
}

double unary(const std::string& name, double a) {
    if (name == "Neg") return -a;
    if (name == "Abs") return std::abs(a);
    if (name == "Floor") return std::floor(a);
    if (name == "Ceil") return std::ceil(a);
    if (name == "Round") return std::nearbyint(a);
    if (name == "Sqrt") return std::sqrt(a);
    if (name == "Reciprocal") return 1 / a;
    if (name == "Not") return a == 0;
    throw UnknownShape();
}

double binary(const OnnxNode& node, double a, double b) {
    const std::string& name = node.operation;
    if (name == "Add" || name == "Sum") return a + b;
    if (name == "Sub") return a - b;
    if (name == "Mul") return a * b;
    if (name == "Div") return a / b;
    if (name == "Mod") return node.integer("fmod", 0) != 0 ? std::fmod(a, b) : a - b * std::floor(a / b);
    if (name == "Pow") return std::pow(a, b);
    if (name == "Min") return std::min(a, b);
    if (name == "Max") return std::max(a, b);
    if (name == "Equal") return a == b;
    if (name == "Less") return a < b;
    if (name == "LessOrEqual") return a <= b;
    if (name == "Greater") return a > b;
    if (name == "GreaterOrEqual") return a >= b;
    if (name == "And") return a != 0 && b != 0;
    if (name == "Or") return a != 0 || b != 0;
    throw UnknownShape();
}

double gathered(const OnnxNode& node, const Sizes& index) {
    const Sizes& shape = shape_of(node.input(0));
    const std::size_t axis = axis_in(node.integer("axis", 0), shape.size());
    const auto first = index.begin() + static_cast<std::ptrdiff_t>(axis);
    const auto last = first + std::ssize(shape_of(node.input(1)));
    const Count chosen = whole(at(node.input(1), Sizes(first, last)));
    Sizes from(index.begin(), first);
    from.push_back(chosen < 0 ? chosen + shape[axis] : chosen);
    from.insert(from.end(), last, index.end());
    return at(node.input(0), from);
}

double concatenated(const OnnxNode& node, Sizes index) {
    const std::size_t axis = axis_in(node.integer("axis", 1), index.size());
    for (std::size_t i = 0;; ++i) {
        const Count size = shape_of(node.input(i))[axis];
        if (index[axis] < size) return at(node.input(i), index);
        index[axis] -= size;
    }
}

double number(const OnnxNode& node, const Sizes& index) {
    const std::string& name = node.operation;
    if (name == "ConstantOfShape") return node.literal.shape ? at(node.literal, Sizes(node.literal.shape->size())) : 0;
    const OnnxTensor& first = node.input(0);
    if (name == "Size") return static_cast<double>(words(shape_of(first)));
    if (name == "Range") return at(first, {0}) + static_cast<double>(index.at(0)) * at(node.input(2), {0});
    if (name == "Where") return at(node.input(at(first, index) != 0 ? 1 : 2), index);
    if (name == "Expand") return at(first, index);
    if (name == "Gather") return gathered(node, index);
    if (name == "Concat") return concatenated(node, index);
    if (name == "Transpose") {
        const auto order = permutation(node);
        Sizes from(order.size());
        for (std::size_t i = 0; i < order.size(); ++i) from[order[i]] = index[i];
        return at(first, from);
    }
    if (name == "ReduceProd" && words(shape_of(node.output())) == 1) {
        double product = 1;
        for (const double factor : numbers_of(first)) product *= factor;
        return product;
    }
    if (node.role == OperatorKind::pointwise) return unary(name, at(first, index));
    if (node.role != OperatorKind::broadcast) throw UnknownShape();
    double result = at(first, index);
    for (std::size_t i = 1; i < node.inputs.size(); ++i) result = binary(node, result, at(node.input(i), index));
    return result;
}

bool gives_reals(const OnnxNode& node) {
    if (node.role == OperatorKind::measure) return false;
    if (node.operation.starts_with("Constant")) return node.literal.real;
    if (node.operation == "Cast") {
        const Count type = node.integer("to", 1);
        return type == 1 || type == 10 || type == 11 || type >= 16;  // TensorProto's floating-point types.
    }
    return node.input(node.operation == "Where" || node.operation == "CastLike" ? 1 : 0).real;
}

void fold_slices(const OnnxNode& node) {
    const auto parts = spans(node);
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (node.outputs[part] == nullptr) continue;
        node.outputs[part]->real = node.input(0).real;
        tabulate(*node.outputs[part], [&](Sizes index) {
            for (std::size_t i = 0; i < index.size(); ++i) {
                index[i] = parts[part][i].start + parts[part][i].step * index[i];
            }
            return at(node.input(0), index);
        });
    }
}

}  // namespace

Numbers measured(const OnnxNode& node) {
    const Sizes& shape = shape_of(node.input(0));
    const Count rank = std::ssize(shape);
    const auto bound = [&](Count given) { return std::clamp<Count>(given < 0 ? given + rank : given, 0, rank); };
    const Count start = bound(node.integer("start", 0));
    return Numbers(shape.begin() + start, shape.begin() + std::max(start, bound(node.integer("end", rank))));
}

void fold(const OnnxNode& node) {
    if (node.role == OperatorKind::slice) return fold_slices(node);
    OnnxTensor& output = node.output();
    output.real = gives_reals(node);
    if (node.operation == "Constant") {
        output.numbers = node.literal.numbers;
    } else if (node.operation == "Shape") {
        output.numbers = measured(node);
    } else if (node.role == OperatorKind::view && node.operation != "Transpose") {
        if (node.operation == "DequantizeLinear") return;
        output.numbers = node.input(0).numbers;
    } else {
        tabulate(output, [&](const Sizes& index) { return number(node, index); });
    }
    if (!output.numbers) return;
    // Single precision decides where a scaled size rounds to.
    for (double& each : *output.numbers) {
        if (!output.real) each = std::trunc(each);
        if (output.real && std::abs(each) < 0x1p24) each = static_cast<float>(each);
    }
}

}  // namespace tilebound::input::nn
