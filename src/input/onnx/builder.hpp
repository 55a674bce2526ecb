// Gathers layers and values, and remembers which value each edge stands for.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "input/onnx/draft.hpp"

namespace tilebound::input::nn {

class Builder {
public:
    explicit Builder(const OnnxGraph& graph);

    /// Throws Malformed for a problem beyond the limits.
    void add_layer(const std::string& name, const std::string& operation, Draft draft);
    void skip(const OnnxNode& node, std::string reason, bool missing = false);

    /// Makes `to` stand for the value of `from`. `axes` has, for each of its axes, that of `from` or -1.
    void alias(const OnnxTensor& from, const OnnxTensor& to, std::vector<int> axes);
    /// Sends the edge's value to the outermost level, if a layer writes it.
    void expose(const OnnxTensor& edge);

    /// `cache` is in memory once the rows of `fresh` are.
    void append(const OnnxTensor& fresh, const OnnxTensor& cache);
    [[nodiscard]] Value& value_of(const OnnxTensor& edge) { return workload_.values[resolve(edge).value]; }

    /// Whether a node reads its words, or it is an output of the graph.
    [[nodiscard]] bool is_read(const OnnxTensor& edge) const { return readers_.contains(&edge); }
    /// The layer that writes the edge's value, if a single node reads that value. Null otherwise.
    [[nodiscard]] Layer* private_writer(const OnnxTensor& edge);

    [[nodiscard]] Workload finish() && { return std::move(workload_); }

private:
    struct Alias {
        std::size_t value = 0;
        std::vector<int> axes{};
        std::optional<std::size_t> writer{};
        bool shared = false;  ///< This edge, or one between it and the writer, has several readers.
    };

    Alias& resolve(const OnnxTensor& edge);
    [[nodiscard]] bool is_shared(const OnnxTensor& edge) const { return is_read(edge) && readers_.at(&edge) > 1; }
    void add_tensor(Layer& layer, std::string name, const Access& access);

    Workload workload_;
    std::unordered_map<const OnnxTensor*, Alias> aliases_;
    std::unordered_map<const OnnxTensor*, std::size_t> readers_;
    std::unordered_map<std::string, std::size_t> layer_names_;
};

}  // namespace tilebound::input::nn
