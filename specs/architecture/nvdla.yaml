# An NVDLA-like core: 16 cells of 64 MACs, weight stationary, 16-bit words, 16 nm
#
# The large configuration in its 16-bit mode, from NVIDIA's manual, github.com/nvdla/doc. The array
# and the buffers are in doc/hw/v1/ias/unit_description.rst. The node, the 1 ns cycle and the
# 20 GB/s are those of its largest example in doc/primer.rst. The type and width of the DRAM are our
# choices. Winograd convolution and compressed weights are not modelled.
architecture:
  version: 0.4
  nodes:
    # The buffers take in their next tile as they give up the last.
    - !Container
      name: system
      attributes: {technology: 16nm, global_cycle_seconds: 1e-9, datawidth: 16, blocking_fills: false}
    - !Component
      name: DRAM
      class: DRAM
      attributes: {type: LPDDR4, width: 64, shared_bandwidth: 10}
    # 16 banks of 32 KiB, each 1024 bits wide. We let it read a row of inputs and a row of
    # weights in a cycle, and write one row.
    - !Component
      name: ConvBuffer
      class: SRAM
      attributes: {width: 1024, depth: 4096, n_banks: 16, read_bandwidth: 128, write_bandwidth: 64}
    # SDP_BS_THROUGHPUT in spec/defs of github.com/nvdla/hw.
    - !Component {name: Vector, class: vector_unit, attributes: {lanes: 16}}
    - !Container {name: cell, spatial: {meshX: 16}}
    # The 48-bit sums of one stripe, which is at most 32 outputs long. The ports keep up with int8, at two sums a cycle.
    - !Component
      name: Accumulator
      class: regfile
      attributes: {datawidth: 48, width: 48, depth: 32, read_bandwidth: 2, write_bandwidth: 2}
    - !Container {name: lane, spatial: {meshY: 64}}
    # A stripe lasts at least 16 cycles, in which the next weights arrive.
    - !Component {name: WeightRegister, class: regfile, attributes: {width: 16, depth: 1, tile_interval: 16}}
    # 1,024 MACs of 16 bits, fixed or floating point, or 2,048 of 8 bits (README.md of github.com/nvdla/hw).
    - !Component {name: MAC, class: intmac, attributes: {adder_width: 48, formats: {int16: 1, fp16: 1, int8: 2}}}

# Each cell holds 64 channels (C) of one filter (M) while a stripe of inputs passes. We also let a
# filter's taps (R, S) fill the lanes that a layer with few channels leaves idle.
architecture_constraints:
  portable: true
  targets:
    - {target: ConvBuffer, type: bypass, keep: [Weights, Inputs], bypass: [Outputs]}
    - {target: cell, type: spatial, factors: N=1 C=1 P=1 Q=1 R=1 S=1}
    - {target: Accumulator, type: bypass, keep: [Outputs], bypass: [Weights, Inputs]}
    - {target: Accumulator, type: temporal, factors: N=1 M=1 P=1 Q=1, permutation: RSC}
    - {target: lane, type: spatial, factors: N=1 M=1 P=1 Q=1}
    - {target: WeightRegister, type: bypass, keep: [Weights], bypass: [Inputs, Outputs]}
    - {target: WeightRegister, type: temporal, permutation: PQN}
