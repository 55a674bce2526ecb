// A text file of any size, a line at a time, and the cells of a line.
#pragma once

#include <cstddef>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tilebound/error.hpp"

namespace tilebound::input::ncu {

class Lines {
public:
    /// UTF-8 or UTF-16, with any line ends. Throws InputError.
    explicit Lines(const std::string& path);

    /// Valid until the next call.
    [[nodiscard]] std::optional<std::string_view> next();

    /// Of a part of the latest line.
    [[nodiscard]] Place place(std::string_view part) const;

private:
    bool refill();

    std::string path_;
    std::ifstream file_;
    std::string mark_;  ///< The byte-order mark of UTF-16, if that is the encoding.
    std::string text_;
    std::string_view line_;
    std::size_t start_ = 0;
    int number_ = 0;
    bool begun_ = false;
    bool after_return_ = false;
};

[[nodiscard]] std::string_view trimmed(std::string_view text);

/// The first `most` cells, without their outer quotes and spaces. A cell whose quote never closes is left out.
void split(std::string_view line, char delimiter, std::size_t most, std::vector<std::string_view>& cells);

/// A cell as valid UTF-8, with its doubled quotes single.
[[nodiscard]] std::string cell_text(std::string_view cell);

}  // namespace tilebound::input::ncu
