#include "energy/table_estimator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/names.hpp"

namespace tilebound {
namespace {

/// One spelling for each value, so that `45 nm`, `45nm` and 45 are the same technology.
std::string spelling(const Attribute& value) {
    if (const double* number = std::get_if<double>(&value)) return fmt::format("{:.12g}", *number);
    std::string text = folded(std::get<std::string>(value));
    std::erase(text, ' ');
    if (text.ends_with("nm")) text.resize(text.size() - 2);
    return text;
}

struct Match {
    bool differs = false;
    std::optional<std::string> lacking{};  ///< An attribute that the row fixes and the component does not have.
};

Match match(const EstimatorRow& row, const EstimateQuery& query) {
    if (!same_folded(row.class_name, query.class_name)) return {.differs = true};
    Match result;
    for (const auto& fixed : row.fixed) {
        const auto given = std::ranges::find_if(
            query.attributes, [&](const auto& attribute) { return same_folded(attribute.first, fixed.first); });
        if (given == query.attributes.end()) {
            result.lacking = fixed.first;
        } else if (spelling(given->second) != spelling(fixed.second)) {
            return {.differs = true};
        }
    }
    return result;
}

Estimate estimate_from(const EstimatorRow& row, const EstimateQuery& query) {
    Estimate estimate{static_cast<int>(row.fixed.size()) + 1, row.area_um2, {}, row.source};
    if (query.actions.empty()) estimate.actions = row.actions;
    for (const Action& asked : query.actions) {
        for (const PricedAction& priced : row.actions) {
            if (same_folded(priced.action.name, asked.name)) estimate.actions.push_back({asked, priced.energy_pj});
        }
    }
    return estimate;
}

}  // namespace

std::optional<Estimate> TableEstimator::estimate(const EstimateQuery& query) const {
    const EstimatorRow* best = nullptr;
    const EstimatorRow* rival = nullptr;
    std::optional<Estimate> near_miss;
    for (const EstimatorRow& row : rows_) {
        const Match found = match(row, query);
        if (found.differs) continue;
        if (found.lacking) {
            // A misspelt column would otherwise turn the table off without a word.
            if (near_miss) continue;
            near_miss = Estimate{.warnings = {fmt::format("{} is not used, since the component has no attribute '{}'",
                                                          row.source, *found.lacking)}};
        } else if (best == nullptr || row.fixed.size() > best->fixed.size()) {
            best = &row;
            rival = nullptr;
        } else if (row.fixed.size() == best->fixed.size()) {
            rival = &row;
        }
    }
    if (best == nullptr) return near_miss;
    Estimate estimate = estimate_from(*best, query);
    if (rival != nullptr) {
        estimate.warnings.push_back(
            fmt::format("{} and {} match equally well, and the first is used", best->source, rival->source));
    }
    return estimate;
}

}  // namespace tilebound
