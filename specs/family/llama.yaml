# Llama, and the decoders that are built like it
family:
  extends: transformer
  types:
    llama: &llama {vocab_size: 32000, hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32,
      num_attention_heads: 32, max_position_embeddings: 2048}
    granite: *llama
    mistral: {vocab_size: 32000, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 32,
      num_attention_heads: 32, num_key_value_heads: 8, max_position_embeddings: 131072, sliding_window: 4096}
    ministral3: {vocab_size: 131072, hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 34,
      num_attention_heads: 32, num_key_value_heads: 8, max_position_embeddings: 262144, head_dim: 128}
    phi3: {vocab_size: 32064, hidden_size: 3072, intermediate_size: 8192, num_hidden_layers: 32,
      num_attention_heads: 32, max_position_embeddings: 4096}
    gemma: {vocab_size: 256000, hidden_size: 3072, intermediate_size: 24576, num_hidden_layers: 28,
      num_attention_heads: 16, num_key_value_heads: 16, max_position_embeddings: 8192, head_dim: 256,
      hidden_act: gelu_pytorch_tanh, tie_word_embeddings: true}
