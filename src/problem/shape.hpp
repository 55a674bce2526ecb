// A problem before its sizes and named coefficients have values.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/count.hpp"
#include "tilebound/problem.hpp"

namespace tilebound {

inline constexpr std::size_t max_coefficients = 256;

/// `factor * coefficients... * dimension`.
struct ShapeTerm {
    std::string dimension{};
    Count factor = 1;
    std::vector<std::string> coefficients{};
};

struct ShapeTensor {
    std::string name{};
    std::vector<std::vector<ShapeTerm>> ranks{};
    bool output = false;
};

struct ProblemShape {
    std::vector<std::string> dimensions{};
    std::vector<std::string> coefficients{};
    std::vector<ShapeTensor> tensors{};
};

/// The dimensions and then the coefficients: all that needs a value.
[[nodiscard]] std::vector<std::string> parameters(const ProblemShape& shape);

/// `values` holds each parameter. The result is not yet validated.
[[nodiscard]] Problem instantiate(const ProblemShape& shape, const std::map<std::string, Count>& values);

/// Throws InputError, whose place has the column within the formula.
[[nodiscard]] ProblemShape einsum_shape(std::string_view formula);

}  // namespace tilebound
