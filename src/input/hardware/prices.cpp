#include "input/hardware/prices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "energy/builtin/builtin.hpp"
#include "input/hardware/classes.hpp"
#include "input/hardware/estimated.hpp"
#include "input/syntax/formulas.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

using energy::energy_like;
using energy::energy_of;

/// The actions that a hierarchy of levels cannot do without.
std::vector<std::string> essential_actions(Role role) {
    if (role == Role::storage) return {"read", "write"};
    if (role == Role::compute) return {"compute"};
    return {};
}

/// One number for every access or compute, or a number for each action.
std::vector<PricedAction> written_actions(Entry written, Role role, Log& log) {
    std::vector<PricedAction> actions;
    if (written.value->kind == Node::Kind::map) {
        for (const Entry& entry : written.value->entries) {
            actions.push_back({{entry.key->text}, amount(entry, log).value_or(0)});
        }
    } else if (role == Role::none) {
        mismatch(written, "a map of actions and picojoules, such as {transfer: 0.5}", log);
    } else {
        const double energy = amount(written, log).value_or(0);
        for (const std::string& name : essential_actions(role)) actions.push_back({{name}, energy});
    }
    return actions;
}

std::string origin(Entry entry) { return fmt::format("'{}' at {}", entry.key->text, entry.key->at.brief()); }

std::vector<std::string> names_of_classes(const energy::Classes& classes) {
    std::vector<std::string> names{"DRAM", "SRAM", "regfile", "intmac", "fpmac"};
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

}  // namespace

Pricer::Pricer(const Fields& top, const LoadOptions& options, Reader& reader)
    : reader_(reader),
      energies_(top.all({"ERT"}), "the ERT", "actions", reader),
      areas_(top.all({"ART"}), "the ART", "area", reader),
      variables_(read_variables(top.all({"variables"}), reader)),
      classes_(read_classes(top.all({"compound_components"}), reader)),
      unfolder_(classes_, variables_),
      panel_(options.estimators, energy::builtin_estimators()) {}

Pricer::Given Pricer::given(const Component& component, const std::set<std::string>& left_to_class) {
    const auto choose = [&](const Table& table, Field written, bool& from_table) {
        if (written && left_to_class.contains(written->key->text)) written.reset();
        const Field row = table.find(component.path);
        if (row && written) {
            reader_.warn(written->key->at, fmt::format("'{}' is ignored for {}, which has a row at {}",
                                                       written->key->text, component.name, row->key->at.brief()));
        }
        from_table = row.has_value();
        return row ? row : written;
    };
    Given known;
    known.area_at = choose(areas_, component.attributes.find({"area", "cluster_area"}), known.from_table);
    known.area_um2 = amount(known.area_at, reader_);
    known.energy_at =
        choose(energies_, component.attributes.find({"energy", "vector_access_energy"}), known.from_table);
    if (known.energy_at) {
        known.actions = known.from_table ? read_actions(*known.energy_at, reader_)
                                         : written_actions(*known.energy_at, role_of(component), reader_);
    }
    return known;
}

energy::Figures Pricer::estimate(const Component& component, bool with_actions) {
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
        energy::Figures figures = panel_.compound(bill);
        for (const std::string& name : component.required_actions) {
            if (!with_actions || index_named(definition->actions, name)) continue;
            figures.gaps.push_back({name, fmt::format("the class {} has no action '{}'", definition->name, name)});
        }
        return figures;
    }
    std::vector<std::string> required;
    if (with_actions) {
        required = component.required_actions;
        for (const std::string& name : essential_actions(role_of(component))) {
            if (std::ranges::find(required, name) == required.end()) required.push_back(name);
        }
    }
    return panel_.primitive(bill.parts.front(), required);
}

void Pricer::report_gap(const Component& component, const energy::Figures::Gap& gap) {
    if (!gap.place.file.empty()) {
        return reader_.add({Severity::error, gap.place, fmt::format("{} (in pricing {})", gap.why, component.name)});
    }
    std::vector<std::string> example = essential_actions(role_of(component));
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

bool Pricer::add_actions(const Component& component, const Given& known, const energy::Figures& figures,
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
        reader_.warn(known.energy_at->key->at, unknown_name("action", name, estimated));
    }
    const auto open = std::ranges::find_if(figures.gaps, [&](const energy::Figures::Gap& gap) {
        return gap.action.empty() ? known.actions.empty() : !energy_like(known.actions, gap.action);
    });
    last_failed_ = open != figures.gaps.end();
    if (last_failed_) report_gap(component, *open);
    return used;
}

void Pricer::add_estimates(const Component& component, const Given& known, ComponentPrices& prices) {
    const energy::Figures figures = estimate(component, !known.from_table);
    if (figures.from_plug_in) accept_plug_in_attributes(component);
    bool used = !known.from_table && add_actions(component, known, figures, prices);
    if (!known.area_um2 && figures.area_um2) {
        prices.area_um2 = *figures.area_um2 * component.area_scale;
        used = true;
    } else if (!known.area_um2 && !last_failed_) {
        reader_.warn(
            component.at,
            fmt::format("the area leaves out {}; give it the attribute 'area' or a row in an ART", component.name));
    }
    if (!used) return;
    add_source(prices, (prices.source.empty() ? "" : "the rest from ") + figures.source);
    for (const std::string& warning : figures.warnings) reader_.warn(component.at, component.name + ": " + warning);
}

void Pricer::price(const Component& component) {
    accept_estimator_attributes(component.attributes);
    std::set<std::string> read_by_class;
    if (const auto found = classes_.find(component.priced_as); found != classes_.end()) {
        read_by_class = attributes_read_by(found->second);
        component.attributes.accept(read_by_class);
    }
    const Given known = given(component, read_by_class);
    ComponentPrices prices{component.path, component.instances, known.area_um2.value_or(0), known.actions};
    last_row_ = known.from_table && known.energy_at ? std::optional(known.energy_at->key->at) : std::nullopt;
    last_failed_ = false;
    if (known.energy_at) add_source(prices, last_row_ ? "the ERT at " + last_row_->brief() : origin(*known.energy_at));
    if (known.area_at) add_source(prices, origin(*known.area_at));
    if (!known.from_table || !known.area_at) {
        if (!reader_.attempt(component.at, [&] { add_estimates(component, known, prices); })) last_failed_ = true;
    }
    const auto finite = [](const PricedAction& priced) { return std::isfinite(priced.energy_pj); };
    if (!std::isfinite(prices.area_um2) || !std::ranges::all_of(prices.actions, finite)) {
        reader_.error(component.at, fmt::format("the scales of {} make its figures infinite", component.name));
    }
    priced_.push_back(std::move(prices));
}

const ComponentPrices& Pricer::priced(const Component& component) {
    const auto done = std::ranges::find(priced_, component.path, &ComponentPrices::name);
    if (done != priced_.end()) return *done;
    price(component);
    return priced_.back();
}

double Pricer::required(const Component& component, energy::ActionNames names) {
    if (const auto energy = energy_of(priced_.back().actions, names)) return *energy;
    if (last_failed_) return 0;
    const std::string remedy = last_row_ ? fmt::format("add {{name: {}, energy: PJ}} to its actions", names.back())
                                         : fmt::format(
                                               "add that action to the class {}, or the attribute 'energy: "
                                               "{{{}: PJ}}'",
                                               component.priced_as, names.back());
    const std::vector<PricedAction>& actions = priced_.back().actions;
    const auto has = [&](energy::ActionNames some) { return energy_of(actions, some).has_value(); };
    // Accelergy names a register's one action `access`, and Timeloop takes such a row as free.
    if (last_row_ && !actions.empty() && !has(energy::read_names) && !has(energy::write_names) &&
        !has(energy::compute_names)) {
        reader_.warn(*last_row_, fmt::format("{} has no energy for '{}', which counts as 0, as in Timeloop; {}",
                                             component.name, names.back(), remedy));
        return 0;
    }
    reader_.error(last_row_.value_or(component.at),
                  fmt::format("{} has no energy for '{}'; {}", component.name, names.back(), remedy));
    return 0;
}

void Pricer::price(const Component& component, Level& level) {
    price(component);
    ComponentPrices& prices = priced_.back();
    prices.instances = level.instances;
    level.prices = {.read_pj = required(component, energy::read_names),
                    .write_pj = required(component, energy::write_names),
                    .update_pj = energy_of(prices.actions, energy::update_names),
                    .leak_pj = energy_of(prices.actions, energy::leak_names).value_or(0)};
    level.area_um2 = prices.area_um2;
}

void Pricer::price(const Component& component, Compute& compute) {
    price(component);
    ComponentPrices& prices = priced_.back();
    prices.instances = compute.instances;
    compute.compute_pj = required(component, energy::compute_names);
    compute.leak_pj = energy_of(prices.actions, energy::leak_names).value_or(0);
    compute.area_um2 = prices.area_um2;
}

double Pricer::wire_part(const Component& level, EstimateQuery query, std::string_view attribute) {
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
        const energy::Figures figures = panel_.primitive(part, {action});
        energy = energy_like(figures.actions, action);
        if (!energy) {
            throw InputError(fmt::format(
                "{}'s network has no energy: {}. Give the level the attribute '{}'", level.name,
                figures.gaps.empty() ? "nothing prices its " + query.class_name : figures.gaps.front().why, attribute));
        }
        for (const std::string& warning : figures.warnings)
            reader_.warn(level.at, level.name + "'s network: " + warning);
        const auto owner = std::ranges::find(priced_, level.path, &ComponentPrices::name);
        if (owner != priced_.end())
            add_source(*owner, fmt::format("its network's {} from {}", query.class_name, figures.source));
    });
    return energy.value_or(0);
}

void Pricer::price_rows() {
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
