// Result files. Each is written beside its target and renamed, so a reader sees the old one or the new one.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilebound::report {

using Writer = std::function<void(std::string_view)>;

struct File {
    std::string name{};
    /// With no text and no pieces, a file of this name is removed: an earlier run's would pass for this one's.
    std::optional<std::string> text{};
    std::function<void(const Writer&)> pieces{};  ///< For one that is too large to hold.
};

/// Makes the folder if it is missing, takes the files in order, and returns the paths written. Throws OutputError.
std::vector<std::filesystem::path> write_files(const std::filesystem::path& folder, const std::vector<File>& files);

}  // namespace tilebound::report
