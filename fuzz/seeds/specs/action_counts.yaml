architecture:
  version: 0.3
  subtree:
    - name: system
      attributes: {technology: 22nm, datawidth: 8}
      local:
        - name: Store
          class: SRAM
          attributes: {width: 32, depth: 1024}
      subtree:
        - name: PE[0..3]
          local:
            - name: Scratch
              class: SRAM
              attributes: {width: 8, depth: 16}
            - name: MAC
              class: intmac
action_counts:
  version: 0.3
  subtree:
    - name: system
      local:
        - name: Store
          action_counts: [{name: read, counts: 100}, {name: write, counts: 10}]
      subtree:
        - name: PE[0..3]
          local:
            - name: MAC
              action_counts: [{name: compute, counts: 400}]
