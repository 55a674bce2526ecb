# Fitted values. Name this file beside the design, whose own values they replace.
calibration:
  version: 1
  levels:
    "DRAM":
      latency: 8
