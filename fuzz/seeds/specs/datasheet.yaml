dataflow: weight_stationary
architecture:
  version: 0.4
  nodes:
    - !Container {name: npu, attributes: {clock: 800 MHz, datawidth: 8, technology: 45nm}}
    - !Component {name: DRAM, class: DRAM, attributes: {width: 64, shared_bandwidth: 51.2 GB/s, access_latency: 100 ns,
                                                        bandwidth_efficiency: 80%, energy: 5 pJ/bit, area: 1 mm2}}
    - !Container {name: PE, spatial: {meshX: 2, meshY: 2}}
    - !Component {name: Register, class: regfile, attributes: {size: 16 B, width: 8}}
    - !Component {name: MAC, class: intmac}
