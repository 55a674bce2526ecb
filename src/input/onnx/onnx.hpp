// Reads an ONNX model as a workload.
#pragma once

#include <map>
#include <set>
#include <string>

#include "input/syntax/log.hpp"
#include "tilebound/workload.hpp"

namespace tilebound::input {

/// `defines` binds symbolic sizes, and the names that the model has are added to `used_defines`.
/// A node whose cost is not known is an error, unless it is to be skipped. Warnings go to `log`. Throws InputError.
[[nodiscard]] Workload read_onnx(const std::string& path, const std::map<std::string, std::string>& defines,
                                 std::set<std::string>& used_defines, bool skip_unknown, Log& log);

}  // namespace tilebound::input
