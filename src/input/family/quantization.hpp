// The number formats that a config's `quantization_config` gives to the weights and the cache.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/syntax/fields.hpp"
#include "tilebound/precision.hpp"

namespace tilebound::input {

struct Quantization {
    struct Scheme {
        NumberFormat format;
        std::vector<std::string> targets{};  ///< Patterns of modules. Without any, it is for all.
    };

    std::vector<Scheme> schemes{};  ///< The first that names a module applies.
    std::optional<NumberFormat> head{};
    std::optional<NumberFormat> cache{};
    std::vector<std::string> left_out{};  ///< Patterns of the modules that are not quantised.

    /// `module` is a path within a block, such as `self_attn.q_proj`.
    [[nodiscard]] std::optional<NumberFormat> format_of(Count block, const std::string& module) const;
    /// Equal for blocks of which the patterns say the same.
    [[nodiscard]] std::vector<std::string> exceptions_of(Count block) const;
};

/// With `overridden` the user gives the weights' format, so one that is not understood is no error.
[[nodiscard]] Quantization read_quantization(const Field& section, bool overridden, Reader& reader);

/// Most keys of a config have no bearing on a cost, so none is reported as unknown.
[[nodiscard]] Fields open_config(const std::vector<Entry>& keys, Position at, Reader& reader);

}  // namespace tilebound::input
