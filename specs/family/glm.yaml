# GLM-4, and its mixtures of experts
family:
  extends: transformer
  types:
    glm: &glm {vocab_size: 151552, hidden_size: 4096, intermediate_size: 13696, num_hidden_layers: 40,
      num_attention_heads: 32, num_key_value_heads: 2, max_position_embeddings: 131072, head_dim: 128,
      attention_bias: true}
    glm4: *glm
    glm4_moe: {vocab_size: 151552, hidden_size: 4096, intermediate_size: 10944, num_hidden_layers: 46,
      num_attention_heads: 96, num_key_value_heads: 8, max_position_embeddings: 131072, n_routed_experts: 128,
      num_experts_per_tok: 8, moe_intermediate_size: 1408, n_shared_experts: 1, first_k_dense_replace: 1}
  defaults: {n_routed_experts: null, mlp_layer_types: null, use_qk_norm: false}
  sizes:
    output_bias: 0
    uneven_heads: 0
    post_norms: model_type == 'glm4'
    attention_parameters: 2 * head_width if use_qk_norm else 0
    experts: n_routed_experts
    has_experts: experts and (mlp_layer_types[i] == 'sparse' if mlp_layer_types else i >= first_k_dense_replace)
    shared_width: n_shared_experts * moe_intermediate_size
