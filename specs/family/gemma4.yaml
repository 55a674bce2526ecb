# The text part of Gemma 4
family:
  extends: gemma2
  types:
    gemma4_text: &gemma4_text {vocab_size: 262144, hidden_size: 2304, intermediate_size: 9216, num_hidden_layers: 30,
      num_attention_heads: 8, num_key_value_heads: 4, max_position_embeddings: 131072, sliding_window: 512,
      sliding_window_pattern: 6, global_head_dim: 512, num_global_key_value_heads: null, per_layer_config: null,
      attention_k_eq_v: false, num_kv_shared_layers: 0, use_double_wide_mlp: false, enable_moe_block: false,
      num_experts: null, top_k_experts: null, moe_intermediate_size: null, vocab_size_per_layer_input: 262144,
      hidden_size_per_layer_input: 256}
    gemma4: *gemma4_text
  sizes:
    attention_kind: "'sliding' if layer_type == 'sliding_attention' and i < blocks - 1 else 'full'"
    # The last blocks may read the keys and values of earlier ones.
    key_kind: "'shared' if num_kv_shared_layers and i >= blocks - num_kv_shared_layers else 'own'"
    own_keys: key_kind == 'own'
    caches: own_keys
    full: attention_kind == 'full'
    overrides: per_layer_config[list(per_layer_config)[0]] if per_layer_config else []
    head_width: (overrides['head_dim'] if 'head_dim' in overrides else global_head_dim) if full else head_dim
    full_kv_heads: >-
      overrides['num_key_value_heads'] if 'num_key_value_heads' in overrides else
      attention_k_eq_v and num_global_key_value_heads
    kv_heads: full and full_kv_heads or num_key_value_heads
    attention_parameters: (1 + own_keys) * head_width
    ffn_width: intermediate_size * (2 if use_double_wide_mlp and not own_keys else 1)
    experts: num_experts if enable_moe_block else 0
    experts_per_token: top_k_experts
    extra_width: hidden_size_per_layer_input  # Each block has an embedding of its own, so wide.
  parts:
    values:
      - {use: linear, name: v_proj, if: not (full and attention_k_eq_v), X: X, Y: V, columns: kv_heads * head_width,
         biased: qkv_bias}
      - {name: v_norm, operation: norm, if: full and attention_k_eq_v, einsum: "V[N,C] = K[N,C]", uncut: C,
         instance: {N: tokens, C: kv_heads * head_width}, operations: RMSNormalization}
    feed:
      - {use: feed_forward, X: X, Y: Y, inner: ffn_width}
      - if: experts
        steps:
          - {use: norm, name: dense_norm, X: Y, Y: Dense}
          - {use: norm, name: experts_norm, X: R, Y: H}
          - {use: mixture, X: H, Y: Mixed}
          - {parameters: width + experts}
          - {use: norm, name: post_experts_norm, X: Mixed, Y: Mixed}
          - {use: add, name: experts_add, A: Dense, X: Mixed, Y: Y}
    start:
      - {use: embedding, Y: Y}
      - if: extra_width
        steps:
          - {use: linear, name: per_layer_proj, operation: embedding, X: Y, Y: P, columns: blocks * extra_width}
          - {name: per_layer_embedding, operation: embedding, quantised: false, einsum: "E[N,C] = W[N,C] + P[N,C]",
             instance: {N: tokens, C: blocks * extra_width}, operations: RMSNormalization + 2, parameters: extra_width,
             stored: vocab_size_per_layer_input * blocks * extra_width}
    stack:
      - count: blocks
        kinds: [attention_kind, key_kind]
        steps:
          - {input: X, name: block_input}
          - {use: block, X: X, Y: Y}
          - if: extra_width
            prefix: per_layer_
            steps:
              - {input: E, name: input}
              - {use: linear, name: gate_proj, operation: ffn_up, X: Y, Y: Gate, columns: extra_width}
              - {name: activation, operation: activation, einsum: "H[N,C] = Gate[N,C] * E[N,C]",
                 instance: {N: tokens, C: extra_width}, operations: activation_operations + 1}
              - {use: linear, name: down_proj, operation: ffn_down, X: H, Y: H, columns: width, depth: extra_width}
              - {use: norm, name: norm, X: H, Y: H}
              - {use: add, name: add, A: H, X: Y, Y: Y}
