// Writes out a compound operator as simpler nodes and ready layers, whose shapes are known as soon as they are made.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "input/onnx/draft.hpp"

namespace tilebound::input::nn {

using Attributes = std::map<std::string, Attribute>;

inline constexpr auto times = saturating_product;

/// Everything here throws UnknownShape and Malformed.
class Rewriter {
public:
    Rewriter(OnnxGraph& graph, const OnnxNode& node, std::function<void(OnnxNode)> emit)
        : graph_(graph), node_(node), emit_(std::move(emit)) {}

    [[nodiscard]] const OnnxNode& node() const { return node_; }

    /// A new tensor, named after the node.
    OnnxTensor& tensor(const std::string& name, Sizes shape);
    OnnxTensor& weights(const std::string& name, Sizes shape, std::optional<NumberFormat> format);
    /// Gives one of the node's outputs its shape. Null if it is left out.
    OnnxTensor* output(std::size_t index, Sizes shape);

    /// An operator that is not compound, or the main work of this one. Its output is new unless it is given.
    OnnxTensor& apply(const std::string& operation, std::vector<OnnxTensor*> inputs, Attributes attributes = {},
                      OnnxTensor* output = nullptr);
    OnnxTensor& reshaped(OnnxTensor& input, const Sizes& shape, OnnxTensor* output = nullptr);
    OnnxTensor& transposed(OnnxTensor& input, Sizes order, OnnxTensor* output = nullptr);
    /// Along the last axis.
    std::vector<OnnxTensor*> split(OnnxTensor& input, const Sizes& sizes);
    /// A cache of this shape, whose last rows are `fresh`.
    OnnxTensor& appended(const std::string& name, OnnxTensor& fresh, Sizes shape);

    void layer(const std::string& name, const std::string& operation, Draft draft);

private:
    OnnxGraph& graph_;
    const OnnxNode& node_;
    std::function<void(OnnxNode)> emit_;
    bool named_ = false;  ///< The first operator with a cost has the node's own name.
};

/// Each letter of `ranks` is a dimension of the draft. It follows the tensor's axes only where it has its shape.
[[nodiscard]] Access walk(const Draft& draft, const OnnxTensor& tensor, std::string_view ranks);

/// `Outputs[G,N,M] += Weights[G,M,C] * Inputs[G,N,C]`, for sizes in the order G, N, M, C. `weight_ranks` may swap the
/// last two. A G of 0 is left out.
[[nodiscard]] Draft matrix_product(const Sizes& sizes, const OnnxTensor& weights, std::string_view weight_ranks,
                                   const OnnxTensor& input, const OnnxTensor& output);

/// Throws Malformed unless it has so many axes.
[[nodiscard]] const Sizes& shape_with(std::size_t rank, const OnnxTensor& tensor);
/// Throws Malformed unless it divides.
[[nodiscard]] Count quotient(Count whole, Count parts, const char* otherwise);

}  // namespace tilebound::input::nn
