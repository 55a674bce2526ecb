// Text as editors save it, to one form.
#pragma once

#include <string>
#include <string_view>

namespace tilebound::input {

/// UTF-16, raw or in escaped pairs, becomes UTF-8, byte-order marks go, each line end becomes a line feed, and the
/// no-break spaces that pasting from a web page leaves become spaces.
[[nodiscard]] std::string decoded(std::string bytes);

[[nodiscard]] bool is_utf8(std::string_view text);

}  // namespace tilebound::input
