// An ONNX model as plain values, so that few files need the library's headers.
//
// A model passes through: model (parse), prepare (order and simplify), shapes (infer, with library and fold, and
// write out compound operators), and onnx (make the workload from the drafts of window, product and streamed).
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "input/onnx/operators.hpp"
#include "support/count.hpp"
#include "tilebound/precision.hpp"

namespace tilebound::input::nn {

using Sizes = std::vector<Count>;
using Numbers = std::vector<double>;

/// The numbers of a larger constant are not kept: it is no shape.
inline constexpr Count most_numbers = 256;

/// A node breaks its operator's rules.
struct Malformed : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A shape or a constant that a node needs is not known.
struct UnknownShape : std::exception {};

/// A size as the file states it: a number, a name or neither.
struct StatedSize {
    std::optional<Count> size{};
    std::string symbol{};
};

/// A named tensor of the graph.
struct OnnxTensor {
    std::string name{};
    std::optional<std::vector<StatedSize>> stated{};
    std::optional<Sizes> shape{};
    std::optional<Numbers> numbers{};  ///< As many as `shape` has words.
    bool real = false;                 ///< Its numbers are not of an integer type.
    bool constant = false;
    bool input = false;  ///< Of the graph, and without an initialiser.
    bool output = false;
    std::set<std::string> unbound{};  ///< Symbolic sizes for want of which it has no shape.
    std::optional<NumberFormat> format{};
    std::optional<Count> stored{};  ///< As in `Value`.
    std::size_t batch_axis = 0;
    Sizes repeats{};  ///< For each axis of an expanded view, how often it shows each of its words.
};

struct Attribute {
    Sizes integers{};
    std::string text{};
    bool list = false;
};

struct Draft;
struct OnnxNode;

/// One side of an If.
struct OnnxBranch {
    std::vector<OnnxNode> nodes;
    std::vector<OnnxTensor*> outputs;
};

struct OnnxNode {
    std::string name{};
    std::string operation{};
    OperatorKind role = OperatorKind::unknown;
    Count opset = 1;
    std::vector<OnnxTensor*> inputs{};  ///< Null where one is left out, as in `outputs`.
    std::vector<OnnxTensor*> outputs{};
    std::map<std::string, Attribute> attributes{};
    OnnxTensor literal{};  ///< A `value` or `scales` attribute.
    std::string domain{};
    std::vector<OnnxBranch> branches{};  ///< For false, and for true.
    std::shared_ptr<const Draft> draft{};

    [[nodiscard]] OnnxTensor* given(std::size_t input) const { return input < inputs.size() ? inputs[input] : nullptr; }
    /// These two throw Malformed where it is left out.
    [[nodiscard]] OnnxTensor& input(std::size_t index) const;
    [[nodiscard]] OnnxTensor& output(std::size_t index = 0) const;

    [[nodiscard]] Count integer(const std::string& attribute, Count otherwise) const;
    [[nodiscard]] Sizes integers(const std::string& attribute, const Sizes& otherwise = {}) const;
    [[nodiscard]] std::string text(const std::string& attribute) const;
    /// A list that older opsets give as an attribute and newer ones as an input. Empty if it is neither.
    [[nodiscard]] Sizes list(const std::string& attribute, std::size_t index) const;
};

/// Nodes point at its edges, so it is moved and never copied.
struct OnnxGraph {
    std::map<std::size_t, OnnxTensor> edges{};  ///< By the order of their making.
    std::vector<OnnxNode> nodes{};

    OnnxTensor& add_edge(std::string name);
};

/// Of the first input that has several axes. Nothing for 1.
[[nodiscard]] std::optional<Count> batch_of(const OnnxGraph& graph);

/// These two throw Unknown.
[[nodiscard]] const Sizes& shape_of(const OnnxTensor& edge);
[[nodiscard]] const Numbers& numbers_of(const OnnxTensor& edge);

/// Saturates at `max_count`.
[[nodiscard]] Count words(const Sizes& shape);
/// Rounds towards zero, and keeps clear of overflow.
[[nodiscard]] Count whole(double number);
/// An axis that may count from the end. Throws Malformed.
[[nodiscard]] std::size_t axis_in(Count axis, std::size_t rank);
[[nodiscard]] std::string shown(const Sizes& shape);
/// Throws Malformed unless it holds.
void require(bool holds, const char* otherwise);

}  // namespace tilebound::input::nn
