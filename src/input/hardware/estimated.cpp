#include "input/hardware/estimated.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "arch/attributes.hpp"
#include "energy/inherited.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

/// Of a width that is given for each tensor, the default or else the narrowest.
std::optional<double> size_in(const expr::Value& value) {
    if (expr::is_number(value)) return expr::real(value);
    const auto* list = std::get_if<expr::ListPointer>(&value);
    std::optional<double> least;
    for (std::size_t i = 0; list != nullptr && i < (*list)->keys.size(); ++i) {
        const auto size = size_in((*list)->items[i]);
        if (same_folded((*list)->keys[i], "default")) return size;
        if (size) least = std::min(*size, least.value_or(*size));
    }
    return least;
}

std::optional<double> size_of(const expr::Bindings& values, Keys synonyms) {
    for (const std::string_view key : synonyms) {
        for (const auto& [name, value] : values) {
            if (same_folded(name, key)) return size_in(value);
        }
    }
    return std::nullopt;
}

/// Older architectures give a MAC one width, where newer classes ask for one for each of its parts.
void supply_operand_widths(const Component& component, const energy::CompoundClass& definition, expr::Bindings& values,
                           Log& log) {
    const auto width = size_of(values, {"width", "datawidth"});
    for (const std::string& name : definition.required) {
        if (!width || (name != "multiplier_width" && name != "adder_width") || values.contains(name)) continue;
        values.emplace(name, *width);
        log.warn(component.at, fmt::format("{} has no '{}', which the class {} needs, so its width of {} serves",
                                           component.name, name, definition.name, *width));
    }
}

}  // namespace

expr::Bindings estimator_attributes(const Component& component, const energy::CompoundClass* definition, Log& log) {
    expr::Bindings values = component.values;
    const auto supply = [&](const char* name, std::optional<double> size) {
        if (!size || !(*size >= 1 && *size < 0x1p62)) return;
        const auto given = values.find(name);
        if (given != values.end() && !std::holds_alternative<expr::ListPointer>(given->second)) return;
        if (given == values.end() && definition != nullptr && index_named(definition->defaults, name)) return;
        values.insert_or_assign(name, static_cast<Count>(std::ceil(*size)));
    };
    const Role role = role_of(component);
    if (role == Role::none) return values;
    const auto word = size_of(values, {"word_bits", "word_width", "datawidth"});
    supply("datawidth", word);
    if (role == Role::compute) {
        if (definition != nullptr) supply_operand_widths(component, *definition, values, log);
        return values;
    }

    // The front end gives every memory these, so classes count on them.
    for (const auto& [key, usual] : {std::pair{"n_banks", 2}, std::pair{"cluster_size", 1}}) {
        if (definition != nullptr && std::ranges::count(definition->required, key) > 0) supply(key, usual);
    }
    const double cluster = size_of(values, {"cluster_size"}).value_or(1);
    const auto block = size_of(values, {"block_size", "n_words"});
    auto width = size_of(values, {"width", "memory_width", "data_storage_width"});
    if (!width && word) width = *word * block.value_or(1) * cluster;
    auto depth = size_of(values, {"depth", "memory_depth", "data_storage_depth"});
    if (!depth && width) {
        constexpr double bits_per_kb = 8192;
        const double row_bits = word && block ? *word * *block : *width / cluster;
        if (const auto size = size_of(values, {"sizeKB"})) depth = *size * bits_per_kb / row_bits;
        if (const auto size = size_of(values, {"entries"}); size && word) depth = *size * *word / row_bits;
    }
    supply("width", width);
    supply("depth", depth);
    return values;
}

double cycle_of(const Component& compute, const expr::Scope& variables) {
    expr::Bindings attributes = compute.values;
    energy::inherit(attributes, variables);
    // A bare number under `latency` may count cycles.
    if (const auto latency = attributes.find("latency");
        latency != attributes.end() && expr::is_number(latency->second))
        attributes.erase(latency);
    energy::settle_clock(attributes);
    return expr::real(attributes.at("global_cycle_seconds"));
}

bool holds_nothing(const Component& component) {
    return role_of(component) == Role::storage &&
           size_of(component.values, {"entries", "depth", "memory_depth", "data_storage_depth", "sizeKB"}) == 0.0;
}

void accept_estimator_attributes(const Fields& attributes) {
    attributes.ignore({"technology",
                       "type",
                       "voltage",
                       "scaling",
                       "latency",
                       "global_cycle_seconds",
                       "cycle_seconds",
                       "n_instances",
                       "has_power_gating",
                       "datawidth",
                       "word_bits",
                       "width",
                       "width_a",
                       "width_b",
                       "datawidth_a",
                       "datawidth_b",
                       "bits",
                       "lanes",
                       "depth",
                       "memory_width",
                       "memory_depth",
                       "n_banks",
                       "num_banks",
                       "n_ports",
                       "num_ports",
                       "n_rw_ports",
                       "n_rdwr_ports",
                       "n_rd_ports",
                       "n_wr_ports",
                       "n_bits",
                       "precision",
                       "multiplier_width",
                       "adder_width",
                       "exponent",
                       "mantissa",
                       "num_pipeline_stages",
                       "length",
                       "buffer_depth",
                       "n_inputs",
                       "n_outputs",
                       "rows",
                       "cols",
                       "columns",
                       "cell_bits",
                       "input_bits",
                       "weight_bits",
                       "n_adcs",
                       "resolution",
                       "adc_resolution",
                       "dac_resolution"});
}

void accept_program_attributes(const Component& component) {
    std::vector<std::string> known{"n_instances",
                                   "technology",
                                   "global_cycle_seconds",
                                   "energy",
                                   "vector_access_energy",
                                   "area",
                                   "cluster_area",
                                   "n_banks",
                                   "has_power_gating",
                                   "reduction_supported",
                                   "network",
                                   "metadata_storage_depth",
                                   "metadata_storage_width",
                                   "metadata_datawidth",
                                   "confidence",
                                   "overheads",
                                   "control_area",
                                   "wiring_area",
                                   "dram_interface_area",
                                   "clock_power_mw",
                                   "static_power_mw"};
    for (const ModelAttribute& attribute : model_attributes())
        known.insert(known.end(), attribute.names.begin(), attribute.names.end());
    std::set<std::string> names;
    for (const auto& attribute : component.values) {
        if (!nearest_name(attribute.first, known)) names.insert(attribute.first);
    }
    component.attributes.accept(names);
}

}  // namespace tilebound::input
