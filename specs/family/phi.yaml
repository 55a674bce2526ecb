# Phi-1 and Phi-2
family:
  extends: transformer
  types:
    phi: {vocab_size: 51200, hidden_size: 2048, intermediate_size: 8192, num_hidden_layers: 24, num_attention_heads: 32,
      max_position_embeddings: 2048, hidden_act: gelu_new, qk_layernorm: false}
  sizes:
    layer_norm: 1
    parallel: 1
    gated: 0
    qkv_bias: 1
    output_bias: 1
    ffn_bias: 1
    head_bias: 1
    attention_parameters: 4 * head_width if qk_layernorm else 0
