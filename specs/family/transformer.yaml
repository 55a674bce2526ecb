# What the other families share: embeddings, blocks of attention and feed-forward layers, experts, and a head
#
# The `defaults` of every family are those of the config classes in Hugging Face's transformers 5.17.
family:
  defaults:
    num_key_value_heads: null
    head_dim: null
    max_position_embeddings: null
    sliding_window: null
    layer_types: null
    hidden_act: silu
    attention_bias: false
    mlp_bias: false
    tie_word_embeddings: false
    add_cross_attention: false

  sizes:
    decodes: 1
    blocks: num_hidden_layers
    width: hidden_size
    vocabulary: vocab_size
    positions: max_position_embeddings
    queries: 1 if decode else context  # Of one sequence.
    tokens: batch * queries
    tied: tie_word_embeddings
    embedding_width: width
    learned_positions: 0  # The rows of their table.
    final_norm: 1
    head_bias: 0

    # Which blocks differ.
    window: sliding_window
    slides: window > 0
    layer_type: layer_types[i] if layer_types else 'sliding_attention' if slides else 'full_attention'
    attention_kind: >-
      'sliding' if layer_type == 'sliding_attention' and 0 < window < context else
      'full' if layer_type in ['full_attention', 'sliding_attention'] else 'other'
    has_experts: experts > 0
    ffn_kind: "'sparse' if has_experts else 'dense'"

    # Norms, and their places.
    layer_norm: 0  # It subtracts the mean too.
    norm_vectors: 2 if layer_norm else 1
    pre_norms: 1
    post_norms: 0  # On what attention and the feed-forward layers give.
    sum_norms: 0  # On the residual sums.
    parallel: 0  # With 1 or 2, both halves of a block read its input, through so many norms.

    heads: num_attention_heads
    kv_heads: num_key_value_heads or heads
    head_width: head_dim or width // heads
    uneven_heads: not head_dim and width % heads
    key_width: head_width
    value_width: head_width
    groups: batch * kv_heads
    causal: 1
    caches: 1
    own_keys: 1
    key_rows: tokens
    span: window if attention_kind == 'sliding' and window < context else 0
    seen: span if decode and span else context
    cached: span or context
    qkv_bias: attention_bias
    key_bias: qkv_bias
    output_bias: attention_bias
    output_gate: 0
    attention_parameters: 0  # Those that take no layer: the norms of heads, and sinks.
    source: 0  # The tokens of an encoder, for a block that attends to them too.

    ffn_width: intermediate_size
    gated: 1
    ffn_bias: mlp_bias
    activation: hidden_act
    activation_operations: >-
      1 if activation == 'relu' else 2 if activation == 'relu2' else Silu if activation in ['silu', 'swish'] else
      Gelu if activation == 'gelu' else FastGelu

    experts: 0
    experts_per_token: num_experts_per_tok
    expert_width: moe_intermediate_size
    expert_depth: width
    expert_bias: 0
    shared_width: 0  # Of the expert that every token passes.
    shared_gate: 0
    # Routing is uniform. The rows that are left over go to the busy experts, one each.
    routed: tokens * experts_per_token
    touched: min(max(round(experts * (1 - (1 - experts_per_token / experts) ** tokens)), experts_per_token), routed)
    busy: routed % touched

    # What a use of `linear` need not say.
    rows: tokens
    depth: width
    biased: 0
    borrowed: 0

  parts:
    linear:
      - einsum: Y[N,M] += W[M,C] * X[N,C]
        instance: {N: rows, M: columns, C: depth}
        stored: 0 if borrowed else columns * depth
        parameters: columns if biased else 0

    grouped_linear:
      - einsum: Y[G,N,M] += W[G,M,C] * X[G,N,C]
        instance: {N: rows, M: columns, C: depth, G: running}
        stored: held * columns * depth
        parameters: held * columns if biased else 0

    norm:
      - einsum: Y[N,C] = X[N,C]
        instance: {N: rows, C: width}
        operation: norm
        operations: LayerNormalization if layer_norm else RMSNormalization
        uncut: C
        parameters: norm_vectors * width

    add:
      - {einsum: "Y[N,C] = A[N,C] + B[N,C] + X[N,C]", instance: {N: rows, C: width}, optional: B, operation: add}

    # The query heads of a group share one reading of its keys and values.
    attend:
      - name: scores
        operation: scores
        einsum: S[G,N,M] += K[G,M,C] * Q[G,N,C]
        instance: {N: heads // kv_heads * queries, M: seen, C: key_width, G: groups}
        mask: {if: causal, queries: N, keys: M, window: span, rows_per_query: heads // kv_heads}
      - name: softmax
        operation: softmax
        einsum: P[G,N,C] = S[G,N,C]
        instance: {G: groups, N: heads // kv_heads * queries, C: seen}
        softmax: C
        operations: Softmax
        mask: {if: causal, queries: N, keys: C, window: span, rows_per_query: heads // kv_heads}
      - name: context
        operation: context
        einsum: Y[G,N,M] += V[G,C,M] * P[G,N,C]
        instance: {N: heads // kv_heads * queries, M: value_width, C: seen, G: groups}
        mask: {if: causal, queries: N, keys: C, window: span, rows_per_query: heads // kv_heads}

    attend_all:
      - {use: attend, Q: Q, K: K, V: V, Y: Y}

    values:
      - {use: linear, name: v_proj, X: X, Y: V, rows: key_rows, columns: kv_heads * head_width, biased: qkv_bias}

    # Keys and values are made from Z.
    attention:
      - {refuse: the heads do not divide the width; give 'head_dim', if: uneven_heads, key: num_attention_heads}
      - refuse: the key and value heads do not divide the attention heads
        if: heads % kv_heads
        key: num_key_value_heads
      - {use: linear, name: q_proj, operation: qkv_proj, X: X, Y: Q, columns: heads * head_width, biased: qkv_bias}
      - if: own_keys
        operation: qkv_proj
        steps:
          - {use: linear, name: k_proj, X: Z, Y: K, rows: key_rows, columns: kv_heads * head_width, biased: key_bias}
          - {use: values, X: Z, K: K, V: V}
          - {keep: [K, V], if: caches, stored: 0 if decode else groups * cached * head_width}
      - if: decode or not own_keys
        sizes: {words: groups * cached * head_width if caches else 0}
        steps:
          - {cache: K, name: k_cache, stored: words}
          - {cache: V, name: v_cache, stored: words}
      - {parameters: attention_parameters}
      - {use: attend_all, Q: Q, K: K, V: V, Y: A}
      - if: output_gate
        steps:
          - {use: linear, name: output_gate_proj, operation: qkv_proj, X: X, Y: Gate, columns: heads * head_width,
             biased: qkv_bias}
          - {name: output_gate, operation: activation, einsum: "Gated[N,C] = A[N,C] * Gate[N,C]",
             instance: {N: tokens, C: heads * head_width}, operations: Sigmoid + 1}
          - {alias: {A: Gated}}
      - {use: linear, name: o_proj, operation: o_proj, X: A, Y: Y, columns: width, depth: heads * head_width,
         biased: output_bias}

    mixer:
      - {use: attention, module: self_attn, X: X, Z: X, Y: Y}

    feed_forward:
      - {use: linear, name: gate_proj, operation: ffn_up, if: gated, X: X, Y: Gate, columns: inner, biased: ffn_bias}
      - {use: linear, name: up_proj, operation: ffn_up, X: X, Y: Up, columns: inner, biased: ffn_bias}
      - {name: activation, operation: activation, einsum: "H[N,C] = Gate[N,C] * Up[N,C]", optional: Gate,
         instance: {N: tokens, C: inner}, operations: activation_operations + gated}
      - {use: linear, name: down_proj, operation: ffn_down, X: H, Y: Y, columns: width, depth: inner, biased: ffn_bias}

    some_experts:
      - gather: X
        operation: expert_up
        sizes: {columns: expert_width, depth: expert_depth}
        steps:
          - {use: grouped_linear, name: gate_proj, if: gated, X: X, Y: Gate}
          - {use: grouped_linear, name: up_proj, X: X, Y: Up}
      - {name: activation, operation: activation, einsum: "H[G,N,C] = Gate[G,N,C] * Up[G,N,C]", optional: Gate,
         instance: {G: running, N: rows, C: expert_width}, operations: activation_operations + gated}
      - {use: grouped_linear, name: down_proj, operation: expert_down, X: H, Y: Y, columns: expert_depth,
         depth: expert_width}

    # Y is the weighted sum of the routed experts, and S what the shared one gives.
    mixture:
      - refuse: a token cannot take more experts than there are
        if: not 0 < experts_per_token <= experts
        key: num_experts_per_tok
      - {use: linear, name: router, operation: router, quantised: false, X: X, Y: R, columns: experts + shared_gate,
         biased: expert_bias}
      - {alias: {H: X}}
      - {use: linear, name: latent_down_proj, operation: ffn_up, if: expert_depth != width, X: X, Y: H,
         columns: expert_depth}
      - {use: some_experts, prefix: expert_, module: experts, X: H, Y: D, running: touched - busy,
         rows: routed // touched, held: experts, biased: expert_bias}
      - {use: some_experts, prefix: busy_expert_, module: experts, if: busy, X: H, Y: B, running: busy,
         rows: routed // touched + 1, held: 0}
      - name: expert_sum
        operation: add
        einsum: Y[N,C] = D[N,K,C] + B[N,K,C] * R[N,E]
        instance: {N: tokens, K: experts_per_token, E: experts + shared_gate, C: expert_depth}
        optional: B
        gather: [D, B]
        uncut: [K, E]
        operations: 2 * experts_per_token
      - {use: linear, name: latent_up_proj, operation: ffn_down, if: expert_depth != width, X: Y, Y: Y,
         columns: width, depth: expert_depth}
      - {use: feed_forward, prefix: shared_, module: shared_expert, if: shared_width, X: X, Y: S, inner: shared_width}

    feed:
      - {use: feed_forward, if: ffn_kind == 'dense', X: X, Y: Y, inner: ffn_width}
      - {use: mixture, if: ffn_kind == 'sparse', X: X, Y: Y, S: S}

    # In prefill the keys and values come from the encoder, and later from the cache.
    cross_attention:
      - {input: Z, name: input}
      - {use: norm, name: attention_norm, X: X, Y: H}
      - {use: attention, X: H, Z: Z, Y: A, own_keys: not decode, key_rows: batch * source, context: source, causal: 0}
      - {use: add, name: attention_add, A: A, X: X, Y: Y}

    block:
      - {refuse: this type of layer is not supported, if: attention_kind == 'other', key: layer_types}
      - {alias: {H: X}}
      - {use: norm, name: attention_norm, if: pre_norms, X: X, Y: H}
      - {use: mixer, X: H, Y: A}
      - {use: norm, name: post_attention_norm, if: post_norms, X: A, Y: A}
      - {use: add, name: attention_add, A: A, X: X, Y: R}
      - {use: norm, name: attention_add_norm, if: sum_norms, X: R, Y: R}
      - {use: cross_attention, prefix: cross_, if: source, X: R, Y: R}
      - {alias: {H: R}, if: not parallel}
      - {use: norm, name: ffn_norm, if: pre_norms and not parallel, X: R, Y: H}
      - {use: norm, name: ffn_norm, if: parallel == 2, X: X, Y: H}
      - {use: feed, module: mlp, X: H, R: R, Y: F, S: S}
      - {use: norm, name: post_ffn_norm, if: post_norms, X: F, Y: F}
      - {use: add, name: ffn_add, A: F, B: S, X: R, Y: Y}
      - {use: norm, name: ffn_add_norm, if: sum_norms, X: Y, Y: Y}

    embedding:
      - name: embedding
        operation: embedding
        quantised: false
        sizes: {words: (0 if borrowed else vocabulary) * embedding_width + learned_positions * width}
        steps:
          - {if: not learned_positions, einsum: "Y[G,N,C] = W[G,N,C]", stored: words, operations: 0,
             instance: {G: batch, N: queries, C: embedding_width}}
          - {if: learned_positions, einsum: "Y[G,N,C] = W[G,N,C] + W2[N,C]", stored: words, operations: 1,
             instance: {G: batch, N: queries, C: embedding_width}}

    start:
      - {use: embedding, Y: Y}

    # Only the last token of each sequence gets here.
    finish:
      - {use: norm, name: final_norm, if: final_norm, X: X, Y: X}
      - {use: linear, name: project_out, operation: head, if: embedding_width != width, X: X, Y: X,
         columns: embedding_width}
      - {use: linear, name: head, operation: head, quantised: false, X: X, Y: Y, columns: vocabulary,
         depth: embedding_width, biased: head_bias, borrowed: tied}

    stack:
      - refuse: there must be one type for each layer
        if: layer_types and len(layer_types) != blocks
        key: layer_types
      - {refuse: a model needs attention heads, if: not heads, key: num_attention_heads}
      - count: blocks
        kinds: [attention_kind, ffn_kind]
        steps:
          - {input: X, name: block_input}
          - {use: block, X: X, Y: Y}

    model:
      - {refuse: cross attention is not supported in this family, if: add_cross_attention, key: add_cross_attention}
      - {use: start}
      - {use: stack}
      - {input: X, name: last_tokens}
      - {use: finish, X: X, rows: batch}
