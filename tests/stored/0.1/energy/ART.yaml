# Square micrometres of one instance.
ART:
  version: 0.4
  tables:
    - name: "system.DRAM"  # "the ERT at arch.yaml:24; 'area' at arch.yaml:33"
      area: 0
    - name: "system.PE[0..3].RF"  # "the ERT at arch.yaml:26; 'area' at arch.yaml:35"
      area: 200
    - name: "system.PE[0..3].MAC"  # "the ERT at arch.yaml:28; 'area' at arch.yaml:37"
      area: 300
