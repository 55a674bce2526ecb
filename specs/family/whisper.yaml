# Whisper: prefill runs the encoder on one window of sound, and the decoder for the first token
family:
  extends: transformer
  types:
    whisper: {vocab_size: 51865, d_model: 384, num_mel_bins: 80, encoder_layers: 4, encoder_attention_heads: 6,
      encoder_ffn_dim: 1536, decoder_layers: 4, decoder_attention_heads: 6, decoder_ffn_dim: 1536,
      max_source_positions: 1500, max_target_positions: 448, activation_function: gelu, tie_word_embeddings: true}
  sizes:
    width: d_model
    context: max_source_positions
    layer_norm: 1
    gated: 0
    activation: activation_function
    qkv_bias: 1
    key_bias: 0
    output_bias: 1
    ffn_bias: 1
  parts:
    model:
      - if: not decode
        prefix: encoder.
        sizes: {blocks: encoder_layers, heads: encoder_attention_heads, ffn_width: encoder_ffn_dim, causal: 0, caches: 0}
        steps:
          - {input: X, name: spectrum}
          - operation: embedding
            quantised: false
            steps:
              - {name: conv1, einsum: "A[N,M,P] += W[M,C,R] * X[N,C,P+R]", operations: Gelu, parameters: width,
                 instance: {N: batch, M: width, C: num_mel_bins, P: 2 * context, R: 3}}
              - {name: conv2, einsum: "B[N,M,P] += W[M,C,R] * A[N,C,2*P+R]", operations: Gelu, parameters: width,
                 instance: {N: batch, M: width, C: width, P: context, R: 3}}
              - {name: embedding, einsum: "Y[N,C,P] = B[N,C,P] + W[C,P]", instance: {N: batch, C: width, P: context}}
          - {use: stack}
          - {input: X, name: output}
          - {use: norm, name: final_norm, X: X, Y: Y}
      - prefix: decoder.
        sizes:
          blocks: decoder_layers
          heads: decoder_attention_heads
          ffn_width: decoder_ffn_dim
          learned_positions: max_target_positions
          source: context
          queries: 1
          context: min(generated, max_target_positions) if decode else 1
        steps:
          - {use: embedding}
          - {use: stack}
          - {input: X, name: last_tokens}
          - {use: finish, X: X, rows: batch}
