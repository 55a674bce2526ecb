# Mixtral and MiniMax-M2: every feed-forward layer is a mixture of experts
family:
  extends: transformer
  types:
    mixtral: {vocab_size: 32000, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 32,
      num_attention_heads: 32, num_key_value_heads: 8, max_position_embeddings: 131072, num_local_experts: 8,
      num_experts_per_tok: 2}
    minimax_m2: {vocab_size: 200064, hidden_size: 3072, intermediate_size: 1536, num_hidden_layers: 62,
      num_attention_heads: 48, num_key_value_heads: 8, max_position_embeddings: 196608, head_dim: 128,
      num_local_experts: 256, num_experts_per_tok: 8}
  defaults: {num_experts: null}
  sizes:
    experts: num_experts or num_local_experts
    expert_width: intermediate_size
    attention_parameters: (heads + kv_heads) * head_width if model_type == 'minimax_m2' else 0
