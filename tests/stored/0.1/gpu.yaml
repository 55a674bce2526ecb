variables:
  sms: 80
  clock_mhz: 1530
  dram_gbps: 900
  dram_gib: 32
  l2_mib: 6
  l1_kib: 128
  shared_kib: 96
  l2_bytes_per_cycle: 2048
  mshrs: 512
  sustained_clock: 0.97
  attainable_dram: 0.78
  launch_us: 12.5
gpu:
  version: 1
  name: v100
  sms: sms
  clock_mhz: clock_mhz
  sub_cores: 4
  limits: {threads: 2048, warps: 64, blocks: 32, registers: 65536, registers_per_thread: 255, threads_per_block: 1024}
  lanes: {int: 64, fp32: 64, fp64: 32, fp16: 128, sfu: 16, load_store: 32}
  tensor_macs: {fp16: 512}
  latency: {int: 4, fp32: 4, fp64: 8, fp16: 6, sfu: 14, tensor: 32}
  l1: {kib: l1_kib, latency: 28, bytes_per_cycle: 128}
  shared: {kib: shared_kib, latency: 19, bytes_per_cycle: 128}
  l2: {kib: l2_mib * 1024, latency: 193, bytes_per_cycle: l2_bytes_per_cycle}
  dram: {kib: dram_gib * 1024 * 1024, latency: 375, gbps: dram_gbps}
  noc_bytes_per_cycle: 64
  mshrs: mshrs
  scheduler: greedy-then-oldest
  sustained_clock: sustained_clock
  attainable_dram: attainable_dram
  launch_us: launch_us
