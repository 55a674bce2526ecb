#include "input/gpu/accel_sim_lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <limits>
#include <utility>

#include "input/syntax/encoding.hpp"
#include "input/syntax/log.hpp"
#include "input/syntax/values.hpp"

namespace tilebound::input {
namespace {

constexpr std::size_t longest_line = 1 << 20;
constexpr std::size_t longest_shown = 1024;

bool separates(char c) { return c == ' ' || c == '\t' || c == ',' || c == '(' || c == ')' || c == '='; }

template <class Number>
bool parse_whole(std::string_view text, int base, Number& value) {
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value, base);
    return result.ec == std::errc() && result.ptr == end;
}

}  // namespace

TraceLines::TraceLines(std::string path) : path_(std::move(path)) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(path_, ignored)) file_.open(path_, std::ios::binary);
    if (!file_.is_open())
        throw InputError(std::filesystem::exists(path_, ignored) ? "cannot read this file" : "no such file", {path_});
}

/// A trace is ASCII, so UTF-16 is read by dropping its zeros and its byte-order mark.
bool TraceLines::read_line() {
    line_.clear();
    word_at_ = at_ = 0;
    bool ascii = true;
    for (std::size_t length = 0;; ++length) {
        const int c = file_.rdbuf()->sbumpc();
        if (c == std::ifstream::traits_type::eof()) {
            if (line_.empty()) return false;
            break;
        }
        if (length > longest_line) throw InputError("a line is longer than 1 MiB; is this a trace?", {path_});
        if (c == 0 || c >= 0xFE) continue;
        if (std::exchange(after_return_, c == '\r') && c == '\n') continue;
        if (c == '\r' || c == '\n') break;
        ascii = ascii && c < 0x80;
        line_ += static_cast<char>(c);
    }
    if (!ascii) line_ = decoded(std::move(line_));
    if (number_ < std::numeric_limits<int>::max()) ++number_;
    return true;
}

bool TraceLines::next() {
    while (read_line()) {
        word_at_ = at_ = line_.find_first_not_of(" \t");
        if (at_ != std::string::npos) return true;
    }
    return false;
}

std::string_view TraceLines::rest() const { return trimmed(std::string_view(line_).substr(at_)); }

bool TraceLines::take(std::string_view start) {
    const std::size_t from = std::min(line_.find_first_not_of(" \t", at_), line_.size());
    if (line_.compare(from, start.size(), start) != 0) return false;
    at_ = from + start.size();
    return true;
}

std::string_view TraceLines::word(std::string_view what) {
    while (at_ < line_.size() && separates(line_[at_])) ++at_;
    word_at_ = at_;
    while (at_ < line_.size() && !separates(line_[at_])) ++at_;
    if (at_ == word_at_) fail(fmt::format("the line ends before {}", what));
    return std::string_view(line_).substr(word_at_, at_ - word_at_);
}

std::uint64_t TraceLines::hexadecimal(std::string_view what) {
    const std::string_view text = word(what);
    std::uint64_t value = 0;
    if (!parse_whole(text.substr(text.starts_with("0x") || text.starts_with("0X") ? 2 : 0), 16, value))
        fail(fmt::format("{} must be hexadecimal, not {}", what, quote(text)));
    return value;
}

std::int64_t TraceLines::decimal(std::string_view what, std::int64_t least, std::int64_t most) {
    const std::string_view text = word(what);
    std::int64_t value = 0;
    if (!parse_whole(text, 10, value)) fail(fmt::format("{} must be a whole number, not {}", what, quote(text)));
    if (value < least || value > most) fail(fmt::format("{} must be from {} to {}, not {}", what, least, most, value));
    return value;
}

Place TraceLines::place() const {
    const auto is_control = [](unsigned char c) { return c < ' ' && c != '\t'; };
    const bool shown = line_.size() <= longest_shown && is_utf8(line_) && std::ranges::none_of(line_, is_control);
    return {path_, number_, static_cast<int>(word_at_) + 1, shown ? line_ : ""};
}

}  // namespace tilebound::input
