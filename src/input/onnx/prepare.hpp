// Brings a graph into the form that the later steps rely on.
#pragma once

#include <string>

#include "input/onnx/graph.hpp"

namespace tilebound::input::nn {

/// Puts each node after those that it reads, splits those with more inputs than a layer may have, and takes
/// the graph's inputs that serve only as weights for constants. Throws Malformed.
void prepare(OnnxGraph& graph);

/// The part of `prepare` that the nodes of a branch need too. It also finds those that append to a cache.
[[nodiscard]] std::vector<OnnxNode> simplified(OnnxGraph& graph, std::vector<OnnxNode> nodes);

/// Names a node, for a message.
[[nodiscard]] std::string described(const OnnxNode& node);

}  // namespace tilebound::input::nn
