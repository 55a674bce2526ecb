network:
  version: 1
  sizes: {n: 4, a: 4, b: 4}
  layers:
    - {name: up, einsum: "H[n,b] += X[n,a] * U[a,b]"}
    - {name: relu, einsum: "A[n,b] = H[n,b]", streamed: true}
    - {name: down, einsum: "Y[n,a] += A[n,b] * D[b,a]"}
