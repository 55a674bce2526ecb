// The interface of anything that knows the energy and area of primitive components.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tilebound/component.hpp"

namespace tilebound {

/// One primitive component, with every expression evaluated and every inherited attribute present.
struct EstimateQuery {
    std::string class_name{};
    Attributes attributes{};
    /// Those that are needed. When it is empty, the estimator gives the ones usual for the class.
    std::vector<Action> actions{};
};

struct Estimate {
    /// How closely the estimator matches the component. The highest wins: the built-in estimators
    /// give 0, and a table gives 1 more than the number of attributes that its row fixes.
    int specificity = 1;
    std::optional<double> area_um2{};
    /// Each as it was asked for. One that is left out, as the area, falls to the next estimator.
    std::vector<PricedAction> actions{};
    std::string source{};
    std::vector<std::string> warnings{};  ///< Such as a size outside the range of its data.
};

class Estimator {
public:
    virtual ~Estimator() = default;

    /// Nothing for a component that it does not know. It may throw InputError for attributes that are
    /// missing or wrong, and may be called from several threads at once.
    [[nodiscard]] virtual std::optional<Estimate> estimate(const EstimateQuery& query) const = 0;

    /// Those that its answers depend on. A sweep notices when one changes.
    [[nodiscard]] virtual std::vector<std::string> files() const { return {}; }
};

}  // namespace tilebound
