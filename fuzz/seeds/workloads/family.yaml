family:
  extends: llama
  types:
    llama: {expansion: 4}
  sizes:
    ffn_width: expansion * width
    gated: 0
