# T5 and mT5: prefill runs the encoder, and the decoder for the first token
family:
  extends: transformer
  types:
    t5: {vocab_size: 32128, d_model: 512, d_kv: 64, d_ff: 2048, num_layers: 6, num_heads: 8, feed_forward_proj: relu}
    mt5: {vocab_size: 250112, d_model: 512, d_kv: 64, d_ff: 1024, num_layers: 8, num_heads: 6,
      feed_forward_proj: gated-gelu}
  defaults: {num_decoder_layers: null, relative_attention_num_buckets: 32, tie_word_embeddings: true}
  sizes:
    width: d_model
    heads: num_heads
    head_width: d_kv
    uneven_heads: 0
    ffn_width: d_ff
    gated: "'gated' in feed_forward_proj"
    activation: "'relu' if 'relu' in feed_forward_proj else 'gelu_new'"
  parts:
    model:
      - if: not decode
        prefix: encoder.
        sizes: {blocks: num_layers, causal: 0, caches: 0}
        steps:
          - {use: embedding, borrowed: 1}
          - {use: stack}
          - {input: X, name: output}
          - {use: norm, name: final_norm, X: X, Y: Y}
          - {parameters: relative_attention_num_buckets * heads}
      - prefix: decoder.
        sizes: {blocks: num_decoder_layers or num_layers, source: prompt, queries: 1, context: generated if decode else 1}
        steps:
          - {use: embedding}
          - {use: stack}
          - {input: X, name: last_tokens}
          - {use: finish, X: X, rows: batch}
          - {parameters: relative_attention_num_buckets * heads}
