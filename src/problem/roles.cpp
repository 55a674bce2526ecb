#include "problem/roles.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <string>
#include <tuple>

#include "support/names.hpp"

namespace tilebound::input {
namespace {

/// The first of a role is the bare word, and the second has a 2.
std::string numbered(const std::string& role, std::map<std::string, int>& counts) {
    const int count = ++counts[role];
    return count == 1 ? role : role + std::to_string(count);
}

/// The last window slides along P and R, and the one before it along Q and S.
void name_windows(const Problem& problem, std::map<std::string, std::string>& names,
                  std::map<std::string, int>& counts) {
    for (const Tensor& tensor : problem.tensors) {
        bool last = true;
        for (auto rank = tensor.ranks.rbegin(); rank != tensor.ranks.rend(); ++rank) {
            if (tensor.output || rank->size() < 2) continue;
            for (const Term& term : *rank) {
                if (names.contains(term.dimension)) continue;
                const bool slides = uses(output_of(problem), term.dimension);
                names[term.dimension] = numbered(std::string(1, (slides ? "PQ" : "RS")[last ? 0 : 1]), counts);
            }
            last = false;
        }
    }
}

std::string role_of(const std::string& dimension, const Problem& problem, std::optional<std::size_t> weights) {
    if (!uses(output_of(problem), dimension)) return "C";
    if (!weights || !uses(problem.tensors[*weights], dimension)) return "N";
    const auto users =
        std::ranges::count_if(problem.tensors, [&](const Tensor& tensor) { return uses(tensor, dimension); });
    return users > 2 ? "G" : "M";
}

}  // namespace

std::optional<std::size_t> weights_of(const Problem& problem, const std::function<bool(const Tensor&)>& computed) {
    std::vector<std::size_t> operands;
    for (std::size_t i = 0; i < problem.tensors.size(); ++i) {
        if (!problem.tensors[i].output) operands.push_back(i);
    }
    if (operands.size() < 2) return std::nullopt;
    const auto unlikeness = [&](std::size_t i) {
        const Tensor& tensor = problem.tensors[i];
        const auto abbreviates = [&](std::string_view role) { return role.starts_with(folded(tensor.name)); };
        std::vector<bool> rows;
        for (const Rank& rank : output_of(problem).ranks) {
            for (const Term& term : rank) rows.push_back(uses(tensor, term.dimension));
        }
        return std::tuple(!abbreviates("weights"), abbreviates("inputs"),
                          std::ranges::any_of(tensor.ranks, [](const Rank& rank) { return rank.size() > 1; }),
                          computed && computed(tensor), rows);
    };
    return std::ranges::min(operands, {}, unlikeness);
}

void rename_dimensions(Problem& problem, std::optional<std::size_t> weights) {
    std::map<std::string, std::string> names;
    std::map<std::string, int> counts;
    name_windows(problem, names, counts);
    std::vector<Dimension> by_size = problem.dimensions;
    std::ranges::stable_sort(by_size, std::greater{}, &Dimension::size);
    for (const Dimension& dimension : by_size) {
        if (!names.contains(dimension.name))
            names[dimension.name] = numbered(role_of(dimension.name, problem, weights), counts);
    }
    for (Dimension& dimension : problem.dimensions) dimension.name = names.at(dimension.name);
    for (Tensor& tensor : problem.tensors) {
        for (Rank& rank : tensor.ranks) {
            for (Term& term : rank) term.dimension = names.at(term.dimension);
        }
    }
}

void rename_tensors(Problem& problem, std::optional<std::size_t> weights) {
    std::map<std::string, int> counts;
    for (std::size_t i = 0; i < problem.tensors.size(); ++i) {
        Tensor& tensor = problem.tensors[i];
        const char* const role = i == weights ? "Weights" : "Inputs";
        tensor.name = numbered(tensor.output ? "Outputs" : role, counts);
    }
}

}  // namespace tilebound::input
