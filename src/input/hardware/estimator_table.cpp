#include "input/hardware/estimator_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

#include "input/syntax/csv.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

struct Column {
    enum class Role { unnamed, class_name, attribute, energy, area, source, notes };

    Role role = Role::unnamed;
    std::string name{};
};

/// `Read (pJ)` is `read_pj`.
std::string key_of(std::string_view title) {
    std::string key;
    for (const char letter : folded(title)) {
        if (std::string_view(" _()[]").find(letter) == std::string_view::npos) {
            key += letter;
        } else if (!key.empty() && key.back() != '_') {
            key += '_';
        }
    }
    if (key.ends_with('_')) key.pop_back();
    return key;
}

Column column_of(const CsvCell& title, Log& log) {
    const std::string key = key_of(title.text);
    if (key.empty()) return {};
    if (key == "class") return {Column::Role::class_name, key};
    if (key == "source") return {Column::Role::source, key};
    if (key == "notes") return {Column::Role::notes, key};
    if (key == "area_um2") return {Column::Role::area, key};
    if (key.ends_with("_pj")) return {Column::Role::energy, key.substr(0, key.size() - 3)};
    // A figure in another unit, or in none, must not pass for an attribute.
    const std::string unit = key.substr(key.rfind('_') + 1);
    if (key == "area" || (key.starts_with("area_") && key != "area_scale")) {
        log.error(title.at, "the column of areas is 'area_um2', in square micrometres");
    } else if (std::set<std::string>{"fj", "nj", "uj", "energy", "read", "write", "leak"}.contains(unit)) {
        log.error(title.at, "a column of energies is an action and '_pj', as in 'read_pj', in picojoules");
    }
    return {Column::Role::attribute, key};
}

std::vector<Column> columns_of(const CsvRow& header, Log& log) {
    std::vector<Column> columns;
    std::set<std::pair<Column::Role, std::string>> seen;
    for (const CsvCell& title : header) {
        const Column& column = columns.emplace_back(column_of(title, log));
        if (column.role != Column::Role::unnamed && !seen.emplace(column.role, column.name).second)
            log.error(title.at, fmt::format("the column {} is given twice", quote(title.text)));
    }
    const auto is_figure = [](const Column& column) {
        return column.role == Column::Role::energy || column.role == Column::Role::area;
    };
    if (std::ranges::none_of(columns, is_figure))
        log.error(header.front().at, "no column holds figures; add some such as 'read_pj' or 'area_um2'");
    return columns;
}

Attribute attribute_in(const CsvCell& cell, const Csv& csv, Log& log) {
    if (same_folded(cell.text, "true")) return 1.0;
    if (same_folded(cell.text, "false")) return 0.0;
    if (Csv::looks_numeric(cell.text)) return csv.number(cell, log).value_or(0);
    return folded(cell.text);
}

double amount_in(const CsvCell& cell, const Csv& csv, Log& log) {
    const double value = csv.number(cell, log).value_or(0);
    if (value < 0) log.error(cell.at, fmt::format("an energy or an area must be 0 or more, not {}", quote(cell.text)));
    return value;
}

EstimatorRow row_of(const CsvRow& cells, const std::vector<Column>& columns, const Csv& csv, Log& log) {
    EstimatorRow row{.source = cells.front().at.brief()};
    for (std::size_t i = 0; i < cells.size(); ++i) {
        const CsvCell& cell = cells[i];
        if (cell.text.empty()) continue;
        switch (i < columns.size() ? columns[i].role : Column::Role::unnamed) {
            case Column::Role::unnamed:
                // An unnamed first column holds the row numbers that pandas and R write.
                if (i > 0)
                    log.error(cell.at, "this cell has no column in the header; quote text that holds a separator");
                break;
            case Column::Role::class_name:
                row.class_name = cell.text;
                break;
            case Column::Role::attribute:
                row.fixed[columns[i].name] = attribute_in(cell, csv, log);
                break;
            case Column::Role::energy:
                row.actions.push_back({{columns[i].name}, amount_in(cell, csv, log)});
                break;
            case Column::Role::area:
                row.area_um2 = amount_in(cell, csv, log);
                break;
            case Column::Role::source:
                row.source = fmt::format("{} ({})", cell.text, row.source);
                break;
            case Column::Role::notes:
                break;
        }
    }
    return row;
}

}  // namespace

std::vector<EstimatorRow> read_estimator_table(const std::string& file) {
    std::error_code ignored;
    if (!std::filesystem::exists(file, ignored)) throw InputError("no such estimator table", {file});
    const Source source = Source::open(file);
    const Csv csv(source, "class");
    Log log(false);
    const std::vector<Column> columns = columns_of(csv.header(), log);
    if (csv.rows().empty()) log.error(csv.header().front().at, "the table has no rows below its header");
    if (log.errors() > 0) log.finish();

    std::vector<EstimatorRow> rows;
    std::map<std::pair<std::string, Attributes>, Position> seen;
    for (const CsvRow& cells : csv.rows()) {
        const EstimatorRow& row = rows.emplace_back(row_of(cells, columns, csv, log));
        const Position at = cells.front().at;
        const auto [other, fresh] = seen.try_emplace({folded(row.class_name), row.fixed}, at);
        if (row.class_name.empty()) {
            log.error(at, "this row has no class");
        } else if (row.actions.empty() && !row.area_um2) {
            log.error(at, "this row has no energy and no area; a line that starts with # is a comment");
        } else if (!fresh) {
            log.error(at, "this row has the same class and attributes as the one at " + other->second.brief());
        }
    }
    log.finish();
    return rows;
}

}  // namespace tilebound::input
