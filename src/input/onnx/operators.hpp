// The ONNX operators that are known, by what they do.
#pragma once

#include <cstddef>
#include <string_view>

namespace tilebound::input::nn {

enum class OperatorKind {
    convolution,
    product,    ///< Gemm, MatMul and Einsum.
    pointwise,  ///< Word by word on its first input. Any others are parameters.
    broadcast,  ///< Word by word on all its inputs.
    normalise,  ///< Keeps its input's shape, but mixes words along some axes.
    pool,
    reduce,
    concat,
    slice,
    gather,
    resize,     ///< Keeps its input's axes, and changes some of their sizes.
    rearrange,  ///< Moves words in a way that no projection describes.
    view,
    measure,   ///< Reads only its input's shape.
    generate,  ///< Makes a tensor from a few numbers.
    control,
    compound,  ///< It is written out as others.
    drafted,   ///< A ready layer, from a compound one.
    append,    ///< Adds rows to a cache, in its place.
    unknown,
};

[[nodiscard]] OperatorKind role_of(std::string_view domain, std::string_view operation);

/// Of an operator that a compound one is written out with.
[[nodiscard]] OperatorKind plain_role_of(std::string_view operation);

/// Which input of a convolution or a product is its second factor.
[[nodiscard]] std::size_t second_factor(std::string_view operation);

}  // namespace tilebound::input::nn
