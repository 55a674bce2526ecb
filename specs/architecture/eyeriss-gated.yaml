# The Eyeriss-like accelerator, with gating of zero inputs and run-length coding in DRAM
#
# The hardware and the dataflow are those of `eyeriss`, which gives their sources. As in Chen, Krishna,
# Emer and Sze, IEEE JSSC 52(1), 2017, a zero input stops the read of its weight and the multiplication,
# and each nonzero activation in DRAM has a 5-bit run of zeros before it. A run may be of any length here.
architecture:
  version: 0.4
  nodes:
    - !Container
      name: system
      attributes: {technology: 65nm, global_cycle_seconds: 5e-9, datawidth: 16, blocking_fills: false}
    - !Component
      name: DRAM
      class: DRAM
      attributes: {type: LPDDR4, width: 64, shared_bandwidth: 1.2, tile_partition_supported: true}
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

# The innermost loop through a tile takes the runs. The other ranks cost nothing, and are there for its other loops.
sparse_optimizations:
  portable: true
  targets:
    - name: DRAM
      representation_format:
        data_spaces:
          - name: Inputs
            rank_application_order: inner_to_outer
            ranks: &runs [&U {format: U}, *U, *U, *U, *U, *U, *U, *U, *U, {format: RLE, metadata_word_bits: 5}]
          - {name: Outputs, rank_application_order: inner_to_outer, ranks: *runs}
    - {name: WeightSpad, action_optimization: [{type: gating, target: Weights, condition_on: [Inputs]}]}
