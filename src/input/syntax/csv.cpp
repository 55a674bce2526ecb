#include "input/syntax/csv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "input/syntax/values.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

constexpr std::size_t max_cells = 1'000'000;
constexpr int max_title_rows = 100;

class Scanner {
public:
    Scanner(const Source& source, char separator, std::size_t offset)
        : source_(source), text_(source.text()), separator_(separator), at_(offset) {}

    [[nodiscard]] bool done() const { return at_ >= text_.size(); }
    [[nodiscard]] std::optional<Position> open_quote() const { return open_quote_; }

    /// Without its empty last cells.
    CsvRow row() {
        CsvRow cells;
        // A spreadsheet's errors, such as #N/A and #REF!, start as a comment does.
        if (next_is('#') && !at_spreadsheet_error()) {
            at_ = std::min(text_.find('\n', at_), text_.size()) + 1;
            return cells;
        }
        for (bool more = true; more; ++at_) {
            cells.push_back(cell());
            if (cells.size() > max_cells)
                throw InputError("a row passes the limit of a million cells", {source_.name()});
            more = next_is(separator_);
        }
        while (!cells.empty() && cells.back().text.empty()) cells.pop_back();
        return cells;
    }

private:
    [[nodiscard]] bool next_is(char letter) const { return !done() && text_[at_] == letter; }

    [[nodiscard]] bool at_spreadsheet_error() const {
        const auto starts = [&](std::string_view error) {
            return std::string_view(text_).substr(at_).starts_with(error);
        };
        return std::ranges::any_of(std::array{"#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"},
                                   starts);
    }

    CsvCell cell() {
        while (next_is(' ')) ++at_;
        const Position start{&source_, at_};
        std::string text;
        if (next_is('"')) {
            for (++at_;; ++at_) {
                if (done()) {
                    open_quote_ = start;
                    break;
                }
                if (next_is('"') && (++at_, !next_is('"'))) break;
                text += next_is('\n') ? ' ' : text_[at_];
            }
        }
        while (!done() && !next_is(separator_) && !next_is('\n')) text += text_[at_++];
        return {std::string(trimmed(text)), start};
    }

    const Source& source_;
    std::string_view text_;
    char separator_;
    std::size_t at_;
    std::optional<Position> open_quote_;
};

/// A scanner that has just read the header.
Scanner past_header(const Source& source, std::string_view landmark, CsvRow& header) {
    std::size_t line = 0;
    for (int titles = 0; titles <= max_title_rows && line < source.text().size(); ++titles) {
        for (const char separator : {',', ';', '\t', '|'}) {
            Scanner scanner(source, separator, line);
            header = scanner.row();
            const auto is_landmark = [&](const CsvCell& cell) { return same_folded(cell.text, landmark); };
            if (header.size() > 1 && std::ranges::any_of(header, is_landmark)) return scanner;
        }
        line = std::min(source.text().find('\n', line), source.text().size()) + 1;
    }
    throw InputError(fmt::format("expected a CSV header with a column '{}' among others", landmark), source.place(0));
}

/// With plain spaces and apostrophes for the typographic ones that part thousands in some locales.
std::string with_plain_marks(std::string text) {
    for (const auto& [mark, plain] : {std::pair("\u00a0", " "), {"\u202f", " "}, {"\u2019", "'"}}) {
        for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at))
            text.replace(at, std::string_view(mark).size(), plain);
    }
    return text;
}

/// The number, if this is its decimal mark and any other marks part its digits in threes.
std::optional<double> read_with(char decimal, const std::string& written) {
    const std::string typed = with_plain_marks(written);
    std::string_view text = typed;
    if (text.starts_with('+')) text.remove_prefix(1);
    const std::size_t whole = std::min(text.find_first_of(std::string{decimal, 'e', 'E'}), text.size());
    const std::string marks{decimal == '.' ? ',' : '.', ' ', '\''};
    const std::size_t first_mark = text.substr(0, whole).find_first_of(marks);
    const std::size_t sign = text.starts_with('-') ? 1 : 0;
    if (first_mark != std::string_view::npos && (first_mark == sign || first_mark > sign + 3 || text[sign] == '0'))
        return std::nullopt;
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool is_mark = marks.find(text[i]) != std::string::npos;
        if (is_mark != (i >= first_mark && i < whole && (whole - i) % 4 == 0)) return std::nullopt;
        if (!is_mark) plain += text[i] == decimal ? '.' : text[i];
    }
    double value = 0;
    const char* const end = plain.data() + plain.size();
    const auto read = std::from_chars(plain.data(), end, value);
    return read.ec == std::errc{} && read.ptr == end && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace

Csv::Csv(const Source& source, std::string_view landmark) {
    Scanner scanner = past_header(source, landmark, header_);
    std::size_t cells = 0;
    while (!scanner.done()) {
        CsvRow row = scanner.row();
        if (row.empty() || std::ranges::equal(row, header_, {}, &CsvCell::text, &CsvCell::text)) continue;
        row.resize(std::max(row.size(), header_.size()), {"", row.back().at});
        cells += row.size();
        if (cells > max_cells) throw InputError("the table passes the limit of a million cells", {source.name()});
        for (const CsvCell& cell : row) {
            const bool with_point = read_with('.', cell.text).has_value();
            const bool with_comma = read_with(',', cell.text).has_value();
            decimal_point_ = decimal_point_ || (with_point && !with_comma);
            decimal_comma_ = decimal_comma_ || (with_comma && !with_point);
        }
        rows_.push_back(std::move(row));
    }
    if (const auto open = scanner.open_quote()) throw InputError("this quote is never closed", open->place());
}

bool Csv::looks_numeric(std::string_view text) {
    return text.find_first_of("0123456789") != std::string_view::npos &&
           text.find_first_not_of("0123456789+-.,' eE") == std::string_view::npos && !text.starts_with('e') &&
           !text.starts_with('E');
}

std::optional<double> Csv::number(const CsvCell& cell, Log& log) const {
    const auto with_point = read_with('.', cell.text);
    const auto with_comma = read_with(',', cell.text);
    if (!with_point && !with_comma) {
        log.error(cell.at, fmt::format("expected a number with no unit, not {}", quote(cell.text)));
        return std::nullopt;
    }
    if (!with_point || !with_comma || with_point == with_comma) return with_point ? with_point : with_comma;
    if (decimal_comma_ != decimal_point_) return decimal_comma_ ? with_comma : with_point;
    if (!decimal_comma_ && cell.text.find(',') == std::string::npos) return with_point;
    log.error(cell.at, fmt::format("{} could be {} or {}; use decimal points, and no marks between thousands",
                                   quote(cell.text), *with_point, *with_comma));
    return std::nullopt;
}

std::optional<double> Csv::count(const CsvCell& cell, Log& log) const {
    const auto with_point = read_with('.', cell.text);
    const auto with_comma = read_with(',', cell.text);
    if (!with_point || !with_comma || decimal_point_ || decimal_comma_) return number(cell, log);
    return *with_point == std::floor(*with_point) ? with_point : with_comma;
}

}  // namespace tilebound::input
