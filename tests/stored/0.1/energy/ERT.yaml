# Picojoules for one action; for leak, for one instance and one cycle.
ERT:
  version: 0.4
  tables:
    - name: "system.DRAM"  # "the ERT at arch.yaml:24; 'area' at arch.yaml:33"
      actions:
        - {name: "read", energy: 100}
        - {name: "write", energy: 100}
    - name: "system.PE[0..3].RF"  # "the ERT at arch.yaml:26; 'area' at arch.yaml:35"
      actions:
        - {name: "read", energy: 2}
        - {name: "write", energy: 2}
    - name: "system.PE[0..3].MAC"  # "the ERT at arch.yaml:28; 'area' at arch.yaml:37"
      actions:
        - {name: "compute", energy: 1}
