# A Wormhole-like chip: 80 cores of 32 x 32 MACs on a 10 x 12 torus, 16-bit words, 12 nm
#
# After Tenstorrent's Wormhole. The sources are its repositories under github.com/tenstorrent:
#   [isa]    tt-isa-documentation, WormholeB0/README.md
#   [soc]    tt-metal, tt_metal/soc_descriptors/wormhole_b0_80_arch.yaml
#   [matrix] tt-metal, tech_reports/matrix_engine/matrix_engine.md
#   [npe]    tt-npe, its model of Wormhole's NoC
# `architecture` is one core, and only `tilebound network` reads `chip`.
chip:
  version: 1
  # [soc]. The other routers serve DRAM, Ethernet, PCIe and management, or nothing.
  columns: 10
  rows: 12
  torus: true
  without_core: [{column: 0}, {column: 5}, {row: 0}, {row: 6}]
  # [npe], with the latency of a write. The energy is our choice.
  link: {bandwidth: 30, latency: 10, energy: 1}
  core_bandwidth: 28.1
  message_latency: 40
  one_way: true
  # Fitted to measurements (docs/accuracy.md). A packet is a tile of 32 x 32 words.
  issue_interval: 124
  packet_size: 2 KiB
  dispatch_cycles: 20000
  # Six GDDR6 channels show on three routers each [isa, soc]. We give each channel two ports, at
  # the rate that such a router sends [npe].
  ports:
    - {at: [0, 1], bandwidth: 23.2}
    - {at: [0, 11], bandwidth: 23.2}
    - {at: [0, 5], bandwidth: 23.2}
    - {at: [0, 7], bandwidth: 23.2}
    - {at: [5, 1], bandwidth: 23.2}
    - {at: [5, 11], bandwidth: 23.2}
    - {at: [5, 2], bandwidth: 23.2}
    - {at: [5, 9], bandwidth: 23.2}
    - {at: [5, 3], bandwidth: 23.2}
    - {at: [5, 8], bandwidth: 23.2}
    - {at: [5, 5], bandwidth: 23.2}
    - {at: [5, 7], bandwidth: 23.2}
  memory_size: 12 GiB  # [isa]
  # 16 Ethernet links of 100 Gbit/s [isa]. Four to each neighbour, the latency and the energy are our choices.
  chip_link: {bandwidth: 50 GB/s, latency: 1000, energy: 40}

architecture:
  version: 0.4
  nodes:
    # 1 GHz [matrix]. The node is our choice.
    - !Container {name: core, attributes: {technology: 12nm, global_cycle_seconds: 1e-9, datawidth: 16}}
    # The 28.1 bytes a cycle that one core can draw.
    - !Component
      name: DRAM
      class: DRAM
      attributes: {type: GDDR6, width: 256, shared_bandwidth: 14.05}
    # 1,464 KiB [soc]. Its width, banks and bandwidths are our choices.
    - !Component
      name: L1
      class: SRAM
      attributes: {width: 512, depth: 23424, n_banks: 16, read_bandwidth: 128, write_bandwidth: 64}
    # 32 lanes of 32 bits ([isa], TensixTile/TensixCoprocessor/VectorUnit.md).
    - !Component {name: Vector, class: vector_unit, attributes: {lanes: 32, exponent: 8, mantissa: 24}}
    # The matrix unit has 8 x 16 x 16 MACs, and takes one to four passes over a product [matrix]. We
    # take two passes, and lay the 1,024 MACs a cycle out as a square. The depth of the sums is our choice.
    - !Container {name: column, spatial: {meshX: 32}}
    - !Component {name: Accumulator, class: SRAM, attributes: {datawidth: 32, width: 32, depth: 256}}
    - !Container {name: lane, spatial: {meshY: 32}}
    - !Component {name: WeightRegister, class: regfile, attributes: {width: 16, depth: 1}}
    # The multipliers have 5 x 7 bits [matrix], so the mantissas of fp8 take one pass, and those of tf32 all four.
    - !Component {name: MAC, class: fpmac, attributes: {formats: {bf16: 1, fp16: 1, fp8: 2, tf32: 0.5}}}

# The dataflow is our choice. Filters (M) lie across the columns, and each column sums over channels (C)
# and a filter's taps (R, S). Groups (G) may take what those leave idle.
architecture_constraints:
  portable: true
  targets:
    - {target: L1, type: bypass, keep: [Weights, Inputs, Outputs]}
    - {target: column, type: spatial, factors: N=1 C=1 P=1 Q=1 R=1 S=1}
    - {target: Accumulator, type: bypass, keep: [Outputs], bypass: [Weights, Inputs]}
    - {target: Accumulator, type: temporal, factors: N=1 G=1 M=1 P=1 Q=1, permutation: RSC}
    - {target: lane, type: spatial, factors: N=1 G=1 M=1 P=1 Q=1}
    - {target: WeightRegister, type: bypass, keep: [Weights], bypass: [Inputs, Outputs]}
    - {target: WeightRegister, type: temporal, permutation: PQN}
