#include "problem/geometry.hpp"

#include <algorithm>
#include <cstdlib>

#include "support/names.hpp"

namespace tilebound {

const Tensor& output_of(const Problem& problem) { return *std::ranges::find(problem.tensors, true, &Tensor::output); }

bool uses(const Tensor& tensor, const std::string& dimension) {
    return std::ranges::any_of(
        tensor.ranks, [&](const Rank& rank) { return std::ranges::count(rank, dimension, &Term::dimension) > 0; });
}

std::vector<Count> extents(const Tensor& tensor, const Problem& problem) {
    std::vector<Count> spans;
    for (const Rank& rank : tensor.ranks) {
        Count& span = spans.emplace_back(1);
        for (const Term& term : rank) {
            const Count size = problem.dimensions[index_named(problem.dimensions, term.dimension).value()].size;
            span = saturating_sum(span, saturating_product(std::abs(term.coefficient), size - 1));
        }
    }
    return spans;
}

Count box_words(const Problem& problem, const Tensor& tensor) {
    Count total = 1;
    for (const Count extent : extents(tensor, problem)) total = saturating_product(total, extent);
    return total;
}

}  // namespace tilebound
