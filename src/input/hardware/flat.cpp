// Timeloop's first dialect: `storage` lists the levels from the innermost, and `arithmetic` is the
// compute unit. Attributes stand beside the name, and no class is needed.
#include <algorithm>

#include "input/hardware/component_list.hpp"
#include "input/hardware/dialects.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

/// The dialect has no way to name a process, and its figures were those of this one.
constexpr std::string_view flat_technology = "40nm";

/// The `attributes`, or else all the keys that do not name the unit.
Field attributes_of(Entry unit, const Fields& fields, Reader& reader) {
    if (const Field nested = fields.find({"attributes"})) return nested;
    Node map{Node::Kind::map, unit.value->at};
    for (const Entry& entry : unit.value->entries) {
        if (!same_folded(entry.key->text, "name") && !same_folded(entry.key->text, "class"))
            map.entries.push_back(entry);
    }
    return Entry{unit.key, &reader.keep(std::move(map))};
}

Count instances_of(const Context& context, Log& log) {
    const auto x = integer_from(1, context.attributes.find({"meshX"}), log);
    const auto y = integer_from(1, context.attributes.find({"meshY"}), log);
    return x && y && context.instances == 1 ? saturating_product(*x, *y) : context.instances;
}

void read_unit(Entry unit, Role role, const Context& root, ComponentList& components, Reader& reader) {
    if (components.full(unit)) return;
    const auto fields = reader.open_item(unit, "{name: Buffer, entries: 64, instances: 16}");
    if (!fields) return;
    const Field called = role == Role::storage ? fields->require({"name"}, "this level") : fields->find({"name"});
    Context context = components.enter(called, attributes_of(unit, *fields, reader), root);
    if (!called) context.name = context.path = "__ARITH__";
    context.instances = instances_of(context, reader);

    const Field technology = context.attributes.find({"technology"});
    const std::string kind = technology ? folded(technology->value->text) : "sram";
    if (kind == "dram" || kind == "sram") {
        const expr::Value* variable = root.scope.find("technology");
        context.scope.names["technology"] = variable != nullptr ? *variable : std::string(flat_technology);
    }
    std::string class_name = kind == "dram" ? "DRAM" : "SRAM";
    if (role == Role::compute) class_name = "intmac";
    Component& component = components.add(class_name, called ? called->value->at : unit.value->at, context);
    if (const auto written = name(fields->find({"class"}), reader)) {
        component.priced_as = *written;
        if (role == Role::storage && folded(*written).find("dram") != std::string::npos) component.class_name = "DRAM";
    }
}

}  // namespace

std::vector<Component> read_flat(const Fields& architecture, const expr::Scope& variables, Reader& reader) {
    ComponentList components(reader);
    const Context root = components.root(variables);
    std::vector<Entry> levels = list(architecture.require({"storage"}, "the architecture"), reader);
    std::ranges::reverse(levels);
    for (const Entry& level : levels) read_unit(level, Role::storage, root, components, reader);
    if (const Field unit = architecture.require({"arithmetic"}, "the architecture")) {
        if (unit->value->kind == Node::Kind::map) {
            read_unit(*unit, Role::compute, root, components, reader);
        } else {
            mismatch(*unit, "a map such as {instances: 256, word_bits: 16}", reader);
        }
    }
    return components.take();
}

}  // namespace tilebound::input
