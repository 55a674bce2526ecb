// The lines of a checkpoint, and the tasks and answers of other machines, as JSON. docs/sweeps.md has the format.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "explore/sweep/inputs.hpp"
#include "explore/sweep/trial.hpp"

namespace tilebound::explore {

/// The first line: all but the files that decides a design's result.
struct Header {
    std::vector<SweepAxis> axes{};
    std::vector<std::string> workloads{};
    std::map<std::string, std::string> settings{};  ///< Only those that differ from their defaults.
};

/// Any later line: a design, files that are read for the first time, or both.
struct Record {
    std::optional<DesignResult> design{};
    Checksums files{};
};

[[nodiscard]] std::map<std::string, std::string> settings_of(const SweepSpec& spec);

/// In words. Empty if they are of one sweep.
[[nodiscard]] std::string difference(const Header& stored, const Header& given);

// Without a newline.
[[nodiscard]] std::string to_line(const Header& header);
[[nodiscard]] std::string to_line(const Record& record);
[[nodiscard]] std::string to_line(const Trial& trial);

// Each throws InputError.
[[nodiscard]] Header read_header(const std::string& line);
[[nodiscard]] Record read_record(const std::string& line);
[[nodiscard]] Trial read_trial(const std::string& line);

}  // namespace tilebound::explore
