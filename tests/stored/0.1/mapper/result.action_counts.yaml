# Accesses to whole blocks, and cycles of leakage, summed over instances.
action_counts:
  version: 0.4
  local:
    - name: "system.DRAM"
      action_counts:
        - {name: "read", counts: 27}
        - {name: "write", counts: 16}
    - name: "system.PE[0..3].RF"
      action_counts:
        - {name: "read", counts: 128}
        - {name: "write", counts: 84}
    - name: "system.PE[0..3].MAC"
      action_counts:
        - {name: "compute", counts: 48}
