petri:
  version: 1
  constants: {width: 16}
  places:
    requests: {fields: [bytes], tokens: [64, {bytes: 32}, [128]]}
    buffer: {fields: [bytes], capacity: 2}
    lock: {tokens: 1, resource: true}
    never: {}
  transitions:
    fetch:
      inputs: [{place: requests, guard: "bytes in (32, 64) or len(requests) > 0"}, lock, {place: never, inhibitor: true}]
      outputs: [{place: buffer, from: requests}, {place: lock, count: 1}]
      delay: 20 + bytes // width if bytes << 1 else min(2 ** 3, -1 % 5)
      interval: bytes // width
    use: {inputs: [{place: buffer, weight: 1, threshold: 1}], delay: buffer.bytes}
