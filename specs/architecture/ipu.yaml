# An IPU-like chip: 1,472 tiles of 16 x 4 MACs and 624 KiB each, 16-bit words, 7 nm
#
# After Graphcore's GC200. The tiles, their SRAM, the node and the 250 TFLOPS, which are 64 MACs a
# tile at 1.325 GHz, are Graphcore's announced figures, second-hand from the press of July 2020.
# `architecture` is one tile, and only `tilebound network` reads `chip`.
variables: {mesh_columns: 32, mesh_rows: 46}

chip:
  version: 1
  # The chip has no mesh: its exchange joins any tile to any other. The mesh is our stand-in, with
  # links wide enough for all tiles to send evenly to all others at once. Their figures are our choices.
  columns: mesh_columns
  rows: mesh_rows
  link: {bandwidth: 48, latency: 1, energy: 0.2}
  core_bandwidth: 4  # A tile's 32-bit path to the exchange.
  message_latency: 30  # Our choice.
  # Streaming memory: a quarter of the 448 GB announced for a machine of four chips. The port's place
  # and its rate, about that of one DDR4 channel, are our choices.
  ports:
    - {at: [0, rows // 2], bandwidth: 20 GB/s}
  memory_size: 112 GB
  # The IPU-Links to one neighbour. All three figures are our choices.
  chip_link: {bandwidth: 32 GB/s, latency: 1000, energy: 40}

architecture:
  version: 0.4
  nodes:
    - !Container {name: tile, attributes: {technology: 7nm, global_cycle_seconds: 0.7547e-9, datawidth: 16}}
    # The 4 bytes a cycle that one tile can draw.
    - !Component
      name: DRAM
      class: DRAM
      attributes: {type: DDR4, width: 64, shared_bandwidth: 2}
    # 624 KiB. Its width, banks and bandwidths are our choices.
    - !Component
      name: TileMemory
      class: SRAM
      attributes: {width: 128, depth: 39936, n_banks: 16, read_bandwidth: 16, write_bandwidth: 8}
    # Our choice.
    - !Component {name: Vector, class: vector_unit, attributes: {lanes: 4, exponent: 5, mantissa: 11}}
    # The shape of the 64 MACs and the depth of the sums are our choices.
    - !Container {name: unit, spatial: {meshX: 16}}
    - !Component {name: Accumulator, class: regfile, attributes: {datawidth: 32, width: 32, depth: 16}}
    - !Container {name: lane, spatial: {meshY: 4}}
    - !Component {name: WeightRegister, class: regfile, attributes: {width: 16, depth: 1}}
    - !Component {name: MAC, class: fpmac}

# The dataflow is our choice. Filters (M) lie across the units, and each unit sums over channels (C)
# and a filter's taps (R, S). Groups (G) may take what those leave idle.
architecture_constraints:
  portable: true
  targets:
    - {target: TileMemory, type: bypass, keep: [Weights, Inputs, Outputs]}
    - {target: unit, type: spatial, factors: N=1 C=1 P=1 Q=1 R=1 S=1}
    - {target: Accumulator, type: bypass, keep: [Outputs], bypass: [Weights, Inputs]}
    - {target: Accumulator, type: temporal, factors: N=1 G=1 M=1 P=1 Q=1, permutation: RSC}
    - {target: lane, type: spatial, factors: N=1 G=1 M=1 P=1 Q=1}
    - {target: WeightRegister, type: bypass, keep: [Weights], bypass: [Inputs, Outputs]}
    - {target: WeightRegister, type: temporal, permutation: PQN}
