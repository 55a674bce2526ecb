#include "input/syntax/encoding.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <utility>

namespace tilebound::input {
namespace {

void append_utf8(std::string& text, char32_t point) {
    constexpr std::array<char32_t, 4> leads{0x00, 0xC0, 0xE0, 0xF0};
    std::size_t tail = 0;
    for (const char32_t first : {0x80U, 0x800U, 0x10000U}) tail += point >= first ? 1 : 0;
    text += static_cast<char>(leads.at(tail) | point >> (6 * tail));
    while (tail-- > 0) text += static_cast<char>(0x80 | (point >> (6 * tail) & 0x3F));
}

bool is_surrogate_pair(char32_t high, char32_t low) { return (high & 0xFC00) == 0xD800 && (low & 0xFC00) == 0xDC00; }
char32_t paired(char32_t high, char32_t low) { return 0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF); }

/// JSON escapes a character beyond 16 bits as a surrogate pair, which yaml-cpp refuses.
std::string with_pairs_joined(std::string_view text) {
    constexpr std::size_t escape_size = 6;
    const auto escaped_unit = [&](std::size_t at) {
        unsigned unit = 0;
        if (at + escape_size <= text.size() && text.substr(at, 2) == "\\u") {
            std::from_chars(text.data() + at + 2, text.data() + at + escape_size, unit, 16);
        }
        return static_cast<char32_t>(unit);
    };
    std::string result;
    for (std::size_t i = 0; i < text.size();) {
        if (is_surrogate_pair(escaped_unit(i), escaped_unit(i + escape_size))) {
            append_utf8(result, paired(escaped_unit(i), escaped_unit(i + escape_size)));
            i += 2 * escape_size;
        } else {
            result += text[i++];
        }
    }
    return result;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
    const auto unit = [&](std::size_t i) -> char32_t {
        const char32_t first = static_cast<unsigned char>(bytes[i]);
        const char32_t second = static_cast<unsigned char>(bytes[i + 1]);
        return big_endian ? first << 8 | second : second << 8 | first;
    };
    std::string text;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        char32_t point = unit(i);
        if (i + 3 < bytes.size() && is_surrogate_pair(point, unit(i + 2))) {
            i += 2;
            point = paired(point, unit(i));
        }
        append_utf8(text, point);
    }
    return text;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    std::size_t found = text.find(from);
    if (found == std::string::npos) return;
    std::string result;
    std::size_t done = 0;
    for (; found != std::string::npos; found = text.find(from, done)) {
        result.append(text, done, found - done).append(to);
        done = found + from.size();
    }
    text = std::move(result.append(text, done));
}

}  // namespace

std::string decoded(std::string bytes) {
    if (bytes.size() >= 2 && bytes.size() % 2 == 0) {
        const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes[0] == '\0';
        if (big_endian || bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') bytes = from_utf16(bytes, big_endian);
    }
    replace_all(bytes, "\xEF\xBB\xBF", "");
    replace_all(bytes, "\xC2\xA0", " ");
    replace_all(bytes, "\r\n", "\n");
    replace_all(bytes, "\r", "\n");
    if (bytes.find("\\u") != std::string::npos) return with_pairs_joined(bytes);
    return bytes;
}

bool is_utf8(std::string_view text) {
    constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    for (std::size_t i = 0; i < text.size();) {
        const auto lead = static_cast<unsigned char>(text[i++]);
        const auto length = static_cast<std::size_t>(std::countl_one(lead));
        if (length == 0) continue;
        if (length == 1 || length > 4) return false;
        char32_t point = lead & (0x7FU >> length);
        for (std::size_t k = 1; k < length; ++k, ++i) {
            if (i == text.size() || (text[i] & 0xC0) != 0x80) return false;
            point = point << 6 | (static_cast<unsigned char>(text[i]) & 0x3FU);
        }
        if (point < least.at(length) || point > 0x10FFFF || (point >= 0xD800 && point < 0xE000)) return false;
    }
    return true;
}

}  // namespace tilebound::input
