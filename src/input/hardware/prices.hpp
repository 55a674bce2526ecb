// The energy and area of components. A row of an ERT or an ART comes first, then a figure written
// among the attributes, then the estimators. Only `-D` and `vector_access_energy` come before a row.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "energy/actions.hpp"
#include "energy/panel.hpp"
#include "input/hardware/component.hpp"
#include "input/hardware/tables.hpp"
#include "tilebound/architecture.hpp"
#include "tilebound/spec.hpp"

namespace tilebound::input {

struct RowFigures {
    std::optional<double> area_um2{};
    std::optional<double> leak_pj{};
    std::string source{};
};

/// Adds its area and its leakage to `others`, unless it has neither.
void add_to_others(const std::string& name, const ComponentPrices& prices, Architecture& architecture);

class PriceSource {
public:
    /// Reads the top-level sections that bear on prices.
    PriceSource(const Fields& top, const LoadOptions& options, Reader& reader);
    PriceSource(const PriceSource&) = delete;
    PriceSource& operator=(const PriceSource&) = delete;

    /// Whether it is a dummy level for which nothing gives a price. Such a one is not to be priced.
    bool is_free(const Component& component);
    /// Each adds to `take()`. A missing energy is an error.
    void price(const Component& component);
    void price(const Component& component, Level& level);
    void price(const Component& component, Compute& compute);
    void price(const Component& component, VectorUnit& unit);
    /// Adds the area and the leakage of a component that is neither a level nor a compute unit.
    void add_other(const Component& component, Architecture& architecture);
    /// Adds a row that is no component of the files. The tables' rows of its name replace the estimates, and the
    /// `given` figures replace both. Nothing is added for a row that costs nothing.
    void add_row(const std::string& name, const RowFigures& estimates, const RowFigures& given);
    /// Prices the component unless that has been done.
    const ComponentPrices& priced(const Component& component);
    /// The energy of the query's one action, in the technology of the level whose network it is part
    /// of. `attribute` is how the user could give it instead.
    double wire_part(const Component& level, EstimateQuery query, std::string_view attribute);
    /// For tables without an architecture.
    void price_rows();

    /// Once all are priced. It reports the rows and the tables that priced nothing.
    [[nodiscard]] std::vector<ComponentPrices> take();
    [[nodiscard]] const std::vector<ComponentPrices>& so_far() const { return priced_; }
    /// Whether the built-in estimators gave all its figures.
    [[nodiscard]] bool is_built_in(const Component& component) const { return built_in_.contains(component.path); }
    /// Whether the figures are to be Accelergy's: there is an ERT or an ART, or the run is to match Timeloop.
    [[nodiscard]] bool follows_accelergy() const { return as_timeloop_ || !energies_.empty() || !areas_.empty(); }
    /// Whether the architecture is one core of many.
    [[nodiscard]] bool is_core() const { return is_core_; }
    [[nodiscard]] const expr::Scope& variables() const { return variables_; }

private:
    /// What the user gave for a component.
    struct Given {
        std::vector<PricedAction> actions{};
        std::optional<double> area_um2{};
        Field row{};        ///< Of the ERT, if it gave an action.
        Field energy_at{};  ///< The attribute, if it did.
        Field area_at{};
        bool complete = false;  ///< The actions are all that there are.
    };

    /// What a run cannot do without.
    enum class Needs { energy_and_area, area, nothing };

    void price(const Component& component, Needs needs);
    Field attribute_over(const Field& row, const Component& component, Keys keys,
                         const std::set<std::string>& left_to_class);
    Given given(const Component& component, const std::set<std::string>& left_to_class);
    energy::ComponentFigures estimate(const Component& component, bool with_actions);
    /// True if an estimate was of use.
    bool add_actions(const Component& component, const Given& known, const energy::ComponentFigures& figures,
                     ComponentPrices& prices);
    void add_estimates(const Component& component, const Given& known, Needs needs, ComponentPrices& prices);
    void report_gap(const Component& component, const energy::ComponentFigures::Gap& gap);
    void report_area_gaps(const Component& component, const Given& known, const energy::ComponentFigures& figures);
    void report_remarks(const Component& component, const std::string& owner, const energy::ComponentFigures& figures);
    double required(const Component& component, energy::ActionNames names);

    Reader& reader_;
    Table energies_;
    Table areas_;
    expr::Scope variables_;
    energy::Classes classes_;
    energy::Unfolder unfolder_;
    energy::Panel panel_;
    bool as_timeloop_;
    bool is_core_;
    bool has_defines_;
    bool chooses_components_;  ///< A `-D` sets a class or turns a component off, so a table may serve other runs.
    std::vector<ComponentPrices> priced_;
    std::vector<std::string> paths_;           ///< Of all the components so far, free ones included.
    std::vector<std::string> needing_energy_;  ///< Of those that a misspelt row may be meant for.
    std::vector<std::string> classes_used_;
    std::set<std::string> built_in_;
    std::optional<Position> last_row_;  ///< The actions of the ERT that priced the last component.
    bool last_failed_ = false;
    bool told_of_technology_ = false;
};

}  // namespace tilebound::input
