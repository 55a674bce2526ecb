#include "input/hardware/prices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "energy/builtin/builtin.hpp"
#include "input/hardware/attributes.hpp"
#include "input/hardware/classes.hpp"
#include "input/hardware/estimated.hpp"
#include "input/hardware/price_checks.hpp"
#include "input/hardware/wire_classes.hpp"
#include "input/hardware/written_energy.hpp"
#include "input/syntax/formulas.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

using energy::energy_like;
using energy::energy_of;

std::string origin(Entry entry) { return fmt::format("'{}' at {}", entry.key->text, entry.key->at.brief()); }

std::vector<std::string> names_of_classes(const energy::Classes& classes) {
    std::vector<std::string> names{"DRAM", "SRAM", "regfile", "intmac", "fpmac", "vector_unit"};
    for (const auto& definition : classes) names.push_back(definition.first);
    return names;
}

std::vector<std::string> action_names(const std::vector<PricedAction>& actions) {
    std::set<std::string> names;
    for (const PricedAction& priced : actions) names.insert(priced.action.name);
    return {names.begin(), names.end()};
}

Count instances_in(std::string_view path) {
    Count instances = 1;
    for (std::size_t open = path.find('['); open != std::string_view::npos; open = path.find('[', open + 1)) {
        const std::string_view range = path.substr(open + 1, path.find(']', open) - open - 1);
        const std::size_t dots = range.find("..");
        if (dots == std::string_view::npos) continue;
        const Count first = parse_integer(range.substr(0, dots)).value_or(-1);
        const Count last = parse_integer(range.substr(dots + 2)).value_or(-1);
        if (first < 0 || last < first) return 0;
        instances = saturating_product(instances, saturating_sum(last - first, 1));
    }
    return instances;
}

void add_source(ComponentPrices& prices, const std::string& source) {
    if (!source.empty()) prices.source += (prices.source.empty() ? "" : "; ") + source;
}

bool chooses_components(const LoadOptions& options) {
    return std::ranges::any_of(options.defines, [](const auto& define) {
        const std::string key = folded(define.first);
        return key.ends_with("class") || key.ends_with(".enabled");
    });
}

bool assumes_technology(const std::string& warning) { return warning.ends_with(energy::default_technology_warning); }

}  // namespace

void add_to_others(const std::string& name, const ComponentPrices& prices, Architecture& architecture) {
    const double leak_pj = energy_of(prices.actions, energy::leak_names).value_or(0);
    if (prices.area_um2 > 0 || leak_pj > 0)
        architecture.others.push_back(
            {name, prices.area_um2 * real(prices.instances), leak_pj * real(prices.instances)});
}

PriceSource::PriceSource(const Fields& top, const LoadOptions& options, Reader& reader)
    : reader_(reader),
      energies_(top.all({"ERT"}), "the ERT", "actions", reader),
      areas_(top.all({"ART"}), "the ART", "area", reader),
      variables_(read_variables(top.all({"variables"}), reader)),
      classes_(read_classes(top.all({"compound_components"}), reader)),
      unfolder_(classes_, variables_),
      panel_(options.estimators, energy::builtin_estimators()),
      as_timeloop_(options.timeloop_prices),
      is_core_(!top.all({"chip"}).empty()),
      has_defines_(!options.defines.empty()),
      chooses_components_(chooses_components(options)) {}

/// The attribute, unless the row beats it. In Timeloop a row beats all but a level's `vector_access_energy`.
Field PriceSource::attribute_over(const Field& row, const Component& component, Keys keys,
                                  const std::set<std::string>& left_to_class) {
    const Field written = component.attributes.find(keys);
    if (!written || left_to_class.contains(written->key->text)) return std::nullopt;
    if (!row || reader_.defines().sets(*written)) return written;
    if (same_folded(written->key->text, "vector_access_energy") && role_of(component) == Role::storage) return written;
    reader_.warn(written->key->at, fmt::format("the row at {} replaces '{}' for {}", row->key->at.brief(),
                                               written->key->text, component.name));
    return std::nullopt;
}

PriceSource::Given PriceSource::given(const Component& component, const std::set<std::string>& left_to_class) {
    Given known;
    const Field area_row = areas_.find(component.path);
    known.area_at = attribute_over(area_row, component, {"area", "cluster_area"}, left_to_class);
    if (!known.area_at) known.area_at = area_row;
    known.area_um2 = amount(known.area_at, reader_);

    const Field row = energies_.find(component.path);
    known.complete = row.has_value();
    known.energy_at = attribute_over(row, component, {"energy", "vector_access_energy"}, left_to_class);
    if (known.energy_at) {
        known.actions = written_actions(*known.energy_at, component, reader_);
        // Timeloop then takes nothing from Accelergy, not even the leakage.
        if (as_timeloop_ && same_folded(known.energy_at->key->text, "vector_access_energy")) {
            known.complete = true;
            return known;
        }
    }
    if (!row) return known;
    const std::vector<PricedAction> written = known.actions;
    for (PricedAction& priced : read_actions(*row, reader_)) {
        if (!energy_like(written, priced.action.name)) known.actions.push_back(std::move(priced));
    }
    if (!known.energy_at || known.actions.size() > written.size()) known.row = row;
    return known;
}

energy::ComponentFigures PriceSource::estimate(const Component& component, bool with_actions) {
    if (holds_nothing(component)) {
        return {.actions = {{{"read"}, 0}, {{"write"}, 0}}, .area_um2 = 0, .source = "its size of 0, which is free"};
    }
    const auto compound = classes_.find(component.priced_as);
    const energy::CompoundClass* definition = compound == classes_.end() ? nullptr : &compound->second;
    energy::Bill bill;
    try {
        bill =
            unfolder_.unfold(component.priced_as, estimator_attributes(component, definition, reader_), with_actions);
    } catch (const InputError& error) {
        const Diagnostic& fault = error.diagnostics().front();
        return {.gaps = {{"", fault.message, fault.place}}};
    }
    if (definition != nullptr) {
        energy::ComponentFigures figures = panel_.compound(bill);
        for (const std::string& name : component.required_actions) {
            if (!with_actions || index_named(definition->actions, name) || energy_like(figures.actions, name)) continue;
            figures.gaps.push_back({name, fmt::format("the class {} has no action '{}'", definition->name, name)});
        }
        return figures;
    }
    std::vector<std::string> required;
    if (with_actions) {
        required = component.required_actions;
        for (const std::string& name : essential_actions(component)) {
            if (std::ranges::find(required, name) == required.end()) required.push_back(name);
        }
    }
    return panel_.primitive(bill.parts.front(), required);
}

void PriceSource::report_gap(const Component& component, const energy::ComponentFigures::Gap& gap) {
    if (!gap.place.file.empty()) {
        return reader_.add({Severity::error, gap.place, fmt::format("{} (in pricing {})", gap.why, component.name)});
    }
    std::vector<std::string> example = essential_actions(component);
    if (!gap.action.empty() && std::ranges::find(example, gap.action) == example.end()) example = {gap.action};
    if (example.empty()) example = {"ACTION"};
    std::string hint;
    if (const auto row = energies_.nearest(component.name)) hint = fmt::format(" (the ERT has '{}')", *row);
    if (const auto near = nearest_name(component.priced_as, names_of_classes(classes_));
        near && *near != component.priced_as) {
        hint += fmt::format(" (did you mean the class '{}'?)", *near);
    }
    reader_.error(component.at,
                  fmt::format("{} has no energy: {}{}. Supply its picojoules with the attribute 'energy: {{{}: PJ}}', "
                              "a row of an ERT, a class under 'compound_components', or a plug-in",
                              component.name, gap.why, hint, joined(example, ": PJ, ")));
}

bool PriceSource::add_actions(const Component& component, const Given& known, const energy::ComponentFigures& figures,
                              ComponentPrices& prices) {
    const std::vector<std::string> written = action_names(known.actions);
    bool used = false;
    for (const auto& [action, energy_pj] : figures.actions) {
        if (index_spelt(written, action.name)) continue;
        const auto same = energy_like(known.actions, action.name);
        prices.actions.push_back({action, same.value_or(energy_pj * component.energy_scale)});
        used = used || !same;
    }
    const std::vector<std::string> estimated = action_names(figures.actions);
    for (const std::string& name : written) {
        if (!known.energy_at || energy_like(figures.actions, name) || !nearest_name(name, estimated)) continue;
        reader_.mistake(known.energy_at->key->at, unknown_name("action", name, estimated));
    }
    return used;
}

void PriceSource::report_area_gaps(const Component& component, const Given& known,
                                   const energy::ComponentFigures& figures) {
    // Prices that are given without an ART are those of a study of energy alone.
    const bool energy_alone = (known.complete || known.energy_at || figures.from_plug_in) && areas_.empty();
    std::vector<std::string> causes = figures.area_gaps;
    if (causes.empty() && !figures.area_um2 && !figures.gaps.empty()) causes.push_back(figures.gaps.front().why);
    if (causes.empty()) return;
    if (energy_alone && !figures.no_row) {
        return reader_.warn(component.at, fmt::format("the area leaves out {}{}; give it the attribute 'area' or a row "
                                                      "in an ART",
                                                      figures.area_um2 ? "a part of " : "", component.name));
    }
    reader_.mistake(component.at, fmt::format("{} has no area: {}. Give it the attribute 'area', which may be 0, or a "
                                              "row in an ART",
                                              component.name, causes.front()));
}

void PriceSource::report_remarks(const Component& component, const std::string& owner,
                                 const energy::ComponentFigures& figures) {
    for (const std::string& warning : figures.warnings) {
        if (!assumes_technology(warning)) {
            reader_.warn(component.at, owner + ": " + warning);
        } else if (!std::exchange(told_of_technology_, true)) {
            reader_.warn(component.at, fmt::format("{}: {}, as is any other component without one", owner,
                                                   energy::default_technology_warning));
            refuse_misspelt_variable("technology", variables_, component.at, reader_);
        }
    }
}

void PriceSource::add_estimates(const Component& component, const Given& known, Needs needs, ComponentPrices& prices) {
    const energy::ComponentFigures figures = estimate(component, !known.complete);
    if (figures.from_program) accept_program_attributes(component);
    if (figures.from_plug_in || figures.no_row) {
        std::vector<std::string> names;
        for (const auto& attribute : component.values) names.push_back(attribute.first);
        component.attributes.accept(panel_.tables().columns_among(names));
    }
    // Energies that the user gave are not topped up with the leakage of a node that nobody chose.
    const auto is_given = [&](const std::string& name) { return energy_like(known.actions, name).has_value(); };
    const bool enough =
        known.complete || (known.energy_at && std::ranges::any_of(figures.warnings, assumes_technology) &&
                           std::ranges::all_of(essential_actions(component), is_given));
    bool used = !enough && add_actions(component, known, figures, prices);
    if (!enough && needs == Needs::energy_and_area) {
        const auto open = std::ranges::find_if(figures.gaps, [&](const energy::ComponentFigures::Gap& gap) {
            return gap.action.empty() ? known.actions.empty() : !is_given(gap.action);
        });
        last_failed_ = open != figures.gaps.end();
        if (last_failed_) report_gap(component, *open);
        for (const std::string& mistake : figures.mistakes)
            reader_.mistake(component.at, component.name + ": " + mistake);
    }
    if (!known.area_um2) {
        prices.area_um2 = figures.area_um2.value_or(0) * component.area_scale;
        used = used || figures.area_um2.has_value();
        if (!last_failed_ && needs != Needs::nothing) report_area_gaps(component, known, figures);
    }
    if (!used) return;
    if (known.actions.empty() && !known.area_at && !figures.from_plug_in) built_in_.insert(component.path);
    component.attributes.go_to_estimators();
    add_source(prices, (prices.source.empty() ? "" : "the rest from ") + figures.source);
    report_remarks(component, component.name, figures);
}

void PriceSource::price(const Component& component) { price(component, Needs::energy_and_area); }

void PriceSource::price(const Component& component, Needs needs) {
    paths_.push_back(component.path);
    if (needs == Needs::energy_and_area) needing_energy_.push_back(component.path);
    add_once(classes_used_, component.priced_as);
    accept_estimator_attributes(component.attributes);
    std::set<std::string> read_by_class;
    const auto compound = classes_.find(component.priced_as);
    if (compound != classes_.end()) {
        read_by_class = attributes_read_by(compound->second);
        component.attributes.accept(read_by_class);
    }
    warn_of_inert_scales(component, read_by_class, reader_);
    const Given known = given(component, read_by_class);
    ComponentPrices prices{component.path, component.instances, known.area_um2.value_or(0), known.actions};
    last_row_ = known.row ? std::optional(known.row->key->at) : std::nullopt;
    last_failed_ = false;
    if (known.energy_at) add_source(prices, origin(*known.energy_at));
    if (last_row_) add_source(prices, "the ERT at " + last_row_->brief());
    if (known.area_at) add_source(prices, origin(*known.area_at));
    if (!known.complete || !known.area_at) {
        if (!reader_.attempt(component.at, [&] { add_estimates(component, known, needs, prices); }))
            last_failed_ = true;
    }
    if (!last_failed_ && (last_row_ || compound != classes_.end()))
        report_misspelt_actions(component, prices.actions, last_row_.value_or(component.at), reader_);
    if (has_defines_) {
        warn_of_fixed_prices(component, known.energy_at ? known.energy_at : known.row,
                             known.area_um2 > 0.0 ? known.area_at : std::nullopt, reader_);
    }
    const auto finite = [](const PricedAction& priced) { return std::isfinite(priced.energy_pj); };
    if (!std::isfinite(prices.area_um2) || !std::ranges::all_of(prices.actions, finite)) {
        reader_.error(component.at, fmt::format("the scales of {} make its figures infinite", component.name));
    }
    priced_.push_back(std::move(prices));
}

bool PriceSource::is_free(const Component& component) {
    if (!is_dummy(component) || !same_folded(component.priced_as, component.class_name)) return false;
    if (!component.implied &&
        (classes_.contains(component.priced_as) ||
         !component.attributes.all({"energy", "vector_access_energy", "area", "cluster_area"}).empty()))
        return false;
    const Field row = energies_.find(component.path);
    const auto costs = [](const PricedAction& priced) { return priced.energy_pj > 0; };
    if (row && std::ranges::any_of(read_actions(*row, reader_), costs)) return false;
    if (amount(areas_.find(component.path), reader_) > 0.0) return false;
    paths_.push_back(component.path);
    return true;
}

void PriceSource::add_other(const Component& component, Architecture& architecture) {
    accept_model_attributes(component.attributes);
    if (std::ranges::count(priced_, component.path, &ComponentPrices::name) == 0) {
        // Timeloop's networks are priced by their attributes, and most have no area of their own.
        price(component, is_network(component) ? Needs::nothing : Needs::area);
        if (priced_.back().source.empty()) return priced_.pop_back();
    }
    ComponentPrices& prices = *std::ranges::find(priced_, component.path, &ComponentPrices::name);
    prices.instances = integer_from(1, component.attributes.find({"instances"}), reader_).value_or(component.instances);
    add_to_others(component.name, prices, architecture);
}

void PriceSource::add_row(const std::string& name, const RowFigures& estimates, const RowFigures& given) {
    paths_.push_back(name);
    RowFigures listed;
    if (const Field area = areas_.find(name)) listed = {amount(area, reader_), std::nullopt, origin(*area)};
    if (const Field row = energies_.find(name)) {
        listed.leak_pj = energy_of(read_actions(*row, reader_), energy::leak_names);
        listed.source = "the ERT at " + row->key->at.brief();
    }
    ComponentPrices prices{name};
    const auto first = [&](std::optional<double> RowFigures::*figure) {
        for (const RowFigures* row : {&given, &std::as_const(listed), &estimates}) {
            if (!(row->*figure)) continue;
            if (prices.source != row->source) add_source(prices, row->source);
            return (row->*figure).value_or(0);
        }
        return 0.0;
    };
    prices.area_um2 = first(&RowFigures::area_um2);
    const double leak_pj = first(&RowFigures::leak_pj);
    prices.actions = {{{"leak"}, leak_pj}};
    if (prices.area_um2 > 0 || leak_pj > 0) priced_.push_back(std::move(prices));
}

std::vector<ComponentPrices> PriceSource::take() {
    if (!needing_energy_.empty()) {
        if (reader_.errors() == 0) {
            energies_.report_unused(paths_, needing_energy_);
            areas_.report_unused(paths_, needing_energy_);
        }
        reader_.add(panel_.tables().faults(classes_used_, chooses_components_ || reader_.errors() > 0));
    }
    return std::move(priced_);
}

const ComponentPrices& PriceSource::priced(const Component& component) {
    const auto done = std::ranges::find(priced_, component.path, &ComponentPrices::name);
    if (done != priced_.end()) return *done;
    price(component);
    return priced_.back();
}

double PriceSource::required(const Component& component, energy::ActionNames names) {
    const std::vector<PricedAction>& actions = priced_.back().actions;
    if (const auto energy = energy_of(actions, names)) return *energy;
    if (last_failed_) return 0;
    const Position at = last_row_.value_or(component.at);
    const std::string lack = fmt::format("{} has no energy for '{}'", component.name, names.back());
    const std::string remedy =
        last_row_ ? fmt::format("add {{name: {}, energy: PJ}} to its actions", names.back())
                  : fmt::format("add that action to the class {}, or the attribute 'energy: {{{}: PJ}}'",
                                component.priced_as, names.back());
    const PricedAction* other = energy::substitute(actions);
    if (other == nullptr) {
        reader_.mistake(at, fmt::format("{}; {}", lack, remedy));
        return 0;
    }
    if (as_timeloop_) {
        reader_.warn(at, fmt::format("{}, which is 0 in Timeloop's counting; {}", lack, remedy));
        return 0;
    }
    if (!same_folded(other->action.name, "access"))
        reader_.warn(at, fmt::format("{}, so its '{}' serves; {}", lack, other->action.name, remedy));
    return other->energy_pj;
}

void PriceSource::price(const Component& component, Level& level) {
    price(component);
    ComponentPrices& prices = priced_.back();
    prices.instances = level.instances;
    level.prices = {.read_pj = required(component, energy::read_names),
                    .write_pj = required(component, energy::write_names),
                    .update_pj = energy_of(prices.actions, energy::update_names),
                    .leak_pj = energy_of(prices.actions, energy::leak_names).value_or(0)};
    level.area_um2 = prices.area_um2;
}

void PriceSource::price(const Component& component, Compute& compute) {
    price(component);
    ComponentPrices& prices = priced_.back();
    prices.instances = compute.instances;
    compute.compute_pj = required(component, energy::compute_names);
    compute.leak_pj = energy_of(prices.actions, energy::leak_names).value_or(0);
    compute.area_um2 = prices.area_um2;
}

void PriceSource::price(const Component& component, VectorUnit& unit) {
    price(component);
    unit.operation_pj = required(component, energy::compute_names);
}

double PriceSource::wire_part(const Component& level, EstimateQuery query, std::string_view attribute) {
    const std::string action = query.actions.front().name;
    std::optional<double> energy;
    reader_.attempt(level.at, [&] {
        expr::Bindings inherited;
        for (const auto& [key, value] : level.values) {
            if (same_folded(key, "technology") || same_folded(key, "voltage") ||
                same_folded(key, "global_cycle_seconds"))
                inherited.emplace(key, value);
        }
        energy::Bill::Part part = unfolder_.unfold(query.class_name, inherited, false).parts.front();
        for (auto& [key, value] : query.attributes) part.query.attributes[key] = std::move(value);
        const energy::ComponentFigures figures = panel_.primitive(part, {action});
        energy = energy_like(figures.actions, action);
        if (!energy) {
            throw InputError(fmt::format(
                "{}'s network has no energy: {}. Give the level the attribute '{}'", level.name,
                figures.gaps.empty() ? "nothing prices its " + query.class_name : figures.gaps.front().why, attribute));
        }
        report_remarks(level, level.name + "'s network", figures);
        const auto owner = std::ranges::find(priced_, level.path, &ComponentPrices::name);
        if (owner != priced_.end())
            add_source(*owner, fmt::format("its network's {} from {}", query.class_name, figures.source));
    });
    return energy.value_or(0);
}

void PriceSource::price_rows() {
    std::vector<std::string> paths = energies_.paths();
    for (const std::string& path : areas_.paths()) {
        if (!energies_.find(path)) paths.push_back(path);
    }
    for (const std::string& path : paths) {
        ComponentPrices& prices = priced_.emplace_back(ComponentPrices{path, instances_in(path)});
        const Field actions = energies_.find(path);
        if (actions) {
            prices.actions = read_actions(*actions, reader_);
            add_source(prices, "the ERT at " + actions->key->at.brief());
        }
        if (const Field area = areas_.find(path)) {
            prices.area_um2 = amount(area, reader_).value_or(0);
            add_source(prices, origin(*area));
        }
        if (prices.instances == 0) {
            reader_.error(actions ? actions->key->at : Position{},
                          fmt::format("in {}, a range must be two whole numbers in rising order", quote(path)));
        }
    }
}

}  // namespace tilebound::input
