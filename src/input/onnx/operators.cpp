// The table of operators, from the ONNX specification and ONNX Runtime's com.microsoft domain.
#include "input/onnx/operators.hpp"

#include <map>
#include <set>
#include <sstream>
#include <string>
#include <utility>

namespace tilebound::input::nn {
namespace {

constexpr std::pair<OperatorKind, const char*> operators[] = {
    {OperatorKind::convolution, "Conv ConvInteger ConvTranspose FusedConv QLinearConv"},
    {OperatorKind::product,
     "DynamicQuantizeMatMul Einsum FusedMatMul Gemm MatMul MatMulInteger MatMulInteger16 MatMulIntegerToFloat QGemm "
     "QLinearMatMul TransposeMatMul"},
    {OperatorKind::pointwise,
     "Abs Acos Acosh Asin Asinh Atan Atanh BatchNormalization Bernoulli BiasGelu BitwiseNot Ceil Celu Clip Cos Cosh "
     "Elu Erf Exp FastGelu Floor Gelu HardSigmoid HardSwish IsInf IsNaN LeakyRelu Log Mish Neg Not "
     "PRelu QLinearLeakyRelu QLinearSigmoid QuantizeLinear QuickGelu RandomNormalLike RandomUniformLike Reciprocal "
     "Relu "
     "Round Scale Selu Shrink Sigmoid Sign Sin Sinh Softplus Softsign Sqrt Swish Tan Tanh ThresholdedRelu Trilu"},
    {OperatorKind::broadcast,
     "Add And BiasAdd BitShift BitwiseAnd BitwiseOr BitwiseXor Div Equal Greater GreaterOrEqual Less LessOrEqual Max "
     "Mean "
     "Min Mod Mul Or Pow QLinearAdd QLinearMul QLinearWhere Sub Sum Where Xor "
     "BiasFastGeluGrad_dX BiasGeluGrad_dX DropoutGrad FastGeluGrad GeluGrad InPlaceAccumulator LeakyReluGrad "
     "QuickGeluGrad ReluGrad SigmoidGrad TanhGrad"},
    {OperatorKind::normalise,
     "BiasSoftmax CumProd CumSum DynamicQuantizeLinear GroupNormalization Hardmax InstanceNormalization LRN "
     "LayerNormalization LogSoftmax LpNormalization MeanVarianceNormalization QLinearSoftmax RMSNormalization "
     "RotaryEmbedding SimplifiedLayerNormalization SkipLayerNormalization SkipSimplifiedLayerNormalization Softmax "
     "BatchNormalizationGrad InvertibleLayerNormalizationGrad LayerNormalizationGrad LogSoftmaxGrad LogSoftmaxGrad_13 "
     "SimplifiedLayerNormalizationGrad SoftmaxGrad SoftmaxGrad_13"},
    {OperatorKind::pool, "AveragePool LpPool MaxPool QLinearAveragePool"},
    {OperatorKind::reduce,
     "ArgMax ArgMin GlobalAveragePool GlobalLpPool GlobalMaxPool QLinearGlobalAveragePool ReduceL1 ReduceL2 "
     "ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare"},
    {OperatorKind::concat, "Concat"},
    {OperatorKind::slice, "Slice Split SplitTraining"},
    {OperatorKind::gather, "Gather"},
    {OperatorKind::resize, "Expand Pad Resize Tile TopK Upsample"},
    {OperatorKind::rearrange,
     "Col2Im DepthToSpace GatherElements GatherND GridSample MaxUnpool NegativeLogLikelihoodLoss OneHot "
     "ReverseSequence Scatter ScatterElements ScatterND SoftmaxCrossEntropyLoss SpaceToDepth TensorScatter "
     "AveragePoolGrad DivGrad GatherElementsGrad GatherGrad GatherNDGrad InPlaceAccumulatorV2 MaxPoolGrad SliceGrad "
     "SoftmaxCrossEntropyGrad SoftmaxCrossEntropyLossGrad SoftmaxCrossEntropyLossInternal "
     "SoftmaxCrossEntropyLossInternalGrad"},
    {OperatorKind::view, "Cast CastLike DequantizeLinear Dropout Flatten Identity Reshape Squeeze Transpose Unsqueeze"},
    {OperatorKind::measure, "Shape Size"},
    {OperatorKind::generate, "Constant ConstantOfShape EyeLike Range"},
    {OperatorKind::control, "If Loop Scan SequenceMap"},
    {OperatorKind::compound,
     "Attention BiasSplitGelu ConcatTraining ConvGrad ConvTransposeGrad DecoderMaskedMultiHeadAttention "
     "DecoderMaskedSelfAttention DynamicQuantizeLSTM EmbedLayerNormalization FusedGemm FusedMatMulActivation GRU "
     "GatherBlockQuantized GemmFastGelu GemmFloat8 GroupNorm GroupQueryAttention LSTM MatMulBnb4 MatMulNBits MoE "
     "MultiHeadAttention NhwcConv NhwcFusedConv NhwcMaxPool QAttention QEmbedLayerNormalization QLinearConcat "
     "QLinearReduceMean QMoE RNN ReorderInput ReorderOutput SkipGroupNorm"},
};

}  // namespace

OperatorKind role_of(std::string_view domain, std::string_view operation) {
    static const auto roles = [] {
        std::map<std::string, OperatorKind, std::less<>> table;
        for (const auto& [role, names] : operators) {
            std::istringstream list(names);
            for (std::string name; list >> name;) table.emplace(name, role);
        }
        return table;
    }();
    const std::set<std::string_view> domains{"", "ai.onnx", "com.microsoft", "com.microsoft.nchwc",
                                             "com.ms.internal.nhwc"};
    if (!domains.contains(domain)) return OperatorKind::unknown;
    const auto found = roles.find(operation);
    return found == roles.end() ? OperatorKind::unknown : found->second;
}

OperatorKind plain_role_of(std::string_view operation) {
    const OperatorKind role = role_of("", operation);
    return role == OperatorKind::compound ? OperatorKind::unknown : role;
}

std::size_t second_factor(std::string_view operation) { return operation.starts_with('Q') ? 3 : 1; }

}  // namespace tilebound::input::nn
