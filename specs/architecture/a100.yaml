# An A100-like GPU: 108 SMs of 1,024 tensor MACs, 16-bit words, 7 nm
#
# After NVIDIA's A100 with 40 GB. The sources:
#   [paper] NVIDIA, "A100 Tensor Core GPU Architecture", 2020
#   [luo]   Luo and others, "Benchmarking and Dissecting the Nvidia Hopper GPU Architecture", arXiv:2402.13499
# `tilebound gpu` and `roofline` read `gpu`. `mapper` and `network` read `architecture`.
variables:
  # [paper], at the boost clock.
  sms: 108
  clock_mhz: 1410
  dram_gbps: 1555
  dram_gib: 40
  l2_mib: 40
  l1_kib: 192
  shared_kib: 164
  l2_bytes_per_cycle: 5120  # [paper]
  # Our choices.
  mshrs: 512
  launch_us: 4
  # Fitted to measured GEMMs (docs/accuracy.md).
  sustained_clock: 0.98
  attainable_dram: 0.88
  loaded_mhz: clock_mhz * sustained_clock  # The clock of `architecture`.

gpu:
  version: 1
  name: a100
  sms: sms
  clock_mhz: clock_mhz
  sub_cores: 4  # [paper]
  # [paper]
  limits: {threads: 2048, warps: 64, blocks: 32, registers: 65536, registers_per_thread: 255, threads_per_block: 1024}
  # [paper]
  lanes: {int: 64, fp32: 64, fp64: 32, fp16: 256, bf16: 128, sfu: 16, load_store: 32}
  tensor_macs: {fp64: 64, tf32: 512, fp16: 1024, bf16: 1024, int8: 2048, int4: 4096}
  # Our choices: those of v100, and for the tensor cores about what [luo] gives for a 16 x 8 x 16 product.
  latency: {int: 4, fp32: 4, fp64: 8, fp16: 6, sfu: 14, tensor: 25}
  # The latencies are from [luo], rounded. 128 bytes a cycle are 32 banks of 4.
  l1: {kib: l1_kib, latency: 38, bytes_per_cycle: 128}
  shared: {kib: shared_kib, latency: 29, bytes_per_cycle: 128}
  l2: {kib: l2_mib * 1024, latency: 262, bytes_per_cycle: l2_bytes_per_cycle}
  dram: {kib: dram_gib * 1024 * 1024, latency: 466, gbps: dram_gbps}
  noc_bytes_per_cycle: 64  # Our choice.
  mshrs: mshrs
  scheduler: greedy-then-oldest  # Our choice.
  sustained_clock: sustained_clock
  attainable_dram: attainable_dram
  launch_us: launch_us

# An access to L2 costs that of one slice.
compound_components:
  version: 0.4
  classes:
    - name: sliced_sram
      attributes: {technology: must_specify, width: must_specify, depth: must_specify, slices: 1}
      subcomponents:
        - name: slice[1..slices]
          class: SRAM
          attributes: {technology: technology, width: width, depth: ceil(depth / slices), n_banks: 1}
      actions:
        - {name: read, subcomponents: [{name: "slice[1]", actions: [{name: read}]}]}
        - {name: write, subcomponents: [{name: "slice[1]", actions: [{name: write}]}]}

# The tensor cores at FP16. Widths, banks, slices and the shape of an SM's MACs are our choices.
architecture:
  version: 0.4
  nodes:
    - !Container
      name: device
      attributes: {technology: 7nm, global_cycle_seconds: 1e-6 / loaded_mhz, datawidth: 16}
    - !Component
      name: DRAM
      class: DRAM
      attributes:
        type: HBM2
        width: 256
        depth: dram_gib * 2 ** 25
        shared_bandwidth: dram_gbps * 500 / loaded_mhz
        bandwidth_efficiency: attainable_dram
    - !Component
      name: L2
      class: sliced_sram
      attributes: {width: 256, depth: l2_mib * 32768, slices: 80, shared_bandwidth: l2_bytes_per_cycle / 2}
    - !Container {name: SM, spatial: {meshX: sms}}
    - !Component
      name: SharedMemory
      class: SRAM
      attributes: {width: 1024, depth: shared_kib * 8, n_banks: 4, read_bandwidth: 64, write_bandwidth: 64}
    # The 256 KiB of the four sub-cores, as one.
    - !Component {name: Registers, class: SRAM, attributes: {width: 1024, depth: 2048, n_banks: 8}}
    # The fp32 lanes under `gpu`.
    - !Component {name: Vector, class: vector_unit, attributes: {lanes: 64, exponent: 8, mantissa: 24}}
    - !Container {name: dot_product, spatial: {meshX: 128}}
    - !Container {name: lane, spatial: {meshY: 8}}
    # The rates are those under `gpu`, over that of fp16. fp32 runs on the ordinary lanes. The scales of energy are
    # those of the built-in fpmac at 32 and 64 bits, and for the narrow formats those that give the rated power.
    - !Component
      name: MAC
      class: fpmac
      energy_scale: 0.67  # Set so that a large fp16 GEMM draws the 400 W that the board is rated at [paper].
      attributes:
        formats:
          fp16: 1
          bf16: 1
          int8: {rate: 2, energy_scale: 0.35}
          int4: {rate: 4, energy_scale: 0.03}
          fp32: {rate: 64 / 1024, energy_scale: 3.03}
          tf32: 0.5
          fp64: {rate: 64 / 1024, energy_scale: 9.18}

# Output stationary, as GEMM libraries are: the SMs divide the outputs, which stay in the registers
# while the operands pass through shared memory. Each dot product sums over channels (C) and taps (R, S).
architecture_constraints:
  portable: true
  targets:
    - {target: L2, type: bypass, keep: [Weights, Inputs, Outputs]}
    - {target: L2, type: temporal, factors: C=1 R=1 S=1}
    - {target: SM, type: spatial, factors: C=1 R=1 S=1}
    - {target: SharedMemory, type: bypass, keep: [Weights, Inputs], bypass: [Outputs]}
    - {target: SharedMemory, type: temporal, default_max_factor: 1}
    - {target: Registers, type: bypass, keep: [Weights, Inputs, Outputs]}
    - {target: Registers, type: temporal, permutation: RSCPQNM}
    - {target: dot_product, type: spatial, factors: C=1 P=1 R=1 S=1}
    - {target: lane, type: spatial, factors: N=1 G=1 M=1 P=1 Q=1}
