// The energy and area of components. A row of an ERT or an ART comes first, then a figure written
// among the attributes, then the estimators.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "energy/actions.hpp"
#include "energy/panel.hpp"
#include "input/hardware/component.hpp"
#include "input/hardware/tables.hpp"
#include "tilebound/architecture.hpp"
#include "tilebound/spec.hpp"

namespace tilebound::input {

class Pricer {
public:
    /// Reads the top-level sections that bear on prices.
    Pricer(const Fields& top, const LoadOptions& options, Reader& reader);
    Pricer(const Pricer&) = delete;
    Pricer& operator=(const Pricer&) = delete;

    /// Each adds to `take()`. A missing energy is an error, and a missing area a warning.
    void price(const Component& component);
    void price(const Component& component, Level& level);
    void price(const Component& component, Compute& compute);
    /// Prices the component unless that has been done.
    const ComponentPrices& priced(const Component& component);
    /// The energy of the query's one action, in the technology of the level whose network it is part
    /// of. `attribute` is how the user could give it instead.
    double wire_part(const Component& level, EstimateQuery query, std::string_view attribute);
    /// For tables without an architecture.
    void price_rows();

    [[nodiscard]] std::vector<ComponentPrices> take() { return std::move(priced_); }
    [[nodiscard]] const expr::Scope& variables() const { return variables_; }

private:
    /// What the user gave for a component.
    struct Given {
        std::vector<PricedAction> actions{};
        std::optional<double> area_um2{};
        Field energy_at{};
        Field area_at{};
        bool from_table = false;  ///< Then the actions are all that there are.
    };

    Given given(const Component& component, const std::set<std::string>& left_to_class);
    energy::Figures estimate(const Component& component, bool with_actions);
    /// True if an estimate was of use.
    bool add_actions(const Component& component, const Given& known, const energy::Figures& figures,
                     ComponentPrices& prices);
    void add_estimates(const Component& component, const Given& known, ComponentPrices& prices);
    void report_gap(const Component& component, const energy::Figures::Gap& gap);
    double required(const Component& component, energy::ActionNames names);

    Reader& reader_;
    Table energies_;
    Table areas_;
    expr::Scope variables_;
    energy::Classes classes_;
    energy::Unfolder unfolder_;
    energy::Panel panel_;
    std::vector<ComponentPrices> priced_;
    std::optional<Position> last_row_;  ///< The actions of the ERT that priced the last component.
    bool last_failed_ = false;
};

}  // namespace tilebound::input
