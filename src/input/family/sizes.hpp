// The values of a family's formulas for one config.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "expr/formula.hpp"
#include "input/family/family.hpp"

namespace tilebound::input {

/// A name is looked for among the sizes that steps give, the family's sizes, the run's, the config's keys and the
/// family's defaults, in this order. A family's size is worked out anew at each use, so it follows what steps give.
/// Everything here throws InputError.
class FamilySizes {
public:
    /// `config` has the keys of the model. `at` is blamed for a missing one.
    FamilySizes(const Family& family, std::map<std::string, const Node*> config, Position at);

    void start(expr::Bindings run) { run_ = std::move(run); }

    [[nodiscard]] expr::Value value(const SizeFormula& formula, const expr::Scope& given);
    [[nodiscard]] expr::Value value(const std::string& name, const expr::Scope& given, Position user);
    [[nodiscard]] Count count(const SizeFormula& formula, const expr::Scope& given);
    [[nodiscard]] double amount(const SizeFormula& formula, const expr::Scope& given);
    /// Of a size that the family need not have.
    [[nodiscard]] Count count(const std::string& name, Count otherwise);

    /// Of a key's value, or else of the config.
    [[nodiscard]] Position place_of(const std::string& key) const;

private:
    [[nodiscard]] std::optional<expr::Value> find(const std::string& name, const expr::Scope& given);
    [[nodiscard]] std::optional<expr::Value> key_value(const std::string& name) const;
    void refuse_near_miss(const std::string& key) const;
    [[noreturn]] void fail(const SizeFormula& formula, const expr::Fault& fault) const;

    const Family& family_;
    std::map<std::string, const Node*> config_;
    Position at_;
    expr::Bindings run_;
    std::map<std::string, std::optional<expr::Value>> keys_;
    std::set<std::string> open_;  ///< Within its own formula, a size's name means the config's key.
};

}  // namespace tilebound::input
