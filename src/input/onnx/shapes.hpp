// Gives the edges of a graph their shapes.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "input/onnx/graph.hpp"

namespace tilebound::input::nn {

/// Binds symbolic sizes, infers shapes, writes out compound operators and decided branches, and marks what is computed
/// only from constants. The shapes that the file states serve where none can be inferred. Returns warnings, and throws
/// Malformed.
[[nodiscard]] std::vector<std::string> infer_shapes(OnnxGraph& graph, const std::map<std::string, std::string>& defines,
                                                    std::set<std::string>& used_defines);

}  // namespace tilebound::input::nn
