# An edge NPU: 4 cores of 32 x 32 int8 MACs at 1 GHz, 2 MiB of SRAM and LPDDR5, 7 nm
#
# It is no real chip, and every figure is our choice. docs/design-guide.md builds it step by step.
dataflow: weight_stationary

architecture:
  version: 0.4
  nodes:
    - !Container {name: npu, attributes: {technology: 7nm, clock: 1 GHz, datawidth: 8, blocking_fills: false}}
    - !Component {name: DRAM, class: DRAM, attributes: {type: LPDDR5, width: 256, shared_bandwidth: 51.2 GB/s}}
    - !Component
      name: SRAM
      class: SRAM
      attributes: {size: 2 MiB, width: 512, n_banks: 16, multiple_buffering: 2, shared_bandwidth: 256 GB/s}
    - !Component {name: Vector, class: vector_unit, attributes: {lanes: 64}}
    - !Container {name: core, spatial: {meshX: 4}}
    - !Container {name: column, spatial: {meshX: 32}}
    - !Component {name: Accumulator, class: SRAM, attributes: {size: 1 KiB, datawidth: 32, width: 32}}
    - !Container {name: row, spatial: {meshY: 32}}
    - !Component {name: WeightRegister, class: regfile, attributes: {size: 1 B, width: 8}}
    - !Component {name: MAC, class: intmac, attributes: {adder_width: 32}}

constraints:
  portable: true
  targets:
    - {target: SRAM, type: bypass, keep: [Weights, Inputs, Outputs]}
    - {target: Accumulator, type: bypass, keep: [Outputs], bypass: [Weights, Inputs]}
