# A TPU-like systolic array: 256 x 256 MACs, weight stationary, 8-bit words, 28 nm
#
# The first TPU. The array, the buffers and their 256-byte paths are from section 2 of Jouppi and
# others, "In-Datacenter Performance Analysis of a Tensor Processing Unit", ISCA 2017. The node, the
# 700 MHz and the 34 GB/s of DDR3 are second-hand, from Wikipedia's "Tensor Processing Unit".
# The chip's DRAM holds only weights, and activations come from the host; here it holds both.
# The weight FIFO is not modelled.
architecture:
  version: 0.4
  nodes:
    - !Container
      name: system
      attributes: {technology: 28nm, global_cycle_seconds: 1.4286e-9, datawidth: 8, blocking_fills: true}
    # 34 GB/s at 700 MHz. The width is that of two 64-bit channels.
    - !Component
      name: DRAM
      class: DRAM
      attributes: {type: DDR3, width: 128, shared_bandwidth: 48.57}
    # 24 MiB. The number of banks is our choice, and so are its two halves.
    - !Component
      name: UnifiedBuffer
      class: SRAM
      attributes:
        {width: 2048, depth: 98304, n_banks: 32, multiple_buffering: 2, read_bandwidth: 256, write_bandwidth: 256}
    # The activation unit, as wide as the paths to and from it.
    - !Component {name: Vector, class: vector_unit, attributes: {lanes: 256}}
    - !Container {name: column, spatial: {meshX: 256}}
    # A column's share of the 4 MiB of 32-bit sums, which has room for two tiles.
    - !Component
      name: Accumulator
      class: SRAM
      attributes: {datawidth: 32, width: 32, depth: 4096, multiple_buffering: 2, read_bandwidth: 1, write_bandwidth: 1}
    - !Container {name: PE, spatial: {meshY: 256}}
    # The array holds a second tile of weights, which takes 256 cycles to shift in. A sum crosses it in 511.
    - !Component
      name: WeightRegister
      class: regfile
      attributes: {width: 8, depth: 2, multiple_buffering: 2, tile_interval: 256}
    # One 16-bit operand halves its speed and two quarter it (section 2), as for any unit without `formats`.
    - !Component {name: MAC, class: intmac, attributes: {adder_width: 32, latency: 511}}

# Filters (M) lie across the columns. Each column sums over channels (C) and a filter's taps (R, S),
# and holds its weights, which come straight from DRAM, while the inputs pass.
architecture_constraints:
  portable: true
  targets:
    - {target: UnifiedBuffer, type: bypass, keep: [Inputs, Outputs], bypass: [Weights]}
    - {target: column, type: spatial, factors: N=1 C=1 P=1 Q=1 R=1 S=1}
    - {target: Accumulator, type: bypass, keep: [Outputs], bypass: [Weights, Inputs]}
    - {target: Accumulator, type: temporal, factors: N=1 M=1 P=1 Q=1, permutation: RSC}
    - {target: PE, type: spatial, factors: N=1 M=1 P=1 Q=1}
    - {target: WeightRegister, type: bypass, keep: [Weights], bypass: [Inputs, Outputs]}
    - {target: WeightRegister, type: temporal, permutation: PQN}
