// Checksums of the files that a sweep reads, by which it notices a change.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "tilebound/spec.hpp"

namespace tilebound::explore {

/// By the name under which a file was read.
using Checksums = std::map<std::string, std::string>;

/// A file is read again only if its size or time has changed. Threads may share one.
class Inputs {
public:
    explicit Inputs(const LoadOptions& options) : options_(options) {}

    /// Of the text that the name stands for: one held in memory, a file or a shipped spec. Empty for none.
    [[nodiscard]] std::string checksum(const std::string& name);

    /// Of those that exist, and of the plug-ins' files.
    [[nodiscard]] Checksums checksums(std::set<std::string> names);

private:
    struct Known {
        std::uintmax_t size = 0;
        std::filesystem::file_time_type written{};
        std::string checksum{};
    };

    const LoadOptions& options_;
    std::mutex mutex_;
    std::map<std::string, Known> known_;
};

}  // namespace tilebound::explore
