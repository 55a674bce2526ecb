#include "report/accelergy.hpp"

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>

#include "report/figures.hpp"

namespace tilebound::report {
namespace {

/// The shortest text that reads back to the same double. Python's YAML takes an exponent only after a point.
std::string exactly(double value) {
    std::string text = fmt::format("{}", value);
    const std::size_t exponent = text.find('e');
    if (exponent != std::string::npos && text.find('.') == std::string::npos) text.insert(exponent, ".0");
    return text;
}

std::string quoted(const std::string& text) {
    YAML::Emitter out;
    out << YAML::DoubleQuoted << text;
    return {out.c_str(), out.size()};
}

/// One line of a component's list of actions.
std::string line_of(const Action& action, std::string_view figure, double value) {
    std::string arguments;
    for (const auto& [key, given] : action.arguments) {
        const auto* text = std::get_if<std::string>(&given);
        arguments += fmt::format("{}{}: {}", arguments.empty() ? "" : ", ", quoted(key),
                                 text != nullptr ? quoted(*text) : exactly(std::get<double>(given)));
    }
    if (!arguments.empty()) arguments = ", arguments: {" + arguments + "}";
    return fmt::format("        - {{name: {}{}, {}: {}}}\n", quoted(action.name), arguments, figure, exactly(value));
}

template <class Body>
std::string table_of(std::string_view key, const std::vector<ComponentPrices>& components, Body body) {
    std::string text = fmt::format("{}:\n  version: 0.4\n  tables:{}\n", key, components.empty() ? " []" : "");
    for (const ComponentPrices& component : components) {
        text += fmt::format("    - name: {}  # {}\n{}", quoted(component.name), quoted(printable(component.source)),
                            body(component));
    }
    return text;
}

}  // namespace

std::string ert_yaml(const std::vector<ComponentPrices>& components) {
    return "# Picojoules for one action; for leak, for one instance and one cycle.\n" +
           table_of("ERT", components, [](const ComponentPrices& component) {
               std::string text = component.actions.empty() ? "      actions: []\n" : "      actions:\n";
               for (const PricedAction& priced : component.actions)
                   text += line_of(priced.action, "energy", priced.energy_pj);
               return text;
           });
}

std::string art_yaml(const std::vector<ComponentPrices>& components) {
    return "# Square micrometres of one instance.\n" +
           table_of("ART", components, [](const ComponentPrices& component) {
               return fmt::format("      area: {}\n", exactly(component.area_um2));
           });
}

std::string action_counts_yaml(const Result& result) {
    std::string text = "# Accesses to whole blocks, and cycles of leakage, summed over instances.\n";
    text += "action_counts:\n  version: 0.4\n";
    double wires_pj = 0;
    for (const LevelResult& level : result.levels) wires_pj += level.wires_pj.value_or(0);
    if (wires_pj > 0) text += fmt::format("  wires_pj: {}\n", exactly(wires_pj));
    text += "  local:\n";
    for (const ActionCounts& counts : result.action_counts) {
        text += fmt::format("    - name: {}\n      action_counts:\n", quoted(counts.component));
        for (const CountedAction& counted : counts.actions) text += line_of(counted.action, "counts", counted.count);
    }
    return text;
}

}  // namespace tilebound::report
