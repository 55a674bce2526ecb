// What a SASS opcode asks of an SM.
#pragma once

#include <optional>
#include <string_view>

#include "gpu/trace.hpp"

namespace tilebound::input {

struct Opcode {
    gpu::Op op = gpu::Op::integer;
    int flops = 0;  ///< For each active thread.
    GpuPrecision precision = GpuPrecision::fp16;
    int width = 0;         ///< Bytes for each thread, where the opcode states them.
    bool generic = false;  ///< Its address tells whether it goes to shared memory.
};

/// Of an opcode with its modifiers, such as `LDG.E.128`. Nothing for an unknown one. Throws InputError, without a
/// place, for one that the model cannot take.
[[nodiscard]] std::optional<Opcode> classify_opcode(std::string_view text);

}  // namespace tilebound::input
