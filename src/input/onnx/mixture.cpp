// ONNX Runtime's MoE and QMoE. Routing is uniform, as for a config's experts.
#include <algorithm>
#include <cmath>

#include "input/onnx/compound.hpp"
#include "input/onnx/formats.hpp"
#include "problem/operations.hpp"

namespace tilebound::input::nn {
namespace {

class MixtureWriter {
public:
    explicit MixtureWriter(Rewriter& out)
        : out_(out), node_(out.node()), quantised_(node_.operation == "QMoE"), shape_(shape_of(node_.input(0))) {
        require(!shape_.empty() && words(shape_) > 0, "its input is empty");
        experts_ = shape_with(2, node_.input(1))[1];
    }

    void run() {
        const Count width = shape_.back();
        const Count tokens = words(shape_) / width;
        const Count each = node_.integer("k", 1);
        require(each >= 1 && each <= experts_, "k must be from 1 to the number of experts");
        const Count rows = times(tokens, each);
        const double expected = real(experts_) * (1 - std::pow(1 - real(each) / real(experts_), real(tokens)));
        const Count touched = std::clamp(whole(std::nearbyint(expected)), each, rows);
        const Count busy = rows % touched;
        Draft sum{.dimensions = {{"N", tokens}, {"K", each}, {"E", experts_}, {"C", width}},
                  .uncut = {"K", "E"},
                  .operations = 2 * real(each)};
        sum.inputs = {walk(sum, node_.input(1), "NE")};
        const auto add = [&](const OnnxTensor& outputs) {
            sum.inputs.push_back(walk(sum, outputs, "NKC"));
            sum.inputs.back().axes.clear();
        };
        add(some("expert_", touched - busy, rows / touched, experts_));
        if (busy > 0) add(some("busy_expert_", busy, rows / touched + 1, 0));
        out_.output(0, shape_);
        sum.output = walk(sum, node_.output(), "NC");
        out_.layer("expert_sum", "add", std::move(sum));
    }

private:
    /// fc1, fc2 and fc3 are 0, 1 and 2.
    [[nodiscard]] std::size_t input_of(std::size_t matrix) const { return 2 + matrix * (quantised_ ? 3 : 2); }
    [[nodiscard]] Count bits() const { return integer_format(node_.integer("expert_weight_bits", 4)).bits; }

    /// The side of a matrix that is not the model's width.
    [[nodiscard]] Count side_of(std::size_t matrix) const {
        const Count stored = words(shape_of(node_.input(input_of(matrix))));
        return quotient(quantised_ ? times(stored, 8) / bits() : stored, times(experts_, shape_.back()),
                        "its experts' weights do not fit its input");
    }

    /// `held` are the experts whose memory these stand for.
    OnnxTensor& project(const std::string& name, std::size_t matrix, Count count, Count rows, Count held,
                        const OnnxTensor& input) {
        const bool down = matrix == 1;
        const Sizes sizes{count, rows, down ? shape_.back() : side_of(matrix), down ? side_of(1) : shape_.back()};
        OnnxTensor& weights =
            out_.weights(name + ".weight", {count, sizes[2], sizes[3]},
                         quantised_ ? in_blocks(integer_format(bits()), node_.integer("block_size", 0))
                                    : node_.input(input_of(matrix)).format);
        weights.stored = times(held, times(sizes[2], sizes[3]));
        OnnxTensor& output = out_.tensor(name, {count, rows, sizes[2]});
        Draft draft = matrix_product(sizes, weights, "GMC", input, output);
        if (!down) draft.inputs[1].axes.clear();
        out_.layer(name, down ? "expert_down" : "expert_up", std::move(draft));
        return output;
    }

    OnnxTensor& some(const std::string& prefix, Count count, Count rows, Count held) {
        const Count inner = side_of(1);
        const Count halves =
            quotient(side_of(0), inner, "its first matrix must be once or twice as wide as its second");
        Draft activation{.dimensions = {{"G", count}, {"N", rows}, {"C", inner}}};
        if (halves > 1) {
            activation.dimensions.push_back({"K", halves});
            activation.uncut = {"K"};
        }
        activation.inputs = {
            walk(activation, project(prefix + "up_proj", 0, count, rows, held, node_.input(0)), "GNKC")};
        if (halves > 1) activation.inputs[0].axes = {{0}, {1}, {}, {}};
        if (node_.given(input_of(2)) != nullptr)
            activation.inputs.push_back(
                walk(activation, project(prefix + "gate_proj", 2, count, rows, held, node_.input(0)), "GNC"));
        const std::string kind = node_.text("activation_type");
        activation.operations = vector_operations(kind == "swiglu" ? "Silu" : kind).value_or(1) +
                                (halves > 1 || activation.inputs.size() > 1 ? 1 : 0);
        const OnnxTensor& hidden = out_.tensor(prefix + "activation", {count, rows, inner});
        activation.output = walk(activation, hidden, "GNC");
        out_.layer(prefix + "activation", "activation", std::move(activation));
        return project(prefix + "down_proj", 1, count, rows, held, hidden);
    }

    Rewriter& out_;
    const OnnxNode& node_;
    bool quantised_;
    Sizes shape_;
    Count experts_ = 0;
};

}  // namespace

void rewrite_mixture(Rewriter& out) { MixtureWriter(out).run(); }

}  // namespace tilebound::input::nn
