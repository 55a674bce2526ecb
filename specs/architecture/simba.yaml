# A Simba-like chiplet: 16 PEs of 8 lanes x 8 MACs, weight stationary, 8-bit words, 16 nm
#
# One of the 36 chiplets of Simba (MICRO 2019). The counts, sizes, widths and DRAM bandwidth are those
# of NVIDIA's own description, configs/mapper/simba-chip.cfg in github.com/NVlabs/timeloop (at 4cf6d4c).
# The node is from the abstract of Zimmer and others, VLSI 2019. The 1 ns cycle, the type of DRAM,
# the 4 x 4 mesh and the bandwidths on the chip are our choices. So is that every buffer takes in its
# next tile as it gives up the last.
architecture:
  version: 0.4
  nodes:
    - !Container
      name: system
      attributes: {technology: 16nm, global_cycle_seconds: 1e-9, datawidth: 8, blocking_fills: false}
    - !Component
      name: DRAM
      class: DRAM
      attributes: {type: LPDDR4, width: 512, shared_bandwidth: 20}
    # 64 KiB, on a mesh with the PEs. The wires' data ends at 22 nm, so we keep that node's voltage.
    - !Component
      name: GlobalBuffer
      class: SRAM
      attributes:
        {width: 256, depth: 2048, n_banks: 4, read_bandwidth: 32, write_bandwidth: 32, network: mesh, voltage: 0.8}
    # Our choice: as many lanes as the PEs have.
    - !Component {name: Vector, class: vector_unit, attributes: {lanes: 128}}
    - !Container {name: PE, spatial: {meshX: 4, meshY: 4}}
    # 8 KiB. Each vector of inputs goes to all the lanes.
    - !Component
      name: InputBuffer
      class: SRAM
      attributes: {width: 64, depth: 1024, read_bandwidth: 8, write_bandwidth: 8}
    - !Container {name: lane, spatial: {meshY: 8}}
    # A lane's share of the PE's 32 KiB of weights and 3 KiB of 24-bit sums.
    - !Component {name: WeightBuffer, class: SRAM, attributes: {width: 64, depth: 512, shared_bandwidth: 8}}
    - !Component
      name: Accumulator
      class: SRAM
      attributes: {datawidth: 24, width: 24, depth: 128, read_bandwidth: 1, write_bandwidth: 1}
    - !Container {name: cell, spatial: {meshY: 8}}
    - !Component {name: WeightRegister, class: regfile, attributes: {width: 8, depth: 1}}
    - !Component {name: MAC, class: intmac, attributes: {adder_width: 24}}

# A lane is a dot product over channels (C) or a filter's taps (R, S), and the lanes of a PE hold
# different filters (M). The PEs divide the filters, the channels, the batch or the output's rows.
architecture_constraints:
  portable: true
  targets:
    - {target: GlobalBuffer, type: bypass, keep: [Inputs, Outputs], bypass: [Weights]}
    - {target: PE, type: spatial, factors: P=1 R=1 S=1}
    - {target: InputBuffer, type: bypass, keep: [Inputs], bypass: [Weights, Outputs]}
    - {target: InputBuffer, type: temporal, default_max_factor: 1}
    - {target: lane, type: spatial, factors: N=1 C=1 P=1 Q=1 R=1 S=1}
    - {target: WeightBuffer, type: bypass, keep: [Weights], bypass: [Inputs, Outputs]}
    - {target: WeightBuffer, type: temporal, factors: N=1 P=1 Q=1, permutation: RSC}
    - {target: Accumulator, type: bypass, keep: [Outputs], bypass: [Weights, Inputs]}
    - {target: Accumulator, type: temporal, default_max_factor: 1}
    - {target: cell, type: spatial, factors: N=1 M=1 P=1 Q=1}
    - {target: WeightRegister, type: bypass, keep: [Weights], bypass: [Inputs, Outputs]}
    - {target: WeightRegister, type: temporal, permutation: PQN}
