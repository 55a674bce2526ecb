// Attribute names, their synonyms and the order among those follow Timeloop's, so that its users'
// files mean the same here.
#include "input/hardware/attributes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "arch/attributes.hpp"
#include "arch/validate.hpp"
#include "input/hardware/estimated.hpp"
#include "input/hardware/tables.hpp"
#include "input/hardware/wires.hpp"
#include "input/syntax/define_record.hpp"
#include "input/syntax/quantities.hpp"
#include "support/names.hpp"
#include "support/slips.hpp"

namespace tilebound::input {
namespace {

constexpr Count assumed_word_bits = 16;

Field word_width(const Fields& attributes) { return attributes.find(synonyms_of("word_bits")); }

/// They may be inherited by a component that has no use for them. A level can always compress and decompress.
void accept_sparse_attributes(const Fields& attributes) {
    attributes.ignore({"metadata_storage_depth", "metadata_storage_width", "metadata_depth", "metadata_width",
                       "metadata_datawidth", "metadata_word_bits", "tile_partition_supported", "confidence"});
    attributes.pass_over({"metadata_block_size", "compression_supported", "decompression_supported",
                          "concordant_compressed_tile_traversal", "allow_overbooking"});
}

/// Timeloop's tutorials write these on many components. Only a class that names them gives them an effect.
void accept_tutorial_attributes(const Fields& attributes) {
    attributes.pass_over(
        {"update_fifo_depth", "nports", "nbanks", "bank_depth", "n_buffets", "metadata_counter_width", "col_id_width"});
}

void refuse_unsupported(const Fields& attributes) {
    attributes.refuse({"min_utilization"});
    attributes.refuse({"addr_gen_energy"}, "add it to the energy of each access");
}

/// What a level and a compute unit have in common.
template <class Unit>
Unit read_unit(const Component& component, Log& log) {
    const Fields& attributes = component.attributes;
    accept_estimator_attributes(attributes);
    // It turns cycles into time, whatever gives the prices.
    attributes.all({"global_cycle_seconds"});
    accept_sparse_attributes(attributes);
    accept_tutorial_attributes(attributes);
    refuse_unsupported(attributes);
    attributes.misplaced({"spatial", "constraints", "sparse_optimizations", "subclass", "enabled"},
                         "put it beside 'attributes', not under it");
    attributes.misplaced({"clock"}, "give it a unit, as in 1 GHz");
    attributes.misplaced({"size"}, "give it a unit, as in 64 KiB");
    Unit unit{.name = component.name,
              .instances = integer_from(1, attributes.find({"instances"}), log).value_or(component.instances),
              .mesh_x = integer_from(1, attributes.find({"meshX"}), log)};
    unit.power_gated_at = name(attributes.find({"power_gated_at"}), log);
    if (!unit.power_gated_at) unit.power_gated_at = component.power_gated_at;
    if (unit.power_gated_at == unit.name) unit.power_gated_at.reset();
    const Field field = attributes.find({"meshY"});
    if (component.mesh_x) {
        unit.mesh_x = component.mesh_x;
        return unit;
    }
    const auto mesh_y = integer_from(1, field, log);
    if (!field || !mesh_y) return unit;
    const Count x = unit.mesh_x.value_or(unit.instances / *mesh_y);
    if (saturating_product(x, *mesh_y) == unit.instances) {
        unit.mesh_x = x;
    } else if (unit.mesh_x) {
        log.error(field->value->at, fmt::format("{}: meshX {} times meshY {} must be its {} instances", unit.name, x,
                                                *mesh_y, unit.instances));
    } else {
        log.error(field->value->at,
                  fmt::format("{}: meshY {} does not divide its {} instances", unit.name, *mesh_y, unit.instances));
    }
    return unit;
}

std::optional<std::string> tensor_named(const Node& key, const KnownTensors& tensors, Log& log) {
    if (!tensors.of_network || (near_miss(key.text, tensors.names) && !key.text.starts_with("Inputs")) ||
        index_spelt(tensors.names, key.text))
        return log.resolve(key.at, "tensor", key.text, tensors.names);
    log.warn(key.at, "skipping " + unknown_name("tensor", key.text, tensors.names));
    return std::nullopt;
}

void read_tensor_widths(Entry widths, const KnownTensors& tensors, Level& level, Log& log) {
    std::optional<Count> fallback;
    Count narrowest = max_count;
    for (const Entry& entry : widths.value->entries) {
        const Count bits = integer_from(1, entry, log).value_or(1);
        narrowest = std::min(narrowest, bits);
        bool repeated = false;
        if (same_folded(entry.key->text, "default")) {
            repeated = fallback.value_or(bits) != bits;
            fallback = bits;
        } else if (const auto tensor = tensor_named(*entry.key, tensors, log)) {
            repeated = level.tensor_word_bits.emplace(*tensor, bits).first->second != bits;
        }
        if (repeated) log.error(entry.key->at, quote(entry.key->text) + " is given twice with different values");
    }
    level.word_bits = fallback.value_or(narrowest);
    if (!fallback && level.tensor_word_bits.size() < tensors.names.size()) {
        log.error(widths.key->at, "some tensors have no width here; add 'default: BITS' for them");
    }
}

/// Any two of the width, the block size and the cluster size give the third.
void read_block(const Fields& attributes, const Field& width_field, Level& level, Log& log) {
    const auto block = integer_from(1, attributes.find(synonyms_of("block_size")), log);
    const auto cluster = integer_from(1, attributes.find({"cluster_size"}), log);
    const auto width = integer_from(1, width_field, log);
    level.block_size = block.value_or(1);
    level.cluster_size = cluster.value_or(1);
    if (!width_field || !width) return;
    const Count given = saturating_product(level.word_bits, saturating_product(level.block_size, level.cluster_size));
    const bool both = block && cluster;
    if (both ? *width != given : *width % given != 0) {
        log.error(width_field->value->at, fmt::format("{}: width {} must be {}datawidth {}{}{}", level.name, *width,
                                                      both ? "" : "a multiple of ", level.word_bits,
                                                      block ? fmt::format(" x block_size {}", *block) : "",
                                                      cluster ? fmt::format(" x cluster_size {}", *cluster) : ""));
    } else if (!block) {
        level.block_size = *width / given;
    } else if (!cluster) {
        level.cluster_size = *width / given;
    }
}

bool is_dram(const Component& component) {
    const Field technology = component.attributes.find({"technology"});
    return folded(component.class_name).find("dram") != std::string::npos ||
           (technology && same_folded(technology->value->text, "DRAM"));
}

/// The capacity, in whichever unit it is given. Files often have `entries` for the model beside a
/// `depth` for the estimators.
Field size_field(const Component& component, Log& log) {
    const Fields& attributes = component.attributes;
    const Field entries = attributes.find({"entries"});
    const Field depth = attributes.find(synonyms_of("depth"));
    const Field size = entries ? entries : depth;
    const Field kilobytes = attributes.find({"sizeKB"});
    // `-D` has replaced the component's own sizes, and beats those that it inherits.
    const std::vector<Entry> given =
        attributes.all({"entries", "depth", "memory_depth", "data_storage_depth", "sizeKB"});
    const bool both_defined = size && kilobytes && is_define(size->key->at) && is_define(kilobytes->key->at);
    if (!given.empty() && is_define(given.front().key->at) && !both_defined) return given.front();
    if (size && kilobytes) {
        log.error(kilobytes->key->at, fmt::format("{} has two sizes; keep either '{}' or '{}' at {}", component.name,
                                                  kilobytes->key->text, size->key->text, size->key->at.brief()));
    }
    return size ? size : kilobytes;
}

void warn_of_other_depth(const Fields& attributes, Count words, const Level& level, Log& log) {
    const Field depth = attributes.find(synonyms_of("depth"));
    const auto blocks = integer_from(0, depth, log);
    if (!depth || !blocks || saturating_product(*blocks, level.block_size) == words) return;
    log.warn(depth->key->at, fmt::format("{} holds its {} entries, not {} blocks of {}; '{}' only prices it",
                                         level.name, words, *blocks, level.block_size, depth->key->text));
}

void read_bandwidth_scales(const Fields& attributes, const KnownTensors& tensors, Level& level, Log& log) {
    for (const Entry& entry : entries(attributes.find({"per_dataspace_bandwidth_consumption_scale"}), log)) {
        const auto tensor = tensor_named(*entry.key, tensors, log);
        const auto scale = amount(entry, log);
        if (tensor && scale) level.tensor_rules[*tensor].bandwidth_scale = *scale;
    }
}

void read_capacity(const Component& component, Level& level, Log& log) {
    const Fields& attributes = component.attributes;
    const Field size = size_field(component, log);
    attributes.misplaced({"double_buffering", "double_buffered"}, "write 'multiple_buffering: 2'");
    const Field buffering = attributes.find({"multiple_buffering"});
    const double copies = number(buffering, log).value_or(1);
    if (buffering && copies < 1) return mismatch(*buffering, "at least 1", log);
    level.buffers = static_cast<Count>(std::min<double>(copies, max_buffers));
    if (!size) {
        if (is_dummy(component)) {
            level.capacity = 0;
        } else if (!is_dram(component)) {
            log.error(component.at,
                      level.name +
                          " has no size; give its 'size' with a unit, 'depth' in blocks, 'entries' in words or "
                          "'sizeKB'. Only a DRAM is unbounded");
        }
        return;
    }
    long double words = 0;
    if (same_folded(size->key->text, "sizeKB")) {
        constexpr long double bits_per_kb = 8192;
        words = std::floor(number(size, log).value_or(0) * bits_per_kb / level.word_bits);
        if (words < 0) return mismatch(*size, "at least 0", log);
    } else {
        const Count given = integer_from(0, size, log).value_or(0);
        const bool in_words = same_folded(size->key->text, "entries");
        if (in_words) warn_of_other_depth(attributes, given, level, log);
        words = static_cast<long double>(given) * (in_words ? 1 : level.block_size);
    }
    words = std::floor(words / copies);
    level.capacity = words < max_count ? static_cast<Count>(words) : max_count;
}

/// Words a cycle, which may be written as bytes a second.
std::optional<double> rate_of(const Field& field, const Level& level, double cycle_seconds, Log& log) {
    const auto bytes = field ? bytes_a_second_in(field->value->text) : std::nullopt;
    return bytes ? *bytes * cycle_seconds * 8 / real(level.word_bits) : number(field, log);
}

/// Sets each attribute of the table that has a member in this kind of component.
template <class Unit>
void read_declared(const Fields& attributes, Unit& unit, double cycle_seconds, Log& log) {
    for (const ModelAttribute& attribute : model_attributes()) {
        if (!(std::is_same_v<Unit, Level> ? attribute.of_level() : attribute.of_compute())) continue;
        const Field field = attributes.find(attribute.names);
        if (!field) continue;
        // A `latency` with a unit, or under one cycle, is Accelergy's length of a cycle.
        if (field->key->text == "latency" && !(parse_number(field->value->text) >= 1)) continue;
        std::optional<double> value;
        if (attribute.is_flag()) {
            value = boolean(field, log);
        } else if (const auto seconds = attribute.unit == "cycles" ? seconds_in(field->value->text) : std::nullopt;
                   seconds >= 0.0 && cycle_seconds > 0 && *seconds / cycle_seconds < 0x1p53) {
            value = std::ceil(*seconds / cycle_seconds * (1 - 1e-12));
        } else if (attribute.is_whole()) {
            value = integer_from(static_cast<Count>(attribute.range.least), field, log);
        } else if constexpr (std::is_same_v<Unit, Level>) {
            value = attribute.names.front().ends_with("bandwidth") ? rate_of(field, unit, cycle_seconds, log)
                                                                   : number(field, log);
        } else {
            value = number(field, log);
        }
        if (value) attribute.set(unit, *value);
    }
}

void read_row_layout(const Fields& attributes, const KnownTensors& tensors, Level& level, Log& log) {
    for (const Entry& entry : entries(attributes.find({"row_layout"}), log)) {
        const auto tensor = tensor_named(*entry.key, tensors, log);
        if (!tensor) continue;
        for (const Entry& item : one_or_list(entry, log))
            level.row_layout[*tensor].push_back(name(item, log).value_or(""));
    }
}

void read_bandwidths(const Fields& attributes, Level& level, double cycle_seconds, Log& log) {
    // The old `bandwidth` is split evenly between reads and writes.
    attributes.misplaced({"bw", "read_bw", "write_bw", "shared_bw", "bandwidth_read", "bandwidth_write"},
                         "write 'read_bandwidth', 'write_bandwidth' or 'shared_bandwidth'");
    const Field both = attributes.find({"bandwidth"});
    auto half = rate_of(both, level, cycle_seconds, log);
    if (half) *half /= 2;
    const auto port = [&](Keys key, std::optional<double>& bandwidth) {
        const Field own = attributes.find(key);
        if (!own || (both && is_define(both->key->at) && !is_define(own->key->at))) bandwidth = half;
    };
    port({"read_bandwidth"}, level.read_bandwidth);
    port({"write_bandwidth"}, level.write_bandwidth);
}

/// Accelergy's `latency` is the length of a cycle, and a datasheet's is not.
void warn_of_long_latency(const Component& component, double cycle_seconds, Log& log) {
    constexpr double long_cycles = 20;
    const Field latency = component.attributes.find({"latency"});
    if (!latency || !is_dram(component) || !(seconds_in(latency->value->text) >= long_cycles * cycle_seconds)) return;
    log.warn(latency->key->at, fmt::format("this adds no time to {}; write 'access_latency' for that", component.name));
}

}  // namespace

bool is_dummy(const Component& component) { return same_folded(component.class_name, "dummy_storage"); }

Level read_level(const Component& component, const KnownTensors& tensors, double cycle_seconds, Log& log) {
    const Fields& attributes = component.attributes;
    auto level = read_unit<Level>(component, log);
    accept_wire_attributes(attributes);
    const Field word = word_width(attributes);
    Field width = attributes.find(synonyms_of("width"));
    const std::size_t before = log.errors();
    if (word && !word->value->entries.empty()) {
        read_tensor_widths(*word, tensors, level, log);
    } else {
        level.word_bits = integer_from(1, word, log).value_or(assumed_word_bits);
    }
    if (component.implied) {
        // Its network carries the sums of the level above.
        level.partial_sum_bits = integer_from(1, attributes.find({"partial_sum_bits"}), log);
        level.capacity = 0;
        return level;
    }
    if (log.errors() > before) width.reset();
    if (!word && (width || !attributes.all({"sizeKB"}).empty())) {
        log.warn(component.at,
                 fmt::format("{} has no 'datawidth', so its words are {} bits", level.name, level.word_bits));
    }
    read_block(attributes, width, level, log);
    read_capacity(component, level, log);
    read_declared(attributes, level, cycle_seconds, log);
    read_bandwidths(attributes, level, cycle_seconds, log);
    warn_of_long_latency(component, cycle_seconds, log);
    read_row_layout(attributes, tensors, level, log);
    read_bandwidth_scales(attributes, tensors, level, log);
    attributes.ignore({"reduction_supported"});
    return level;
}

Compute read_compute(const Component& component, Log& log) {
    component.attributes.ignore(
        {"word_bits", "word_width", "datawidth", "width", "width_a", "width_b", "network_operand", "network_result"});
    component.attributes.pass_over({"cluster_size", "block_size"});
    auto compute = read_unit<Compute>(component, log);
    read_declared(component.attributes, compute, 0, log);
    return compute;
}

void accept_model_attributes(const Fields& attributes) {
    attributes.go_to_estimators();
    accept_sparse_attributes(attributes);
    accept_tutorial_attributes(attributes);
    accept_wire_attributes(attributes);
    attributes.ignore({"reduction_supported", "min_utilization"});
    for (const ModelAttribute& attribute : model_attributes()) attributes.ignore(attribute.names);
}

void expect_no_attributes(const Fields& node) {
    constexpr std::string_view advice = "put it under 'attributes'";
    for (const ModelAttribute& attribute : model_attributes()) node.misplaced(attribute.names, advice);
    node.misplaced({"n_banks", "technology", "global_cycle_seconds", "energy", "area", "has_power_gating"}, advice);
}

Position position_of(const Component& component, std::string_view member) {
    const Fields& attributes = component.attributes;
    std::vector<Entry> found =
        attributes.all(member == "mesh_x" ? std::vector<std::string_view>{"meshX", "meshY"} : synonyms_of(member));
    if (found.empty() && member.ends_with("_bandwidth")) found = attributes.all({"bandwidth"});
    return found.empty() ? component.at : found.front().value->at;
}

}  // namespace tilebound::input
