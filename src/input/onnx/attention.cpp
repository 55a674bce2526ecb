// Fused attention, of opset 23 and of ONNX Runtime, as the three layers that a config's attention has.
#include <algorithm>
#include <array>
#include <numeric>

#include "input/onnx/compound.hpp"
#include "problem/operations.hpp"

namespace tilebound::input::nn {
namespace {

constexpr const char* uneven = "its heads do not divide its width";

struct AttentionHeads {
    std::array<OnnxTensor*, 3> tensors{};  ///< The queries, and the new keys and values.
    Count batch = 1;
    Count heads = 1;
    Count kv_heads = 1;
    Count queries = 1;
    Count fresh = 1;  ///< Keys.
    Count key_width = 1;
    Count value_width = 1;

    Count past = 0;
    Count room = 0;                 ///< The tokens that the past's buffer takes in memory.
    std::optional<Count> in_use{};  ///< Of the keys, if the rest is padding.
    bool cached = false;            ///< The keys and values outlive the run.
    bool causal = false;
    Count window = 0;
    OnnxTensor* bias = nullptr;  ///< Added to the scores.
};

/// Of a cache with its heads before its tokens.
Count tokens_of(const OnnxTensor* past) {
    if (past == nullptr) return 0;
    const Sizes& shape = shape_of(*past);
    require(shape.size() >= 4, "its past needs a batch, heads, tokens and a width");
    return shape[shape.size() - 2];
}

std::optional<Count> number_in(const OnnxTensor* tensor) {
    if (tensor == nullptr || !tensor->numbers || tensor->numbers->size() != 1) return std::nullopt;
    return whole(tensor->numbers->front());
}

bool wants(const OnnxNode& node, std::size_t output) {
    return output < node.outputs.size() && node.outputs[output] != nullptr;
}

/// Returns the scores.
OnnxTensor& attend(Rewriter& out, const AttentionHeads& heads, const Sizes& output_shape) {
    const Count groups = times(heads.batch, heads.kv_heads);
    const Count sharers = quotient(heads.heads, heads.kv_heads, "its key and value heads do not divide its heads");
    const Count rows = times(sharers, heads.queries);
    Count keys = saturating_sum(heads.past, heads.fresh);
    if (heads.window > 0) keys = std::max(heads.fresh, std::min(keys, saturating_sum(heads.window, heads.queries - 1)));
    keys = std::min(keys, heads.in_use.value_or(keys));
    require(groups > 0 && rows > 0 && keys > 0, "it has no queries or no keys");
    const auto all = [&](std::size_t i, const char* name, Count width) -> OnnxTensor& {
        const Count held = std::max(heads.room, saturating_sum(heads.past, heads.fresh));
        if (!heads.cached && heads.past == 0 && keys == held) return *heads.tensors[i];
        OnnxTensor& cache = out.appended(name, *heads.tensors[i], {groups, keys, width});
        if (held > keys) cache.stored = times(groups, times(held, width));
        return cache;
    };
    const auto masked = [&](Draft draft, const char* key_dimension) {
        if (!heads.causal || heads.queries == 1 || keys < heads.queries) return draft;
        draft.mask = {"N", key_dimension, std::clamp<Count>(keys - heads.fresh, 0, keys - heads.queries),
                      heads.window > 0 ? std::optional(heads.window) : std::nullopt, sharers};
        return draft;
    };
    const OnnxTensor& key = all(1, "k_cache", heads.key_width);
    const OnnxTensor& value = all(2, "v_cache", heads.value_width);
    OnnxTensor& scores = out.tensor("scores", {groups, rows, keys});
    const OnnxTensor& shares = out.tensor("softmax", {groups, rows, keys});
    out.layer(
        "scores", "scores",
        masked(matrix_product({groups, rows, keys, heads.key_width}, key, "GMC", *heads.tensors[0], scores), "M"));

    Draft softmax{.dimensions = {{"G", groups}, {"N", rows}, {"C", keys}},
                  .softmax = "C",
                  .operations = vector_operations("Softmax").value_or(0) + (heads.bias != nullptr ? 1 : 0)};
    softmax.inputs = {walk(softmax, scores, "GNC")};
    if (heads.bias != nullptr) softmax.inputs.push_back(walk(softmax, *heads.bias, "GNC"));
    softmax.output = walk(softmax, shares, "GNC");
    out.layer("softmax", "softmax", masked(std::move(softmax), "C"));

    out.output(0, output_shape);
    out.layer("context", "context",
              masked(matrix_product({groups, rows, heads.value_width, keys}, value, "GCM", shares, out.node().output()),
                     "C"));
    return scores;
}

/// Each of the three may have its heads on an axis of their own, or be packed with the others.
AttentionHeads read_heads(Rewriter& out, Count query_heads, Count kv_heads) {
    const OnnxNode& node = out.node();
    const Sizes& query = shape_of(node.input(0));
    require(query.size() >= 3, "its queries need a batch, tokens and a width");
    const bool heads_first = query.size() == 4;
    AttentionHeads found{{&node.input(0), node.given(1), node.given(2)},
                         query[0],
                         heads_first ? query[1] : query_heads,
                         kv_heads,
                         query[heads_first ? 2 : 1]};
    const auto parts = [&](OnnxTensor& packed, const Sizes& shares) {
        const Sizes& shape = shape_of(packed);
        const Count row = quotient(words(shape), times(shape.at(0), shape.at(1)), "its input is empty");
        const Count width =
            quotient(row, std::accumulate(shares.begin(), shares.end(), Count{0}, saturating_sum), uneven);
        Sizes sizes;
        for (const Count share : shares) sizes.push_back(times(share, width));
        return out.split(out.reshaped(packed, {shape[0], shape[1], row}), sizes);
    };
    if (found.tensors[1] == nullptr) {
        std::ranges::copy(parts(node.input(0), {query_heads, kv_heads, kv_heads}), found.tensors.begin());
    } else if (found.tensors[2] == nullptr) {
        (void)shape_with(5, node.input(1));
        std::ranges::copy(parts(node.input(1), {kv_heads, kv_heads}), found.tensors.begin() + 1);
    }
    const Sizes& key = shape_of(*found.tensors[1]);
    require(key.size() == 3 || key.size() == 4, "its keys need three or four axes");
    if (key.size() == 4) found.kv_heads = key[1];
    found.fresh = key[key.size() - 2];
    const auto width = [&](const OnnxTensor& tensor, Count count) {
        const Sizes& shape = shape_of(tensor);
        require(shape.size() >= 3, "its values need three or four axes");
        return shape.size() == 4 ? shape[3] : quotient(shape[2], count, uneven);
    };
    found.key_width = width(*found.tensors[0], found.heads);
    found.value_width = width(*found.tensors[2], found.kv_heads);
    require(width(*found.tensors[1], found.kv_heads) == found.key_width, "its keys and queries differ in width");
    return found;
}

/// The queries, keys and values are inputs.
void rewrite_projected(Rewriter& out) {
    const OnnxNode& node = out.node();
    const bool standard = node.operation == "Attention";
    const bool grouped = node.operation == "GroupQueryAttention";
    const bool masked_decoder = node.operation.starts_with("DecoderMasked");
    const Count query_heads = node.integer(standard ? "q_num_heads" : "num_heads", 0);
    AttentionHeads heads = read_heads(out, query_heads, node.integer("kv_num_heads", query_heads));
    const std::size_t first_past = standard ? 4 : grouped ? 3 : masked_decoder ? 5 : 6;
    const Count room = tokens_of(node.given(first_past));
    // The past may be a buffer with room for more, and then an input says how much of it is in use.
    const auto stated = standard ? std::nullopt : number_in(node.given(grouped ? 6 : first_past + 2));
    const bool in_place = node.integer("past_present_share_buffer", 0) != 0;
    heads.past =
        std::max<Count>(0, stated ? *stated - (grouped ? heads.fresh : 0) : room - (in_place ? heads.fresh : 0));
    heads.cached = wants(node, 1);
    heads.causal = grouped || node.integer(standard ? "is_causal" : "unidirectional", 0) != 0;
    heads.window = std::max<Count>(0, node.integer("local_window_size", 0));
    heads.room = room;
    if (const OnnxTensor* lengths = standard ? node.given(6) : nullptr;
        lengths != nullptr && lengths->numbers && !lengths->numbers->empty())
        heads.in_use = whole(std::ranges::max(*lengths->numbers));
    heads.bias = node.given(standard ? 3 : grouped ? 10 : first_past - 1);

    const Count keys = saturating_sum(heads.past, heads.fresh);
    out.output(1, {heads.batch, heads.kv_heads, std::max(room, keys), heads.key_width});
    out.output(2, {heads.batch, heads.kv_heads, std::max(room, keys), heads.value_width});
    OnnxTensor& scores = attend(out, heads,
                                shape_of(node.input(0)).size() == 4
                                    ? Sizes{heads.batch, heads.heads, heads.queries, heads.value_width}
                                    : Sizes{heads.batch, heads.queries, times(heads.heads, heads.value_width)});
    if (wants(node, 3))
        out.reshaped(scores, {heads.batch, heads.heads, heads.queries, shape_of(scores)[2]}, node.outputs[3]);
}

/// It has the weights of the three projections, side by side.
void rewrite_self_attention(Rewriter& out) {
    const OnnxNode& node = out.node();
    const Sizes& input = shape_with(3, node.input(0));
    const Count columns = shape_with(2, node.input(1))[1];
    const Sizes widths = node.integers("qkv_hidden_sizes", Sizes(3, columns / 3));
    require(widths.size() == 3, "qkv_hidden_sizes must be three sizes");
    const Count count = node.integer("num_heads", 0);
    AttentionHeads heads{{},
                         input[0],
                         count,
                         count,
                         input[1],
                         input[1],
                         quotient(widths[0], count, uneven),
                         quotient(widths[2], count, uneven)};
    for (std::size_t i = 0; i < widths.size(); ++i) {
        const std::string name = std::string(1, "qkv"[i]) + "_proj";
        const OnnxTensor& weights = out.weights(name + ".weight", {input[2], widths[i]}, node.input(1).format);
        heads.tensors.at(i) = &out.tensor(name, {times(input[0], input[1]), widths[i]});
        out.layer(name, "qkv_proj",
                  matrix_product({0, times(input[0], input[1]), widths[i], input[2]}, weights, "CM", node.input(0),
                                 *heads.tensors.at(i)));
    }
    const bool quantised = node.operation == "QAttention";
    const Count room = tokens_of(node.given(quantised ? 8 : 4));
    const bool in_place = node.integer("past_present_share_buffer", 0) != 0;
    const auto stated = quantised || !in_place ? std::nullopt : number_in(node.given(6));
    heads.past = std::max<Count>(0, stated.value_or(room - (in_place ? heads.fresh : 0)));
    heads.cached = wants(node, 1);
    heads.causal = node.integer("unidirectional", 0) != 0;
    heads.room = room;
    heads.bias = quantised ? nullptr : node.given(5);
    out.output(1, {2, input[0], count, std::max(room, saturating_sum(heads.past, heads.fresh)), heads.key_width});
    attend(out, heads, {input[0], input[1], widths[2]});
}

}  // namespace

void rewrite_attention(Rewriter& out) {
    const OnnxNode& node = out.node();
    const bool has_weights = node.operation == "QAttention" || node.operation == "DecoderMaskedSelfAttention" ||
                             (node.operation == "Attention" && node.domain == "com.microsoft");
    has_weights ? rewrite_self_attention(out) : rewrite_projected(out);
}

}  // namespace tilebound::input::nn
