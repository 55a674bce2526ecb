mapping:
  - target: DRAM
    type: temporal
    factors: P=16 R=1
    permutation: PR
  - target: DRAM
    type: spatial
    factors: R=3 P=1
    permutation: RP
    split: 1
  - target: DRAM
    type: bypass
    keep: [Weights, Inputs, Outputs]
    bypass: []
  - target: RF
    type: temporal
    factors: P=1 R=1
    permutation: PR
  - target: RF
    type: bypass
    keep: [Weights, Inputs]
    bypass: [Outputs]
