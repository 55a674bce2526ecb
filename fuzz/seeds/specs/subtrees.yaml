architecture:
  version: 0.3
  subtree:
    - name: system
      local:
        - name: DRAM
          class: DRAM
          attributes: {width: 8, datawidth: 8}
      subtree:
        - name: PE[0..3]
          local:
            - name: RF
              class: regfile
              attributes: {width: 8, datawidth: 8, depth: 16}
            - name: MAC
              class: intmac
              attributes: {datawidth: 8}
ERT:
  version: 0.3
  tables:
    - name: system.DRAM
      actions: [{name: read, energy: 100}, {name: write, energy: 100}]
    - name: system.PE[0..3].RF
      actions: [{name: read, energy: 2}, {name: write, energy: 2}]
    - name: system.PE[0..3].MAC
      actions: [{name: compute, energy: 1}]
ART:
  version: 0.3
  tables:
    - name: system.DRAM
      area: 0
    - name: system.PE[0..3].RF
      area: 200
    - name: system.PE[0..3].MAC
      area: 300
mapping:
  - {target: DRAM, type: temporal, factors: R=3 P=4, permutation: RP}
  - {target: DRAM, type: spatial, factors: P=4 R=1, permutation: PR, split: 1}
problem:
  shape:
    name: conv1d
    dimensions: [P, R]
    data_spaces:
      - name: Weights
        projection: [[[R]]]
      - name: Inputs
        projection: [[[P], [R]]]
      - name: Outputs
        projection: [[[P]]]
        read_write: true
  instance: {P: 16, R: 3}
