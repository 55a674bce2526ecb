#include "input/hardware/component_list.hpp"

#include <fmt/core.h>

#include <utility>

#include "input/syntax/formulas.hpp"
#include "input/syntax/quantities.hpp"

namespace tilebound::input {
namespace {

constexpr std::size_t max_components = 4096;
constexpr std::size_t max_values = 250'000;

}  // namespace

Context ComponentList::root(const expr::Scope& variables) {
    return {"", "", 1, reader_.open({}, {}), {{}, &variables}};
}

Context ComponentList::enter(const Field& name, const Field& attributes, const Context& outer) {
    std::set<std::string> used;
    Evaluated own = evaluated(entries(attributes, reader_), outer.scope, used, reader_);
    // An empty value is how the front end writes an attribute that is not given.
    std::erase_if(own.entries, [](Entry entry) { return entry.value->kind == Node::Kind::null; });
    settle_units(own, true, reader_);
    own.values.insert(outer.scope.names.begin(), outer.scope.names.end());
    values_ += own.values.size();
    ++contexts_;
    const RangedName called = ranged_name(name, reader_);
    const Position at = attributes ? attributes->key->at : Position{};
    Context context{
        called.name,
        outer.path + (outer.path.empty() || called.name.empty() ? "" : ".") + called.name,
        outer.instances,
        own.entries.empty() ? outer.attributes : reader_.open(std::move(own.entries), at).inheriting(outer.attributes),
        {std::move(own.values), outer.scope.outer}};
    if (const auto& range = called.range) {
        range->gather_names(used);
        reader_.attempt({}, [&] {
            const expr::Range::Bounds bounds = range->bounds(context.scope);
            context.path += fmt::format("[{}..{}]", bounds.first, bounds.last);
            context.instances = saturating_product(context.instances, bounds.size());
        });
    }
    // The front end copies the variables into the outermost subtree, where nothing need read them.
    if (outer.path.empty() && called.name.ends_with("top_level") && context.scope.names.contains("version"))
        context.attributes.select([](Entry /*variable*/) { return true; });
    // The front end's processors keep their own notes under such names.
    for (const auto& attribute : context.scope.names) {
        if (attribute.first.starts_with('_')) used.insert(attribute.first);
    }
    context.attributes.accept(used);
    return context;
}

double ComponentList::scale(const Field& field, const Context& context) {
    double result = 1;
    if (!field || field->value->kind == Node::Kind::null) return result;
    const expr::Formula factor = formula(*field->value);
    std::set<std::string> used;
    factor.gather_names(used);
    context.attributes.accept(used);
    reader_.attempt({}, [&] { result = factor.amount(context.scope); });
    return result;
}

Component* ComponentList::add(const Fields& fields, const Field& name_field, const Context& context) {
    Field subclass = fields.find({"subclass"});
    if (subclass && is_neutral(*subclass->value)) subclass.reset();
    const Field role = subclass && !fields.given({"class"}) ? subclass : fields.require({"class"}, "this component");
    const auto class_name = name(role, reader_);
    const auto priced_as = subclass ? name(subclass, reader_) : class_name;
    const double energy_scale = scale(fields.find({"energy_scale"}), context);
    const double area_scale = scale(fields.find({"area_scale", "area_share"}), context);
    std::vector<std::string> required;
    for (const Entry& action : one_or_list(fields.find({"required_actions"}), reader_)) {
        if (auto called = name(action, reader_)) required.push_back(std::move(*called));
    }
    if (!name_field || !class_name || !priced_as) return nullptr;
    Component& component = add(*class_name, name_field->value->at, context);
    component.priced_as = *priced_as;
    component.energy_scale = energy_scale;
    component.area_scale = area_scale;
    component.required_actions = std::move(required);
    return &component;
}

Component& ComponentList::add(const std::string& class_name, Position at, const Context& context) {
    if (context.instances == max_count) reader_.error(at, "the instances are beyond the limit of 2^63");
    return components_.emplace_back(Component{context.name, context.path, class_name, class_name, context.instances,
                                              context.attributes, context.scope.names, at});
}

bool ComponentList::full(Entry item) {
    if (components_.size() < max_components && contexts_ < 2 * max_components && values_ < max_values) return false;
    if (!std::exchange(reported_full_, true)) {
        reader_.error(item.value->at, fmt::format("an architecture is limited to {} components and {} attributes",
                                                  max_components, max_values));
    }
    return true;
}

}  // namespace tilebound::input
