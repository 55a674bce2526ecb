#include "manycore/split.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "support/names.hpp"
#include "support/primes.hpp"

namespace tilebound::manycore {
namespace {

/// In the order of its ranks, each once.
std::vector<std::size_t> dimensions_of(const Problem& problem, const Tensor& tensor) {
    std::vector<std::size_t> found;
    for (const Rank& rank : tensor.ranks) {
        for (const Term& term : rank) {
            const std::size_t d = index_named(problem.dimensions, term.dimension).value();
            if (std::ranges::count(found, d) == 0) found.push_back(d);
        }
    }
    return found;
}

/// The parts of an output must not overlap. A sum is split only in a mapped layer, and never along a filter's taps.
bool may_split(const Layer& layer, const Problem& whole, const std::string& name) {
    const auto uses = [&](const Tensor& tensor, bool in_window) {
        return std::ranges::any_of(tensor.ranks, [&](const Rank& rank) {
            return (rank.size() > 1) == in_window && std::ranges::count(rank, name, &Term::dimension) > 0;
        });
    };
    if (std::ranges::count(layer.uncut, name) > 0 || name == layer.softmax || uses(output_of(whole), true))
        return false;
    return uses(output_of(whole), false) ||
           (layer.kind == Layer::Kind::mapped &&
            std::ranges::none_of(whole.tensors, [&](const Tensor& tensor) { return uses(tensor, true); }));
}

}  // namespace

Count Split::cores() const { return std::reduce(factors.begin(), factors.end(), Count{1}, std::multiplies()); }

Problem Split::part(Problem whole) const {
    for (std::size_t d = 0; d < factors.size(); ++d) whole.dimensions[d].size /= factors[d];
    return whole;
}

std::string Split::describe(const Problem& whole) const {
    std::vector<std::string> words;
    for (std::size_t d = 0; d < factors.size(); ++d) {
        if (factors[d] > 1) words.push_back(fmt::format("{}={}", whole.dimensions[d].name, factors[d]));
    }
    return joined(words, " ");
}

Count Split::parts(const Problem& whole, const Tensor& tensor) const {
    Count parts = 1;
    for (const std::size_t d : dimensions_of(whole, tensor)) parts *= factors[d];
    return parts;
}

void for_each_split(const Layer& layer, const Problem& whole, Count cores,
                    const std::function<void(const Split&, const Problem& part)>& visit) {
    std::vector<std::vector<Count>> choices;
    choices.reserve(whole.dimensions.size());
    for (const Dimension& dimension : whole.dimensions)
        choices.push_back(divisors(may_split(layer, whole, dimension.name) ? dimension.size : 1));
    Split split{std::vector<Count>(choices.size(), 1)};
    Problem part = whole;
    const std::function<void(std::size_t, Count)> choose = [&](std::size_t d, Count left) {
        if (d == choices.size()) return visit(split, part);
        for (const Count factor : choices[d]) {
            if (factor > left) break;
            split.factors[d] = factor;
            part.dimensions[d].size = whole.dimensions[d].size / factor;
            choose(d + 1, left / factor);
        }
    };
    choose(0, cores);
}

std::vector<Spread::Stripe> stripes_of(const Layer& layer, const Problem& whole, const Split& split, std::size_t t) {
    std::vector<Spread::Stripe> stripes;
    const Tensor& tensor = whole.tensors[t];
    const std::vector<RankAxis>& axes = layer.operands[t].axes;
    for (const std::size_t d : dimensions_of(whole, tensor)) {
        if (split.factors[d] == 1) continue;
        Spread::Stripe& stripe = stripes.emplace_back(Spread::Stripe{.parts = split.factors[d]});
        for (std::size_t r = 0; r < axes.size() && stripe.axis < 0; ++r) {
            const auto term = std::ranges::find(tensor.ranks[r], whole.dimensions[d].name, &Term::dimension);
            if (term == tensor.ranks[r].end() || term->coefficient < 1) continue;
            const Count size = whole.dimensions[d].size;
            const Count step = term->coefficient * (size / stripe.parts);
            const Count span = box_words(whole, {.ranks = {tensor.ranks[r]}}) - step * (stripe.parts - 1);
            stripe = {axes[r].axis, stripe.parts, step, axes[r].offset, span};
        }
    }
    return stripes;
}

Spread spread_of(const Layer& layer, const Problem& whole, const Split& split, std::size_t tensor,
                 std::span<const Endpoint> cores) {
    std::vector<std::size_t> digits = dimensions_of(whole, output_of(whole));
    for (std::size_t d = 0; d < split.factors.size(); ++d) {
        if (std::ranges::count(digits, d) == 0) digits.push_back(d);
    }
    const std::vector<std::size_t> own = dimensions_of(whole, whole.tensors[tensor]);
    Spread spread{stripes_of(layer, whole, split, tensor), Groups(split.parts(whole, whole.tensors[tensor]))};
    std::vector<Count> index(digits.size());
    for (Count core = 0; core < split.cores(); ++core) {
        Count rest = core;
        for (auto d = digits.rbegin(); d != digits.rend(); rest /= split.factors[*d++])
            index[*d] = rest % split.factors[*d];
        Count part = 0;
        for (const std::size_t d : own) part = part * split.factors[d] + index[d];
        spread.holders[part].push_back(cores[core]);
    }
    return spread;
}

}  // namespace tilebound::manycore
