// Hugging Face configs. The small model is 32 wide, with 4 heads of 8 in 2 groups, 6 blocks and 100 tokens.
#include "common/macs.hpp"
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

constexpr int attention_weights = 2 * 32 * 32 + 2 * 32 * 16;
constexpr int block_weights = attention_weights + 3 * 32 * 80;

}  // namespace

TEST_CASE("a Llama's parameters, cache and computes are those of the formulas") {
    const Workload prefill = model_of(config("llama"), {.phase = Phases::prefill, .batch = 3, .context = 10});
    CHECK(prefill.language_model.value().parameters == 6 * (block_weights + 2 * 32) + 32 + 2 * 100 * 32);
    CHECK(prefill.language_model.value().kv_bytes_per_token == 6 * 2 * 16 * 2);
    CHECK(prefill.phases.at(0).tokens == 30);
    CHECK(macs(prefill) == 6 * 30 * (block_weights + 2 * 10 * 32) + 3 * 100 * 32);
    const Workload decode = model_of(config("llama"), {.phase = Phases::decode, .batch = 3, .context = 10});
    CHECK(decode.phases.at(0).tokens == 3);
    CHECK(macs(decode) == 6 * 3 * (block_weights + 2 * 10 * 32) + 3 * 100 * 32);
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

TEST_CASE("a mixture runs the experts that its tokens touch, on exactly their rows") {
    const auto model = [](std::int64_t batch) {
        return model_of(config("mixtral"), {.phase = Phases::decode, .batch = batch});
    };
    CHECK(sizes_of(layer_named(model(1), "decode.expert_up_proj")).at("G") == 2);
    CHECK(sizes_of(layer_named(model(400), "decode.expert_up_proj")).at("N") == 100);
    // Three tokens touch 8 (1 - 0.75^3) = 4.6 experts, and have six rows.
    CHECK(sizes_of(layer_named(model(3), "decode.expert_up_proj")).at("G") == 4);
    CHECK(sizes_of(layer_named(model(3), "decode.busy_expert_up_proj")) ==
          Sizes{{"G", 1}, {"N", 2}, {"M", 80}, {"C", 32}});
    for (std::int64_t batch = 2; batch < 20; ++batch) CHECK(macs(model(batch)) == batch * macs(model(1)));
}

TEST_CASE("latent attention caches its latents, and decodes from them") {
    const std::string text = config("deepseek_v3", R"(, "kv_lora_rank": 12, "q_lora_rank": null, "qk_nope_head_dim": 6,
        "qk_rope_head_dim": 2, "v_head_dim": 5, "first_k_dense_replace": 6)");
    constexpr int weights = 32 * 4 * 8 + 32 * 14 + 12 * 4 * (6 + 5) + 4 * 5 * 32 + 3 * 32 * 80;
    const Workload decode = model_of(text, {.phase = Phases::decode, .context = 10});
    CHECK(decode.language_model.value().kv_bytes_per_token == 6 * 14 * 2);
    CHECK(macs(decode) == 6 * (weights + 4 * 10 * (14 + 12)) + 100 * 32);
    CHECK(macs(model_of(text, {.phase = Phases::prefill, .context = 10})) ==
          6 * 10 * (weights + 4 * 10 * (8 + 5)) + 100 * 32);
}

TEST_CASE("a scan's decode step does not grow with the context") {
    const std::string text = config("mamba2", R"(, "num_heads": 8, "state_size": 5, "n_groups": 2)");
    for (const std::int64_t context : {1, 5000}) {
        CHECK(macs(model_of(text, {.phase = Phases::decode, .context = context})) ==
              6 * (32 * (2 * 64 + 2 * 10 + 8) + 64 * 5 + 64 * 32) + 100 * 32);
    }
}

TEST_CASE("chunked attention sees only its own chunk") {
    const std::string text = config("llama4_text", R"(, "attention_chunk_size": 4)");
    const Workload workload = model_of(text, {.context = 11});
    CHECK(sizes_of(layer_named(workload, "prefill.chunked.scores")) == Sizes{{"G", 4}, {"N", 8}, {"M", 4}, {"C", 8}});
    CHECK(sizes_of(layer_named(workload, "prefill.chunked.last_scores")).at("M") == 3);
    CHECK(sizes_of(layer_named(workload, "decode.chunked.scores")).at("M") == 3);
}

TEST_CASE("every shipped family gives layers for its defaults") {
    for (const std::string type :
         {"llama",      "smollm3", "minimax_m2", "qwen2_moe", "qwen3_vl_moe", "qwen3_next", "mamba2",
          "nemotron_h", "gemma3",  "gemma4",     "glm4",      "kimi_k2",      "gpt_oss",    "llama4",
          "cohere2",    "olmo3",   "gptj",       "gpt_neox",  "starcoder2",   "stablelm",   "phi",
          "falcon",     "bloom",   "opt",        "bert",      "vit",          "t5",         "whisper"}) {
        INFO(type);
        const Workload workload = model_of(R"({"model_type": ")" + type + "\"}", {.batch = 3, .context = 300});
        std::int64_t stored = 0;
        for (const Value& value : workload.values)
            stored += value.kind == Value::Kind::weight ? value.stored.value() : 0;
        // The rest are biases and the scales of norms.
        CHECK(stored <= workload.language_model.value().parameters);
        CHECK(stored > workload.language_model.value().parameters / 100 * 99);
    }
    CHECK(model_of(R"({"model_type": "bert"})").language_model.value().parameters == 109'482'240);
    CHECK(holds(network_refusal(R"({"model_type": "vit"})", {.phase = Phases::decode}), "is an encoder"));
}

TEST_CASE("a user's family extends a shipped one") {
    const auto load_with = [](const std::string& family) {
        const Folder folder;
        return load_network({folder.write("config.json", config("mine")), folder.write("mine.yaml", family),
                             folder.write("design.yaml", design + tables)},
                            {}, {.phase = Phases::decode, .context = 1})
            .workload;
    };
    const std::string start = "family:\n  extends: transformer\n  types: {mine: {expansion: 3}}\n";
    CHECK(macs(load_with(start + "  sizes: {gated: 0, ffn_width: expansion * width}")) ==
          6 * (attention_weights + 2 * 32 + 2 * 32 * 96) + 100 * 32);
    for (const auto& [more, cause] : std::map<std::string, std::string>{
             {"  sizes: {ffn_width: 2 * widht}", "mine.yaml:4:"},
             {"  size: {}", "'sizes'"},
             {"  parts: {mixer: [{use: mixer}]}", "without end"},
             {"  parts: {mixer: [{use: atention}]}", "did you mean 'attention'"},
             {"  parts: {mixer: []}", "nothing has written A"},
             {"  parts: {mixer: [{use: linear, name: wide, X: X, Y: Y, columns: 3}]}", "has the shape [1, 3]"}}) {
        CHECK(holds(message_of([&, &more = more] { (void)load_with(start + more); }), cause));
    }
}

TEST_CASE("a quantization_config sets the widths of the modules that it does not leave out") {
    const auto bits = [](const std::string& section, const std::string& layer, const WorkloadOptions& options = {}) {
        const Workload workload = model_of(config("llama", R"(, "quantization_config": )" + section), options);
        return value_of(workload, layer_named(workload, "decode." + layer), 0).bits;
    };
    const std::string awq =
        R"({"quant_method": "awq", "bits": 4, "group_size": 128, "modules_to_not_convert": ["self_attn"]})";
    CHECK(bits(awq, "up_proj") == number_format("int4-g128"));
    CHECK_FALSE(bits(awq, "q_proj"));
    CHECK_FALSE(bits(awq, "head"));
    CHECK(bits(awq, "up_proj", {.weight_precision = 8}) == NumberFormat(8));
    const std::string fp8 =
        R"({"quant_method": "fp8", "ignored_layers": ["model.layers.2.mlp.up_proj", "re:.*o_proj$"]})";
    CHECK(bits(fp8, "like0.up_proj") == number_format("fp8"));
    CHECK_FALSE(bits(fp8, "like2.up_proj"));
    CHECK_FALSE(bits(fp8, "like0.o_proj"));
    const std::string groups = R"({"quant_method": "compressed-tensors", "ignore": ["lm_head"], "config_groups": {
        "a": {"targets": ["re:.*mlp.*"], "weights": {"num_bits": 4}},
        "b": {"targets": ["re:model.layers.[12].self_attn.o_proj"], "weights": {"num_bits": 8, "type": "float"}}}})";
    CHECK(bits(groups, "like0.up_proj") == number_format("int4"));
    CHECK(bits(groups, "like1.o_proj") == number_format("fp8"));
    for (const char* layer : {"like0.o_proj", "like1.q_proj", "head"}) CHECK_FALSE(bits(groups, layer));
    CHECK(bits(R"({"quant_method": "gptq", "bits": 8, "lm_head": true})", "head") == number_format("int8"));
    const std::string some =
        R"({"quant_method": "gptq", "bits": 8, "modules_in_block_to_quantize": [["mlp.up_proj"]]})";
    CHECK(bits(some, "up_proj") == number_format("int8"));
    CHECK_FALSE(bits(some, "down_proj"));
    const auto aimed_at = [](const std::string& target) {
        return R"({"config_groups": {"a": {"targets": [")" + target + R"("], "weights": {"num_bits": 4}}}})";
    };
    for (const char* target : {"Conv1D", "re:.*gate_up_proj", "w1"})
        CHECK(bits(aimed_at(target), "gate_proj") == number_format("int4"));
    CHECK(bits(aimed_at("re:model.layers.[1-3].mlp.gate_proj"), "like1.gate_proj") == number_format("int4"));
    CHECK_FALSE(bits(aimed_at("re:model.layers.[1-3].mlp.gate_proj"), "like0.gate_proj"));
    CHECK(holds(network_refusal(config("llama", R"(, "quantization_config": {"quant_method": "aqlm"})")),
                "--weight-precision"));
}

TEST_CASE("a request does the work of each of its steps, and keeps the cache of its last") {
    for (const std::int64_t steps : {1, 3, 100}) {
        const Workload request = model_of(config("llama"), {.batch = 2, .context = 10, .generate = steps});
        std::int64_t all = macs(model_of(config("llama"), {.phase = Phases::prefill, .batch = 2, .context = 10}));
        for (std::int64_t step = 1; step <= steps; ++step)
            all += macs(model_of(config("llama"), {.phase = Phases::decode, .batch = 2, .context = 10 + step}));
        CHECK(macs(request) == all);
        std::int64_t cache = 0;
        for (const Value& value : request.values) cache += value.kind == Value::Kind::cache ? value.stored.value() : 0;
        CHECK(cache == 2 * (10 + steps) * 6 * 2 * 16);
    }
}

TEST_CASE("on a chip, a request takes as long as its prompt and its steps do on their own") {
    const Folder folder;
    const Schedule schedule = GENERATE(Schedule::kernel, Schedule::bsp, Schedule::pipeline);
    const auto run = [&](const WorkloadOptions& options) {
        return map_network(load_network({"wormhole", folder.write("config.json", config("llama"))}, {}, options),
                           {.search = {.objective = Objective::delay}, .chip = {.schedule = schedule, .cores = 2}});
    };
    const NetworkResult request = run({.context = 100, .generate = 7});
    const NetworkResult prompt = run({.phase = Phases::prefill, .context = 100});
    const NetworkResult step = run({.phase = Phases::decode, .context = 104});
    CHECK(request.cycles == Approx(prompt.cycles + 7 * step.cycles).epsilon(0.01));
    CHECK(request.computes == prompt.computes + 7 * step.computes);
    CHECK(request.energy_pj == Approx(prompt.energy_pj + 7 * step.energy_pj).epsilon(0.05));
    CHECK(request.request.value().tokens_per_second_per_user ==
          Approx(step.phases.at(0).tokens_per_second).epsilon(0.01));
}

TEST_CASE("compressed weights take the room of their nonzeros and their coordinates") {
    const Folder folder;
    const auto bytes = [&](const std::optional<Density>& density) {
        return map_network(load_network({"sparse-tensor-core", folder.write("config.json", config("llama"))}, {},
                                        {.weight_density = density, .phase = Phases::decode, .context = 10}),
                           {.search = {.work_limit = 1000}, .fuse = false})
            .footprint.value()
            .weight_bytes;
    };
    // Of the two tables, the embedding stays dense.
    const double matrices = 6 * block_weights + 100 * 32;
    CHECK(bytes(std::nullopt) - bytes(Density{Density::Kind::structured, 0.5}) == Approx(matrices * (16 - 9) / 8));
}

TEST_CASE("a model must fit the outermost level") {
    const Folder folder;
    const auto run = [&](const std::string& words) {
        return map_network(load_network({"eyeriss", folder.write("config.json", config("llama"))},
                                        {.defines = {{"DRAM.depth", words}}},
                                        {.phase = Phases::decode, .context = 10}));
    };
    const MemoryFootprint footprint = run("100000").footprint.value();
    CHECK(footprint.weight_bytes == 2 * (6 * block_weights + 2 * 100 * 32));
    CHECK(footprint.cache_bytes == 2 * 10 * 6 * 2 * 16);
    CHECK_THROWS_AS(run("10000"), MappingError);
}

TEST_CASE("a Qwen mixture has shared experts and dense blocks") {
    const Workload workload =
        model_of(config("qwen2_moe", R"(, "num_experts": 10, "num_experts_per_tok": 3, "moe_intermediate_size": 7,
        "shared_expert_intermediate_size": 20, "decoder_sparse_step": 2, "mlp_only_layers": [1])"),
                 {.phase = Phases::decode, .context = 1});
    CHECK(layer_named(workload, "decode.dense.up_proj").repeats == 4);
    CHECK(layer_named(workload, "decode.sparse.shared_up_proj").operation == "ffn_up");
    CHECK(macs(workload) ==
          6 * (attention_weights + 2 * 32) + 4 * 3 * 32 * 80 + 2 * (11 * 32 + 3 * 32 * (3 * 7 + 20)) + 100 * 32);
}

TEST_CASE("a config that is not understood is refused with its cause") {
    const std::string llama = config("llama");
    CHECK(holds(network_refusal(config("mystery")), "no shipped family has the type 'mystery'"));
    CHECK(holds(network_refusal(edited(llama, "vocab_size", "vocab_szie")), "the default of 'vocab_size'"));
    CHECK(holds(network_refusal(edited(llama, "100", "\"many\"")), "vocab_size must be a whole number"));
    CHECK(holds(network_refusal(edited(llama, "value_heads\": 2", "value_heads\": 3")), "do not divide"));
    CHECK(
        holds(network_refusal(edited(llama, "attention_heads\": 4", "attention_heads\": 0")), "needs attention heads"));
    CHECK(holds(network_refusal(config("mixtral", R"(, "num_experts_per_tok": 9)")), "more experts than there are"));
    CHECK(holds(network_refusal(llama.substr(0, 90)), "model.json:1:"));
    CHECK(holds(network_refusal(config("mixtral"), {.batch = 1LL << 40, .context = 1LL << 40}), "2^63"));
}
