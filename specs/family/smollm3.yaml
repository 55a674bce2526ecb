# SmolLM3
family:
  extends: transformer
  types:
    smollm3: {vocab_size: 128256, hidden_size: 2048, intermediate_size: 11008, num_hidden_layers: 36,
      num_attention_heads: 16, num_key_value_heads: 4, max_position_embeddings: 32768, tie_word_embeddings: true,
      use_sliding_window: false, no_rope_layers: null, no_rope_layer_interval: 4}
  sizes:
    window: sliding_window if use_sliding_window else 0
    slides: not (no_rope_layers[i] if no_rope_layers else (i + 1) % no_rope_layer_interval)
