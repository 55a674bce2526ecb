// map+stats.xml.
#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "report/figures.hpp"
#include "report/timeloop/files.hpp"

namespace tilebound::report::timeloop {
namespace {

template <class Value>
std::string leaf(std::string_view tag, const Value& value) {
    return fmt::format("<{0}>{1}</{0}>\n", tag, value);
}

/// `children` is whole lines, which it indents.
std::string node(std::string_view tag, const std::string& children, std::string_view attributes = "") {
    std::string text = fmt::format("<{}{}>\n", tag, attributes);
    for (const char letter : children) {
        if (text.back() == '\n') text += '\t';
        text += letter;
    }
    return text + fmt::format("</{}>\n", tag);
}

std::string list(std::string_view tag, const std::vector<std::string>& items) {
    std::string children = leaf("count", items.size());
    for (const std::string& item : items) children += node("item", item);
    return node(tag, children);
}

/// A member of each tensor, or a function of it.
template <class Figure>
std::string per_tensor(std::string_view tag, const LevelEntry& level, Figure figure) {
    std::string items = leaf("count", level.tensors.size());
    for (const TensorEntry& tensor : level.tensors) items += leaf("item", std::invoke(figure, tensor));
    return node(tag, node("PerDataSpace", items));
}

template <class Value>
std::string for_all(std::string_view tag, const LevelEntry& level, Value value) {
    return per_tensor(tag, level, [&](const TensorEntry&) { return value; });
}

/// The size is left out where it is unbounded.
std::string specs_of(const std::string& name, Count instances, std::optional<Count> size) {
    return node("specs_", node("LevelSpecs", leaf("level_name", xml_text(name))) +
                              node("instances", leaf("t_", instances)) + node("size", size ? leaf("t_", *size) : ""));
}

std::string compute_of(const Compute& built, const ComputeResult& used) {
    return node("px",
                specs_of(used.name, built.instances, std::nullopt) + leaf("energy_", used.energy_pj - used.leak_pj) +
                    leaf("area_", used.area_um2) + leaf("cycles_", used.cycles) +
                    leaf("utilized_instances_", used.instances),
                R"( class_id="1" class_name="model::ArithmeticUnits")");
}

std::string storage_of(const LevelEntry& level) {
    const Count instances = level.used->instances;
    const std::string stats =
        per_tensor("partition_size", level, &TensorEntry::partition) +
        per_tensor("utilized_capacity", level, &TensorEntry::tile) + for_all("utilized_instances", level, instances) +
        for_all("utilized_clusters", level, level.clusters) + per_tensor("reads", level, &TensorEntry::reads) +
        per_tensor("updates", level, &TensorEntry::updates) + per_tensor("fills", level, &TensorEntry::fills) +
        per_tensor("energy_per_access", level, [&](const TensorEntry& t) { return t.pj_per_access(instances); }) +
        for_all("temporal_reduction_energy", level, 0) + for_all("addr_gen_energy", level, 0) +
        leaf("cycles", level.cycles);
    return node("px", specs_of(level.used->name, level.built->instances, level.built->capacity) + node("stats_", stats),
                R"( class_id="2" class_name="model::BufferLevel")");
}

/// A result has one energy for a network, which goes under the first tensor, and no count of hops.
std::string network_of(const LevelEntry& level) {
    const auto energy = [&](const TensorEntry& tensor) {
        return &tensor == level.tensors.data() ? level.wires_pj() / static_cast<double>(level.used->instances) : 0;
    };
    const std::string stats =
        per_tensor("multicast_factor", level, [](const TensorEntry& t) { return std::llround(t.multicast); }) +
        for_all("distributed_multicast", level, 0) + for_all("num_hops", level, "nan") +
        for_all("energy_per_hop", level, "nan") + per_tensor("energy", level, energy) +
        for_all("spatial_reduction_energy", level, 0);
    return leaf("first", xml_text(level.network)) + node("second", node("px", node("stats_", stats)));
}

}  // namespace

std::string stats_xml(const Compute& compute, const Result& result, const Ledger& ledger) {
    std::vector<std::string> levels{compute_of(compute, result.compute)};
    std::vector<std::string> networks;
    for (const LevelEntry& level : ledger.levels) {
        levels.push_back(storage_of(level));
        networks.push_back(network_of(level));
    }
    std::vector<std::string> sizes;
    sizes.reserve(result.problem.dimensions.size());
    for (const Dimension& dimension : result.problem.dimensions) {
        sizes.push_back(leaf("first", sizes.size()) + leaf("second", dimension.size));
    }
    return "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\" ?>\n" +
           node("boost_serialization",
                node("engine", node("topology_", list("levels_", levels) + list("networks_", networks))) +
                    node("a", node("workload_", list("factorized_bounds_", sizes))));
}

}  // namespace tilebound::report::timeloop
