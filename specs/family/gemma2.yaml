# Gemma 2 and the text part of Gemma 3
family:
  extends: transformer
  types:
    gemma2: {vocab_size: 256000, hidden_size: 2304, intermediate_size: 9216, num_hidden_layers: 26,
      num_attention_heads: 8, num_key_value_heads: 4, max_position_embeddings: 8192, sliding_window_pattern: 2}
    gemma3_text: &gemma3_text {vocab_size: 262208, hidden_size: 2304, intermediate_size: 9216, num_hidden_layers: 26,
      num_attention_heads: 8, num_key_value_heads: 4, max_position_embeddings: 131072, sliding_window_pattern: 6}
    gemma3: *gemma3_text
  defaults: {head_dim: 256, sliding_window: 4096, hidden_activation: gelu_pytorch_tanh, tie_word_embeddings: true}
  sizes:
    post_norms: 1
    activation: hidden_activation
    slides: (i + 1) % sliding_window_pattern
    attention_parameters: 0 if model_type == 'gemma2' else 2 * head_width
