// What the readers of options' values share.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "tilebound/error.hpp"

namespace tilebound::cli {

[[noreturn]] inline void refuse_value(std::string_view option, std::string_view wanted, std::string_view given) {
    throw InputError(std::string(option).append(" takes ").append(wanted).append(", not '").append(given).append("'"));
}

template <class Number>
[[nodiscard]] std::optional<Number> number_in(const std::string& text) {
    Number number{};
    const char* const end = text.data() + text.size();
    const auto read = std::from_chars(text.data(), end, number);
    if (read.ec != std::errc{} || read.ptr != end) return std::nullopt;
    return number;
}

}  // namespace tilebound::cli
