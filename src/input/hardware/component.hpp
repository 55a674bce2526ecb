// The flat list of components that each dialect of `architecture` is lowered to.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expr/formula.hpp"
#include "input/syntax/fields.hpp"
#include "support/count.hpp"

namespace tilebound::input {

struct Component {
    std::string name;        ///< Without its range.
    std::string path;        ///< As in `system.PE[0..15].Buffer`.
    std::string class_name;  ///< Which gives it its role.
    std::string priced_as;   ///< Its subclass, or else its class.
    Count instances;         ///< In the whole design.
    Fields attributes;       ///< Its own, then those that it inherits, with values for expressions.
    expr::Bindings values;   ///< The same attributes, for classes and estimators.
    Position at;
    double energy_scale = 1;
    double area_scale = 1;
    std::vector<std::string> required_actions{};
    std::optional<Count> mesh_x{};                ///< Where the dialect settles it, whatever the attributes say.
    std::optional<std::string> power_gated_at{};  ///< Unless an attribute says.
    bool implied = false;                         ///< It stands for a fan-out, and no file lists it.
};

enum class Role { none, storage, compute };

/// As in Timeloop, a word within the class's name gives a component its role.
[[nodiscard]] Role role_of(const Component& component);
/// It has no role in the hierarchy that a mapping describes.
[[nodiscard]] bool is_vector_unit(const Component& component);
[[nodiscard]] bool class_has(const Component& component, Keys words);

}  // namespace tilebound::input
