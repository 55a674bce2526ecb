# OpenAI's gpt-oss
family:
  extends: mixtral
  types:
    gpt_oss: {vocab_size: 201088, hidden_size: 2880, intermediate_size: 2880, num_hidden_layers: 36,
      num_attention_heads: 64, num_key_value_heads: 8, max_position_embeddings: 131072, head_dim: 64,
      sliding_window: 128, attention_bias: true, num_local_experts: 128, num_experts_per_tok: 4}
  sizes:
    slides: i % 2 == 0
    attention_parameters: heads
    expert_bias: 1
