# GPT-NeoX, Pythia and RedPajama
family:
  extends: transformer
  types:
    gpt_neox: {vocab_size: 50432, hidden_size: 6144, intermediate_size: 24576, num_hidden_layers: 44,
      num_attention_heads: 64, max_position_embeddings: 2048, hidden_act: gelu, attention_bias: true,
      use_parallel_residual: true}
  sizes: {layer_norm: 1, gated: 0, ffn_bias: 1, parallel: 2 if use_parallel_residual else 0}
