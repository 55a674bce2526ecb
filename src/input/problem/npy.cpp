// NumPy's .npy format: a magic string, a version, a header that is a Python dictionary, and the array.
#include <fmt/core.h>

#include <algorithm>

#include "input/problem/tensor_files.hpp"
#include "input/syntax/values.hpp"

namespace tilebound::input {
namespace {

/// What stands between two marks, after a key of the header.
std::string_view after(std::string_view header, std::string_view key, char open, char close) {
    const std::size_t named = header.find(key);
    const std::size_t first = named == std::string_view::npos ? named : header.find(open, named + key.size());
    const std::size_t last = first == std::string_view::npos ? first : header.find(close, first + 1);
    return last == std::string_view::npos ? "?" : header.substr(first + 1, last - first - 1);
}

struct Element {
    std::size_t bytes = 0;
    std::size_t part = 0;  ///< The bytes of a floating-point number in it, whose sign does not count; 0 for none.
    bool big_endian = false;

    [[nodiscard]] bool is_zero(std::string_view data) const {
        for (std::size_t i = 0; i < bytes; ++i) {
            const bool has_sign = part > 0 && i % part == (big_endian ? 0 : part - 1);
            if ((static_cast<unsigned char>(data[i]) & (has_sign ? 0x7FU : 0xFFU)) != 0) return false;
        }
        return true;
    }
};

std::optional<Element> element_of(std::string_view type) {
    if (type.size() < 3 || std::string_view("biufc").find(type[1]) == std::string_view::npos) return std::nullopt;
    const Count bytes = parse_integer(type.substr(2)).value_or(0);
    const Count part = type[1] == 'f' ? bytes : type[1] == 'c' ? bytes / 2 : 0;
    if (bytes < 1 || (part > 0 ? part : bytes) > 8) return std::nullopt;
    return Element{static_cast<std::size_t>(bytes), static_cast<std::size_t>(part), type[0] == '>'};
}

Count row_major(Count column_major, const std::vector<Count>& shape) {
    Count address = 0;
    for (const Count size : shape) {
        address = address * size + column_major % size;
        column_major /= size;
    }
    return address;
}

}  // namespace

Nonzeros read_npy(const std::string& name, std::string_view bytes) {
    const auto require = [&](bool holds, const std::string& why) {
        if (!holds) throw InputError(why, {name});
    };
    constexpr std::size_t length_at = 8;
    require(bytes.size() >= length_at + 4, "the file is truncated");
    const std::size_t header_at = length_at + (bytes[6] == 1 ? 2 : 4);
    std::size_t length = 0;
    for (std::size_t i = header_at; i-- > length_at;) length = length * 256 + static_cast<unsigned char>(bytes[i]);
    require(length <= bytes.size() - header_at, "the file is truncated");
    const std::string_view header = bytes.substr(header_at, length);
    const std::string_view data = bytes.substr(header_at + length);

    const std::string_view type = after(header, "'descr'", '\'', '\'');
    const auto element = element_of(type);
    require(element.has_value(),
            fmt::format("an array of {} is not supported; save one of plain numbers", quote(type)));
    Nonzeros found;
    Count words = 1;
    for (std::string_view rest = after(header, "'shape'", '(', ')'); !trimmed(rest).empty();) {
        const std::size_t comma = std::min(rest.find(','), rest.size());
        const Count size = parse_integer(trimmed(rest.substr(0, comma))).value_or(0);
        require(size >= 1, "the array's shape must be sizes of at least 1");
        words = saturating_product(words, found.shape.emplace_back(size));
        rest.remove_prefix(std::min(comma + 1, rest.size()));
    }
    require(static_cast<std::size_t>(words) <= data.size() / element->bytes, "the file is truncated");
    const bool fortran = trimmed(after(header, "'fortran_order'", ':', ',')) == "True";
    for (Count i = 0; i < words; ++i) {
        if (!element->is_zero(data.substr(static_cast<std::size_t>(i) * element->bytes)))
            found.addresses.push_back(fortran ? row_major(i, found.shape) : i);
    }
    return found;
}

}  // namespace tilebound::input
