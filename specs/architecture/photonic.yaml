# A photonic example: 32 wavelengths x 32 columns of microrings, 8-bit words, 22 nm
#
# It models no chip. The devices are those of the built-in photonic_mac estimator, which follows
# Albireo's conservative projection at 5 GHz. Every size, the node and the DRAM are our choices.
# Noise and optical loss are not modelled, and the buffers are assumed to keep up with the light.
architecture:
  version: 0.4
  nodes:
    # The built-in overheads are fitted to digital chips.
    - !Container
      name: system
      attributes: {technology: 22nm, global_cycle_seconds: 2e-10, datawidth: 8, overheads: false}
    # 80 GB/s.
    - !Component
      name: DRAM
      class: DRAM
      attributes: {type: HBM2, width: 128, shared_bandwidth: 16}
    # 256 KiB.
    - !Component
      name: GlobalBuffer
      class: SRAM
      attributes: {width: 256, depth: 8192, n_banks: 4, read_bandwidth: 64, write_bandwidth: 32}
    # Our choice: a lane for each column.
    - !Component {name: Vector, class: vector_unit, attributes: {lanes: 32}}
    - !Container {name: column, spatial: {meshX: 32}}
    - !Component
      name: Accumulator
      class: SRAM
      attributes: {datawidth: 24, width: 24, depth: 256, read_bandwidth: 1, write_bandwidth: 1}
    - !Container {name: ring, spatial: {meshY: 32}}
    - !Component {name: WeightDriver, class: storage, subclass: ring_driver, attributes: {width: 8, depth: 1}}
    # A ring, with its share of a row's laser and modulator and of a column's detector and ADC.
    - !Component
      name: MAC
      class: photonic_mac
      attributes: {rows: 32, columns: 32, scaling: conservative, formats: {int8: 1}}

# A weight is converted once, when it is written, and then holds its ring in tune.
compound_components:
  version: 0.4
  classes:
    - name: ring_driver
      attributes: {technology: 22nm, global_cycle_seconds: 2e-10, width: 8}
      subcomponents:
        - {name: latch, class: reg, attributes: {width: width}}
        - {name: dac, class: photonic_dac, attributes: {scaling: conservative}}
      actions:
        - {name: read, subcomponents: []}
        - name: write
          subcomponents:
            - {name: latch, actions: [{name: write}]}
            - {name: dac, actions: [{name: convert}]}

# Channels (C) and a filter's taps (R, S) take a wavelength each, and filters (M) lie across the columns.
architecture_constraints:
  portable: true
  targets:
    - {target: GlobalBuffer, type: bypass, keep: [Weights, Inputs], bypass: [Outputs]}
    - {target: column, type: spatial, factors: N=1 C=1 G=1 P=1 Q=1 R=1 S=1}
    - {target: Accumulator, type: bypass, keep: [Outputs], bypass: [Weights, Inputs]}
    - {target: Accumulator, type: temporal, factors: N=1 P=1 Q=1, permutation: RSC}
    - {target: ring, type: spatial, factors: N=1 M=1 P=1 Q=1}
    - {target: WeightDriver, type: bypass, keep: [Weights], bypass: [Inputs, Outputs]}
    - {target: WeightDriver, type: temporal, permutation: PQN}
