# An Eyeriss-like accelerator: 14 x 12 PEs, row stationary, 16-bit words, 65 nm
#
# The chip is that of Chen, Krishna, Emer and Sze, IEEE JSSC 52(1), 2017. Its node, sizes and clocks
# are taken second-hand from github.com/UnaryLab/archx (zoo/agraph/designs/eyeriss, at 6ebee64).
# A cycle is 5 ns. The PEs stop while the buffer's tile is exchanged with DRAM, and while they take new
# weights, as the old ones are in use to the end. Their other scratchpads are refilled as they work.
# The chip's compression and its gating of zeros are in `eyeriss-gated`.
architecture:
  version: 0.4
  nodes:
    - !Container
      name: system
      attributes: {technology: 65nm, global_cycle_seconds: 5e-9, datawidth: 16, blocking_fills: false}
    # A 64-bit link at 60 MHz beside a core at 200 MHz: 4 words x 60 / 200 a cycle.
    # The type is our choice.
    - !Component
      name: DRAM
      class: DRAM
      attributes: {type: LPDDR4, width: 64, shared_bandwidth: 1.2}
    # The 25 banks of 512 x 64 bits that hold inputs and partial sums. Two more only prefetch
    # weights, and are left out. The bandwidths are our choice: two banks read and one written.
    - !Component
      name: GlobalBuffer
      class: SRAM
      attributes: {width: 64, depth: 12800, n_banks: 25, read_bandwidth: 8, write_bandwidth: 4, blocking_fills: true}
    # Our choice: as many lanes as the buffer can write words.
    - !Component {name: Vector, class: vector_unit, attributes: {lanes: 4}}
    - !Container {name: column, spatial: {meshX: 14}}
    - !Container {name: PE, spatial: {meshY: 12}, attributes: {width: 16}}
    - !Component {name: InputSpad, class: regfile, attributes: {depth: 12}}
    - !Component {name: WeightSpad, class: SRAM, attributes: {depth: 224, blocking_fills: true}}
    - !Component {name: PsumSpad, class: regfile, attributes: {depth: 24}}
    - !Component {name: MAC, class: intmac}

# Row stationary: a PE slides one row of a filter (R) along one row of the input, for a few channels
# (C) and filters (M). Output rows (Q) lie across the columns and filter rows (S) down each column;
# more filters and channels fill the PEs that are left. A dimension by another name is free.
architecture_constraints:
  portable: true
  targets:
    - {target: GlobalBuffer, type: bypass, keep: [Inputs, Outputs], bypass: [Weights]}
    - {target: column, type: spatial, factors: N=1 C=1 P=1 R=1 S=1}
    - {target: PE, type: spatial, factors: N=1 P=1 Q=1 R=1}
    - {target: InputSpad, type: bypass, keep: [Inputs], bypass: [Weights, Outputs]}
    - {target: InputSpad, type: temporal, default_max_factor: 1}
    - {target: WeightSpad, type: bypass, keep: [Weights], bypass: [Inputs, Outputs]}
    - {target: WeightSpad, type: temporal, factors: N=1 M=1 P=1 Q=1 S=1}
    - {target: PsumSpad, type: bypass, keep: [Outputs], bypass: [Weights, Inputs]}
    - {target: PsumSpad, type: temporal, factors: N=1 C=1 P=1 Q=1 R=1 S=1}
