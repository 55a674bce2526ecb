# Four processing elements in a row, each a register file and a multiplier, fed from DRAM.
# The prices are round numbers, so that every figure can be checked on paper.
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
