#include "arch/precision.hpp"

#include "problem/roles.hpp"
#include "support/number_format.hpp"

namespace tilebound {

Spec with_precision(Spec spec, const Precision& precision) {
    if (!precision.values && !precision.weights) return spec;
    if (spec.settings.precision || spec.settings.weight_precision)
        throw InputError("the spec has a precision already; start from the one that was loaded");
    if (precision.values) check_format(*precision.values);
    TensorFormats formats(spec.problem.tensors.size(), precision.values);
    if (precision.weights) {
        check_format(*precision.weights);
        const auto weights = std::ranges::count(spec.problem.tensors, true, &Tensor::output) > 0
                                 ? input::weights_of(spec.problem)
                                 : std::nullopt;
        if (!weights) throw InputError("a precision of the weights needs a problem with two operands and an output");
        formats[*weights] = precision.weights;
    }
    set_compute(spec, formats);
    set_widths(spec, formats);
    spec.settings.precision = precision.values;
    spec.settings.weight_precision = precision.weights;
    return spec;
}

}  // namespace tilebound
