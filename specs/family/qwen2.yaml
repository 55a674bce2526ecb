# Qwen2 and Qwen2.5, with their mixtures of experts and the text parts of their vision models
family:
  extends: transformer
  types:
    qwen2: {vocab_size: 151936, hidden_size: 4096, intermediate_size: 22016, num_hidden_layers: 32,
      num_attention_heads: 32, num_key_value_heads: 32, max_position_embeddings: 32768}
    qwen2_vl_text: &qwen2_vl_text {vocab_size: 152064, hidden_size: 8192, intermediate_size: 29568,
      num_hidden_layers: 80, num_attention_heads: 64, num_key_value_heads: 8, max_position_embeddings: 32768,
      max_window_layers: 80}
    qwen2_vl: *qwen2_vl_text
    qwen2_5_vl_text: *qwen2_vl_text
    qwen2_5_vl: *qwen2_vl_text
    qwen2_moe: {vocab_size: 151936, hidden_size: 2048, intermediate_size: 5632, num_hidden_layers: 24,
      num_attention_heads: 16, num_key_value_heads: 16, max_position_embeddings: 32768, num_experts: 60,
      num_experts_per_tok: 4, moe_intermediate_size: 1408, shared_expert_intermediate_size: 5632}
  defaults: {qkv_bias: true, use_sliding_window: false, sliding_window: 4096, max_window_layers: 28, num_experts: null,
    num_local_experts: null, decoder_sparse_step: 1, mlp_only_layers: null, shared_expert_intermediate_size: null}
  sizes:
    qkv_bias: qkv_bias
    output_bias: 0
    window: sliding_window if use_sliding_window else 0
    slides: i % 2 == 0 and i < max_window_layers if experts else i >= max_window_layers
    experts: num_local_experts or num_experts
    has_experts: experts and (i + 1) % decoder_sparse_step == 0 and i not in (mlp_only_layers or [])
    shared_width: shared_expert_intermediate_size
    shared_gate: shared_width > 0
