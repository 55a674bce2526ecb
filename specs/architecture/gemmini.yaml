# A Gemmini-like systolic array: 16 x 16 MACs, weight stationary, 8-bit words, 22 nm
#
# The sizes, widths and banks are those of defaultConfig in src/main/scala/gemmini/Configs.scala of
# github.com/ucb-bar/gemmini (at 8c3f992). That is a generator, so the node, the 1 ns cycle and the
# type of DRAM are our choices. Its output-stationary mode and its host's caches are not modelled.
architecture:
  version: 0.4
  nodes:
    # Every buffer on the chip has two halves, and one is filled while the other is in use (gemmini.h).
    - !Container
      name: system
      attributes: {technology: 22nm, global_cycle_seconds: 1e-9, datawidth: 8, blocking_fills: true}
    # One beat of the 128-bit DMA bus in a cycle.
    - !Component
      name: DRAM
      class: DRAM
      attributes: {type: LPDDR4, width: 128, shared_bandwidth: 16}
    # 256 KiB in 4 banks with one port each, so at best 4 rows of 16 words move in a cycle. We
    # give two to reads, of inputs and of weights, and one to writes.
    - !Component
      name: Scratchpad
      class: SRAM
      attributes: {width: 128, depth: 16384, n_banks: 4, multiple_buffering: 2, read_bandwidth: 32, write_bandwidth: 16}
    # Our choice: a lane for each column.
    - !Component {name: Vector, class: vector_unit, attributes: {lanes: 16}}
    - !Container {name: column, spatial: {meshX: 16}}
    # A column's share of the 64 KiB of 32-bit sums.
    - !Component
      name: Accumulator
      class: SRAM
      attributes:
        {datawidth: 32, width: 32, depth: 1024, n_banks: 2, multiple_buffering: 2, read_bandwidth: 1, write_bandwidth: 1}
    - !Container {name: PE, spatial: {meshY: 16}}
    # The next weight shifts down the column in 16 cycles, and a sum crosses the array in 31.
    - !Component
      name: WeightRegister
      class: regfile
      attributes: {width: 8, depth: 2, multiple_buffering: 2, tile_interval: 16}
    - !Component {name: MAC, class: intmac, attributes: {adder_width: 20, latency: 31}}

# Filters (M) lie across the columns. Each column sums over channels (C) and a filter's taps (R, S),
# as if the convolution were unrolled into a GEMM, and holds its weights while the inputs pass.
architecture_constraints:
  portable: true
  targets:
    - {target: Scratchpad, type: bypass, keep: [Weights, Inputs], bypass: [Outputs]}
    - {target: column, type: spatial, factors: N=1 C=1 P=1 Q=1 R=1 S=1}
    - {target: Accumulator, type: bypass, keep: [Outputs], bypass: [Weights, Inputs]}
    - {target: Accumulator, type: temporal, factors: N=1 P=1 Q=1, permutation: RSC}
    - {target: PE, type: spatial, factors: N=1 M=1 P=1 Q=1}
    - {target: WeightRegister, type: bypass, keep: [Weights], bypass: [Inputs, Outputs]}
    - {target: WeightRegister, type: temporal, permutation: PQN}
