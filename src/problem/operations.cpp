// Each sum, product, comparison or elementary function in an operator's definition counts as one operation. What is
// done once for a whole row, such as the root of a variance, is left out.
#include "problem/operations.hpp"

#include <sstream>
#include <string>
#include <utility>

#include "support/names.hpp"

namespace tilebound {

std::optional<double> vector_operations(std::string_view name) {
    constexpr std::pair<double, const char*> counts[] = {
        {2, "BatchNormalization Clip Hardmax LeakyRelu PRelu QLinearLeakyRelu"},
        {3, "LpNormalization QuantizeLinear RotaryEmbedding Softplus Softsign"},
        // A sigmoid is negate, exp, add and divide. An RMS norm is square, sum, normalise and scale.
        {4, "Elu HardSigmoid QLinearSigmoid RMSNormalization Sigmoid SimplifiedLayerNormalization"},
        // A softmax is maximum, subtract, exp, sum and divide. A GELU is scale, erf, add and two products.
        {5,
         "Celu DynamicQuantizeLinear Gelu HardSwish LogSoftmax MeanVarianceNormalization Mish QLinearSoftmax Selu Silu "
         "SkipSimplifiedLayerNormalization Softmax SoftmaxCrossEntropyLoss SoftmaxCrossEntropyLossInternal Swish"},
        {6, "BiasGelu BiasSoftmax LRN QuickGelu"},
        // Sum, subtract, square, sum, normalise, scale and shift.
        {7, "GroupNormalization InstanceNormalization LayerNormalization"},
        {8, "SkipLayerNormalization"},
        {9, "FastGelu"},
    };
    for (const auto& [count, names] : counts) {
        std::istringstream list(names);
        for (std::string known; list >> known;) {
            if (same_folded(known, name)) return count;
        }
    }
    return std::nullopt;
}

}  // namespace tilebound
