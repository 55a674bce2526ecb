# OPT
family:
  extends: transformer
  types:
    opt: {vocab_size: 50272, hidden_size: 768, num_hidden_layers: 12, num_attention_heads: 12,
      max_position_embeddings: 2048, ffn_dim: 3072, word_embed_proj_dim: null, do_layer_norm_before: true,
      _remove_final_layer_norm: false, layer_norm_elementwise_affine: true, enable_bias: true,
      activation_function: relu, tie_word_embeddings: true}
  sizes:
    embedding_width: word_embed_proj_dim or width
    learned_positions: positions + 2
    layer_norm: 1
    norm_vectors: 2 if layer_norm_elementwise_affine else 0
    pre_norms: do_layer_norm_before
    sum_norms: not pre_norms
    final_norm: pre_norms and not _remove_final_layer_norm
    ffn_width: ffn_dim
    gated: 0
    activation: activation_function
    qkv_bias: enable_bias
    output_bias: enable_bias
    ffn_bias: enable_bias
  parts:
    start:
      - {use: embedding, Y: Y}
      - {use: linear, name: project_in, operation: embedding, if: embedding_width != width, X: Y, Y: Y, columns: width,
         depth: embedding_width}
