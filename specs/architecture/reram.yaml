# A compute-in-memory example: 16 ReRAM arrays of 128 x 128 cells, with DACs and ADCs, 32 nm
#
# It models no chip. The node, the array, its 2-bit cells, 1-bit DACs, 8-bit ADC, 100 ns step and 40 ns
# write are those of the built-in estimators, which follow ISAAC. All else is our choice.
# An 8-bit weight takes 4 cells, so an array holds 128 x 32 weights. An 8-bit input takes 8 steps,
# so a cycle, which is one product of a vector and a matrix, is 800 ns.
architecture:
  version: 0.4
  nodes:
    # The built-in overheads are fitted to digital chips.
    - !Container
      name: system
      attributes: {technology: 32nm, global_cycle_seconds: 8e-7, datawidth: 8, overheads: false}
    # 12.8 GB/s.
    - !Component
      name: DRAM
      class: DRAM
      attributes: {type: LPDDR4, width: 64, shared_bandwidth: 10240}
    # 256 KiB, with a row in each nanosecond.
    - !Component
      name: GlobalBuffer
      class: SRAM
      attributes: {width: 256, depth: 8192, n_banks: 4, shared_bandwidth: 25600}
    # Our choice: 32 lanes at 1 GHz, which take 800 turns in one of these cycles.
    - !Component {name: Vector, class: vector_unit, area_scale: 1 / 800, attributes: {lanes: 32 * 800}}
    - !Container {name: array, spatial: {meshX: 4, meshY: 4}}
    - !Component
      name: RowDrivers
      class: storage
      subclass: reram_row_drivers
      attributes: {width: 8, depth: 128, read_bandwidth: 128}
    - !Container {name: column, spatial: {meshY: 32}}
    - !Component
      name: Readout
      class: storage
      subclass: reram_readout
      attributes: {datawidth: 24, width: 24, depth: 1}
    - !Container {name: row, spatial: {meshY: 128}}
    # Writing the 128 rows, one by one, takes 6.4 cycles.
    - !Component
      name: Cells
      class: storage
      subclass: reram_cell
      attributes: {width: 8, depth: 1, cell_bits: 2, dac_resolution: 1, write_bandwidth: 0.15625}
    # Reading the cells is the multiplication, so this costs nothing more.
    - !Component {name: MAC, class: intmac, attributes: {technology: -1, formats: {int8: 1}}}

# The converters belong to the levels that they serve, so a mapping that leaves rows idle still pays
# for whole conversions.
compound_components:
  version: 0.4
  classes:
    - name: reram_row_drivers
      attributes: {technology: 32nm, global_cycle_seconds: 8e-7, width: 8, depth: 128}
      subcomponents:
        - {name: latches, class: reg, attributes: {width: width, depth: depth}}
        - {name: "dac[0..127]", class: dac, attributes: {resolution: 1}}
      actions:
        - name: read
          subcomponents:
            - {name: latches, actions: [{name: read}]}
            - {name: "dac[0]", actions: [{name: convert, energy_scale: 8}]}
        - {name: write, subcomponents: [{name: latches, actions: [{name: write}]}]}
    # A sum takes 4 columns x 8 steps of conversions. The 32 readouts of an array share one ADC.
    - name: reram_readout
      attributes: {technology: 32nm, global_cycle_seconds: 8e-7, width: 24}
      subcomponents:
        - {name: sum, class: reg, attributes: {width: width}}
        - {name: adc, class: adc, area_scale: 0.03125, attributes: {resolution: 8}}
        - {name: adder, class: intadder, area_scale: 0.03125, attributes: {width: width}}
      actions:
        - {name: read, subcomponents: [{name: sum, actions: [{name: read}]}]}
        - {name: write, subcomponents: [{name: sum, actions: [{name: write}]}]}
        - name: update
          subcomponents:
            - {name: adc, actions: [{name: convert, energy_scale: 32}]}
            - {name: adder, actions: [{name: add, energy_scale: 32}]}
            - {name: sum, actions: [{name: write}]}

# Channels (C) and a filter's taps (R, S) lie along the rows, and filters (M) across the columns.
# The arrays hold different weights, or copies that work on different rows of the output.
architecture_constraints:
  portable: true
  targets:
    - {target: GlobalBuffer, type: bypass, keep: [Inputs, Outputs], bypass: [Weights]}
    - {target: array, type: spatial, factors: P=1 R=1 S=1}
    - {target: RowDrivers, type: bypass, keep: [Inputs], bypass: [Weights, Outputs]}
    - {target: RowDrivers, type: temporal, default_max_factor: 1}
    - {target: column, type: spatial, factors: N=1 C=1 P=1 Q=1 R=1 S=1}
    - {target: Readout, type: bypass, keep: [Outputs], bypass: [Weights, Inputs]}
    - {target: Readout, type: temporal, default_max_factor: 1}
    - {target: row, type: spatial, factors: N=1 M=1 P=1 Q=1}
    - {target: Cells, type: bypass, keep: [Weights], bypass: [Inputs, Outputs]}
    - {target: Cells, type: temporal, default_max_factor: 1}
