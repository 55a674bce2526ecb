variables: {rows: 2, bits: 8, technology: 45nm}
compound_components:
  version: 0.4
  classes:
    - name: banked
      attributes: {depth: must_specify, width: bits, banks: 2}
      subcomponents: [{name: "bank[1..banks]", class: SRAM, attributes: {depth: depth // banks, width: width}}]
      actions:
        - {name: read, subcomponents: [{name: "bank[1]", actions: [{name: read}]}]}
        - {name: write, subcomponents: [{name: "bank[1]", actions: [{name: write, energy_scale: 2}]}]}
architecture:
  version: 0.4
  nodes:
    - !Component {name: DRAM, class: DRAM, attributes: &word {width: bits, datawidth: bits}}
    - !Component {name: Buffer, class: storage, subclass: banked, attributes: {<<: *word, depth: 64, network: mesh}}
    - !Container {name: PE, spatial: {meshX: rows}, constraints: {spatial: {factors: [R=1], split: 1}}}
    - !Parallel
      nodes:
        - !Component {name: RF, class: regfile, attributes: {<<: *word, depth: 4}, constraints: {dataspace: {keep: [Weights]}}}
        - !Nothing {}
    - !Component {name: MAC, class: intmac, attributes: *word}
problem:
  einsum: Outputs[P] += Weights[R] * Inputs[P+R]
  instance: {P: 5, R: 3, densities: {Weights: 0.5}}
sparse_optimizations:
  targets:
    - name: Buffer
      representation_format: {data_spaces: [{name: Weights, ranks: [{format: UOP}, {format: CP}]}]}
      action_optimization: [{type: skipping, options: [{target: Inputs, condition_on: [Weights]}]}]
    - {name: MAC, compute_optimization: [{type: gating}]}
mapping:
  - {target: DRAM, type: temporal, factors: "P=5 R=1", permutation: PR}
  - {target: Buffer, type: temporal, factors: R=3}
calibration: {version: 1, levels: {DRAM: {read_pj: 3}}}
mapper: {optimization_metrics: [delay, energy]}
