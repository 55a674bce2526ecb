#include "input/onnx/formats.hpp"

#include <fmt/core.h>

namespace tilebound::input::nn {

std::optional<NumberFormat> format_of_type(Count type) {
    static const std::map<Count, const char*> names{
        {2, "uint8"}, {3, "int8"},   {4, "uint16"}, {5, "int16"}, {17, "fp8"},   {18, "fp8"}, {19, "fp8"},
        {20, "fp8"},  {21, "uint4"}, {22, "int4"},  {23, "fp4"},  {25, "uint2"}, {26, "int2"}};
    const auto found = names.find(type);
    return found == names.end() ? std::nullopt : std::optional(number_format(found->second));
}

NumberFormat integer_format(Count bits) {
    constexpr Count widest = 16;
    require(bits >= 1 && bits <= widest, "its weights must have 1 to 16 bits");
    return number_format(fmt::format("int{}", bits));
}

NumberFormat in_blocks(const NumberFormat& word, Count block) {
    return block > 0 && word.scale_bits == 0 ? number_format(fmt::format("{}-g{}", word.name, block)) : word;
}

NumberFormat bitsandbytes_format(bool normal, Count block) {
    constexpr double scale_bits = 32;
    require(block > 0, "block_size must be at least 1");
    NumberFormat format = number_format(normal ? "nf4" : "fp4");
    format.scale_bits = scale_bits / real(block);
    return format;
}

std::optional<NumberFormat> output_format(const OnnxNode& node) {
    constexpr Count uint8 = 2;
    const std::string& name = node.operation;
    const auto of_input = [&](std::size_t i) {
        return node.given(i) != nullptr ? node.given(i)->format : std::nullopt;
    };
    if (name == "Constant") return node.literal.format;
    if (name == "Cast") return format_of_type(node.integer("to", 0));
    if (name == "DequantizeLinear" || name == "TopK") return std::nullopt;
    if (name == "QuantizeLinear" && node.given(2) != nullptr) return of_input(2);
    if (name.ends_with("QuantizeLinear")) return format_of_type(std::max(uint8, node.integer("output_dtype", 0)));
    if (name == "QGemm") return of_input(8);
    if (name == "CastLike" || name == "QLinearWhere") return of_input(1);
    switch (node.role) {
        case OperatorKind::view:
        case OperatorKind::slice:
        case OperatorKind::gather:
        case OperatorKind::resize:
        case OperatorKind::concat:
        case OperatorKind::append:
            return of_input(0);
        default:
            const bool keeps =
                name.starts_with("QLinear") || name.ends_with("MaxPool") || name == "Relu" || name == "Clip";
            return keeps ? of_input(0) : std::nullopt;
    }
}

}  // namespace tilebound::input::nn
