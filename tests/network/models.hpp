// Small networks and a small design, built in code.
#pragma once

#include <algorithm>
#include <map>
#include <string>

#include "network/graph.hpp"
#include "support/names.hpp"
#include "tilebound/network.hpp"
#include "tilebound/report.hpp"

namespace tilebound::testing {

/// Slow, dear DRAM, a buffer of this many words, and four compute units with a few registers each.
inline Architecture small_design(Count buffer) {
    return {.levels = {{.name = "DRAM", .shared_bandwidth = 1, .prices = {100, 100}},
                       {.name = "Buffer", .capacity = buffer, .read_bandwidth = 4, .prices = {5, 6}},
                       {.name = "Registers", .instances = 4, .capacity = 4, .prices = {1, 1, {}, 20}}},
            .compute = {.name = "MAC", .instances = 4, .compute_pj = 1}};
}

inline NetworkSpec on(const Architecture& architecture, Workload workload) {
    return {std::move(workload), [=](const Problem& problem) { return Spec{problem, architecture}; }};
}

/// A tensor's name is its value's. Each rank walks one axis, and the first layer to name a value gives its shape.
class Builder {
public:
    /// `padding` is that of every rank with a window.
    Builder& add(const std::string& formula, const std::map<std::string, Count>& sizes, Count padding = 0) {
        Layer layer{.name = "layer" + std::to_string(workload_.layers.size()), .problem = einsum(formula, sizes)};
        for (const Tensor& tensor : layer.problem.tensors) {
            Value value{tensor.name};
            Operand operand{index_named(workload_.values, tensor.name).value_or(workload_.values.size())};
            for (const Rank& rank : tensor.ranks) {
                const Count pad = rank.size() > 1 ? padding : 0;
                operand.axes.push_back({static_cast<int>(value.shape.size()), -pad});
                value.shape.push_back(box_words(layer.problem, {.ranks = {rank}}) - 2 * pad);
            }
            if (operand.value == workload_.values.size()) workload_.values.push_back(value);
            layer.operands.push_back(operand);
        }
        workload_.layers.push_back(layer);
        return *this;
    }

    Builder& stream(const std::string& formula, const std::map<std::string, Count>& sizes,
                    std::vector<std::string> uncut = {}) {
        add(formula, sizes);
        workload_.layers.back().kind = Layer::Kind::streamed;
        workload_.layers.back().uncut = std::move(uncut);
        return *this;
    }

    [[nodiscard]] Layer& last() { return workload_.layers.back(); }

    [[nodiscard]] Workload done() const { return workload_; }

private:
    Workload workload_;
};

inline Workload feed_forward() {
    return Builder()
        .add("H[n,m] += U[m,c] * X[n,c]", {{"n", 16}, {"m", 12}, {"c", 2}})
        .add("Y[n,m] += D[m,c] * H[n,c]", {{"n", 16}, {"m", 2}, {"c", 12}})
        .done();
}

/// The dimension `t` runs over the keys.
inline Workload attention(Count rows = 12, Count keys = 12, const std::optional<Mask>& mask = {}, Count heads = 2) {
    const std::map<std::string, Count> sizes{{"g", heads}, {"n", rows}, {"t", keys}, {"e", 2}};
    Builder builder;
    builder.add("S[g,n,t] += K[g,t,e] * Q[g,n,e]", sizes).last().mask = mask;
    Layer& softmax = builder.stream("A[g,n,t] += S[g,n,t]", {{"g", heads}, {"n", rows}, {"t", keys}}).last();
    softmax.softmax = "t";
    softmax.operations = 5;
    softmax.mask = mask;
    builder.add("O[g,n,e] += V[g,t,e] * A[g,n,t]", sizes).last().mask = mask;
    return builder.done();
}

inline Workload gated_feed_forward(Count rows = 6, Count width = 4, Count hidden = 6) {
    const std::map<std::string, Count> sizes{{"n", rows}, {"d", width}, {"f", hidden}};
    return Builder()
        .add("G[n,f] += Wg[d,f] * X[n,d]", sizes)
        .add("U[n,f] += Wu[d,f] * X[n,d]", sizes)
        .stream("H[n,f] += G[n,f] * U[n,f]", {{"n", rows}, {"f", hidden}})
        .add("Y[n,d] += Wd[f,d] * H[n,f]", sizes)
        .done();
}

/// The output of a first convolution is added to that of two more.
inline Workload residual_block() {
    const std::map<std::string, Count> sizes{{"m", 2}, {"c", 2}, {"p", 48}, {"r", 3}};
    return Builder()
        .add("A[m,p] += U[m,c,r] * X[c,p+r]", sizes, 1)
        .add("B[m,p] += V[m,c,r] * A[c,p+r]", sizes, 1)
        .add("C[m,p] += W[m,c,r] * B[c,p+r]", sizes, 1)
        .stream("Y[m,p] += A[m,p] * C[m,p]", {{"m", 2}, {"p", 48}})
        .done();
}

}  // namespace tilebound::testing
