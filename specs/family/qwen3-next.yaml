# Qwen3-Next and Qwen3.5: most blocks have linear attention
family:
  extends: [scan, qwen3]
  types:
    qwen3_next: {vocab_size: 151936, hidden_size: 2048, intermediate_size: 5632, num_hidden_layers: 48,
      num_attention_heads: 16, num_key_value_heads: 2, max_position_embeddings: 32768, num_experts: 512,
      num_experts_per_tok: 10, shared_expert_intermediate_size: 512}
    qwen3_5_text: &qwen3_5_text {vocab_size: 248320, hidden_size: 4096, intermediate_size: 12288, num_hidden_layers: 32,
      num_attention_heads: 16, num_key_value_heads: 4, max_position_embeddings: 32768}
    qwen3_5: *qwen3_5_text
    qwen3_5_moe_text: &qwen3_5_moe_text {vocab_size: 248320, hidden_size: 2048, num_hidden_layers: 40,
      num_attention_heads: 16, num_key_value_heads: 2, max_position_embeddings: 32768, num_experts: 256,
      num_experts_per_tok: 8, shared_expert_intermediate_size: 512}
    qwen3_5_moe: *qwen3_5_moe_text
  defaults: {head_dim: 256, moe_intermediate_size: 512, full_attention_interval: 4, linear_conv_kernel_dim: 4,
    linear_key_head_dim: 128, linear_value_head_dim: 128, linear_num_key_heads: 16, linear_num_value_heads: 32}
  sizes:
    layer_type: >-
      layer_types[i] if layer_types else 'linear_attention' if (i + 1) % full_attention_interval else 'full_attention'
    attention_kind: >-
      'linear' if layer_type == 'linear_attention' else 'full' if layer_type == 'full_attention' else 'other'
    output_gate: 1
    delta: 1
    chunk: 64
    taps: linear_conv_kernel_dim
    scan_heads: linear_num_value_heads
    scan_key_heads: linear_num_key_heads
    scan_key_width: linear_key_head_dim
    scan_value_width: linear_value_head_dim
  parts:
    mixer:
      - {use: attention, module: self_attn, if: attention_kind == 'full', X: X, Z: X, Y: Y}
      - {use: scan, module: linear_attn, if: attention_kind == 'linear', X: X, Y: Y}
