# Falcon
family:
  extends: transformer
  types:
    falcon: {vocab_size: 65024, hidden_size: 4544, num_hidden_layers: 32, num_attention_heads: 71,
      max_position_embeddings: 2048, n_embed: null, num_kv_heads: null, ffn_hidden_size: null,
      new_decoder_architecture: false, multi_query: true, parallel_attn: true, num_ln_in_parallel_attn: null,
      bias: false, activation: gelu, tie_word_embeddings: true}
  sizes:
    width: n_embed or hidden_size
    kv_heads: (num_kv_heads or heads) if new_decoder_architecture else 1 if multi_query else heads
    layer_norm: 1
    parallel: (num_ln_in_parallel_attn or (2 if new_decoder_architecture else 1)) if parallel_attn else 0
    ffn_width: ffn_hidden_size or 4 * width
    gated: 0
    activation: activation
    qkv_bias: bias
    output_bias: bias
    ffn_bias: bias
