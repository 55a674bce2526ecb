# StarCoder2
family:
  extends: transformer
  types:
    starcoder2: {vocab_size: 49152, hidden_size: 3072, intermediate_size: 12288, num_hidden_layers: 30,
      num_attention_heads: 24, num_key_value_heads: 2, max_position_embeddings: 4096, hidden_act: gelu_pytorch_tanh,
      use_bias: true, tie_word_embeddings: true}
  sizes: {layer_norm: 1, gated: 0, ffn_bias: use_bias, qkv_bias: use_bias, output_bias: use_bias}
