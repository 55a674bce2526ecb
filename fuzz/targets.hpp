// Each parser as a function of bytes. One returns for bad input, and throws or crashes only for a fault of ours.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

namespace tilebound::fuzz {

/// It writes its files into the folder.
using Target = std::function<void(const std::string& bytes, const std::filesystem::path& folder)>;

/// By the names of the folders in fuzz/seeds.
[[nodiscard]] const std::map<std::string, Target>& targets();

}  // namespace tilebound::fuzz
