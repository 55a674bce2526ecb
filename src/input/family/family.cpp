#include "input/family/family.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "input/syntax/yaml.hpp"
#include "support/names.hpp"
#include "tilebound/spec.hpp"

namespace tilebound::input {
namespace {

using Kind = FamilyStep::Kind;

constexpr std::string_view shipped_prefix = "family-";

const Node* value_under(const Node& map, std::string_view key) {
    const auto found = std::ranges::find(
        map.entries, key, [](Entry entry) -> auto& { return entry.key->text; });
    return found == map.entries.end() ? nullptr : found->value;
}

class StepReader {
public:
    explicit StepReader(Reader& reader) : reader_(reader) {}

    std::optional<SizeFormula> formula(const Field& field) {
        const auto text = name(field, reader_);
        if (!field || !text) return std::nullopt;
        try {
            return SizeFormula{expr::parse(field->value->text), field->value};
        } catch (const expr::Fault& fault) {
            reader_.error(field->value->within(fault.offset), fault.what());
            return std::nullopt;
        }
    }

    NamedSizes formulas(const std::vector<Entry>& given) {
        NamedSizes sizes;
        for (const Entry& entry : given) {
            if (auto read = formula(entry)) sizes.emplace_back(entry.key->text, std::move(*read));
        }
        return sizes;
    }

    std::vector<FamilyStep> steps(const Field& field) {
        std::vector<FamilyStep> all;
        for (const Entry& item : list(field, reader_)) {
            if (const auto fields = reader_.open_item(item, "{use: linear, name: up, X: X, Y: H, columns: 4 * width}"))
                all.push_back(step(*fields));
        }
        return all;
    }

private:
    std::string word(const Field& field) { return name(field, reader_).value_or(""); }

    std::vector<std::string> words(const Field& field) {
        std::vector<std::string> all;
        for (const Entry& item : one_or_list(field, reader_)) all.push_back(word(item));
        return all;
    }

    std::string dimension(const Field& field, const ProblemShape& shape) {
        const auto written = name(field, reader_);
        if (!field || !written) return "";
        return reader_.resolve(field->value->at, "dimension", *written, shape.dimensions).value_or("");
    }

    FamilyEinsum einsum(Entry text, const Fields& fields) {
        FamilyEinsum read{.mapped = text.value->text.find("+=") != std::string::npos,
                          .instance = formulas(entries(fields.require({"instance"}, "this Einsum"), reader_)),
                          .optional = words(fields.find({"optional"})),
                          .operations = formula(fields.find({"operations"}))};
        try {
            read.shape = einsum_shape(word(text));
        } catch (const InputError& error) {
            reader_.error(text.value->at, error.diagnostics().front().message);
            return read;
        }
        std::vector<ShapeTensor>& tensors = read.shape.tensors;
        std::rotate(tensors.begin(), tensors.begin() + 1, tensors.end());
        if (tensors.front().output || (read.mapped && tensors.size() != 3))
            reader_.error(text.value->at, "a layer has one output, and with '+=' it is a product of two tensors");
        for (const std::string& wanted : parameters(read.shape)) {
            if (std::ranges::count(read.instance, wanted, &NamedSizes::value_type::first) == 0)
                reader_.error(text.value->at, fmt::format("{} has no size; give it under 'instance'", wanted));
        }
        for (const Entry& item : one_or_list(fields.find({"uncut"}), reader_))
            read.uncut.push_back(dimension(item, read.shape));
        read.softmax = dimension(fields.find({"softmax"}), read.shape);
        const Field given = fields.find({"mask"});
        if (const auto mask = given ? reader_.open_item(*given, "{queries: N, keys: M}") : std::nullopt) {
            mask->close();
            read.mask = {dimension(mask->require({"queries"}, "the mask"), read.shape),
                         dimension(mask->require({"keys"}, "the mask"), read.shape), formula(mask->find({"if"})),
                         formula(mask->find({"window"})), formula(mask->find({"rows_per_query"}))};
        }
        return read;
    }

    /// A key with a capital links a tensor, and any other gives a size.
    void read_arguments(const Fields& fields, FamilyStep& made) {
        for (const Entry& entry : fields.select([](Entry) { return true; })) {
            if (std::isupper(static_cast<unsigned char>(entry.key->text[0])) != 0) {
                made.links[entry.key->text] = word(entry);
            } else if (auto size = formula(entry)) {
                made.sizes.emplace_back(entry.key->text, std::move(*size));
            }
        }
    }

    FamilyStep step(const Fields& fields) {
        FamilyStep made{.at = fields.at(),
                        .condition = formula(fields.find({"if"})),
                        .name = word(fields.find({"name"})),
                        .prefix = word(fields.find({"prefix"})),
                        .operation = word(fields.find({"operation"})),
                        .module = word(fields.find({"module"})),
                        .quantised = boolean(fields.find({"quantised"}), reader_).value_or(true),
                        .gathered = words(fields.find({"gather"})),
                        .sizes = formulas(entries(fields.find({"sizes"}), reader_)),
                        .parameters = formula(fields.find({"parameters"}))};
        fields.close();
        const auto take = [&](std::string_view key, Kind kind) {
            const Field field = fields.find({key});
            if (field) made.kind = kind;
            return field;
        };
        if (const Field part = take("use", Kind::use)) {
            made.text = word(part);
            read_arguments(fields, made);
        } else if (const Field text = take("einsum", Kind::einsum)) {
            made.einsum = einsum(*text, fields);
            made.stored = formula(fields.find({"stored"}));
        } else if (const Field inner = take("steps", Kind::steps)) {
            made.steps = steps(inner);
            made.count = formula(fields.find({"count"}));
            made.kinds = words(fields.find({"kinds"}));
        } else if (const Field aliases = take("alias", Kind::alias)) {
            for (const Entry& entry : entries(aliases, reader_)) made.links[entry.key->text] = word(entry);
        } else if (const Field why = take("refuse", Kind::refuse)) {
            made.text = word(why);
            made.key = word(fields.find({"key"}));
        } else {
            Field tensors = take("input", Kind::input);
            if (!tensors) tensors = take("cache", Kind::cache);
            if (!tensors) tensors = take("keep", Kind::keep);
            if (!tensors && !made.parameters) {
                reader_.error(made.at,
                              "a step needs one of: einsum, use, steps, input, cache, keep, alias, refuse, parameters");
            }
            made.tensors = words(tensors);
            made.stored = formula(fields.find({"stored"}));
        }
        return made;
    }

    Reader& reader_;
};

class FamilyShelf {
public:
    FamilyShelf(Store& store, Reader& reader) : reader_(reader) {
        for (const ShippedSpec& spec : shipped_specs()) {
            if (spec.kind != "family") continue;
            const Node* root = parse_yaml(store.sources.emplace_back(spec.name, spec.text, true), store).front();
            names_.push_back(spec.name.substr(shipped_prefix.size()));
            shipped_.push_back(root->entries.front());
        }
    }

    [[nodiscard]] const std::vector<Entry>& shipped() const { return shipped_; }

    /// What it extends comes first, so that its own sizes and parts replace those.
    void add(Entry section, Family& family) {
        if (!added_.insert(section.value).second) return;
        const Fields fields = reader_.open(section);
        fields.close();
        fields.ignore({"types"});
        for (const Entry& item : one_or_list(fields.find({"extends"}), reader_)) {
            const auto written = name(item, reader_);
            const auto known = written ? reader_.resolve(item.value->at, "family", *written, names_) : std::nullopt;
            if (known) add(shipped_[index_spelt(names_, *known).value()], family);
        }
        StepReader steps(reader_);
        for (const auto& [key, value] : entries(fields.find({"defaults"}), reader_)) family.defaults[key->text] = value;
        for (auto& [key, size] : steps.formulas(entries(fields.find({"sizes"}), reader_)))
            family.sizes[key] = std::move(size);
        for (const Entry& part : entries(fields.find({"parts"}), reader_))
            family.parts[part.key->text] = steps.steps(part);
    }

private:
    Reader& reader_;
    std::vector<std::string> names_;
    std::vector<Entry> shipped_;
    std::set<const Node*> added_;
};

}  // namespace

std::optional<Family> find_family(Entry type, const std::vector<Entry>& own, Store& store, Reader& reader) {
    const std::size_t before = reader.errors();
    const auto wanted = name(type, reader);
    if (!wanted) return std::nullopt;
    FamilyShelf shelf(store, reader);
    std::vector<std::string> known;
    for (const Entry& section : own.empty() ? shelf.shipped() : own) {
        const Node* types = value_under(*section.value, "types");
        for (const Entry& each : types != nullptr ? entries(Entry{section.key, types}, reader) : std::vector<Entry>()) {
            known.push_back(each.key->text);
            if (each.key->text != *wanted) continue;
            Family family;
            shelf.add(section, family);
            for (const auto& [key, value] : entries(each, reader)) family.defaults[key->text] = value;
            if (!family.parts.contains("model") && reader.errors() == before)
                reader.error(section.key->at, "the family has no part called 'model'; add 'extends: transformer'");
            return reader.errors() == before ? std::optional(std::move(family)) : std::nullopt;
        }
    }
    std::ranges::sort(known);
    reader.error(type.value->at,
                 own.empty() ? fmt::format("no shipped family has the type {}; write one in a file with a 'family', "
                                           "and name that file too. The types are {}",
                                           quote(*wanted), joined(known))
                             : fmt::format("the family at {} does not have {} among its 'types'",
                                           own.front().key->at.brief(), quote(*wanted)));
    return std::nullopt;
}

}  // namespace tilebound::input
