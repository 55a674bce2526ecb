# Nemotron-H and Nemotron 3: a block is a scan, attention, a feed-forward layer or a mixture
family:
  extends: mamba2
  types:
    nemotron_h: {vocab_size: 131072, hidden_size: 4096, intermediate_size: 21504, num_attention_heads: 32,
      num_key_value_heads: 8, max_position_embeddings: 4096, head_dim: 128, hybrid_override_pattern: ME*-,
      layers_block_type: null, mlp_hidden_act: relu2, ssm_state_size: 128, mamba_num_heads: 128, mamba_head_dim: 64,
      chunk_size: 128, n_routed_experts: 8, num_experts_per_tok: 2, moe_intermediate_size: 7688,
      moe_shared_expert_intermediate_size: 7688, moe_latent_size: null, mamba_n_groups: null, mamba_d_conv: null,
      mamba_chunk_size: null, n_group: 1}
  sizes:
    pattern: layers_block_type or hybrid_override_pattern
    blocks: len(pattern)
    heads: num_attention_heads
    attention_kind: >-
      'mamba' if pattern[i] in ['M', 'mamba', 'linear_attention'] else
      'attention' if pattern[i] in ['*', 'attention', 'full_attention'] else
      'mlp' if pattern[i] in ['-', 'mlp'] else 'moe' if pattern[i] in ['E', 'moe'] else 'other'
    ffn_kind: "'dense'"
    gated: 0
    activation: mlp_hidden_act
    experts: n_routed_experts
    expert_depth: moe_latent_size or width
    shared_width: moe_shared_expert_intermediate_size
    chunk: mamba_chunk_size or chunk_size
    taps: mamba_d_conv or conv_kernel
    scan_heads: mamba_num_heads
    scan_key_heads: mamba_n_groups or n_groups
    scan_key_width: ssm_state_size
    scan_value_width: mamba_head_dim
  parts:
    block:
      - {refuse: this type of layer is not supported, if: attention_kind == 'other', key: hybrid_override_pattern}
      - {use: norm, name: norm, X: X, Y: H}
      - module: mixer
        steps:
          - {use: scan, if: attention_kind == 'mamba', X: H, Y: A}
          - {use: attention, if: attention_kind == 'attention', X: H, Z: H, Y: A}
          - {use: feed_forward, if: attention_kind == 'mlp', X: H, Y: A, inner: ffn_width}
          - {use: mixture, if: attention_kind == 'moe', X: H, Y: A, S: S}
      - {use: add, name: add, A: A, B: S, X: X, Y: Y}
