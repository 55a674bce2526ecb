// Hugging Face configs. The small model is 32 wide, with 4 heads of 8 in 2 groups, 6 blocks and 100 tokens.
#include "input/workloads.hpp"

using namespace tilebound;
using namespace tilebound::test;

namespace {

using Phases = WorkloadOptions::Phases;

std::string config(const std::string& type, const std::string& more = "") {
    return R"({"model_type": ")" + type + R"(", "hidden_size": 32, "intermediate_size": 80, "num_hidden_layers": 6,
        "num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 8, "vocab_size": 100, "torch_dtype": "bfloat16")" +
           more + "}";
}

Workload model_of(const std::string& text, const WorkloadOptions& options = {}) {
    return network_of(text, {}, options).workload;
}

std::int64_t computes(const Workload& workload) {
    std::int64_t all = 0;
    for (const Layer& layer : workload.layers) {
        std::int64_t each = layer.kind == Layer::Kind::mapped ? layer.repeats : 0;
        for (const Dimension& dimension : layer.problem.dimensions) each *= dimension.size;
        all += each;
    }
    return all;
}

constexpr int attention_weights = 2 * 32 * 32 + 2 * 32 * 16;
constexpr int block_weights = attention_weights + 3 * 32 * 80;

}  // namespace

TEST_CASE("a Llama's parameters, cache and computes are those of the formulas") {
    const Workload prefill = model_of(config("llama"), {.phase = Phases::prefill, .batch = 3, .context = 10});
    CHECK(prefill.language_model.value().parameters == 6 * (block_weights + 2 * 32) + 32 + 2 * 100 * 32);
    CHECK(prefill.language_model.value().kv_bytes_per_token == 6 * 2 * 16 * 2);
    CHECK(prefill.phases.at(0).tokens == 30);
    CHECK(computes(prefill) == 6 * 30 * (block_weights + 2 * 10 * 32) + 3 * 100 * 32);
    const Workload decode = model_of(config("llama"), {.phase = Phases::decode, .batch = 3, .context = 10});
    CHECK(decode.phases.at(0).tokens == 3);
    CHECK(computes(decode) == 6 * 3 * (block_weights + 2 * 10 * 32) + 3 * 100 * 32);
}

TEST_CASE("GPT-2 has the parameters of its published checkpoint") {
    const Workload workload = model_of(
        R"({"model_type": "gpt2", "n_embd": 768, "n_head": 12, "n_layer": 12, "n_inner": null, "vocab_size": 50257})");
    CHECK(workload.language_model.value().parameters == 124'439'808);
    CHECK(layer_named(workload, "decode.activation").operands.size() == 2);
}

TEST_CASE("a group's query heads share one reading of the cache") {
    const Workload workload = model_of(config("llama"), {.batch = 3, .context = 10});
    const Layer& scores = layer_named(workload, "decode.scores");
    CHECK(sizes_of(scores) == Sizes{{"G", 3 * 2}, {"N", 2}, {"M", 10}, {"C", 8}});
    CHECK(value_of(workload, scores, 0).kind == Value::Kind::cache);
    const Layer& fresh = layer_named(workload, "decode.k_proj");
    CHECK(fresh.operands[2].value != scores.operands[0].value);
    CHECK(value_of(workload, fresh, 2).result);
    CHECK(layer_named(workload, "prefill.k_proj").operands[2].value ==
          layer_named(workload, "prefill.scores").operands[0].value);
    CHECK(layer_named(workload, "prefill.softmax").softmax == "C");
    for (const char* name : {"scores", "softmax", "context", "gate_proj", "activation", "down_proj"}) {
        for (const Operand& operand : layer_named(workload, std::string("prefill.") + name).operands)
            CHECK_FALSE(operand.axes.empty());
    }
}

TEST_CASE("a sliding window bounds the keys of a query, in the blocks that have one") {
    const Workload mistral = model_of(config("mistral", R"(, "sliding_window": 4)"), {.context = 12});
    CHECK(sizes_of(layer_named(mistral, "decode.scores")).at("M") == 4);
    CHECK(layer_named(mistral, "prefill.scores").mask == Mask{"N", "M", 0, 4, 2});
    const std::string gemma = config("gemma3_text", R"(, "sliding_window": 4)");
    const Workload mixed = model_of(R"({"model_type": "gemma3", "text_config": )" + gemma + "}", {.context = 12});
    CHECK(layer_named(mixed, "decode.sliding.scores").repeats == 5);
    CHECK(sizes_of(layer_named(mixed, "decode.full.scores")).at("M") == 12);
    CHECK(layer_named(model_of(gemma, {.context = 4}), "decode.scores").repeats == 6);
    CHECK(sizes_of(layer_named(
                       model_of(config("qwen2", R"(, "sliding_window": 4, "max_window_layers": 0)"), {.context = 12}),
                       "decode.scores"))
              .at("M") == 12);
}

TEST_CASE("a mixture runs the experts that its tokens touch") {
    const auto experts = [](std::int64_t batch) {
        const Sizes sizes =
            sizes_of(layer_named(model_of(config("mixtral"), {.batch = batch}), "decode.expert_up_proj"));
        return std::pair(sizes.at("G"), sizes.at("N"));
    };
    using Pair = std::pair<std::int64_t, std::int64_t>;
    CHECK(experts(1) == Pair{2, 1});
    CHECK(experts(2) == Pair{4, 1});  // 8 (1 - 0.75^2) is 3.5, and four rows need four experts.
    CHECK(experts(400) == Pair{8, 100});
}

TEST_CASE("a Qwen mixture has shared experts and dense blocks") {
    const Workload workload =
        model_of(config("qwen2_moe", R"(, "num_experts": 10, "num_experts_per_tok": 3, "moe_intermediate_size": 7,
        "shared_expert_intermediate_size": 20, "decoder_sparse_step": 2, "mlp_only_layers": [1])"),
                 {.phase = Phases::decode, .context = 1});
    CHECK(layer_named(workload, "decode.dense.up_proj").repeats == 4);
    CHECK(layer_named(workload, "decode.sparse.shared_up_proj").operation == "ffn_up");
    CHECK(computes(workload) ==
          6 * (attention_weights + 2 * 32) + 4 * 3 * 32 * 80 + 2 * (11 * 32 + 3 * 32 * (3 * 7 + 20)) + 100 * 32);
}

TEST_CASE("a config that is not understood is refused with its cause") {
    const std::string llama = config("llama");
    CHECK(holds(network_refusal(config("deepseek_v3", R"(, "kv_lora_rank": 512)")),
                "'deepseek_v3' are not supported, as they use multi-head latent"));
    CHECK(holds(network_refusal(edited(llama, "\"vocab_size\"", "\"words\"")), "has no 'vocab_size'"));
    CHECK(holds(network_refusal(edited(llama, "value_heads\": 2", "value_heads\": 3")), "do not divide"));
    CHECK(holds(network_refusal(edited(llama, "attention_heads\": 4", "attention_heads\": 0")),
                "num_attention_heads must be"));
    CHECK(holds(network_refusal(config("mixtral", R"(, "num_experts_per_tok": 9)")), "9 of 8 experts"));
    CHECK(holds(network_refusal(llama.substr(0, 90)), "model.json:1:"));
    CHECK(holds(network_refusal(config("mixtral"), {.batch = 1LL << 40, .context = 1LL << 40}), "limit of 2^63"));
}
