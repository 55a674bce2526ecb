# Qwen3, with its mixtures of experts and the text parts of its vision models
family:
  extends: qwen2
  types:
    qwen3: {vocab_size: 151936, hidden_size: 4096, intermediate_size: 22016, num_hidden_layers: 32,
      num_attention_heads: 32, num_key_value_heads: 32, max_position_embeddings: 32768, head_dim: 128}
    qwen3_vl_text: &qwen3_vl_text {vocab_size: 151936, hidden_size: 4096, intermediate_size: 22016,
      num_hidden_layers: 32, num_attention_heads: 32, num_key_value_heads: 32, max_position_embeddings: 128000,
      head_dim: 128}
    qwen3_vl: *qwen3_vl_text
    qwen3_moe: {vocab_size: 151936, hidden_size: 2048, intermediate_size: 6144, num_hidden_layers: 24,
      num_attention_heads: 32, num_key_value_heads: 4, max_position_embeddings: 32768, num_experts: 128,
      num_experts_per_tok: 8, moe_intermediate_size: 768}
    qwen3_vl_moe_text: &qwen3_vl_moe_text {vocab_size: 151936, hidden_size: 2048, intermediate_size: 5632,
      num_hidden_layers: 24, num_attention_heads: 16, num_key_value_heads: 16, max_position_embeddings: 128000,
      num_experts: 60, num_experts_per_tok: 4, moe_intermediate_size: 1408, tie_word_embeddings: true}
    qwen3_vl_moe: *qwen3_vl_moe_text
  sizes:
    qkv_bias: attention_bias
    output_bias: attention_bias
    attention_parameters: 2 * head_width
    slides: experts or i >= max_window_layers
