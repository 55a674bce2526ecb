// Which of a network's files is the model, and which hold the design.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "input/syntax/log.hpp"
#include "input/syntax/node.hpp"
#include "tilebound/spec.hpp"

namespace tilebound::input {

struct LayerFile {
    std::string name{};  ///< Of the file, without its endings.
    std::vector<Entry> sections{};
    Position at{};
};

struct ModelFiles {
    enum class Kind { onnx, language_model, einsums, layers };

    Kind kind = Kind::layers;
    std::string path{};            ///< Of the model.
    std::string name{};            ///< That its path suggests.
    const Node* config = nullptr;  ///< Of a language model.
    /// Each file of a folder, or a lone problem, or the one `network` section.
    std::vector<LayerFile> parts{};
    std::vector<Entry> families{};
    std::vector<Entry> design{};           ///< The other sections.
    std::set<std::string> used_defines{};  ///< That templates asked for.
};

/// Nothing, after logging why, unless every file can be read and exactly one is a model.
[[nodiscard]] std::optional<ModelFiles> sort_files(const std::vector<std::string>& files, const LoadOptions& options,
                                                   Store& store, Log& log);

/// The positions of the files that are models. Throws InputError if one cannot be read.
[[nodiscard]] std::vector<std::size_t> models_among(const std::vector<std::string>& files, const LoadOptions& options);

}  // namespace tilebound::input
