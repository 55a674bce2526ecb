# Accesses to whole blocks, and cycles of leakage, summed over instances.
action_counts:
  version: 0.4
  local:
    - name: "system.DRAM"
      action_counts:
        - {name: "read", counts: 36}
        - {name: "write", counts: 16}
    - name: "system.PE[0..3].RF"
      action_counts:
        - {name: "read", counts: 152}
        - {name: "write", counts: 144}
    - name: "system.PE[0..3].MAC"
      action_counts:
        - {name: "compute", counts: 48}
