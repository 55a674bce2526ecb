# StableLM
family:
  extends: transformer
  types:
    stablelm: {vocab_size: 50304, hidden_size: 2560, intermediate_size: 6912, num_hidden_layers: 32,
      num_attention_heads: 32, num_key_value_heads: 32, max_position_embeddings: 4096, use_qkv_bias: false,
      qk_layernorm: false, use_parallel_residual: false}
  sizes:
    layer_norm: 1
    parallel: use_parallel_residual
    qkv_bias: use_qkv_bias
    attention_parameters: (heads + kv_heads) * head_width if qk_layernorm else 0
