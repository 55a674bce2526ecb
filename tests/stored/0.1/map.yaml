# Each PE holds one output while the taps go by, and the inputs shift along the row.
mapping:
  - {target: DRAM, type: temporal, factors: R=3 P=4, permutation: RP}
  - {target: DRAM, type: spatial, factors: P=4 R=1, permutation: PR, split: 1}
