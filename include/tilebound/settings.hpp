// What a result is of. Loading fills it in, and it passes from a spec to its results.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tilebound/precision.hpp"

namespace tilebound {

/// It rises whenever the same files would give other figures. Figures of two versions must not be compared.
inline constexpr int cost_model_version = 3;

struct Settings {
    /// Every file that was read, included ones too, by the names under which they were found. `save` neither
    /// replaces nor removes one of them.
    std::vector<std::string> files{};
    std::string folder{};  ///< Where relative names start. The current one if empty.
    std::map<std::string, std::string> defines{};
    int cost_model = cost_model_version;
    /// The number formats that were asked for.
    std::optional<NumberFormat> precision{};
    std::optional<NumberFormat> weight_precision{};
    std::optional<NumberFormat> kv_precision{};
    std::string design{};  ///< The files or shipped specs that hold it, without their folders and endings.
    /// For the config of a language model. An ONNX model may have a batch too.
    std::optional<std::int64_t> batch{};
    std::optional<std::int64_t> context{};
    std::optional<std::int64_t> generate{};
    /// In the outermost level, for most of the weights.
    std::optional<double> weight_bits{};
};

}  // namespace tilebound
