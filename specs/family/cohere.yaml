# Cohere's Command and Aya
family:
  extends: transformer
  types:
    cohere: {vocab_size: 256000, hidden_size: 8192, intermediate_size: 22528, num_hidden_layers: 40,
      num_attention_heads: 64, max_position_embeddings: 8192}
    cohere2: {vocab_size: 256000, hidden_size: 8192, intermediate_size: 22528, num_hidden_layers: 40,
      num_attention_heads: 64, max_position_embeddings: 8192, sliding_window: 4096}
  defaults: {tie_word_embeddings: true, use_qk_norm: false, sliding_window_pattern: 4}
  sizes:
    layer_norm: 1
    norm_vectors: 1
    parallel: 1
    slides: (i + 1) % sliding_window_pattern
    attention_parameters: (heads + kv_heads) * head_width if use_qk_norm else 0
