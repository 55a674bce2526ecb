#include "problem/named_shapes.hpp"

#include <utility>

#include "support/names.hpp"

namespace tilebound {
namespace {

/// Each letter is a dimension that indexes one rank.
ShapeTensor operand(std::string name, std::string_view indices) {
    ShapeTensor tensor{.name = std::move(name)};
    for (const char index : indices) tensor.ranks.push_back({ShapeTerm{.dimension = std::string(1, index)}});
    return tensor;
}

ShapeTensor output(std::string name, std::string_view indices) {
    ShapeTensor tensor = operand(std::move(name), indices);
    tensor.output = true;
    return tensor;
}

ProblemShape convolution() {
    ShapeTensor inputs = operand("Inputs", "NC");
    inputs.ranks.push_back({{"R", 1, {"Wdilation"}}, {"P", 1, {"Wstride"}}});
    inputs.ranks.push_back({{"S", 1, {"Hdilation"}}, {"Q", 1, {"Hstride"}}});
    return {{"R", "S", "P", "Q", "C", "K", "N"},
            {"Wstride", "Hstride", "Wdilation", "Hdilation"},
            {operand("Weights", "CKRS"), inputs, output("Outputs", "NKQP")}};
}

}  // namespace

std::vector<std::string> shape_names() { return {std::string(default_shape), "gemm", "gemm-ABZ"}; }

std::optional<ProblemShape> named_shape(std::string_view name) {
    if (same_folded(name, default_shape)) return convolution();
    ProblemShape product{{"M", "N", "K"}, {}, {operand("A", "MK"), operand("B", "NK")}};
    if (same_folded(name, "gemm")) {
        product.tensors.push_back(operand("C", "MN"));
        product.tensors.push_back(output("D", "MN"));
    } else if (same_folded(name, "gemm-ABZ")) {
        product.tensors.push_back(output("Z", "MN"));
    } else {
        return std::nullopt;
    }
    return product;
}

}  // namespace tilebound
