// The values of a model's symbolic sizes, and of the inputs that only choose a branch.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "input/onnx/graph.hpp"

namespace tilebound::input::nn {

class Symbols {
public:
    /// Binds what `defines` names, and the batch. Throws Malformed.
    Symbols(OnnxGraph& graph, const std::map<std::string, std::string>& defines, std::set<std::string>& used,
            std::vector<std::string>& warnings);

    /// The shape that the file states. Where an input has none, its `unbound` says why.
    [[nodiscard]] std::optional<Sizes> stated_shape(OnnxTensor& edge) const;
    /// What a symbol turns out to be here, it is also after an unknown operator.
    void learn(const OnnxTensor& edge);

private:
    [[nodiscard]] std::optional<Count> size_of(const std::string& symbol) const;
    void bind_batch(const OnnxGraph& graph, std::vector<std::string>& warnings);

    std::map<std::string, Count> sizes_;
};

}  // namespace tilebound::input::nn
