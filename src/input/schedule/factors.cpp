#include "input/schedule/factors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "input/syntax/formulas.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

constexpr std::string_view spaces = " \t\n";
constexpr std::string_view factor_separators = " \t\n,";
constexpr std::string_view decimal_digits = "0123456789";

/// Reads `C=4 P=10,3, K16 M<=8` one factor at a time.
class FactorScanner {
public:
    FactorScanner(const Node& node, const expr::Scope& variables)
        : node_(node), variables_(variables), text_(without_comment(node.text)) {}

    bool more() {
        skip(factor_separators);
        return at_ < text_.size();
    }

    /// The dimension is as written. Gives nothing, after logging why, for text that is not a factor.
    std::optional<Factor> next(Log& log) {
        const std::size_t start = at_;
        Factor factor{.at = node_.within(start)};
        factor.dimension = until(" \t\n,=<>");
        skip(spaces);
        Count margin = 0;
        if (take("<")) {
            factor.relation = Relation::at_most;
            margin = take("=") ? 0 : -1;
        } else if (take(">")) {
            factor.relation = Relation::at_least;
            margin = take("=") ? 0 : 1;
        } else if (!take("==") && !take("=")) {
            at_ = start;
            factor.dimension = until(" \t\n,<>0123456789");
        }
        skip(spaces);
        if (factor.relation == Relation::equal && take("-")) factor.relation = Relation::any;
        const auto trips = number();
        bool complete = trips && !factor.dimension.empty() && (factor.relation != Relation::any || trips == 1);
        if (complete && take(",")) {
            skip(spaces);
            if (at_ < text_.size() && decimal_digits.find(text_[at_]) != std::string_view::npos) {
                factor.residual = number();
                complete = factor.residual.has_value();
            }
        }
        if (trips && complete) {
            factor.trips = *trips == max_count ? *trips : *trips + margin;
            return factor;
        }
        at_ = start;
        log.error(factor.at, fmt::format("expected a factor such as C=4, not {}", quote(until(spaces))));
        return std::nullopt;
    }

private:
    std::string_view advance(std::size_t to) {
        const std::size_t from = at_;
        at_ = std::min(to, text_.size());
        return text_.substr(from, at_ - from);
    }
    std::string_view skip(std::string_view letters) { return advance(text_.find_first_not_of(letters, at_)); }
    std::string_view until(std::string_view letters) { return advance(text_.find_first_of(letters, at_)); }

    bool take(std::string_view symbol) {
        if (!text_.substr(at_).starts_with(symbol)) return false;
        at_ += symbol.size();
        return true;
    }

    std::optional<Count> number() {
        skip(spaces);
        const std::string_view figures = skip(decimal_digits);
        if (figures.empty()) return variable(until(factor_separators));
        const auto value = parse_integer(figures);
        const bool runs_on = at_ < text_.size() && std::string_view(".*/+-").find(text_[at_]) != std::string_view::npos;
        return runs_on ? std::nullopt : value;
    }

    [[nodiscard]] std::optional<Count> variable(std::string_view name) const {
        const expr::Value* value = variables_.find(name);
        const auto whole = value != nullptr ? parse_integer(expr::to_text(*value)) : std::nullopt;
        return whole >= 0 ? whole : std::nullopt;
    }

    const Node& node_;
    const expr::Scope& variables_;
    std::string_view text_;
    std::size_t at_ = 0;
};

void add(Factor factor, std::vector<Factor>& factors, Vocabulary& vocabulary, Log& log) {
    const auto dimension = vocabulary.dimension(factor.at, factor.dimension);
    if (!dimension) return;
    factor.dimension = *dimension;
    if (factor.relation == Relation::equal && factor.trips == 0) factor.trips = vocabulary.size(*dimension);
    const auto other = std::ranges::find_if(factors, [&](const Factor& earlier) {
        return earlier.dimension == factor.dimension && earlier.relation == factor.relation;
    });
    if (other != factors.end()) {
        if (other->trips == factor.trips && other->residual == factor.residual) return;
        log.error(factor.at, fmt::format("{} has two factors here, {} and {}", *dimension, other->trips, factor.trips));
    } else if (factor.trips < 1 && factor.relation == Relation::at_most) {
        log.error(factor.at, fmt::format("this bound leaves {} no trips; a loop has at least 1", *dimension));
    } else if (factor.residual && (*factor.residual < 1 || *factor.residual > factor.trips)) {
        log.error(factor.at, fmt::format("the residual of {} must be from 1 to its {} trips, not {}", factor.dimension,
                                         factor.trips, *factor.residual));
    } else {
        factors.push_back(std::move(factor));
    }
}

/// `[C, "<=", rows // 2]` as the text of one factor.
const Node& joined_parts(Entry item, const Vocabulary& vocabulary, Reader& reader) {
    Node text{Node::Kind::scalar, item.value->at};
    const std::vector<Entry> parts = list(item, reader);
    for (std::size_t i = 0; i + 1 < parts.size(); ++i) text.text += name(parts[i], reader).value_or("");
    if (!parts.empty()) text.text += name(computed(parts.back(), vocabulary, reader), reader).value_or("");
    return reader.keep(std::move(text));
}

void add_written(const Field& field, std::vector<Factor>& factors, Vocabulary& vocabulary, Reader& reader) {
    if (field && field->value->kind == Node::Kind::map) {
        for (const Entry& entry : field->value->entries) {
            const auto trips = integer_from(-1, computed(entry, vocabulary, reader), reader);
            if (!trips) continue;
            const Relation relation = *trips < 0 ? Relation::any : Relation::equal;
            add({entry.key->text, relation, *trips, {}, entry.key->at}, factors, vocabulary, reader);
        }
        return;
    }
    for (const Entry& item : one_or_list(field, reader)) {
        const Node& node = item.value->kind == Node::Kind::list ? joined_parts(item, vocabulary, reader) : *item.value;
        if (node.kind != Node::Kind::scalar) mismatch(item, "text such as C=4", reader);
        for (FactorScanner scanner(node, vocabulary.variables()); scanner.more();) {
            auto factor = scanner.next(reader);
            if (!factor) break;
            add(std::move(*factor), factors, vocabulary, reader);
        }
    }
}

/// The dimensions that index any of the tensors that a key lists.
std::set<std::string> indices_of(Entry tensors, Vocabulary& vocabulary) {
    std::set<std::string> dimensions;
    for (const Named& named : vocabulary.tensors_in(tensors)) {
        const auto tensor = index_named(vocabulary.problem().tensors, named.name);
        if (!tensor) continue;
        for (const Rank& rank : vocabulary.problem().tensors[*tensor].ranks) {
            for (const Term& term : rank) dimensions.insert(term.dimension);
        }
    }
    return dimensions;
}

}  // namespace

std::string_view without_comment(std::string_view text) { return text.substr(0, text.find('#')); }

Field computed(const Field& field, const Vocabulary& vocabulary, Reader& reader) {
    if (!field || field->value->kind != Node::Kind::scalar || parse_number(field->value->text)) return field;
    const std::size_t before = reader.errors();
    std::set<std::string> used;
    const Entry value = evaluated({*field}, vocabulary.variables(), used, reader).entries.front();
    return reader.errors() == before ? Field(value) : std::nullopt;
}

std::vector<Factor> read_factors(const Fields& directive, Vocabulary& vocabulary, Reader& reader) {
    std::vector<Factor> factors;
    const auto pin_where = [&](Entry cause, const auto& chosen) {
        for (const std::string& dimension : vocabulary.dimensions()) {
            if (chosen(dimension)) add({.dimension = dimension, .at = cause.key->at}, factors, vocabulary, reader);
        }
    };
    add_written(directive.find({"factors"}), factors, vocabulary, reader);
    if (const Field only = directive.given({"factors_only"})) {
        add_written(only, factors, vocabulary, reader);
        pin_where(*only, [&](const std::string& d) { return std::ranges::count(factors, d, &Factor::dimension) == 0; });
    }
    if (const Field still = directive.given({"no_iteration_over_dataspaces"})) {
        const std::set<std::string> indices = indices_of(*still, vocabulary);
        pin_where(*still, [&](const std::string& d) { return indices.contains(d); });
    }
    if (const Field moving = directive.given({"must_iterate_over_dataspaces"})) {
        const std::set<std::string> indices = indices_of(*moving, vocabulary);
        pin_where(*moving, [&](const std::string& d) { return !indices.contains(d); });
    }
    return factors;
}

}  // namespace tilebound::input
