# The text part of Llama 4: most blocks attend only within a chunk of the tokens
family:
  extends: transformer
  types:
    llama4_text: &llama4_text {vocab_size: 202048, hidden_size: 5120, intermediate_size: 8192, num_hidden_layers: 48,
      num_attention_heads: 40, num_key_value_heads: 8, max_position_embeddings: 131072, head_dim: 128,
      intermediate_size_mlp: 16384, num_local_experts: 16, num_experts_per_tok: 1, moe_layers: null,
      interleave_moe_layer_step: 1, attention_chunk_size: 8192, no_rope_layers: null, no_rope_layer_interval: 4}
    llama4: *llama4_text
  sizes:
    chunk: attention_chunk_size
    is_local: >-
      layer_types[i] == 'chunked_attention' if layer_types else
      no_rope_layers[i] if no_rope_layers else (i + 1) % no_rope_layer_interval
    attention_kind: "'chunked' if is_local and 0 < chunk < context else 'full'"
    chunked: attention_kind == 'chunked'
    seen: (context - 1) % chunk + 1 if chunked else context
    cached: chunk if chunked else context
    ffn_width: intermediate_size_mlp
    experts: num_local_experts
    expert_width: intermediate_size
    shared_width: intermediate_size
    has_experts: experts and (i in moe_layers if moe_layers != 0 else (i + 1) % interleave_moe_layer_step == 0)
  parts:
    attend_all:
      - {use: attend, if: decode or not chunked, Q: Q, K: K, V: V, Y: Y}
      - if: chunked and not decode
        gather: [Q, K, V, Y]
        sizes: {rest: context % chunk}
        steps:
          - {use: attend, Q: Q, K: K, V: V, Y: Y, groups: context // chunk * groups, queries: chunk, seen: chunk}
          - {use: attend, prefix: last_, if: rest, Q: Q, K: K, V: V, Y: Rest, queries: rest, seen: rest}
