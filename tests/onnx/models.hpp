// ONNX models, written in ONNX's text syntax, read as workloads.
#pragma once

#include <onnx/defs/parser.h>

#include "common/catch.hpp"
#include "common/folder.hpp"
#include "common/macs.hpp"
#include "input/onnx/onnx.hpp"

namespace tilebound::test {

inline std::string bytes_of(const std::string& graph, int opset = 13) {
    const std::string text = "<ir_version: 10, opset_import: [\"\": " + std::to_string(opset) + "]> g " + graph;
    onnx::ModelProto model;
    const auto status = onnx::OnnxParser::Parse(model, text.c_str());
    INFO(status.ErrorMessage());
    REQUIRE(status.IsOK());
    return model.SerializeAsString();
}

struct Import : Workload {
    std::set<std::string> used;
    std::string warnings;

    explicit Import(const std::string& bytes, const std::map<std::string, std::string>& defines = {},
                    bool skip_unknown = false) {
        const Folder folder;
        input::Log log(false);
        Workload::operator=(input::read_onnx(folder.write("model.onnx", bytes), defines, used, skip_unknown, log));
        for (const Diagnostic& warning : log.finish()) warnings += warning.message;
    }
};

inline std::string sizes(const Layer& layer) {
    std::string text;
    for (const auto& [name, size] : layer.problem.dimensions) text += name + std::to_string(size);
    return text;
}

/// A model with these inputs and nodes, whose output is `y`.
inline Import model_with(const std::string& inputs, const std::string& nodes) {
    return Import(bytes_of("(" + inputs + ") => (float[] y) { " + nodes + " }"));
}

}  // namespace tilebound::test
