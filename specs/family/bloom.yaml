# BLOOM
family:
  extends: transformer
  types:
    bloom: {vocab_size: 250880, hidden_size: 64, n_embed: null, n_layer: 2, n_head: 8, num_hidden_layers: null,
      num_attention_heads: null, tie_word_embeddings: true}
  sizes:
    blocks: num_hidden_layers or n_layer
    width: n_embed or hidden_size
    heads: num_attention_heads or n_head
    layer_norm: 1
    ffn_width: 4 * width
    gated: 0
    activation: "'gelu_new'"
    qkv_bias: 1
    output_bias: 1
    ffn_bias: 1
  parts:
    start:
      - {use: embedding, Y: Y}
      - {use: norm, name: embedding_norm, X: Y, Y: Y}
