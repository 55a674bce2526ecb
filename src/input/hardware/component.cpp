#include "input/hardware/component.hpp"

#include <algorithm>

#include "support/names.hpp"

namespace tilebound::input {

bool class_has(const Component& component, Keys words) {
    const std::string name = folded(component.class_name);
    return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != std::string::npos; });
}

bool is_vector_unit(const Component& component) { return class_has(component, {"vector_unit"}); }

Role role_of(const Component& component) {
    if (class_has(component, {"dram", "sram", "regfile", "smartbuffer", "storage"})) return Role::storage;
    return class_has(component, {"mac", "compute"}) ? Role::compute : Role::none;
}

}  // namespace tilebound::input
