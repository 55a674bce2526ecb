// Reads an ONNX model as a workload.
#pragma once

#include <map>
#include <set>
#include <string>

#include "input/syntax/log.hpp"
#include "tilebound/workload.hpp"

namespace tilebound::input {

/// `defines` binds symbolic sizes, and the names that the model has are added to `used_defines`.
/// Warnings go to `log`. Throws InputError.
[[nodiscard]] Workload read_onnx(const std::string& path, const std::map<std::string, std::string>& defines,
                                 std::set<std::string>& used_defines, Log& log);

}  // namespace tilebound::input
