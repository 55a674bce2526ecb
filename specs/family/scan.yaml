# What linear attention and state-space models share: a state for each head, scanned over the tokens
#
# In the terms of Mamba-2 (arXiv:2405.21060) the queries are C, the keys B and the values x. Prefill scans in chunks, as
# there. With `delta` it is Gated DeltaNet (arXiv:2412.06464), which first takes from a value what the state predicts.
family:
  extends: transformer
  sizes:
    delta: 0
    scan_bias: 0
    conv_bias: 0
    scan_keys: scan_key_heads * scan_key_width
    scan_values: scan_heads * scan_value_width
    states: batch * scan_heads
    length: min(chunk, queries)
    chunks: (queries + length - 1) // length
    pieces: states * chunks

  parts:
    # A projection, and a short convolution along the tokens on the vector unit.
    scan_input:
      - {use: linear, name: proj, operation: scan_proj, X: X, Y: P, biased: scan_bias}
      - name: conv
        operation: activation
        quantised: false
        sizes: {cost: 2 * taps + Silu, biases: columns if conv_bias else 0}
        steps:
          - {if: not decode, einsum: "Y[N,C] = P[N+R,C] * W[R,C]", instance: {N: tokens, C: columns, R: taps},
             uncut: R, operations: cost, parameters: biases}
          - if: decode
            steps:
              - {keep: P, stored: 0}
              - {cache: H, name: history}
              - {einsum: "Y[N,C] = P[N,C] * W[R,C] + H[N,S,C]", uncut: [R, S], operations: cost,
                 instance: {N: tokens, C: columns, R: taps, S: "max(taps - 1, 1)"}}

    scan_step:
      - {cache: S, name: state}
      - {name: state_prediction, if: delta, einsum: "P[G,N,M] += S[G,M,C] * K[G,N,C]",
         instance: {N: 1, M: scan_value_width, C: scan_key_width, G: states}}
      - {name: state_update, einsum: "U[G,M,C] = S[G,M,C] * T[G] + V[G,M] * K[G,C] + P[G,M]", optional: P, gather: P,
         instance: {G: states, M: scan_value_width, C: scan_key_width}, operations: 3}
      - {keep: U, stored: 0}
      - {name: state_output, einsum: "Y[G,N,M] += U[G,M,C] * Q[G,N,C]",
         instance: {N: 1, M: scan_value_width, C: scan_key_width, G: states}}

    # Each token of a chunk against the earlier ones, with the decay between them.
    chunk_scores:
      - {name: scores, einsum: "S[G,N,M] += K[G,M,C] * Q[G,N,C]", mask: {queries: N, keys: M},
         instance: {N: length, M: length, C: scan_key_width, G: pieces}}
      - {name: decay, einsum: "Y[G,N,C] = S[G,N,C] * T[G,N]", mask: {queries: N, keys: C}, operations: cost,
         instance: {G: pieces, N: length, C: length}}

    chunk_mix:
      - {einsum: "Y[G,N,M] += V[G,C,M] * D[G,N,C]", mask: {queries: N, keys: C},
         instance: {N: length, M: columns, C: length, G: pieces}}

    chunk_read:
      - {einsum: "Y[G,N,M] += S[G,M,C] * Q[G,N,C]",
         instance: {N: length, M: scan_value_width, C: scan_key_width, G: pieces}}

    scan_chunks:
      - if: delta
        steps:
          # To invert a triangle takes a third of its side in multiply-adds for each word.
          - {use: chunk_scores, prefix: delta_, Q: K, K: K, T: T, Y: I, cost: 3 + 2 * length // 3}
          - {use: chunk_mix, name: delta_values, V: V, D: I, Y: V, columns: scan_value_width}
          - {use: chunk_mix, name: delta_keys, V: K, D: I, Y: Decayed, columns: scan_key_width}
      - {name: chunk_states, einsum: "Z[G,N,M] += K[G,C,M] * V[G,C,N]",
         instance: {N: scan_value_width, M: scan_key_width, C: length, G: pieces}}
      - {name: state_scan, einsum: "S[G,K,C] = Z[G,K,C]", uncut: K, operations: 2, gather: [S, Z],
         instance: {G: states, K: chunks, C: scan_value_width * scan_key_width}}
      - {name: last_state, einsum: "Last[G,C] = S[G,C]", operations: 0,
         instance: {G: states, C: scan_value_width * scan_key_width}}
      - {keep: Last}
      - if: delta
        steps:
          - {use: chunk_read, name: state_prediction, S: S, Q: Decayed, Y: P}
          - {name: delta, einsum: "New[G,N,C] = V[G,N,C] - P[G,N,C]",
             instance: {G: pieces, N: length, C: scan_value_width}}
          - {alias: {V: New}}
      - {use: chunk_scores, prefix: chunk_, Q: Q, K: K, T: T, Y: D, cost: 3}
      - {use: chunk_mix, name: chunk_context, V: V, D: D, Y: Y, columns: scan_value_width}
      - {use: chunk_read, name: state_output, S: S, Q: Q, Y: Carried}

    scan:
      - {use: scan_input, prefix: q_, X: X, Y: Q, columns: scan_keys}
      - {use: scan_input, prefix: k_, X: X, Y: K, columns: scan_keys}
      - {use: scan_input, prefix: v_, X: X, Y: V, columns: scan_values}
      - {use: linear, name: step_proj, operation: scan_proj, X: X, Y: T, columns: (1 + delta) * scan_heads,
         biased: scan_bias}
      - operation: scan
        gather: [Q, K, V, T]
        steps:
          - {use: scan_step, if: decode, Q: Q, K: K, V: V, T: T, Y: A}
          - {use: scan_chunks, if: not decode, Q: Q, K: K, V: V, T: T, Y: A, Carried: B}
      - {use: linear, name: z_proj, operation: scan_proj, X: X, Y: Z, columns: scan_values, biased: scan_bias}
      - name: gated_norm
        operation: norm
        einsum: H[N,C] = A[N,C] + B[N,C] * Z[N,C]
        instance: {N: tokens, C: scan_values}
        optional: B
        gather: [A, B]
        uncut: C
        operations: RMSNormalization + Silu + 2
        parameters: 2 * scan_heads + scan_value_width if delta else 3 * scan_heads + scan_values
      - {use: linear, name: out_proj, operation: scan_proj, X: H, Y: Y, columns: width, depth: scan_values,
         biased: scan_bias}
