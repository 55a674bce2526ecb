# BERT and RoBERTa, which are encoders and have no decode phase
family:
  extends: transformer
  types:
    bert: {vocab_size: 30522, hidden_size: 768, intermediate_size: 3072, num_hidden_layers: 12, num_attention_heads: 12,
      max_position_embeddings: 512}
    roberta: {vocab_size: 50265, hidden_size: 768, intermediate_size: 3072, num_hidden_layers: 12,
      num_attention_heads: 12, max_position_embeddings: 512}
  defaults: {hidden_act: gelu, type_vocab_size: 2}
  sizes:
    decodes: 0
    causal: 0
    caches: 0
    learned_positions: positions + type_vocab_size
    layer_norm: 1
    pre_norms: 0
    sum_norms: 1
    final_norm: 0
    gated: 0
    qkv_bias: 1
    output_bias: 1
    ffn_bias: 1
  parts:
    start:
      - {use: embedding, Y: Y}
      - {use: norm, name: embedding_norm, X: Y, Y: Y}
    finish:
      - {use: norm, name: final_norm, if: final_norm, X: X, Y: X}
      - {use: linear, name: pooler, operation: head, X: X, Y: Y, columns: width, biased: 1}
