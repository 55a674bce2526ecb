#include "input/syntax/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "support/names.hpp"

namespace tilebound::input {
namespace {

constexpr std::size_t longest_name = 256;

/// Without a leading plus, or the underscores that YAML allows between digits.
std::string bare_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    std::string digits(text);
    if (!text.starts_with('_')) std::erase(digits, '_');
    return digits;
}

template <class Number, class... Base>
std::optional<Number> parse_all(std::string_view text, Base... base) {
    Number value{};
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, value, base...);
    return error == std::errc{} && end == last ? std::optional(value) : std::nullopt;
}

std::optional<bool> parse_boolean(std::string_view text) {
    const std::string word = folded(trimmed(text));
    if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
    if (word == "false" || word == "no" || word == "off" || word == "0") return false;
    return std::nullopt;
}

/// YAML 1.1 reads 010 as eight and YAML 1.2 as ten.
bool looks_octal(std::string_view text) {
    return text.size() > 2 && text[0] == '0' && text.find_first_not_of("01234567") == std::string_view::npos &&
           text.find_first_not_of('0') < text.size() - 1;
}

std::string described(const Node& node) {
    if (node.kind == Node::Kind::scalar) return (node.tag.empty() ? "" : node.tag + " ") + quote(node.text);
    if (node.kind == Node::Kind::null) return "an empty value";
    return node.kind == Node::Kind::list ? "a list" : "a map";
}

/// A tag would change the meaning, so a tagged value is never read as a plain one.
template <class Parse>
auto scalar(const Field& field, std::string_view expected, Log& log, Parse parse) -> decltype(parse("")) {
    if (!field) return std::nullopt;
    const Node& node = *field->value;
    if (node.kind == Node::Kind::scalar && node.tag.empty()) {
        if (auto value = parse(node.text)) return value;
    }
    mismatch(*field, expected, log);
    return std::nullopt;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\n");
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(" \t\n") - first + 1);
}

std::optional<double> parse_number(std::string_view text) {
    const std::string digits = bare_number(text);
    if (digits.starts_with("0x")) return parse_all<Count>(digits.substr(2), 16);
    const auto value = parse_all<double>(digits);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<Count> parse_integer(std::string_view text) {
    if (const auto whole = parse_all<Count>(bare_number(text), 10)) return whole;
    constexpr double largest_exact = 0x1p53;
    const auto value = parse_number(text);
    if (!value || std::abs(*value) > largest_exact || std::trunc(*value) != *value) return std::nullopt;
    return static_cast<Count>(*value);
}

void mismatch(Entry entry, std::string_view expected, Log& log) {
    log.error(entry.value->at,
              fmt::format("{} must be {}, not {}", entry.key->text, expected, described(*entry.value)));
}

std::optional<Count> integer(const Field& field, Log& log) {
    if (field && looks_octal(field->value->text)) {
        mismatch(*field, "written without a leading zero, which some tools read as octal", log);
        return std::nullopt;
    }
    const bool huge = field && std::abs(parse_number(field->value->text).value_or(0)) >= 0x1p53;
    return scalar(field, huge ? "written in full and below the limit of 2^63" : "a whole number", log, parse_integer);
}

std::optional<Count> integer_from(Count least, const Field& field, Log& log) {
    const auto value = integer(field, log);
    if (!field || !value || *value >= least) return value;
    mismatch(*field, fmt::format("at least {}", least), log);
    return std::nullopt;
}

std::optional<double> number(const Field& field, Log& log) { return scalar(field, "a number", log, parse_number); }

std::optional<bool> boolean(const Field& field, Log& log) { return scalar(field, "true or false", log, parse_boolean); }

std::optional<std::string> name(const Field& field, Log& log) {
    const bool long_text = field && field->value->text.size() > longest_name;
    return scalar(field, long_text ? "a name of at most 256 bytes" : "a name", log, [&](std::string_view text) {
        text = trimmed(text);
        const bool plain = !long_text && std::ranges::none_of(text, [](unsigned char c) { return c < ' '; });
        return plain && !text.empty() ? std::optional<std::string>(text) : std::nullopt;
    });
}

std::vector<Entry> list(const Field& field, Log& log) {
    std::vector<Entry> items;
    if (!field) return items;
    const Node& node = *field->value;
    if (node.kind != Node::Kind::list && node.kind != Node::Kind::null) mismatch(*field, "a list", log);
    items.reserve(node.items.size());
    for (const Node* item : node.items) items.push_back({field->key, item});
    return items;
}

std::vector<Entry> one_or_list(const Field& field, Log& log) {
    if (field && field->value->kind == Node::Kind::scalar) return {*field};
    return list(field, log);
}

std::vector<Entry> entries(const Field& field, Log& log) {
    if (!field) return {};
    const Node& node = *field->value;
    if (node.kind != Node::Kind::map && node.kind != Node::Kind::null)
        mismatch(*field, "a map of keys and values", log);
    return node.entries;
}

bool is_neutral(const Node& node) {
    if (node.kind != Node::Kind::scalar) return node.items.empty() && node.entries.empty();
    return node.text.empty() || parse_number(node.text) == 0.0 || parse_boolean(node.text) == false;
}

}  // namespace tilebound::input
