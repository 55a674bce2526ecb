#include "input/family/sizes.hpp"

#include <fmt/core.h>

#include <cctype>
#include <deque>
#include <utility>

#include "problem/operations.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

/// A null is 0.
expr::Value value_of(const Node& node) {
    if (node.kind == Node::Kind::null || same_folded(node.text, "false")) return Count{0};
    if (same_folded(node.text, "true")) return Count{1};
    if (node.kind == Node::Kind::scalar) {
        if (const auto whole = parse_integer(node.text)) return *whole;
        if (const auto number = parse_number(node.text)) return *number;
        return expr::make_text(node.text);
    }
    std::vector<expr::Value> items;
    std::vector<std::string> keys;
    items.reserve(node.items.size());
    for (const Node* item : node.items) items.push_back(value_of(*item));
    for (const auto& [key, item] : node.entries) {
        keys.push_back(key->text);
        items.push_back(value_of(*item));
    }
    return expr::make_list(std::move(items), std::move(keys));
}

/// They differ in a stretch of at most two letters, after the first.
bool is_near(const std::string& a, const std::string& b) {
    constexpr std::ptrdiff_t most_slips = 2;
    const std::ptrdiff_t start = std::ranges::mismatch(a, b).in1 - a.begin();
    const std::ptrdiff_t end = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
    return start > 0 && std::max(std::ssize(a), std::ssize(b)) - start - end <= most_slips;
}

bool is_size(const expr::Value& value) { return std::holds_alternative<Count>(value) && std::get<Count>(value) >= 0; }

}  // namespace

FamilySizes::FamilySizes(const Family& family, std::map<std::string, const Node*> config, Position at)
    : family_(family), config_(std::move(config)), at_(at) {}

Position FamilySizes::place_of(const std::string& key) const {
    return config_.contains(key) ? config_.at(key)->at : at_;
}

// Configs have many keys that mean nothing here, and short ones differ by a letter, so only a long one is suspect.
void FamilySizes::refuse_near_miss(const std::string& key) const {
    constexpr std::size_t shortest = 9;
    for (const auto& [written, node] : config_) {
        if (key.size() < shortest || family_.defaults.contains(written) || !is_near(folded(written), key)) continue;
        throw InputError(fmt::format("{} means nothing to this model, which would take the default of '{}'; correct "
                                     "it, or give both",
                                     quote(written), key),
                         node->at.place());
    }
}

std::optional<expr::Value> FamilySizes::key_value(const std::string& name) const {
    const auto usual = family_.defaults.find(name);
    const bool has_default = usual != family_.defaults.end();
    if (!config_.contains(name)) {
        if (!has_default) return std::nullopt;
        refuse_near_miss(name);
        return value_of(*usual->second);
    }
    const Node& node = *config_.at(name);
    expr::Value value = value_of(node);
    const bool wants_size =
        has_default && usual->second->kind == Node::Kind::scalar && is_size(value_of(*usual->second));
    if (!is_size(value) && (wants_size || std::holds_alternative<Count>(value))) {
        const bool is_switch = wants_size && !parse_integer(usual->second->text);
        throw InputError(
            fmt::format("{} must be {}, not {}", name, is_switch ? "true or false" : "a whole number from 0",
                        quote(expr::to_text(value))),
            node.at.place());
    }
    return value;
}

std::optional<expr::Value> FamilySizes::find(const std::string& name, const expr::Scope& given) {
    if (const expr::Value* found = given.find(name)) return *found;
    if (const auto size = family_.sizes.find(name); size != family_.sizes.end() && open_.insert(name).second) {
        expr::Value found = value(size->second, given);
        open_.erase(name);
        return found;
    }
    if (const auto found = run_.find(name); found != run_.end()) return found->second;
    if (!keys_.contains(name)) keys_[name] = key_value(name);
    if (keys_[name] || std::isupper(static_cast<unsigned char>(name[0])) == 0) return keys_[name];
    const auto operations = vector_operations(name);
    return operations ? std::optional<expr::Value>(*operations) : std::nullopt;
}

void FamilySizes::fail(const SizeFormula& formula, const expr::Fault& fault) const {
    const Position at = formula.node->at;
    if (!at.source->shipped()) throw InputError(fault.what(), formula.node->within(fault.offset).place());
    throw InputError(
        fmt::format("this config gives no value to {}, at {}: {}", quote(formula.node->text), at.brief(), fault.what()),
        at_.place());
}

expr::Value FamilySizes::value(const SizeFormula& formula, const expr::Scope& given) {
    std::deque<expr::Value> found;
    try {
        return expr::evaluate(formula.expression, [&](const std::string& name) -> const expr::Value* {
            auto known = find(name, given);
            return known ? &found.emplace_back(std::move(*known)) : nullptr;
        });
    } catch (const expr::Fault& fault) {
        fail(formula, fault);
    }
}

expr::Value FamilySizes::value(const std::string& name, const expr::Scope& given, Position user) {
    auto found = find(name, given);
    if (!found) throw InputError(fmt::format("the family has no size called {}", quote(name)), user.place());
    return std::move(*found);
}

Count FamilySizes::count(const SizeFormula& formula, const expr::Scope& given) {
    try {
        const Count whole = expr::whole(value(formula, given));
        if (whole < 0) throw expr::Fault("a size cannot be negative");
        return whole;
    } catch (const expr::Fault& fault) {
        fail(formula, fault);
    }
}

double FamilySizes::amount(const SizeFormula& formula, const expr::Scope& given) {
    try {
        return expr::real(value(formula, given));
    } catch (const expr::Fault& fault) {
        fail(formula, fault);
    }
}

Count FamilySizes::count(const std::string& name, Count otherwise) {
    const auto size = family_.sizes.find(name);
    return size == family_.sizes.end() ? otherwise : count(size->second, {});
}

}  // namespace tilebound::input
