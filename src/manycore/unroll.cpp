#include "manycore/unroll.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "network/masks.hpp"
#include "support/names.hpp"
#include "support/primes.hpp"
#include "tilebound/error.hpp"

namespace tilebound::manycore {
namespace {

constexpr std::size_t most_layers = 100'000;

/// Cores run no loops that could skip masked tiles. So a masked product becomes equal stretches of queries, each with
/// as many keys of its own, which together are at least the work that the mask leaves. Returns how many.
Count stretches_of(const Layer& layer) {
    constexpr double near_enough = 0.75;
    const Count keys = layer.problem.dimensions[resolve("dimension", layer.problem.dimensions, layer.mask->keys)].size;
    const Count rows =
        layer.problem.dimensions[resolve("dimension", layer.problem.dimensions, layer.mask->queries)].size;
    // The diagonal itself is not counted, so that a causal mask leaves a half.
    const double share = network::MaskShape(layer).density() - 0.5 / real(keys);
    const Count most = std::min({static_cast<Count>(1 / share + 1e-6), keys, rows});
    const std::vector<Count> counts = divisors(std::gcd(keys, rows));
    const Count even = *(std::ranges::upper_bound(counts, most) - 1);
    return real(even) >= near_enough * real(most) ? even : most;
}

/// The stretches are further groups.
void cut_into_stretches(Problem& problem, const Mask& mask, Count parts, double density) {
    Count& rows = problem.dimensions[resolve("dimension", problem.dimensions, mask.queries)].size;
    Count& keys = problem.dimensions[resolve("dimension", problem.dimensions, mask.keys)].size;
    // A single row needs only the keys that it sees.
    keys = parts == rows ? static_cast<Count>(std::ceil(density * real(keys) - 1e-9)) : divide_up(keys, parts);
    rows = divide_up(rows, parts);
    if (parts == 1) return;
    std::string name = "G";
    if (std::ranges::all_of(problem.tensors, [&](const Tensor& tensor) { return uses(tensor, name); })) {
        problem.dimensions[resolve("dimension", problem.dimensions, name)].size *= parts;
        return;
    }
    for (int number = 2; index_named(problem.dimensions, name); ++number) name = fmt::format("G{}", number);
    problem.dimensions.push_back({name, parts});
    for (Tensor& tensor : problem.tensors) {
        if (uses(tensor, mask.queries) || uses(tensor, mask.keys))
            tensor.ranks.insert(tensor.ranks.begin(), Rank{{name}});
    }
}

void stretch_masked_layers(Workload& workload) {
    for (Layer& layer : workload.layers) {
        if (!layer.mask) continue;
        const Count parts = stretches_of(layer);
        const double density = network::MaskShape(layer).density();
        const Mask mask = std::exchange(layer.mask, std::nullopt).value();
        cut_into_stretches(layer.problem, mask, parts, density);
        for (std::size_t t = 0; t < layer.operands.size(); ++t) {
            const Tensor& tensor = layer.problem.tensors[t];
            std::vector<Count>& shape = workload.values[layer.operands[t].value].shape;
            if (tensor.output && uses(tensor, mask.queries) && uses(tensor, mask.keys))
                shape = extents(tensor, layer.problem);
            if (shape != extents(tensor, layer.problem) || layer.operands[t].axes.size() != shape.size())
                layer.operands[t].axes.clear();
        }
    }
}

class Unroller {
public:
    explicit Unroller(const network::Graph& graph) : graph_(graph), latest_(graph.workload().values.size()) {
        done_.workload = graph.workload();
        done_.workload.layers.clear();
        done_.workload.values.clear();
    }

    Unrolled run() {
        for (std::size_t first = 0, end = 1; end <= graph_.size(); ++end) {
            if (end < graph_.size() && continues(end)) continue;
            if (first == 0 || !in_one_pass(first - 1, first)) done_.passes.push_back({.runs = span_of(first).steps});
            repeats_ = divide_up(graph_.layer(first).repeats, done_.passes.back().runs);
            for (Count repeat = 0; repeat < repeats_; ++repeat) {
                own_.clear();
                for (std::size_t at = first; at < end; ++at) add(at);
            }
            done_.passes.back().end = done_.origin.size();
            first = end;
        }
        stretch_masked_layers(done_.workload);
        return std::move(done_);
    }

private:
    /// Outside a request's spans, one step.
    [[nodiscard]] GenerationRequest::Span span_of(std::size_t at) const {
        const Workload& workload = graph_.workload();
        GenerationRequest::Span found;
        if (!workload.request) return found;
        for (const GenerationRequest::Span& span : workload.request->spans) {
            if (std::cmp_less_equal(span.first_layer, &graph_.layer(at) - workload.layers.data())) found = span;
        }
        if (found.steps < 1) throw InputError("a span of a request needs at least one step");
        return found;
    }

    [[nodiscard]] bool in_one_pass(std::size_t a, std::size_t b) const {
        return graph_.layer(a).phase == graph_.layer(b).phase && span_of(a) == span_of(b);
    }

    /// Whether a layer is in the same block as the one before. A block of a language model ends in a result.
    [[nodiscard]] bool continues(std::size_t at) const {
        const Layer& layer = graph_.layer(at);
        const Value& last = graph_.value(graph_.operand(graph_.output(at - 1)).value);
        const bool ended = graph_.workload().language_model && last.result && last.kind == Value::Kind::activation;
        return !ended && layer.repeats == graph_.layer(at - 1).repeats && in_one_pass(at - 1, at);
    }

    void add(std::size_t at) {
        if (done_.origin.size() == most_layers)
            throw InputError(fmt::format("the limit on a chip is {} layers, with every repeat counted", most_layers));
        Layer layer = graph_.layer(at);
        layer.repeats = 1;
        std::vector<Value>& values = done_.workload.values;
        for (std::size_t t = 0; t < layer.operands.size(); ++t) {
            Operand& operand = layer.operands[t];
            const std::size_t given = operand.value;
            operand.value = instance(given, layer.problem.tensors[t].output);
            if (values[operand.value].shape != graph_.value(given).shape) operand.axes.clear();
        }
        last_output_ = layer.operands[graph_.output(at).tensor].value;
        done_.workload.layers.push_back(std::move(layer));
        done_.origin.push_back(at);
    }

    std::size_t instance(std::size_t given, bool written) {
        if (const auto known = own_.find(given); known != own_.end()) return known->second;
        if (!written && graph_.writer(given)) return latest_[given];
        std::vector<Value>& values = done_.workload.values;
        if (!written && graph_.workload().language_model && graph_.value(given).kind == Value::Kind::activation &&
            last_output_) {
            values[*last_output_].result = false;
            return own_[given] = *last_output_;
        }
        values.push_back(graph_.value(given));
        // Each phase has the chip to itself, so one that shares its weights with an earlier one needs them all again.
        if (std::optional<Count>& stored = values.back().stored) {
            std::string name = values.back().name;
            do name.erase(0, name.find('.') + 1);
            while (name.starts_with("span") && name.find('.') != std::string::npos);
            stored = stored_.try_emplace(name, *stored / repeats_).first->second;
        }
        return latest_[given] = own_[given] = values.size() - 1;
    }

    const network::Graph& graph_;
    Unrolled done_;
    std::vector<std::size_t> latest_;         ///< The last instance of each of the graph's values.
    std::map<std::size_t, std::size_t> own_;  ///< Those of this repeat of this block.
    std::optional<std::size_t> last_output_;
    Count repeats_ = 1;
    std::map<std::string, Count> stored_;  ///< By a value's name without its phase and its span.
};

}  // namespace

Unrolled unroll(const network::Graph& graph) { return Unroller(graph).run(); }

}  // namespace tilebound::manycore
