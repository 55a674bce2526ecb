# DeepSeek-V2 and V3, Kimi K2 and GLM-4.7-Flash: latent attention, and mixtures of experts
family:
  extends: glm
  types:
    deepseek_v2: {vocab_size: 102400, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32,
      num_attention_heads: 32, max_position_embeddings: 2048, n_routed_experts: 64, n_shared_experts: 2,
      num_experts_per_tok: null, moe_intermediate_size: 1407, first_k_dense_replace: 0}
    deepseek_v3: &deepseek_v3 {vocab_size: 129280, hidden_size: 7168, intermediate_size: 18432, num_hidden_layers: 61,
      num_attention_heads: 128, max_position_embeddings: 4096, n_routed_experts: 256, n_shared_experts: 1,
      num_experts_per_tok: 8, moe_intermediate_size: 2048, first_k_dense_replace: 3}
    kimi_k2: *deepseek_v3
    glm4_moe_lite: {vocab_size: 154880, hidden_size: 2048, intermediate_size: 10240, num_hidden_layers: 47,
      num_attention_heads: 20, max_position_embeddings: 202752, n_routed_experts: 64, n_shared_experts: 1,
      num_experts_per_tok: 4, moe_intermediate_size: 1536, first_k_dense_replace: 1, q_lora_rank: 768,
      qk_nope_head_dim: 192, v_head_dim: 256}
    mistral4: {vocab_size: 131072, hidden_size: 4096, intermediate_size: 12288, num_hidden_layers: 36,
      num_attention_heads: 32, max_position_embeddings: 1048576, n_routed_experts: 128, n_shared_experts: 1,
      num_experts_per_tok: 4, moe_intermediate_size: 2048, first_k_dense_replace: 0, kv_lora_rank: 256,
      q_lora_rank: 1024, qk_nope_head_dim: 64}
  defaults: {kv_lora_rank: 512, q_lora_rank: 1536, qk_nope_head_dim: 128, qk_rope_head_dim: 64, v_head_dim: 128}
  sizes:
    latent: kv_lora_rank + qk_rope_head_dim  # What is cached of a token, for all heads.
    head_width: qk_nope_head_dim + qk_rope_head_dim
  parts:
    # Prefill makes each head's keys and values. Decode takes the same matrices into the queries and the output, and so
    # attends to the latents themselves (arXiv:2405.04434, section 2.1).
    attention:
      - operation: qkv_proj
        steps:
          - {use: linear, name: q_proj, if: not q_lora_rank, X: X, Y: Q, columns: heads * head_width}
          - if: q_lora_rank
            steps:
              - {use: linear, name: q_a_proj, X: X, Y: Q, columns: q_lora_rank, biased: attention_bias}
              - {use: norm, name: q_a_norm, X: Q, Y: Q, width: q_lora_rank}
              - {use: linear, name: q_b_proj, X: Q, Y: Q, columns: heads * head_width, depth: q_lora_rank}
          - {use: linear, name: kv_a_proj, X: X, Y: L, columns: latent, biased: attention_bias}
          - {use: norm, name: kv_a_norm, X: L, Y: L, width: latent, norm_vectors: 0}
          - {parameters: kv_lora_rank}
          - {keep: L, stored: 0 if decode else tokens * latent}
      - if: not decode
        operation: qkv_proj
        steps:
          - {use: linear, name: k_b_proj, X: L, Y: K, columns: heads * qk_nope_head_dim, depth: kv_lora_rank}
          - {use: linear, name: v_b_proj, X: L, Y: V, columns: heads * v_head_dim, depth: kv_lora_rank}
          - {use: attend, gather: K, Q: Q, K: K, V: V, Y: A, kv_heads: heads, value_width: v_head_dim}
      - if: decode
        operation: qkv_proj
        sizes: {running: heads, held: heads}
        steps:
          - {cache: L, name: latent_cache}
          - {use: grouped_linear, name: k_b_proj, gather: [Q, Taken], X: Q, Y: Taken, columns: kv_lora_rank,
             depth: qk_nope_head_dim}
          - {use: attend, Q: Taken, K: L, V: L, Y: Mixed, kv_heads: 1, key_width: latent, value_width: kv_lora_rank}
          - {use: grouped_linear, name: v_b_proj, gather: Mixed, X: Mixed, Y: A, columns: v_head_dim, depth: kv_lora_rank}
      - {use: linear, name: o_proj, operation: o_proj, X: A, Y: Y, columns: width, depth: heads * v_head_dim,
         biased: attention_bias}
