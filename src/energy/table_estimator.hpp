// An estimator that looks a component up in a user's table.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tilebound/estimator.hpp"

namespace tilebound {

struct EstimatorRow {
    std::string class_name{};
    Attributes fixed{};  ///< The row holds for any value of the other attributes.
    std::optional<double> area_um2{};
    std::vector<PricedAction> actions{};  ///< Each holds for any arguments.
    std::string source{};
};

/// Of the rows that match, the one that fixes the most attributes answers. Names match in any letter case.
class TableEstimator final : public Estimator {
public:
    TableEstimator(std::vector<EstimatorRow> rows, std::string file) : rows_(std::move(rows)), file_(std::move(file)) {}

    [[nodiscard]] std::optional<Estimate> estimate(const EstimateQuery& query) const override;
    [[nodiscard]] std::vector<std::string> files() const override { return {file_}; }

private:
    std::vector<EstimatorRow> rows_;
    std::string file_;
};

}  // namespace tilebound
