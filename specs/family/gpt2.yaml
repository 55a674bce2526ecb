# GPT-2, GPT-BigCode and GPT-J
family:
  extends: transformer
  types:
    gpt2: {vocab_size: 50257, n_positions: 1024, n_embd: 768, n_layer: 12, n_head: 12, activation_function: gelu_new,
      tie_word_embeddings: true}
    gpt_bigcode: {vocab_size: 50257, n_positions: 1024, n_embd: 768, n_layer: 12, n_head: 12,
      activation_function: gelu_pytorch_tanh, multi_query: true, tie_word_embeddings: true}
    gptj: {vocab_size: 50400, n_positions: 2048, n_embd: 4096, n_layer: 28, n_head: 16, activation_function: gelu_new}
  defaults: {n_inner: null, multi_query: false, hidden_size: null, num_hidden_layers: null, num_attention_heads: null}
  sizes:
    rotary: model_type == 'gptj'
    blocks: num_hidden_layers or n_layer
    width: hidden_size or n_embd
    heads: num_attention_heads or n_head
    kv_heads: 1 if multi_query else heads
    positions: max_position_embeddings or n_positions
    learned_positions: 0 if rotary else positions
    parallel: rotary
    layer_norm: 1
    qkv_bias: not rotary
    output_bias: not rotary
    head_bias: rotary
    ffn_width: n_inner or 4 * width
    gated: 0
    ffn_bias: 1
    activation: activation_function
