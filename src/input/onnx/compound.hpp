// The operators that stand for several layers, or for a plain one in another layout.
#pragma once

#include "input/onnx/rewriter.hpp"

namespace tilebound::input::nn {

[[nodiscard]] bool is_compound(const OnnxNode& node);

void rewrite(Rewriter& out);

// The kinds that have files of their own.
void rewrite_attention(Rewriter& out);
void rewrite_recurrence(Rewriter& out);
void rewrite_mixture(Rewriter& out);

}  // namespace tilebound::input::nn
