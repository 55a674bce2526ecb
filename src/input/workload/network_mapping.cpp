#include "input/workload/network_mapping.hpp"

#include "input/syntax/sections.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

class NetworkMappingReader {
public:
    NetworkMappingReader(const Workload& workload, const NetworkDesign& design, Reader& reader)
        : workload_(workload),
          design_(design),
          reader_(reader),
          layers_(names_of(workload.layers)),
          values_(names_of(workload.values)) {}

    NetworkMapping run(const Fields& section) {
        section.close();
        if (const Field version = section.find({"version"})) check_format(*version, reader_);
        NetworkMapping mapping{values(section.find({"resident"})), values(section.find({"lasting"}))};
        mapping.place = section.at().place();
        for (const Entry& item : list(section.find({"tiled"}), reader_)) {
            if (const auto fields =
                    reader_.open_item(item, "{first: up, last: down, loops: [{dimension: N, step: 64}]}"))
                mapping.tiled.push_back(tiled(*fields));
        }
        for (const Entry& item : list(section.find({"tiles"}), reader_)) {
            if (const auto fields = reader_.open_item(item, "{layer: up, sizes: {N: 64}, mapping: [DIRECTIVES]}"))
                mapping.tiles.push_back(tile(*fields));
        }
        return mapping;
    }

private:
    std::string known(const Field& field, std::string_view kind, const std::vector<std::string>& names) {
        const auto written = name(field, reader_);
        return written ? reader_.resolve(field->value->at, kind, *written, names).value_or("") : "";
    }

    std::vector<std::string> values(const Field& names) {
        std::vector<std::string> found;
        for (const Entry& item : one_or_list(names, reader_)) found.push_back(known(item, "value", values_));
        return found;
    }

    [[nodiscard]] const Layer* layer_named(const std::string& called) const {
        const auto found = index_named(workload_.layers, called);
        return found ? &workload_.layers[*found] : nullptr;
    }

    std::string dimension(const Field& field, const std::string& of_layer) {
        const Layer* layer = layer_named(of_layer);
        return layer != nullptr ? known(field, "dimension", names_of(layer->problem.dimensions)) : "";
    }

    TiledLayers tiled(const Fields& fields) {
        fields.close();
        TiledLayers made{known(fields.require({"first"}, "this group"), "layer", layers_),
                         known(fields.require({"last"}, "this group"), "layer", layers_),
                         name(fields.find({"level"}), reader_).value_or("")};
        made.spread = dimension(fields.find({"spread"}), made.last);
        made.place = fields.at().place();
        for (const Entry& item : list(fields.find({"loops"}), reader_)) {
            const auto loop = reader_.open_item(item, "{dimension: N, step: 64}");
            if (!loop) continue;
            loop->close();
            const Field first = loop->find({"first"});
            const Field last = loop->find({"last"});
            SharedLoop& added = made.loops.emplace_back(SharedLoop{first ? known(first, "layer", layers_) : made.first,
                                                                   last ? known(last, "layer", layers_) : made.last});
            added.dimension = dimension(loop->require({"dimension"}, "this loop"), added.last);
            added.step = integer_from(1, loop->require({"step"}, "this loop"), reader_).value_or(1);
        }
        for (const Entry& held : entries(fields.find({"held"}), reader_)) {
            made.held.push_back({reader_.resolve(held.key->at, "value", held.key->text, values_).value_or(""),
                                 integer_from(0, held, reader_).value_or(0)});
        }
        return made;
    }

    TileMapping tile(const Fields& fields) {
        fields.close();
        TileMapping made{known(fields.require({"layer"}, "this tile"), "layer", layers_)};
        const Field sizes = fields.find({"sizes"});
        const Field directives = fields.require({"mapping"}, "this tile");
        const Layer* layer = layer_named(made.layer);
        if (layer == nullptr || !directives) return made;
        Problem problem = layer->problem;
        for (const Entry& size : entries(sizes, reader_)) {
            const auto called =
                reader_.resolve(size.key->at, "dimension", size.key->text, names_of(problem.dimensions));
            if (!called) continue;
            Count& own = problem.dimensions[index_named(problem.dimensions, *called).value()].size;
            const Count wanted = integer_from(1, size, reader_).value_or(own);
            if (wanted > own) mismatch(size, "at most the layer's " + std::to_string(own), reader_);
            own = std::min(own, wanted);
        }
        made.sizes = problem.dimensions;
        made.mapping = design_.mapping_for(problem, *directives, reader_);
        return made;
    }

    const Workload& workload_;
    const NetworkDesign& design_;
    Reader& reader_;
    std::vector<std::string> layers_;
    std::vector<std::string> values_;
};

}  // namespace

std::optional<NetworkMapping> read_network_mapping(const Fields& top, const Workload& workload,
                                                   const NetworkDesign& design, Reader& reader) {
    const auto section = merged(top.all({"network_mapping"}), reader);
    if (!section || reader.errors() > 0) return std::nullopt;
    return NetworkMappingReader(workload, design, reader).run(*section);
}

}  // namespace tilebound::input
