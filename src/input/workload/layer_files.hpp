// Timeloop's problem files as layers that share no value.
#pragma once

#include "expr/formula.hpp"
#include "input/syntax/fields.hpp"
#include "input/workload/model_files.hpp"
#include "tilebound/workload.hpp"

namespace tilebound::input {

/// A file's own `variables` stand in front of the design's.
[[nodiscard]] Workload read_layer_files(const std::vector<LayerFile>& files, const expr::Scope& variables,
                                        Reader& reader);

}  // namespace tilebound::input
