# Mamba-2: every block is a state-space scan
family:
  extends: scan
  types:
    mamba2: {vocab_size: 32768, hidden_size: 4096, num_hidden_layers: 64, num_heads: 128, head_dim: 64, state_size: 128,
      chunk_size: 256}
  defaults: {conv_kernel: 4, n_groups: 8, use_bias: false, use_conv_bias: true}
  sizes:
    heads: num_heads
    chunk: chunk_size
    taps: conv_kernel
    scan_heads: num_heads
    scan_key_heads: n_groups
    scan_key_width: state_size
    scan_value_width: head_dim
    scan_bias: use_bias
    conv_bias: use_conv_bias
  parts:
    block:
      - {use: norm, name: norm, X: X, Y: H}
      - {use: scan, module: mixer, X: H, Y: A}
      - {use: add, name: add, A: A, X: X, Y: Y}
