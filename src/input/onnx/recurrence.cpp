// LSTM, GRU and RNN: one product for the inputs of all steps, and then a product and a cell that repeat.
#include "input/onnx/compound.hpp"

namespace tilebound::input::nn {
namespace {

struct RecurrentCell {
    Count gates = 1;
    Count states = 1;
    double operations = 2;  ///< For each hidden unit, with a sigmoid as 4 and a tanh as 1.
};

RecurrentCell cell_of(const std::string& operation) {
    if (operation == "RNN") return {};
    return operation == "GRU" ? RecurrentCell{3, 1, 17} : RecurrentCell{4, 2, 22};
}

}  // namespace

void rewrite_recurrence(Rewriter& out) {
    const OnnxNode& node = out.node();
    const auto [gates, states, operations] = cell_of(node.operation);
    const Sizes& input = shape_with(3, node.input(0));
    const bool batch_first = node.integer("layout", 0) != 0;
    const Count steps = input[batch_first ? 1 : 0];
    const Count batch = input[batch_first ? 0 : 1];
    node.input(0).batch_axis = batch_first ? 0 : 1;
    const Sizes& recurrent = shape_with(3, node.input(2));
    const Count directions = recurrent[0];
    const Count hidden = std::min(recurrent[1], recurrent[2]);
    const Count columns = times(gates, hidden);
    require(words(recurrent) == times(directions, times(columns, hidden)) &&
                words(shape_of(node.input(1))) == times(directions, times(columns, input[2])),
            "its weights do not fit its input and its hidden size");
    require(words(input) > 0 && words(recurrent) > 0, "its input or its state is empty");

    const Sizes all{0, times(steps, batch), times(directions, columns), input[2]};
    Draft first = matrix_product(all, node.input(1), "MC", node.input(0), out.tensor("inputs", {all[1], all[2]}));
    first.result = true;
    out.layer("inputs", node.operation, std::move(first));

    const OnnxTensor& before = out.tensor("hidden", {directions, batch, hidden});
    const OnnxTensor& mixed = out.tensor("recurrent", {directions, batch, columns});
    Draft step = matrix_product({directions, batch, columns, hidden}, node.input(2), "GMC", before, mixed);
    step.repeats = steps;
    out.layer("recurrent", node.operation, std::move(step));

    Draft cell{.dimensions = {{"G", directions}, {"N", batch}, {"K", gates}, {"S", states}, {"C", hidden}},
               .uncut = {"K", "S"},
               .operations = operations / real(states),
               .repeats = steps,
               .result = true};
    cell.inputs = {walk(cell, mixed, "GNKC"),
                   walk(cell, out.tensor("input", {directions, batch, gates, hidden}), "GNKC")};
    if (gates > 1)
        cell.inputs.push_back(walk(cell, states > 1 ? out.tensor("memory", shape_of(before)) : before, "GNC"));
    cell.output = walk(cell, out.tensor("cell", {directions, batch, states, hidden}), "GNSC");
    out.layer("cell", node.operation, std::move(cell));

    out.output(0, batch_first ? Sizes{batch, steps, directions, hidden} : Sizes{steps, directions, batch, hidden});
    for (const std::size_t last : {std::size_t{1}, std::size_t{2}})
        out.output(last, batch_first ? Sizes{batch, directions, hidden} : Sizes{directions, batch, hidden});
}

}  // namespace tilebound::input::nn
