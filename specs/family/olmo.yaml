# Ai2's OLMo 1, 2 and 3, and OLMoE
family:
  extends: transformer
  types:
    olmo: &olmo {vocab_size: 50304, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32,
      num_attention_heads: 32, max_position_embeddings: 2048}
    olmo2: *olmo
    olmo3: {vocab_size: 50304, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32,
      num_attention_heads: 32, max_position_embeddings: 2048, sliding_window: 4096}
    olmoe: {vocab_size: 50304, hidden_size: 2048, intermediate_size: 2048, num_hidden_layers: 16,
      num_attention_heads: 16, max_position_embeddings: 4096, num_experts: 64, num_experts_per_tok: 8}
  defaults: {num_experts: null}
  sizes:
    layer_norm: model_type == 'olmo'
    norm_vectors: not layer_norm
    post_norms: model_type in ['olmo2', 'olmo3']
    pre_norms: not post_norms
    attention_parameters: 0 if layer_norm else (heads + kv_heads) * head_width
    slides: (i + 1) % 4
    experts: num_experts
    expert_width: intermediate_size
