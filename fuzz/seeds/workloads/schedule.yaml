network_mapping:
  version: 1
  resident:
    - decode.block_input
    - decode.attention_norm
    - decode.q_proj
    - decode.context
    - decode.attention_add
    - decode.ffn_norm
    - decode.activation
    - decode.final_norm
  tiled:
    - first: decode.scores
      last: decode.context
      level: SRAM
      loops:
        - {dimension: G, step: 1}
      held: {decode.k_cache: 1, decode.v_cache: 1}
    - first: decode.o_proj
      last: decode.attention_add
      level: SRAM
      loops:
        - {dimension: C, step: 256}
      held: {decode.o_proj.weight: 1}
    - first: decode.gate_proj
      last: decode.activation
      level: SRAM
      loops:
        - {dimension: C, step: 768}
      held: {decode.gate_proj.weight: 1, decode.up_proj.weight: 1}
