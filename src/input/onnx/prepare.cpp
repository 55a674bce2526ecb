// Passes over the graph that need no shapes.
#include "input/onnx/prepare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "input/onnx/product.hpp"
#include "input/syntax/log.hpp"
#include "support/limits.hpp"
#include "support/names.hpp"

namespace tilebound::input::nn {
namespace {

std::unordered_map<const OnnxTensor*, std::size_t> writers_of(const OnnxGraph& graph) {
    std::unordered_map<const OnnxTensor*, std::size_t> writers;
    for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
        for (const OnnxTensor* output : graph.nodes[i].outputs) {
            if (output == nullptr || (!output->input && !output->constant && writers.emplace(output, i).second))
                continue;
            throw Malformed(
                fmt::format("{} writes {}, which is already defined", described(graph.nodes[i]), quote(output->name)));
        }
    }
    return writers;
}

/// Keeps the file's order where that is valid.
void sort(OnnxGraph& graph) {
    enum class State { waiting, open, placed };
    const auto writers = writers_of(graph);
    std::vector<State> states(graph.nodes.size(), State::waiting);
    std::vector<OnnxNode> sorted;
    std::vector<std::pair<std::size_t, std::size_t>> path;  // A node, and its next input.
    for (std::size_t root = 0; root < states.size(); ++root) {
        if (states[root] == State::waiting) path.emplace_back(root, 0);
        while (!path.empty()) {
            const std::size_t index = path.back().first;
            OnnxNode& node = graph.nodes[index];
            states[index] = State::open;
            if (path.back().second == node.inputs.size()) {
                states[index] = State::placed;
                sorted.push_back(std::move(node));
                path.pop_back();
                continue;
            }
            const OnnxTensor* input = node.inputs[path.back().second++];
            if (input == nullptr || input->input || input->constant) continue;
            const auto writer = writers.find(input);
            if (writer == writers.end()) {
                throw Malformed(fmt::format("{} reads {}, which nothing defines", described(node), quote(input->name)));
            }
            if (states[writer->second] == State::open) throw Malformed(described(node) + " depends on its own output");
            if (states[writer->second] == State::waiting) path.emplace_back(writer->second, 0);
        }
    }
    graph.nodes = std::move(sorted);
}

/// Adds a node that does the work of `node` on some of its inputs.
OnnxNode& add_part(OnnxGraph& graph, const OnnxNode& node, std::vector<OnnxTensor*> inputs, std::size_t number) {
    const std::string name = fmt::format("{}/{}", node.name, number);
    return graph.nodes.emplace_back(OnnxNode{
        name, node.operation, node.role, node.opset, std::move(inputs), {&graph.add_edge(name)}, node.attributes});
}

/// Multiplies from the left, two factors at a time.
void split_einsum(OnnxGraph& graph, OnnxNode& node) {
    auto [terms, output] = equation_of(node);
    for (std::size_t part = 1; terms.size() > 2; ++part) {
        std::string later = output;
        for (std::size_t i = 2; i < terms.size(); ++i) later += terms[i];
        std::string kept;
        for (const char label : terms[0] + terms[1]) {
            if (later.find(label) != std::string::npos && kept.find(label) == std::string::npos) kept += label;
        }
        OnnxNode& first = add_part(graph, node, {node.inputs[0], node.inputs[1]}, part);
        first.attributes["equation"].text = fmt::format("{},{}->{}", terms[0], terms[1], kept);
        terms.erase(terms.begin());
        terms[0] = kept;
        node.inputs.erase(node.inputs.begin());
        node.inputs[0] = first.outputs[0];
    }
    node.attributes["equation"].text = fmt::format("{},{}->{}", terms[0], terms[1], output);
}

void split_inputs(OnnxGraph& graph, OnnxNode& node) {
    constexpr std::ptrdiff_t most = max_tensors - 1;
    for (std::size_t part = 1; std::ssize(node.inputs) > most;) {
        std::vector<OnnxTensor*> fewer;
        auto next = node.inputs.begin();
        while (node.inputs.end() - next > 1 && std::ssize(fewer) + (node.inputs.end() - next) > most) {
            const auto count =
                std::min({most, node.inputs.end() - next, std::ssize(fewer) + (node.inputs.end() - next) - most + 1});
            fewer.push_back(add_part(graph, node, {next, next + count}, part++).outputs[0]);
            next += count;
        }
        fewer.insert(fewer.end(), next, node.inputs.end());
        node.inputs = std::move(fewer);
    }
}

/// An input is a cache by its name, or where the model both gives out and reads what it becomes.
bool appends(const OnnxNode& node, const std::set<const OnnxTensor*>& read) {
    const bool joins = node.role == OperatorKind::concat && node.inputs.size() == 2;
    const bool scatters = node.role == OperatorKind::rearrange && node.operation.find("Scatter") != std::string::npos;
    const OnnxTensor* const past = node.given(0);
    if (!(joins || scatters) || past == nullptr || !past->input || node.outputs.empty() || node.outputs[0] == nullptr)
        return false;
    const std::string name = folded(past->name);
    return name.find("past") != std::string::npos || name.find("cache") != std::string::npos ||
           node.operation == "TensorScatter" || (node.outputs[0]->output && read.contains(node.outputs[0]));
}

/// The most axes that a tensor can have and still be taken for a parameter at this input. Negative if it is data.
int parameter_rank(const OnnxNode& node, std::size_t input) {
    constexpr int any = max_ranks;
    if (node.role == OperatorKind::gather) return input == 0 ? 2 : -1;
    if (node.role == OperatorKind::broadcast) return 1;
    if (input == 0) return -1;
    if (node.role == OperatorKind::convolution || node.role == OperatorKind::pointwise ||
        node.operation == "DequantizeLinear")
        return any;
    if (node.role == OperatorKind::normalise) return 1;
    if (node.role != OperatorKind::product) return -1;
    return input == second_factor(node.operation) ? 2 : 1;
}

bool has_weights(const OnnxGraph& graph) {
    return std::ranges::any_of(graph.edges, [](const auto& each) {
        const OnnxTensor& edge = each.second;
        return edge.constant && edge.shape &&
               std::ranges::count_if(*edge.shape, [](Count size) { return size > 1; }) > 1;
    });
}

/// What is joined word by word with constants alone, and then multiplied, is data: a timestep, not a bias.
void find_data_among_weights(const OnnxGraph& graph) {
    std::unordered_map<const OnnxTensor*, OnnxTensor*> sources;  // For each tensor without data, an input behind it.
    const auto is_fixed = [&](const OnnxTensor* edge) {
        return edge == nullptr || edge->constant || sources.contains(edge);
    };
    for (const OnnxNode& node : graph.nodes) {
        if (!std::ranges::all_of(node.inputs, is_fixed)) continue;
        OnnxTensor* source = nullptr;
        for (OnnxTensor* input : node.inputs) {
            if (source == nullptr && input != nullptr)
                source = input->input ? input : input->constant ? nullptr : sources[input];
        }
        if (node.role == OperatorKind::product && source != nullptr && source->stated && source->stated->size() < 2) {
            source->constant = false;
            continue;
        }
        for (const OnnxTensor* output : node.outputs) sources[output] = source;
    }
}

/// A model saved without its weights lists them as inputs. Its first input is always data.
void find_weights(OnnxGraph& graph) {
    if (has_weights(graph)) return;
    std::unordered_map<const OnnxTensor*, int> ranks;
    for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
        const bool passes = node->role == OperatorKind::view || node->operation.ends_with("uantizeLinear");
        for (std::size_t i = 0; i < node->inputs.size() && node->role != OperatorKind::measure; ++i) {
            int rank = parameter_rank(*node, i);
            if (passes && i == 0 && !node->outputs.empty() && ranks.contains(node->outputs[0])) {
                rank = ranks[node->outputs[0]];
            }
            int& least = ranks.try_emplace(node->inputs[i], rank).first->second;
            least = std::min(least, rank);
        }
    }
    bool first = true;
    for (auto& [index, edge] : graph.edges) {
        if (!edge.input || std::exchange(first, false) || !edge.stated || !ranks.contains(&edge)) continue;
        edge.constant = std::ssize(*edge.stated) <= ranks[&edge] &&
                        std::ranges::all_of(*edge.stated, [](const StatedSize& each) { return each.size.has_value(); });
    }
    find_data_among_weights(graph);
}

}  // namespace

std::string described(const OnnxNode& node) {
    return fmt::format("node {} ({})", quote(node.name), quote(node.operation));
}

std::vector<OnnxNode> simplified(OnnxGraph& graph, std::vector<OnnxNode> nodes) {
    std::set<const OnnxTensor*> read;
    for (const OnnxNode& node : nodes) read.insert(node.inputs.begin(), node.inputs.end());
    std::vector<OnnxNode> others = std::exchange(graph.nodes, {});
    for (OnnxNode& node : nodes) {
        try {
            if (node.role == OperatorKind::product && node.operation == "Einsum" && node.inputs.size() > 2) {
                split_einsum(graph, node);
            }
        } catch (const Malformed& fault) {
            throw Malformed(fmt::format("{}: {}", described(node), fault.what()));
        }
        if (node.role == OperatorKind::concat || node.role == OperatorKind::broadcast) split_inputs(graph, node);
        if (node.operation == "BatchNormalization" && node.integer("training_mode", 0) != 0)
            node.role = OperatorKind::normalise;
        if (appends(node, read)) node.role = OperatorKind::append;
        graph.nodes.push_back(std::move(node));
    }
    return std::exchange(graph.nodes, std::move(others));
}

void prepare(OnnxGraph& graph) {
    sort(graph);
    graph.nodes = simplified(graph, std::exchange(graph.nodes, {}));
    find_weights(graph);
}

}  // namespace tilebound::input::nn
