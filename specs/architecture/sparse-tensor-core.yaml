# A 2:4 sparse tensor core: 16 x 16 MACs that skip zero weights, 16-bit words, 7 nm
#
# The scheme is that of Mishra et al., "Accelerating Sparse Deep Neural Networks", arXiv:2104.08378:
# each weight that is kept has a 2-bit coordinate, which picks one of four inputs. The sizes, the
# bandwidths and the 1 ns cycle are our choices. Other densities are skipped as well as 2:4 is.
architecture:
  version: 0.4
  nodes:
    - !Container
      name: system
      attributes:
        {technology: 7nm, global_cycle_seconds: 1e-9, datawidth: 16, tile_partition_supported: true, blocking_fills: false}
    - !Component
      name: DRAM
      class: DRAM
      attributes: {type: HBM2, width: 256, shared_bandwidth: 32}
    # 128 KiB. Twice the inputs of a dense core must arrive in a cycle.
    - !Component
      name: SharedMemory
      class: SRAM
      attributes: {width: 512, depth: 2048, n_banks: 4, read_bandwidth: 64, write_bandwidth: 32}
    # Our choice: a lane for each column.
    - !Component {name: Vector, class: vector_unit, attributes: {lanes: 16}}
    - !Container {name: column, spatial: {meshX: 16}}
    - !Component {name: Accumulator, class: regfile, attributes: {datawidth: 32, width: 32, depth: 128}}
    - !Container {name: lane, spatial: {meshY: 16}, attributes: {width: 16}}
    # The two weights that are kept of four, with their coordinates beside them.
    - !Component {name: WeightRegister, class: regfile, attributes: {depth: 2, metadata_storage_width: 2}}
    - !Component {name: InputRegister, class: regfile, attributes: {depth: 4}}
    - !Component {name: MAC, class: intmac, attributes: {adder_width: 32}}

# Filters (M) lie across the columns, and each column sums over channels (C) and a filter's taps (R, S).
architecture_constraints:
  portable: true
  targets:
    - {target: SharedMemory, type: bypass, keep: [Weights, Inputs], bypass: [Outputs]}
    - {target: column, type: spatial, factors: N=1 C=1 P=1 Q=1 R=1 S=1}
    - {target: Accumulator, type: bypass, keep: [Outputs], bypass: [Weights, Inputs]}
    - {target: lane, type: spatial, factors: N=1 M=1 P=1 Q=1}
    - {target: WeightRegister, type: bypass, keep: [Weights], bypass: [Inputs, Outputs]}
    - {target: InputRegister, type: bypass, keep: [Inputs], bypass: [Weights, Outputs]}
    - {target: InputRegister, type: temporal, factors: N=1 M=1 P=1 Q=1}

# The innermost loop through a tile takes the coordinates. The other ranks cost nothing, and are there for its other loops.
sparse_optimizations:
  portable: true
  targets:
    - name: DRAM
      representation_format: &two_of_four
        data_spaces:
          - name: Weights
            rank_application_order: inner_to_outer
            ranks: [&U {format: U}, *U, *U, *U, *U, *U, *U, *U, *U, *U, *U, {format: CP, metadata_word_bits: 2}]
    - {name: SharedMemory, representation_format: *two_of_four}
    - {name: WeightRegister, representation_format: *two_of_four}
    - {name: InputRegister, action_optimization: [{type: skipping, target: Inputs, condition_on: [Weights]}]}
