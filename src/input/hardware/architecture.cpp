#include "input/hardware/architecture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "arch/validate.hpp"
#include "input/hardware/compute_formats.hpp"
#include "input/hardware/estimated.hpp"
#include "input/hardware/overheads.hpp"
#include "input/hardware/overrides.hpp"
#include "input/hardware/sparse_attributes.hpp"
#include "input/hardware/wire_classes.hpp"
#include "input/hardware/wires.hpp"
#include "support/limits.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

struct Hierarchy {
    std::vector<const Component*> levels;
    std::vector<const Component*> networks;
    const Component* compute = nullptr;
};

bool has_size(const Component& component) {
    return std::ranges::any_of(component.values, [](const auto& attribute) {
        return index_spelt({"depth", "memory_depth", "data_storage_depth", "entries", "sizeKB"}, attribute.first)
            .has_value();
    });
}

void report_no_role(const Component& component, Log& log) {
    if (const auto nearest =
            nearest_name(component.class_name, {"DRAM", "SRAM", "regfile", "storage", "intmac", "vector_unit"})) {
        log.error(component.at, fmt::format("unknown class '{}'; did you mean '{}'?", component.class_name, *nearest));
    } else if (has_size(component)) {
        log.mistake(component.at, fmt::format("{0} has a size, but its class '{1}' is no storage, so it would hold "
                                              "nothing; write 'class: storage' and 'subclass: {1}'",
                                              component.name, component.class_name));
    }
}

Hierarchy sort_by_role(const std::vector<Component>& components, Log& log) {
    Hierarchy hierarchy;
    for (const Component& component : components) {
        if (role_of(component) == Role::storage) {
            hierarchy.levels.push_back(&component);
        } else if (role_of(component) == Role::none && is_network(component)) {
            hierarchy.networks.push_back(&component);
        } else if (role_of(component) == Role::none) {
            if (!is_vector_unit(component)) report_no_role(component, log);
        } else if (hierarchy.compute == nullptr) {
            hierarchy.compute = &component;
        } else {
            log.error(component.at, fmt::format("an architecture has one kind of compute unit, and {} is the first",
                                                hierarchy.compute->name));
        }
    }
    return hierarchy;
}

void add_networks(const Hierarchy& hierarchy, Architecture& architecture, PriceSource& prices, Log& log) {
    const std::vector<const Component*>& levels = hierarchy.levels;
    // In version 0.4 a level's children lie below the level of the next fan-out, and so does its `network`.
    const auto hands_down = [&](std::size_t level) {
        return level + 1 < levels.size() && levels[level + 1]->implied && !levels[level]->implied &&
               levels[level]->attributes.find({"network"});
    };
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const bool handed = level > 0 && hands_down(level - 1);
        if (handed) {
            architecture.levels[level].word_bits = architecture.levels[level - 1].word_bits;
            architecture.levels[level].tensor_word_bits = architecture.levels[level - 1].tensor_word_bits;
        }
        if (!hands_down(level)) {
            architecture.levels[level].wires =
                read_wires(*levels[handed ? level - 1 : level], architecture, level, prices, log);
        }
        connect_networks(*levels[level], hierarchy.networks, architecture, level, prices, log);
        // In Timeloop it only adds to the traffic on these wires.
        const Field adds = levels[level]->attributes.find({"reduction_supported"});
        if (adds && boolean(adds, log) == false && architecture.levels[level].wires)
            log.mistake(adds->key->at, "'reduction_supported: false' is not supported where the network has a price");
    }
}

/// Each takes its operands from the last level before it that can hold some.
void add_vector_units(const std::vector<Component>& components, Architecture& architecture, PriceSource& prices,
                      Log& log) {
    const Level* above = nullptr;
    auto level = architecture.levels.begin();
    for (const Component& component : components) {
        if (role_of(component) == Role::storage && level++->capacity != 0) above = &*(level - 1);
        if (!is_vector_unit(component)) continue;
        const auto lanes = integer_from(1, component.attributes.require({"lanes"}, component.name), log);
        if (above == nullptr) {
            log.error(component.at,
                      fmt::format("{} has no level above it; put it after the one that it reads", component.name));
        }
        if (!lanes || above == nullptr) continue;
        VectorUnit& unit = architecture.vector_units.emplace_back(
            VectorUnit{component.name, above->name, saturating_product(*lanes, component.instances)});
        prices.price(component, unit);
    }
}

void warn_of_other_clocks(const std::vector<Component>& components, double cycle_seconds, Log& log) {
    for (const Component& component : components) {
        const Field own = component.attributes.find({"global_cycle_seconds"});
        const auto seconds = own ? parse_number(own->value->text) : std::nullopt;
        if (!seconds || std::abs(*seconds / cycle_seconds - 1) < 1e-6) continue;
        return log.warn(own->key->at, fmt::format("a design has one clock, that of its compute units, so {} also runs "
                                                  "at {:g} MHz; scale its bandwidth or its lanes instead",
                                                  component.name, 1e-6 / cycle_seconds));
    }
}

Architecture build(const std::vector<Component>& components, const Fields& section, const KnownTensors& tensors,
                   PriceSource& prices, Sparsity& sparsity, Reader& reader) {
    const std::size_t before = reader.errors();
    const Hierarchy hierarchy = sort_by_role(components, reader);
    if (reader.errors() > before) return {};
    if (hierarchy.levels.size() > max_levels) {
        reader.error(hierarchy.levels[max_levels]->at, fmt::format("the architecture has {} levels; the limit is {}",
                                                                   hierarchy.levels.size(), max_levels));
        return {};
    }

    Architecture architecture;
    if (hierarchy.compute != nullptr) {
        reader.attempt(hierarchy.compute->at,
                       [&] { architecture.cycle_seconds = cycle_of(*hierarchy.compute, prices.variables()); });
    }
    for (const Component* component : hierarchy.levels) {
        Level& level =
            architecture.levels.emplace_back(read_level(*component, tensors, architecture.cycle_seconds, reader));
        if (prices.is_free(*component)) continue;
        prices.price(*component, level);
        sparsity.levels[level.name] = read_sparse_attributes(*component, prices.priced(*component).actions, reader);
    }
    if (hierarchy.compute == nullptr) {
        reader.error(section.at(),
                     "the architecture has no compute unit; end it with a component of class 'intmac', "
                     "'fpmac' or 'compute'");
        return architecture;
    }
    architecture.compute = read_compute(*hierarchy.compute, reader);
    read_compute_formats(*hierarchy.compute, architecture.compute, reader);
    prices.price(*hierarchy.compute, architecture.compute);
    sparsity.compute = sparse_prices(prices.priced(*hierarchy.compute).actions);
    Problem problem;
    for (const std::string& tensor : tensors.names) problem.tensors.push_back({tensor});
    reader.add(faults(architecture, problem, [&](std::size_t item, std::string_view member) {
        if (member.empty()) return section.at().place();
        return position_of(item < hierarchy.levels.size() ? *hierarchy.levels[item] : *hierarchy.compute, member)
            .place();
    }));
    if (reader.errors() > before) return architecture;
    warn_of_other_clocks(components, architecture.cycle_seconds, reader);
    add_networks(hierarchy, architecture, prices, reader);
    add_vector_units(components, architecture, prices, reader);
    for (const Component& component : components) {
        if (role_of(component) == Role::none) prices.add_other(component, architecture);
    }
    if (reader.errors() > before) return architecture;
    for (const ComponentPrices& row : price_overheads(components, prices, reader))
        add_to_others(row.name, row, architecture);
    return architecture;
}

}  // namespace

ReadArchitecture read_architecture(const Fields& section, const KnownTensors& tensors, PriceSource& prices,
                                   Reader& reader) {
    const std::size_t before = reader.errors();
    Lowered lowered = read_components(section, prices.variables(), Branches::refused, reader);
    if (reader.errors() > before) return {};
    ReadArchitecture read{{}, std::move(lowered.constraints), std::move(lowered.rules), std::move(lowered.sparse)};
    read.architecture = build(lowered.components, section, tensors, prices, read.sparse_attributes, reader);
    for (const Component& component : lowered.components) {
        if (role_of(component) != Role::none) read.defined.merge(defined_parameters(component, reader.defines()));
    }
    return read;
}

}  // namespace tilebound::input
