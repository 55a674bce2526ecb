#include "input/hardware/written_energy.hpp"

#include "arch/attributes.hpp"
#include "input/syntax/quantities.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

/// Of one access, or 0 where the component is no memory.
double access_bits(const Component& component) {
    const auto size = [&](std::string_view name) {
        const Field found = component.attributes.find(synonyms_of(name));
        return found ? parse_number(found->value->text) : std::nullopt;
    };
    if (role_of(component) != Role::storage) return 0;
    return size("width").value_or(size("word_bits").value_or(0) * size("block_size").value_or(1) *
                                  size("cluster_size").value_or(1));
}

double picojoules(Entry written, const Component& component, Log& log) {
    const auto with_unit = picojoules_in(written.value->text, access_bits(component));
    return with_unit >= 0.0 ? *with_unit : amount(written, log).value_or(0);
}

}  // namespace

std::vector<std::string> essential_actions(const Component& component) {
    if (role_of(component) == Role::storage) return {"read", "write"};
    if (role_of(component) == Role::compute || is_vector_unit(component)) return {"compute"};
    return {};
}

std::vector<PricedAction> written_actions(Entry written, const Component& component, Log& log) {
    std::vector<PricedAction> actions;
    if (written.value->kind == Node::Kind::map) {
        for (const Entry& entry : written.value->entries) {
            actions.push_back({{entry.key->text}, picojoules(entry, component, log)});
        }
    } else if (essential_actions(component).empty()) {
        if (!is_neutral(*written.value))
            mismatch(written, "a map of actions and picojoules, such as {transfer: 0.5}", log);
        actions.push_back({{"leak"}, 0});
    } else {
        const double energy = picojoules(written, component, log);
        for (const std::string& name : essential_actions(component)) actions.push_back({{name}, energy});
    }
    return actions;
}

}  // namespace tilebound::input
