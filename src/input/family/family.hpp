// A family of models: the steps that make its layers, with formulas over the keys of a config for their sizes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "expr/expression.hpp"
#include "input/syntax/fields.hpp"
#include "problem/shape.hpp"

namespace tilebound::input {

struct SizeFormula {
    expr::Expression expression{};
    const Node* node = nullptr;
};

using NamedSizes = std::vector<std::pair<std::string, SizeFormula>>;

struct FamilyMask {
    std::string queries{};
    std::string keys{};
    std::optional<SizeFormula> condition{};
    std::optional<SizeFormula> window{};
    std::optional<SizeFormula> rows_per_query{};
};

struct FamilyEinsum {
    ProblemShape shape{};  ///< With the output last.
    bool mapped = false;
    NamedSizes instance{};
    std::vector<std::string> optional{};  ///< Operands that are left out unless they have a value.
    std::vector<std::string> uncut{};
    std::string softmax{};
    std::optional<SizeFormula> operations{};
    std::optional<FamilyMask> mask{};
};

struct FamilyStep {
    enum class Kind { parameters, einsum, use, steps, input, cache, keep, alias, refuse };

    Kind kind = Kind::parameters;
    Position at{};
    std::optional<SizeFormula> condition{};
    // These hold for the steps within it too.
    std::string name{};
    std::string prefix{};
    std::string operation{};
    std::string module{};
    bool quantised = true;
    std::vector<std::string> gathered{};
    NamedSizes sizes{};

    std::string text{};                          ///< The part that it uses, or why it refuses.
    std::string key{};                           ///< Of the config, which a refusal blames.
    std::vector<std::string> tensors{};          ///< That it brings in or keeps.
    std::map<std::string, std::string> links{};  ///< From a part's tensors, or new names, to those at hand.
    std::optional<SizeFormula> stored{};
    std::optional<SizeFormula> parameters{};
    FamilyEinsum einsum{};
    std::vector<FamilyStep> steps{};
    std::optional<SizeFormula> count{};
    std::vector<std::string> kinds{};
};

struct Family {
    std::map<std::string, const Node*> defaults{};
    std::map<std::string, SizeFormula> sizes{};
    std::map<std::string, std::vector<FamilyStep>> parts{};
};

/// The family that has this `model_type`: one of the user's `family` sections, or else a shipped one. Nothing after
/// logging why.
[[nodiscard]] std::optional<Family> find_family(Entry type, const std::vector<Entry>& own, Store& store,
                                                Reader& reader);

}  // namespace tilebound::input
