#include "problem/walks.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "problem/geometry.hpp"
#include "support/names.hpp"

namespace tilebound {
namespace {

/// A window may reach into padding at both ends of an axis, and a stride may leave its end unread.
bool fits(const Rank& rank, Count span, Count size, const Problem& problem) {
    if (is_plain(rank)) return span == size;
    Count stride = 1;
    Count reach = 0;
    for (const Term& term : rank) {
        stride = std::max(stride, std::abs(term.coefficient));
        if (!uses(problem.tensors.back(), term.dimension)) reach += extents({.ranks = {{term}}}, problem).front() - 1;
    }
    return size - span < stride && span - size <= saturating_product(2, reach);
}

}  // namespace

Count words_in(const std::vector<Count>& shape) {
    return std::accumulate(shape.begin(), shape.end(), Count{1}, saturating_product);
}

std::string shape_text(const std::vector<Count>& shape) {
    std::vector<std::string> sizes;
    sizes.reserve(shape.size());
    for (const Count size : shape) sizes.push_back(std::to_string(size));
    return "[" + joined(sizes) + "]";
}

bool is_plain(const Rank& rank) { return rank.size() < 2 && (rank.empty() || std::abs(rank.front().coefficient) == 1); }

std::optional<std::vector<RankAxis>> axes_of(const Tensor& tensor, const Problem& problem,
                                             const std::vector<Count>& shape) {
    const std::vector<Count> spans = extents(tensor, problem);
    std::vector<RankAxis> axes;
    for (std::size_t i = 0; i < spans.size() && spans.size() == shape.size(); ++i) {
        const Rank& rank = tensor.ranks[i];
        if (!fits(rank, spans[i], shape[i], problem)) break;
        const bool forwards = std::ranges::all_of(rank, [](const Term& term) { return term.coefficient > 0; });
        axes.push_back(forwards ? RankAxis{static_cast<int>(i), std::min<Count>((shape[i] - spans[i]) / 2, 0)}
                                : RankAxis{});
    }
    if (spans.size() == shape.size() && axes.size() == shape.size()) return axes;
    if (words_in(spans) == words_in(shape)) return std::vector<RankAxis>{};
    return std::nullopt;
}

}  // namespace tilebound
