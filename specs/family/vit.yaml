# The Vision Transformer, whose tokens are the patches of one image
family:
  extends: bert
  types:
    vit: {hidden_size: 768, intermediate_size: 3072, num_hidden_layers: 12, num_attention_heads: 12, image_size: 224,
      patch_size: 16, num_channels: 3, qkv_bias: true}
  sizes:
    patches: (image_size // patch_size) ** 2
    context: patches + 1
    pre_norms: 1
    sum_norms: 0
    final_norm: 1
    qkv_bias: qkv_bias
  parts:
    start:
      - {input: X, name: image}
      - {use: linear, name: patch_proj, operation: embedding, X: X, Y: P, rows: batch * patches, columns: width,
         depth: num_channels * patch_size ** 2, biased: 1}
      - {name: embedding, operation: embedding, quantised: false, einsum: "Y[G,N,C] = P[G,N,C] + W[N,C]", gather: P,
         instance: {G: batch, N: context, C: width}, parameters: width}
