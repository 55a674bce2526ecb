// What the dialects of `architecture` share: inherited attributes, ranges, and a component's own keys.
#pragma once

#include <string>
#include <vector>

#include "input/hardware/component.hpp"

namespace tilebound::input {

/// A component or a group of them, with all that it takes from the groups around it.
struct Context {
    std::string name;
    std::string path;
    Count instances;
    Fields attributes;
    expr::Scope scope;
};

class ComponentList {
public:
    explicit ComponentList(Reader& reader) : reader_(reader) {}

    /// The context of the whole design. The variables must outlive it.
    Context root(const expr::Scope& variables);
    /// `attributes` is a map, and the name may have a range.
    Context enter(const Field& name, const Field& attributes, const Context& outer);

    /// Adds the component whose `class`, `subclass` and scales these fields give. Null after an error,
    /// and otherwise valid until the next is added.
    Component* add(const Fields& fields, const Field& name, const Context& context);
    Component& add(const std::string& class_name, Position at, const Context& context);

    /// True, with one error, once the design is too large to take this item.
    bool full(Entry item);

    [[nodiscard]] std::vector<Component> take() { return std::move(components_); }

private:
    double scale(const Field& field, const Context& context);

    Reader& reader_;
    std::vector<Component> components_;
    std::size_t values_ = 0;
    std::size_t contexts_ = 0;
    bool reported_full_ = false;
};

}  // namespace tilebound::input
