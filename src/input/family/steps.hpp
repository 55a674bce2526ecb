// Follows a family's steps, and makes the layers and values of one pass through a model.
#pragma once

#include <string>

#include "input/family/quantization.hpp"
#include "input/family/sizes.hpp"
#include "tilebound/workload.hpp"

namespace tilebound::input {

struct ModelPass {
    std::string phase{};
    std::string prefix{};  ///< Of the names.
    Count runs = 1;
};

/// What one run of a pass needs in memory.
struct PassWords {
    Count parameters = 0;
    Count cache = 0;
};

/// Adds to the workload. Every weight and cache gets its `stored`. Throws InputError.
PassWords add_pass(const Family& family, FamilySizes& sizes, const Quantization& quantization, const ModelPass& pass,
                   Workload& workload);

}  // namespace tilebound::input
