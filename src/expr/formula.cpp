#include "expr/formula.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "support/names.hpp"

namespace tilebound::expr {
namespace {

bool is_plain_words(std::string_view text) {
    for (const std::string_view per : {"B/s", "b/s", "bit/s", "J/bit", "J/b", "%"}) {
        if (text.ends_with(per)) text.remove_suffix(per.size());
    }
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || c >= 0x80 || c == '_' || c == '.' || c == '-' || c == ' ';
    };
    return std::ranges::all_of(text, plain) && text.find(" -") == std::string_view::npos &&
           text.find(" if ") == std::string_view::npos;
}

std::string suggestion(std::string_view from_name, const Scope& scope) {
    const auto* const end =
        std::ranges::find_if(from_name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    std::vector<std::string> known;
    for (const Scope* each = &scope; each != nullptr; each = each->outer) {
        for (const auto& binding : each->names) known.push_back(binding.first);
    }
    const auto nearest = nearest_name({from_name.begin(), end}, known);
    return nearest ? "; did you mean '" + *nearest + "'?" : "; define it as an attribute or under 'variables'";
}

Lookup looking_in(const Scope& scope) {
    return [&scope](const std::string& name) { return scope.find(name); };
}

}  // namespace

const Value* Scope::find(std::string_view name) const {
    if (const auto found = names.find(name); found != names.end()) return &found->second;
    return outer != nullptr ? outer->find(name) : nullptr;
}

Formula::Formula(std::string text, bool quoted, Locate locate)
    : text_(std::move(text)), may_be_text_(quoted || is_plain_words(text_)), locate_(std::move(locate)) {
    if (same_folded(text_, "true") || same_folded(text_, "false")) {
        expression_ = Expression{.value = Count{same_folded(text_, "true") ? 1 : 0}};
        return;
    }
    try {
        expression_ = parse(text_);
    } catch (const Fault& fault) {
        fault_ = fault;
    }
}

Formula::Formula(std::vector<Formula> items, std::vector<std::string> keys, Locate locate)
    : locate_(std::move(locate)), items_(std::move(items)), keys_(std::move(keys)) {}

Value Formula::value(const Lookup& lookup, const Scope& scope, bool may_be_text) const {
    std::optional<Fault> fault = fault_;
    try {
        if (expression_) return evaluate(*expression_, lookup);
        if (!fault) {
            std::vector<Value> values;
            values.reserve(items_.size());
            for (const Formula& item : items_) values.push_back(item.value(lookup, scope, item.may_be_text_));
            return make_list(std::move(values), keys_);
        }
    } catch (const Fault& found) {
        fault = found;
    }
    if (may_be_text && fault->kind != Fault::Kind::other && text_.size() <= max_text) return text_;
    const std::size_t offset = fault->offset == std::string::npos ? 0 : fault->offset;
    const bool unknown = fault->kind == Fault::Kind::unknown_name;
    throw InputError(fault->what() + (unknown ? suggestion(text_.substr(offset), scope) : ""), locate_(offset));
}

Value Formula::value(const Scope& scope) const { return value(looking_in(scope), scope, may_be_text_); }

double Formula::amount(const Scope& scope) const {
    const Value found = value(looking_in(scope), scope, false);
    if (is_number(found) && real(found) >= 0 && std::isfinite(real(found))) return real(found);
    throw InputError(fmt::format("expected a number of 0 or more, not '{}'", to_text(found)), place());
}

Count Formula::index(const Scope& scope) const {
    const Value found = value(looking_in(scope), scope, false);
    if (const auto* integer = std::get_if<Count>(&found)) return *integer;
    if (is_number(found) && std::abs(real(found)) < 0x1p63) return static_cast<Count>(real(found));
    throw InputError(fmt::format("expected a whole number below 2^63, not '{}'", to_text(found)), place());
}

void Formula::gather_names(std::set<std::string>& names) const {
    if (expression_) expr::gather_names(*expression_, names);
    for (const Formula& item : items_) item.gather_names(names);
}

/// Evaluates each definition once, when it is first needed.
class Binder {
public:
    Binder(const std::vector<const Definition*>& definitions, const Scope& scope)
        : definitions_(definitions), done_{{}, &scope} {
        for (std::size_t i = 0; i < definitions.size(); ++i) positions_.emplace(definitions[i]->name, i);
    }

    Bindings all() {
        for (std::size_t i = 0; i < definitions_.size(); ++i) value_of(i);
        return std::move(done_.names);
    }

private:
    static constexpr std::size_t max_waiting = 16;

    const Value* value_of(std::size_t i) {
        const auto& [name, formula] = *definitions_[i];
        if (const auto found = done_.names.find(name); found != done_.names.end()) return &found->second;
        if (std::ranges::find(waiting_, name) != waiting_.end()) {
            throw InputError(fmt::format("'{}' depends on itself: {} -> {}", name, joined(waiting_, " -> "), name),
                             formula.place());
        }
        if (waiting_.size() == max_waiting) {
            throw InputError(fmt::format("move '{}' above the values that use it; at most {} may wait for a later one",
                                         name, max_waiting),
                             formula.place());
        }
        waiting_.push_back(name);
        Value value =
            formula.value([&](const std::string& used) { return seen_from(i, used); }, done_, formula.may_be_text_);
        waiting_.pop_back();
        return &done_.names.emplace(name, std::move(value)).first->second;
    }

    const Value* seen_from(std::size_t user, const std::string& name) {
        const auto sibling = positions_.find(name);
        const Value* outer = done_.outer->find(name);
        if (sibling == positions_.end() || sibling->second == user) return outer;
        return sibling->second > user && outer != nullptr ? outer : value_of(sibling->second);
    }

    const std::vector<const Definition*>& definitions_;
    std::map<std::string_view, std::size_t> positions_;
    Scope done_;
    std::vector<std::string> waiting_;
};

Bindings bind(const std::vector<const Definition*>& definitions, const Scope& scope) {
    return Binder(definitions, scope).all();
}

Bindings bind(const std::vector<Definition>& definitions, const Scope& scope) {
    std::vector<const Definition*> all;
    all.reserve(definitions.size());
    for (const Definition& definition : definitions) all.push_back(&definition);
    return expr::bind(all, scope);
}

Range::Bounds Range::bounds(const Scope& scope) const {
    const Bounds found{first.index(scope), last.index(scope)};
    if (found.first >= 0 && found.last >= found.first) return found;
    throw InputError(
        fmt::format("a range is two whole numbers in rising order, as in 0..15, not {}..{}", found.first, found.last),
        first.place());
}

void Range::gather_names(std::set<std::string>& names) const {
    first.gather_names(names);
    last.gather_names(names);
}

}  // namespace tilebound::expr
