#include "problem/shape.hpp"

namespace tilebound {

std::vector<std::string> parameters(const ProblemShape& shape) {
    std::vector<std::string> names = shape.dimensions;
    names.insert(names.end(), shape.coefficients.begin(), shape.coefficients.end());
    return names;
}

Problem instantiate(const ProblemShape& shape, const std::map<std::string, Count>& values) {
    Problem problem;
    for (const std::string& name : shape.dimensions) problem.dimensions.push_back({name, values.at(name)});
    for (const ShapeTensor& written : shape.tensors) {
        Tensor& tensor = problem.tensors.emplace_back(Tensor{.name = written.name, .output = written.output});
        for (const auto& terms : written.ranks) {
            Rank& rank = tensor.ranks.emplace_back();
            for (const ShapeTerm& term : terms) {
                Count coefficient = term.factor;
                for (const std::string& name : term.coefficients) {
                    coefficient = saturating_product(coefficient, values.at(name));
                }
                rank.push_back({term.dimension, coefficient});
            }
        }
    }
    return problem;
}

}  // namespace tilebound
