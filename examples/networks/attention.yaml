# One block of self-attention, with its residual sum:
#   tilebound network tpu attention.yaml -D tokens=512
network:
  version: 1
  name: attention
  sizes: {tokens: 256, h: 8, e: 64, d: h * e, n: tokens, t: tokens}
  layers:
    - {name: q_proj, einsum: "Q[n,h,e] += X[n,d] * Wq[h,e,d]"}
    - {name: k_proj, einsum: "K[t,h,e] += X[t,d] * Wk[h,e,d]"}
    - {name: v_proj, einsum: "V[t,h,e] += X[t,d] * Wv[h,e,d]"}
    - {name: scores, einsum: "S[h,n,t] += Q[n,h,e] * K[t,h,e]"}
    - {name: softmax, einsum: "P[h,n,t] = S[h,n,t]", streamed: true, operation: Softmax, softmax: t}
    - {name: context, einsum: "A[n,h,e] += P[h,n,t] * V[t,h,e]"}
    - {name: o_proj, einsum: "O[n,d] += A[n,h,e] * Wo[d,h,e]"}
    - {name: residual, einsum: "Y[n,d] = O[n,d] + X[n,d]", streamed: true, operation: Add}
