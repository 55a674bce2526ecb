// The layers of a language model. A block's input and output are values of its own, since it repeats.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "input/workload/roles.hpp"
#include "input/workload/transformer.hpp"
#include "problem/operations.hpp"
#include "problem/validate.hpp"

namespace tilebound::input {
namespace {

constexpr auto times = saturating_product;

/// A value as a layer sees it, with a letter for the dimension of each rank.
struct View {
    std::size_t value = 0;
    std::string ranks{};
};

/// A product of matrices, or `groups` of them.
struct Product {
    std::optional<Count> groups{};
    Count rows = 1;
    Count columns = 1;
    Count sum = 1;

    [[nodiscard]] std::vector<Count> shape(Count first, Count second) const {
        return groups ? std::vector{*groups, first, second} : std::vector{first, second};
    }
};

/// The experts that uniform routing touches, and the rows of each.
std::pair<Count, Count> experts_touched(const Transformer& model, Count tokens) {
    const auto all = static_cast<double>(model.experts);
    const auto each = static_cast<double>(model.experts_per_token);
    const double expected = all * (1 - std::pow(1 - each / all, static_cast<double>(tokens)));
    const Count rows = times(tokens, model.experts_per_token);
    const auto fitted = [&](double touched) {
        const Count experts =
            std::clamp(static_cast<Count>(touched), model.experts_per_token, std::min(model.experts, rows));
        const Count rest = rows % experts;
        const Count miss = std::min(rest, experts - rest);
        return std::tuple(miss, std::abs(touched - expected), experts, rows / experts + (miss == rest ? 0 : 1));
    };
    // A hair under a whole number is that number.
    constexpr double slack = 1e-6;
    const auto best = std::min(fitted(std::floor(expected + slack)), fitted(std::ceil(expected - slack)));
    return {std::get<2>(best), std::get<3>(best)};
}

class PhaseBuilder {
public:
    PhaseBuilder(const Transformer& model, const WorkloadOptions& options, bool prefill, Workload& workload)
        : model_(model),
          batch_(options.batch),
          context_(options.context),
          prefill_(prefill),
          queries_(prefill ? context_ : 1),
          tokens_(times(batch_, queries_)),
          phase_(prefill ? "prefill" : "decode"),
          prefix_(phase_ + "."),
          workload_(workload) {}

    void run() {
        workload_.phases.push_back({phase_, tokens_});
        embedding();
        std::map<std::pair<bool, bool>, Count> kinds;
        for (const Blocks& blocks : model_.blocks)
            kinds[{blocks.sliding && model_.window < context_, blocks.experts}] += blocks.count;
        const auto differs = [&](auto member) {
            return std::ranges::any_of(
                kinds, [&](const auto& kind) { return kind.first.*member != kinds.begin()->first.*member; });
        };
        for (const auto& [kind, count] : kinds) {
            prefix_ = phase_ + ".";
            if (differs(&std::pair<bool, bool>::first)) prefix_ += kind.first ? "sliding." : "full.";
            if (differs(&std::pair<bool, bool>::second)) prefix_ += kind.second ? "sparse." : "dense.";
            repeats_ = count;
            block({kind.first, kind.second, count});
        }
        prefix_ = phase_ + ".";
        repeats_ = 1;
        const std::size_t last = norm("final_norm", value("last_tokens", {batch_, model_.width}));
        workload_.values[linear("head", "head", last, model_.vocabulary)].result = true;
    }

private:
    std::size_t value(const std::string& name, std::vector<Count> shape, Value::Kind kind = Value::Kind::activation) {
        workload_.values.push_back({prefix_ + name, std::move(shape), kind});
        return workload_.values.size() - 1;
    }

    [[nodiscard]] std::vector<Count> shape(std::size_t value) const { return workload_.values[value].shape; }

    /// The last view is the output. A tensor walks the axes of a value only where it has that value's shape.
    Layer& layer(const std::string& name, const char* operation, Layer::Kind kind, std::vector<Dimension> dimensions,
                 const std::vector<View>& views) {
        Layer made{.name = prefix_ + name,
                   .operation = operation,
                   .kind = kind,
                   .problem = {prefix_ + name, std::move(dimensions)},
                   .repeats = repeats_,
                   .phase = phase_};
        for (const View& view : views) {
            Tensor& tensor = made.problem.tensors.emplace_back(Tensor{.output = &view == &views.back()});
            std::vector<Count> spans;
            std::vector<RankAxis> axes;
            for (const char letter : view.ranks) {
                tensor.ranks.push_back({{std::string(1, letter)}});
                spans.push_back(
                    std::ranges::find(made.problem.dimensions, std::string(1, letter), &Dimension::name)->size);
                axes.push_back({static_cast<int>(axes.size())});
            }
            made.operands.push_back({view.value, spans == shape(view.value) ? axes : std::vector<RankAxis>{}});
        }
        rename_tensors(made.problem, kind == Layer::Kind::mapped ? std::optional<std::size_t>(0) : std::nullopt);
        if (!faults(made.problem).empty())
            throw InputError(
                fmt::format("{} is beyond the limit of 2^63 operations; lower the batch or the context", made.name));
        return workload_.layers.emplace_back(std::move(made));
    }

    /// `weight_ranks` is "MC", or "CM" where the sum runs over the weights' rows.
    void multiply(const std::string& name, const char* operation, const Product& size, const std::string& weight_ranks,
                  std::size_t weights, std::size_t input, std::size_t output) {
        std::vector<Dimension> dimensions{{"N", size.rows}, {"M", size.columns}, {"C", size.sum}};
        if (size.groups) dimensions.push_back({"G", *size.groups});
        const std::string group = size.groups ? "G" : "";
        layer(name, operation, Layer::Kind::mapped, std::move(dimensions),
              {{weights, group + weight_ranks}, {input, group + "NC"}, {output, group + "NM"}});
    }

    /// With weights of its own. The output is a new value unless one is given.
    std::size_t project(const std::string& name, const char* operation, const Product& size, std::size_t input,
                        std::optional<std::size_t> output = {}) {
        const std::size_t weights = value(name + ".weight", size.shape(size.columns, size.sum), Value::Kind::weight);
        const std::size_t result = output ? *output : value(name, size.shape(size.rows, size.columns));
        multiply(name, operation, size, "MC", weights, input, result);
        return result;
    }

    std::size_t linear(const std::string& name, const char* operation, std::size_t input, Count columns) {
        return project(name, operation, {{}, shape(input)[0], columns, shape(input)[1]}, input);
    }

    /// Word by word, or row by row, over values of one shape.
    std::size_t stream(const std::string& name, const char* operation, const std::vector<std::size_t>& inputs,
                       bool whole_rows = false) {
        const std::vector<Count> sizes = shape(inputs.front());
        const std::string ranks = sizes.size() == 3 ? "GNC" : "NC";
        std::vector<Dimension> dimensions;
        for (const Count size : sizes) dimensions.push_back({ranks.substr(dimensions.size(), 1), size});
        std::vector<View> views;
        views.reserve(inputs.size() + 1);
        for (const std::size_t input : inputs) views.push_back({input, ranks});
        views.push_back({value(name, sizes), ranks});
        Layer& made = layer(name, operation, Layer::Kind::streamed, std::move(dimensions), views);
        if (whole_rows) made.uncut = {"C"};
        return views.back().value;
    }

    std::size_t norm(const std::string& name, std::size_t input) {
        const std::size_t normed = stream(name, "norm", {input}, true);
        workload_.layers.back().operations =
            vector_operations(model_.family.norm_bias ? "LayerNormalization" : "RMSNormalization");
        return normed;
    }

    void embedding() {
        const std::vector<Count> rows{batch_, queries_, model_.width};
        std::vector<View> views{{value("token_embeddings", rows, Value::Kind::weight), "GNC"}};
        if (model_.family.learned_positions)
            views.push_back({value("position_embeddings", {queries_, model_.width}, Value::Kind::weight), "NC"});
        views.push_back({value("embedding", rows), "GNC"});
        workload_.values.back().result = true;
        layer("embedding", "embedding", Layer::Kind::streamed, {{"G", batch_}, {"N", queries_}, {"C", model_.width}},
              views)
            .operations = model_.family.learned_positions ? 1 : 0;
    }

    void block(const Blocks& kind) {
        const std::size_t input = value("block_input", {tokens_, model_.width});
        std::size_t attended = attention(norm("attention_norm", input), kind.sliding);
        if (model_.family.post_norms) attended = norm("post_attention_norm", attended);
        const std::size_t middle = stream("attention_add", "add", {attended, input});
        const std::size_t normed = norm("ffn_norm", middle);
        std::vector<std::size_t> terms =
            kind.experts ? mixture(normed)
                         : std::vector{feed_forward("", {{}, tokens_, model_.ffn_width, model_.width}, normed)};
        if (model_.family.post_norms) terms.front() = norm("post_ffn_norm", terms.front());
        terms.push_back(middle);
        workload_.values[stream("ffn_add", "add", terms)].result = true;
    }

    /// Projects the new keys or values, and gives those that attention reads.
    std::size_t cached(const std::string& letter, std::size_t input, Count attended) {
        const Count groups = times(batch_, model_.kv_heads);
        const std::size_t fresh = value(letter, {groups, queries_, model_.head_width}, Value::Kind::cache);
        workload_.values[fresh].result = true;
        project(letter + "_proj", "qkv_proj", {{}, tokens_, times(model_.kv_heads, model_.head_width), model_.width},
                input, fresh);
        return prefill_ ? fresh : value(letter + "_cache", {groups, attended, model_.head_width}, Value::Kind::cache);
    }

    std::size_t attention(std::size_t input, bool sliding) {
        const Count attended = sliding && !prefill_ ? model_.window : context_;
        const Count groups = times(batch_, model_.kv_heads);
        const Count rows = times(model_.heads / model_.kv_heads, queries_);
        const auto mask = [&](const char* keys) {
            if (queries_ == 1) return;
            workload_.layers.back().mask = {"N", keys, 0, sliding ? std::optional(model_.window) : std::nullopt,
                                            rows / queries_};
        };
        const Count all_heads = times(model_.heads, model_.head_width);

        const std::size_t queries = project("q_proj", "qkv_proj", {{}, tokens_, all_heads, model_.width}, input,
                                            value("q", {groups, rows, model_.head_width}));
        const std::size_t keys = cached("k", input, attended);
        const std::size_t values = cached("v", input, attended);
        const std::size_t scores = value("scores", {groups, rows, attended});
        multiply("scores", "scores", {groups, rows, attended, model_.head_width}, "MC", keys, queries, scores);
        mask("M");
        const std::size_t shares = stream("softmax", "softmax", {scores});
        workload_.layers.back().softmax = "C";
        workload_.layers.back().operations = vector_operations("Softmax");
        mask("C");
        const std::size_t mixed = value("context", shape(queries));
        multiply("context", "context", {groups, rows, model_.head_width, attended}, "CM", values, shares, mixed);
        mask("C");
        return project("o_proj", "o_proj", {{}, tokens_, model_.width, all_heads}, mixed);
    }

    /// `up` is the size of the first projection. With groups, these are experts.
    std::size_t feed_forward(const std::string& owner, const Product& up, std::size_t input) {
        const char* const operation = up.groups ? "expert_up" : "ffn_up";
        std::vector<std::size_t> branches;
        if (model_.family.gated) branches.push_back(project(owner + "gate_proj", operation, up, input));
        branches.push_back(project(owner + "up_proj", operation, up, input));
        const std::size_t hidden = stream(owner + "activation", "activation", branches);
        workload_.layers.back().operations = vector_operations("Silu").value() + (model_.family.gated ? 1 : 0);
        return project(owner + "down_proj", up.groups ? "expert_down" : "ffn_down",
                       {up.groups, up.rows, up.sum, up.columns}, hidden);
    }

    /// The routed experts' weighted sum, and the shared expert's output. The router also computes the latter's gate.
    std::vector<std::size_t> mixture(std::size_t input) {
        const bool shared = model_.shared_width > 0;
        const std::size_t routes = linear("router", "router", input, saturating_sum(model_.experts, shared ? 1 : 0));
        const auto [experts, rows] = experts_touched(model_, tokens_);
        const std::size_t outputs = feed_forward("expert_", {experts, rows, model_.expert_width, model_.width}, input);
        std::vector terms{value("expert_sum", {tokens_, model_.width})};
        const std::vector<Count> routed = shape(routes);
        Layer& sum = layer("expert_sum", "add", Layer::Kind::streamed,
                           {{"N", tokens_}, {"K", model_.experts_per_token}, {"E", routed[1]}, {"C", model_.width}},
                           {{outputs, "NKC"}, {routes, "NE"}, {terms.front(), "NC"}});
        sum.operands.front().axes.clear();
        sum.uncut = {"K", "E"};
        if (shared) terms.push_back(feed_forward("shared_", {{}, tokens_, model_.shared_width, model_.width}, input));
        return terms;
    }

    const Transformer& model_;
    Count batch_;
    Count context_;
    bool prefill_;
    Count queries_;  ///< Of one sequence.
    Count tokens_;
    std::string phase_;
    std::string prefix_;
    Count repeats_ = 1;
    Workload& workload_;
};

std::vector<Skipped> skipped(const Family& family) {
    const std::string in_passing = "applied to a projection's output as it is written";
    std::vector<Skipped> nodes{
        {"biases and norm scales", "parameters", "one vector beside a matrix or a stream of rows"}};
    if (!family.learned_positions) nodes.push_back({"rotary embedding", "rope", in_passing});
    if (family.head_norms) nodes.push_back({"q_norm and k_norm", "norm", in_passing});
    return nodes;
}

}  // namespace

Workload unroll(const Transformer& model, const WorkloadOptions& options, Log& log) {
    Workload workload{.skipped = skipped(model.family), .language_model = figures_of(model)};
    if (model.positions && options.context > *model.positions)
        log.warn(model.at, fmt::format("a context of {} is longer than the model's {} positions", options.context,
                                       *model.positions));
    if (options.phase != WorkloadOptions::Phases::decode) PhaseBuilder(model, options, true, workload).run();
    if (options.phase != WorkloadOptions::Phases::prefill) PhaseBuilder(model, options, false, workload).run();
    return workload;
}

}  // namespace tilebound::input
