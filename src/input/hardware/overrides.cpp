#include "input/hardware/overrides.hpp"

#include <limits>

#include "arch/parameters.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

std::optional<double> value_for(const Parameter& parameter, Entry entry, Log& log) {
    if (parameter.kind == Parameter::Kind::delay) {
        constexpr Count longest = Count{1} << 53U;
        const auto cycles = integer_from(static_cast<Count>(parameter.least), entry, log);
        if (cycles > longest) mismatch(entry, "at most 2^53", log);
        return cycles && *cycles <= longest ? std::optional(static_cast<double>(*cycles)) : std::nullopt;
    }
    const bool bandwidth = parameter.kind == Parameter::Kind::bandwidth;
    if (bandwidth && same_folded(entry.value->text, "unlimited")) return std::numeric_limits<double>::infinity();
    const auto value = number(entry, log);
    if (!value || *value > 0 || (*value == 0 && !bandwidth)) return value;
    mismatch(entry, bandwidth ? "above 0, or 'unlimited'" : "0 or more", log);
    return std::nullopt;
}

void apply_level(Entry level, Architecture& architecture, Log& log) {
    std::vector<std::string> owners = names_of(architecture.levels);
    owners.push_back(architecture.compute.name);
    const auto owner = log.resolve(level.key->at, "level", level.key->text, owners);
    if (!owner) return;
    std::vector<Parameter> own;
    std::vector<std::string> fields;
    for (const Parameter& parameter : parameters_of(architecture)) {
        if (owners[parameter.item] != *owner) continue;
        own.push_back(parameter);
        fields.emplace_back(parameter.field);
    }
    for (const Entry& entry : entries(level, log)) {
        const auto field = log.resolve(entry.key->at, "parameter", entry.key->text, fields);
        const auto index = index_spelt(fields, field.value_or(""));
        if (!index) continue;
        if (const auto value = value_for(own[*index], entry, log)) set(architecture, own[*index], *value);
    }
}

}  // namespace

void apply_overrides(const Fields& top, Architecture& architecture, Reader& reader) {
    for (const Entry& entry : top.all({"calibration"})) {
        const Fields section = reader.open(entry);
        const Field version = section.require({"version"}, "'calibration'");
        const Field levels = section.find({"levels"});
        if (version && integer(version, reader).value_or(1) != 1) {
            mismatch(*version, "1, the one that this Tilebound reads", reader);
        } else if (!architecture.levels.empty()) {
            for (const Entry& level : entries(levels, reader)) apply_level(level, architecture, reader);
        }
    }
}

}  // namespace tilebound::input
