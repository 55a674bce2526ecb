#include "input/problem/densities.hpp"

#include <filesystem>

#include "input/problem/tensor_files.hpp"
#include "input/syntax/formulas.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

Field worked_out(const Field& field, const expr::Scope& variables, Reader& reader) {
    std::set<std::string> used;
    if (!field) return field;
    const std::vector<Entry> entries = evaluated({*field}, variables, used, reader).entries;
    return entries.empty() ? Field() : entries.front();
}

/// A share, or n of every m words as in `2:4`.
double share_of(const Field& field, const expr::Scope& variables, Reader& reader) {
    if (!field) return 1;
    const std::string_view text = field->value->text;
    const std::size_t before = reader.errors();
    std::optional<double> share;
    if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
        const double of = parse_number(trimmed(text.substr(colon + 1))).value_or(0);
        if (of > 0) share = parse_number(trimmed(text.substr(0, colon))).value_or(-1) / of;
    } else {
        share = number(worked_out(field, variables, reader), reader);
    }
    if (share >= 0 && share <= 1) return *share;
    if (reader.errors() == before) mismatch(*field, "a density from 0 to 1, or a pattern such as 2:4", reader);
    return 1;
}

void read_file(const Entry& file, Density& density, Reader& reader) {
    const auto written = name(file, reader);
    if (!written) return;
    const std::filesystem::path beside = std::filesystem::path(file.value->at.place().file).parent_path() / *written;
    density.kind = Density::Kind::actual;
    reader.opened(beside.string());
    reader.attempt(file.value->at,
                   [&] { density.nonzeros = std::make_shared<const Nonzeros>(read_nonzeros(beside.string())); });
}

Density density_of(const Entry& entry, const expr::Scope& variables, Reader& reader) {
    Density density{.kind = Density::Kind::structured, .place = entry.key->at.place()};
    if (entry.value->kind != Node::Kind::map) {
        if (!entry.value->text.empty() || !entry.value->items.empty())
            density.share = share_of(entry, variables, reader);
        return density;
    }
    const Fields fields = reader.open(entry);
    fields.ignore({"workload_tensor_size"});
    if (const Field file = fields.given({"file"})) {
        read_file(*file, density, reader);
        return density;
    }
    const Field given = fields.given({"distribution"});
    const auto written = name(given, reader);
    const auto kind =
        !written ? "fixed_structured"
                 : reader.resolve(given->value->at, "distribution", *written,
                                  {"fixed_structured", "fixed", "hypergeometric", "uniform", "banded", "diagonal"});
    if (kind == "banded" || kind == "diagonal") {
        density.kind = Density::Kind::banded;
        fields.ignore({"density"});
        const Field width =
            kind == "banded" ? fields.require({"band_width"}, "a banded density") : fields.given({"band_width"});
        density.band_width = integer_from(0, worked_out(width, variables, reader), reader).value_or(0);
        return density;
    }
    if (kind == "hypergeometric" || kind == "uniform") density.kind = Density::Kind::uniform;
    density.share = share_of(fields.require({"density"}, "this distribution"), variables, reader);
    return density;
}

}  // namespace

bool is_about_density(Entry entry) { return index_spelt({"densities", "commonDensity"}, entry.key->text).has_value(); }

std::map<std::string, Density> read_densities(const std::vector<Entry>& sections, const Problem& problem,
                                              const expr::Scope& variables, Reader& reader) {
    std::map<std::string, Density> densities;
    for (const Entry& section : sections) {
        if (!same_folded(section.key->text, "densities")) {
            const Density common = density_of(section, variables, reader);
            for (const Tensor& tensor : problem.tensors) densities.try_emplace(tensor.name, common);
            continue;
        }
        for (const Entry& entry : entries(section, reader)) {
            const Density density = density_of(entry, variables, reader);
            // Shared files give dense tensors that some problems lack.
            const bool dense = density.share == 1 && density.kind <= Density::Kind::uniform;
            if (dense && !index_spelt(names_of(problem.tensors), entry.key->text)) continue;
            if (const auto tensor = reader.resolve(entry.key->at, "tensor", entry.key->text, names_of(problem.tensors)))
                densities[*tensor] = density;
        }
    }
    std::erase_if(densities,
                  [](const auto& one) { return one.second.share == 1 && one.second.kind <= Density::Kind::uniform; });
    return densities;
}

}  // namespace tilebound::input
