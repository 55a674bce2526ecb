// The mapping files, of one problem and of a network.
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/stlemitter.h>

#include "report/directives.hpp"
#include "tilebound/report.hpp"

namespace tilebound {
namespace {

template <class Value>
void emit(YAML::Emitter& out, const std::string& key, const Value& value) {
    out << YAML::Key << key << YAML::Value << value;
}

void emit_directives(YAML::Emitter& out, const std::vector<report::Directive>& directives, YAML::EMITTER_MANIP style) {
    emit(out, "mapping", YAML::BeginSeq);
    for (const report::Directive& directive : directives) {
        out << style << YAML::BeginMap;
        for (const report::Field& field : directive) {
            out << YAML::Key << field.key << YAML::Value;
            if (std::holds_alternative<report::Names>(field.value)) out << YAML::Flow;
            std::visit([&](const auto& value) { out << value; }, field.value);
        }
        out << YAML::EndMap;
    }
    out << YAML::EndSeq;
}

void emit_tiled(YAML::Emitter& out, const TiledLayers& tiled) {
    out << YAML::BeginMap;
    emit(out, "first", tiled.first);
    emit(out, "last", tiled.last);
    emit(out, "level", tiled.level);
    if (!tiled.spread.empty()) emit(out, "spread", tiled.spread);
    emit(out, "loops", YAML::BeginSeq);
    for (const SharedLoop& loop : tiled.loops) {
        out << YAML::Flow << YAML::BeginMap;
        emit(out, "dimension", loop.dimension);
        emit(out, "step", loop.step);
        if (loop.first != tiled.first) emit(out, "first", loop.first);
        if (loop.last != tiled.last) emit(out, "last", loop.last);
        out << YAML::EndMap;
    }
    out << YAML::EndSeq << YAML::Key << "held" << YAML::Value << YAML::Flow << YAML::BeginMap;
    for (const HeldValue& held : tiled.held) emit(out, held.value, held.depth);
    out << YAML::EndMap << YAML::EndMap;
}

void emit_tile(YAML::Emitter& out, const TileMapping& tile) {
    out << YAML::BeginMap;
    emit(out, "layer", tile.layer);
    out << YAML::Key << "sizes" << YAML::Value << YAML::Flow << YAML::BeginMap;
    for (const Dimension& dimension : tile.sizes) emit(out, dimension.name, dimension.size);
    out << YAML::EndMap;
    // A level keeps what it does not bypass, so the directives need name no other tensor.
    std::vector<report::Directive> directives = report::directives(tile.mapping, {.dimensions = tile.sizes}, {});
    for (report::Directive& directive : directives)
        std::erase_if(directive, [](const report::Field& field) { return field.key == "keep"; });
    emit_directives(out, directives, YAML::Flow);
    out << YAML::EndMap;
}

std::string text_of(const YAML::Emitter& out) { return std::string(out.c_str(), out.size()) + "\n"; }

}  // namespace

std::string to_yaml(const Mapping& mapping, const Problem& problem, const std::vector<LevelResult>& levels) {
    YAML::Emitter out;
    out << YAML::BeginMap;
    emit_directives(out, report::directives(mapping, problem, levels), YAML::Block);
    return text_of(out << YAML::EndMap);
}

std::string to_yaml(const NetworkMapping& mapping) {
    YAML::Emitter out;
    out << YAML::BeginMap;
    emit(out, "network_mapping", YAML::BeginMap);
    emit(out, "version", 1);
    if (!mapping.lasting.empty()) emit(out, "lasting", mapping.lasting);
    if (!mapping.resident.empty()) emit(out, "resident", mapping.resident);
    emit(out, "tiled", YAML::BeginSeq);
    for (const TiledLayers& tiled : mapping.tiled) emit_tiled(out, tiled);
    out << YAML::EndSeq;
    emit(out, "tiles", YAML::BeginSeq);
    for (const TileMapping& tile : mapping.tiles) emit_tile(out, tile);
    return text_of(out << YAML::EndSeq << YAML::EndMap << YAML::EndMap);
}

}  // namespace tilebound
