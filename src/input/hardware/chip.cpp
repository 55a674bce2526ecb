// Lowers the `chip` section, and blames each fault on its own line.
#include "input/hardware/chip.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "arch/chip.hpp"
#include "input/syntax/formulas.hpp"
#include "input/syntax/quantities.hpp"
#include "input/syntax/sections.hpp"

namespace tilebound::input {
namespace {

constexpr Count max_latency = 1'000'000'000;

class ChipReader {
public:
    ChipReader(const expr::Scope& variables, double cycle_seconds, Reader& reader)
        : scope_{{}, &variables}, cycle_seconds_(cycle_seconds), reader_(reader) {}

    Chip read(const Fields& section) {
        const std::size_t errors = reader_.errors();
        section.close();
        check_version(section.find({"version"}));
        const auto columns = whole(section.require({"columns"}, "the chip"), 1, max_routers);
        const auto rows = whole(section.require({"rows"}, "the chip"), 1, max_routers);
        if (!columns || !rows) return {};
        chip_.columns = *columns;
        chip_.rows = *rows;
        scope_.names = {{"columns", *columns}, {"rows", *rows}};
        chip_.torus = boolean(value_of(section.given({"torus"})), reader_).value_or(false);
        for (const Entry& item : list(section.find({"without_core"}), reader_)) leave_out(item);
        chip_.link = link(section.require({"link"}, "the chip"));
        chip_.core_bandwidth = bandwidth(section.given({"core_bandwidth"}));
        chip_.message_latency = whole(section.given({"message_latency"}), 0, max_latency).value_or(0);
        chip_.one_way = boolean(value_of(section.given({"one_way"})), reader_).value_or(false);
        chip_.issue_interval = whole(section.given({"issue_interval"}), 0, max_latency).value_or(0);
        const Field packet = chip_.issue_interval > 0
                                 ? section.require({"packet_size"}, "a chip with an issue_interval")
                                 : section.given({"packet_size"});
        chip_.packet_bytes = size(packet).value_or(1);
        chip_.dispatch_cycles = whole(section.given({"dispatch_cycles"}), 0, max_latency).value_or(0);
        read_ports(section.require({"ports"}, "the chip"));
        chip_.memory_bytes = size(section.given({"memory_size"}));
        chip_.chips = whole(section.given({"chips"}), 1, max_routers).value_or(1);
        const Field between = section.given({"chip_link"});
        chip_.chip_link = between ? link(between) : chip_.link;
        if (reader_.errors() > errors) return {};
        for (std::string& fault : tilebound::faults(chip_)) reader_.error(section.at(), std::move(fault));
        return chip_;
    }

private:
    void check_version(const Field& field) {
        const auto version = integer(field, reader_);
        if (field && version && *version != 1) mismatch(*field, "1, the only version of 'chip'", reader_);
    }

    /// With its value for an expression. Nothing after an error.
    Field value_of(const Field& field) {
        if (!field || field->value->kind != Node::Kind::scalar) return field;
        const Node& node = *field->value;
        if (!node.tag.empty() || parse_number(node.text) || bytes_in(node.text) || bytes_a_second_in(node.text))
            return field;
        std::string text;
        if (!reader_.attempt(node.at, [&] { text = expr::to_text(formula(node).value(scope_)); })) return std::nullopt;
        return Entry{field->key, &reader_.keep({Node::Kind::scalar, node.at, std::move(text)})};
    }

    std::optional<Count> whole(const Field& written, Count least, Count most) {
        const Field field = value_of(written);
        const auto value = integer(field, reader_);
        if (!field || !value || (*value >= least && *value <= most)) return value;
        mismatch(*field, fmt::format("from {} to {}", least, most), reader_);
        return std::nullopt;
    }

    std::optional<double> bandwidth(const Field& written) {
        const Field field = value_of(written);
        if (!field) return std::nullopt;
        const auto rate = bytes_a_second_in(field->value->text);
        const double bytes = rate ? *rate * cycle_seconds_ : parse_number(field->value->text).value_or(0);
        if (bytes > 0 && std::isfinite(bytes)) return bytes;
        mismatch(*field, "bytes a cycle above 0, or a rate such as 25 GB/s", reader_);
        return std::nullopt;
    }

    std::optional<Count> size(const Field& written) {
        const Field field = value_of(written);
        if (!field) return std::nullopt;
        const double bytes = bytes_in(field->value->text).value_or(parse_number(field->value->text).value_or(-1));
        if (bytes >= 0 && bytes < 0x1p63) return std::llround(bytes);
        mismatch(*field, "bytes from 0 up to 2^63, or a size such as 12 GiB", reader_);
        return std::nullopt;
    }

    ChipLink link(const Field& field) {
        if (!field) return {};
        if (field->value->kind != Node::Kind::map) {
            mismatch(*field, "a map such as {bandwidth: 32, latency: 1, energy: 0.5}", reader_);
            return {};
        }
        const Fields fields = reader_.open(field);
        fields.close();
        const Field energy = value_of(fields.given({"energy"}));
        const ChipLink result{bandwidth(fields.require({"bandwidth"}, quote(field->key->text))).value_or(1),
                              whole(fields.given({"latency"}), 0, max_latency).value_or(0),
                              number(energy, reader_).value_or(0)};
        if (energy && result.energy_pj < 0) mismatch(*energy, "at least 0", reader_);
        return result;
    }

    Site site(Entry entry) {
        const std::vector<const Node*>& items = entry.value->items;
        if (items.size() != 2) {
            reader_.error(entry.value->at, "a place is a column and a row, as in [0, 3]");
            return {};
        }
        const auto along = [&](const char* axis, const Node* item, Count routers) {
            return whole(Entry{&reader_.keep({Node::Kind::scalar, item->at, axis}), item}, 0, routers - 1).value_or(0);
        };
        return {along("the column", items[0], chip_.columns), along("the row", items[1], chip_.rows)};
    }

    /// One router, or a whole column or row.
    void leave_out(Entry item) {
        if (item.value->kind != Node::Kind::map) return chip_.without_core.push_back(site(item));
        const Fields line = reader_.open(item.value->entries, item.value->at);
        const Field column = line.find({"column"});
        const Field row = line.find({"row"});
        if (column.has_value() == row.has_value())
            return reader_.error(item.value->at, "expected a place such as [0, 3], or {column: 0}, or {row: 3}");
        const Count at = (column ? whole(column, 0, chip_.columns - 1) : whole(row, 0, chip_.rows - 1)).value_or(0);
        for (Count i = 0; i < (column ? chip_.rows : chip_.columns); ++i)
            chip_.without_core.push_back(column ? Site{at, i} : Site{i, at});
    }

    void read_ports(const Field& field) {
        if (field && is_neutral(*field->value))
            return reader_.error(field->key->at, "a chip needs a port, as in [{at: [0, 0], bandwidth: 32}]");
        for (const Entry& item : list(field, reader_)) {
            const auto port = reader_.open_item(item, "{at: [0, 0], bandwidth: 32}");
            if (!port) continue;
            const Field at = port->require({"at"}, "the port");
            chip_.ports.push_back(
                {at ? site(*at) : Site{}, bandwidth(port->require({"bandwidth"}, "the port")).value_or(1)});
        }
    }

    expr::Scope scope_;
    double cycle_seconds_;
    Reader& reader_;
    Chip chip_;
};

}  // namespace

std::optional<Chip> read_chip(const Fields& top, const expr::Scope& variables, double cycle_seconds, Reader& reader) {
    const auto section = merged(top.all({"chip"}), reader);
    if (!section) return std::nullopt;
    return ChipReader(variables, cycle_seconds, reader).read(*section);
}

}  // namespace tilebound::input
