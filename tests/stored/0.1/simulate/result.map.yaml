mapping:
  - target: DRAM
    type: temporal
    factors: R=3 P=4
    permutation: RP
  - target: DRAM
    type: spatial
    factors: P=4 R=1
    permutation: PR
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
    keep: [Weights, Inputs, Outputs]
    bypass: []
