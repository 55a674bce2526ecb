#include "input/gpu/ncu_lines.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <limits>

#include "input/syntax/encoding.hpp"

namespace tilebound::input::ncu {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 18;
constexpr std::size_t longest_line = std::size_t{16} << 20;
constexpr std::size_t longest_shown = 400;

void refuse_binary(std::string_view start, const std::string& path) {
    if (start.starts_with(std::string_view("NVR\0", 4)))
        throw InputError("this is a binary report; export it with 'ncu --import FILE --csv --page raw'", {path});
    if (start.starts_with("PK\3\4") || start.starts_with("\x1F\x8B"))
        throw InputError("this is a workbook or a compressed file; save or unpack it as CSV", {path});
}

std::string utf16_mark(std::string_view start) {
    if (start.size() < 2) return "";
    if (start.starts_with("\xFE\xFF") || start[0] == '\0') return "\xFE\xFF";
    return start.starts_with("\xFF\xFE") || start[1] == '\0' ? "\xFF\xFE" : "";
}

/// The quote that a delimiter or the line's end follows. ncu does not always double those inside a cell.
std::size_t closing_quote(std::string_view line, std::size_t from, char delimiter) {
    for (std::size_t at = line.find('"', from); at != std::string_view::npos; at = line.find('"', at + 1)) {
        const std::size_t after = line.find_first_not_of(' ', at + 1);
        if (after == std::string_view::npos || line[after] == delimiter) return at;
        if (line[at + 1] == '"') ++at;
    }
    return std::string_view::npos;
}

}  // namespace

Lines::Lines(const std::string& path) : path_(path), file_(path, std::ios::binary) {
    if (!file_) throw InputError("cannot read this file: " + std::generic_category().message(errno), {path});
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored))
        throw InputError("this is a folder; name the files in it", {path});
}

bool Lines::refill() {
    std::string block(block_bytes, '\0');
    file_.read(block.data(), static_cast<std::streamsize>(block.size()));
    if (file_.bad()) throw InputError("cannot read this file: " + std::generic_category().message(errno), {path_});
    block.resize(static_cast<std::size_t>(file_.gcount()));
    if (block.empty()) return false;
    if (!begun_) {
        refuse_binary(block, path_);
        mark_ = utf16_mark(block);
        begun_ = true;
    }
    if (!mark_.empty()) {
        const auto high_byte = [&] { return block[block.size() - (mark_[0] == '\xFE' ? 2 : 1)]; };
        if (block.size() == block_bytes && (high_byte() & 0xFC) == 0xD8) {
            for (int i = 0; i < 2; ++i) block += static_cast<char>(file_.get());
        }
        block.resize(block.size() / 2 * 2);
        block = decoded(mark_ + block);
    }
    text_.erase(0, start_).append(block);
    start_ = 0;
    return true;
}

std::optional<std::string_view> Lines::next() {
    if (start_ >= text_.size() && !refill()) return std::nullopt;
    if (after_return_ && text_[start_] == '\n') ++start_;
    std::size_t length = 0;
    do {
        const auto from = text_.begin() + static_cast<std::ptrdiff_t>(start_ + length);
        length += static_cast<std::size_t>(
            std::find_if(from, text_.end(), [](char byte) { return byte == '\n' || byte == '\r'; }) - from);
        if (length > longest_line) throw InputError("a line is longer than the limit of 16 MiB", {path_});
    } while (start_ + length == text_.size() && refill());
    line_ = std::string_view(text_).substr(start_, length);
    after_return_ = text_[start_ + length] == '\r';
    start_ = std::min(start_ + length + 1, text_.size());
    if (number_ < std::numeric_limits<int>::max()) ++number_;
    if (line_.starts_with("\xEF\xBB\xBF")) line_.remove_prefix(3);
    return line_;
}

Place Lines::place(std::string_view part) const {
    const bool shown = line_.size() <= longest_shown && is_utf8(line_);
    return {path_, number_, static_cast<int>(part.data() - line_.data()) + 1, std::string(shown ? line_ : "")};
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view no_break = "\xC2\xA0";
    while (text.starts_with(' ') || text.starts_with('\t') || text.starts_with(no_break))
        text.remove_prefix(text.starts_with(no_break) ? 2 : 1);
    while (text.ends_with(' ') || text.ends_with('\t') || text.ends_with(no_break))
        text.remove_suffix(text.ends_with(no_break) ? 2 : 1);
    return text;
}

void split(std::string_view line, char delimiter, std::size_t most, std::vector<std::string_view>& cells) {
    cells.clear();
    for (std::size_t at = 0; at <= line.size() && cells.size() < most;) {
        while (at < line.size() && line[at] == ' ') ++at;
        const bool quoted = at < line.size() && line[at] == '"';
        const std::size_t close = quoted ? closing_quote(line, ++at, delimiter) : at;
        if (close == std::string_view::npos) return;
        const std::size_t end = std::min(line.find(delimiter, close), line.size());
        cells.push_back(trimmed(line.substr(at, (quoted ? close : end) - at)));
        at = end + 1;
    }
}

std::string cell_text(std::string_view cell) {
    const bool valid = is_utf8(cell);
    std::string text;
    text.reserve(cell.size());
    for (std::size_t i = 0; i < cell.size(); ++i) {
        text += valid || (cell[i] & 0x80) == 0 ? cell[i] : '?';
        if (cell[i] == '"' && i + 1 < cell.size() && cell[i + 1] == '"') ++i;
    }
    return text;
}

}  // namespace tilebound::input::ncu
