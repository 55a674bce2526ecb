#include "input/workload/einsum_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "input/problem/problem.hpp"
#include "input/syntax/defines.hpp"
#include "input/syntax/formulas.hpp"
#include "problem/operations.hpp"
#include "problem/roles.hpp"
#include "problem/shape.hpp"
#include "problem/walks.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

constexpr Count format_version = 1;

/// Whether a formula adds or subtracts whole tensors.
bool adds_tensors(std::string_view formula) {
    int depth = 0;
    for (const char letter : formula.substr(formula.find('='))) {
        if (letter == '[') ++depth;
        if (letter == ']') --depth;
        if (depth == 0 && (letter == '+' || letter == '-')) return true;
    }
    return false;
}

/// Weights, inputs, output.
void order_tensors(Problem& problem, std::optional<std::size_t> weights) {
    std::vector<Tensor>& tensors = problem.tensors;
    if (weights) {
        const auto first = tensors.begin() + static_cast<std::ptrdiff_t>(*weights);
        std::rotate(tensors.begin(), first, first + 1);
    }
    std::ranges::stable_sort(tensors, {}, &Tensor::output);
}

class ListReader {
public:
    ListReader(const expr::Scope& variables, Reader& reader) : scope_{{}, &variables}, reader_(reader) {}

    Workload run(Entry section, const Defines& defines, Store& store) {
        const Fields fields = reader_.open(section);
        const Field version = fields.find({"version"});
        if (version && integer(version, reader_).value_or(format_version) != format_version)
            mismatch(*version, std::to_string(format_version), reader_);
        workload_.name = name(fields.find({"name"}), reader_).value_or("");
        read_sizes(fields.find({"sizes"}), defines, store);
        const Field layers = fields.require({"layers"}, "the network");
        const Field results = fields.find({"results"});
        const Field caches = fields.find({"caches"});
        const Field steady = fields.find({"steady"});
        if (reader_.errors() > 0) return {};
        const std::vector<Entry> items = list(layers, reader_);
        if (layers && items.empty() && reader_.errors() == 0)
            reader_.error(layers->key->at, "the network has no layers");
        for (const Entry& item : items) read_layer(item);
        if (reader_.errors() > 0) return {};
        for (Layer& layer : workload_.layers) find_axes(layer);
        for (const auto& [tensor, use] : uses_) workload_.values[use.value].result = !use.read;
        for_each_value(results, [](Value& value) { value.result = true; });
        for_each_value(steady, [](Value& value) { value.steady = true; });
        for_each_value(caches, [](Value& value) { value.kind = Value::Kind::cache; });
        for (const auto& [tensor, use] : uses_) {
            Value& value = workload_.values[use.value];
            if (value.kind == Value::Kind::cache && use.written) value.result = true;
        }
        return std::move(workload_);
    }

private:
    struct Use {
        std::size_t value = 0;
        Position at{};  ///< Of the formula that gives the shape.
        bool written = false;
        bool read = false;
        bool exact = false;  ///< That formula has no window or stride on it, which leave the shape in doubt.
    };

    /// The keys of a layer that name its dimensions, which are renamed for the design's constraints.
    struct NamedDimensions {
        Field uncut{};
        Field softmax{};
        Field mask{};
    };

    void read_sizes(const Field& field, const Defines& defines, Store& store) {
        std::vector<Entry> sizes = entries(field, reader_);
        for (Entry& size : sizes) {
            const auto define = defines.find(size.key->text);
            if (define != defines.end()) size.value = define_entry(define->first, define->second, store).value;
        }
        std::set<std::string> used;
        Evaluated known = evaluated(std::move(sizes), *scope_.outer, used, reader_);
        scope_.names = std::move(known.values);
        sizes_ = std::move(known.entries);
    }

    template <class Change>
    void for_each_value(const Field& names, Change change) {
        for (const Entry& item : one_or_list(names, reader_)) {
            const auto written = name(item, reader_);
            const auto known = written ? reader_.resolve(item.value->at, "tensor", *written, names_of(workload_.values))
                                       : std::nullopt;
            if (known) change(workload_.values[uses_.at(*known).value]);
        }
    }

    /// The layer's own sizes, and the shared ones that its formula needs beside them.
    std::vector<Entry> sizes_for(const Node& formula, const Field& instance) {
        std::vector<Entry> sizes = entries(instance, reader_);
        std::vector<std::string> wanted;
        Log quiet(false);  // The problem's reader reports a faulty formula.
        quiet.attempt({}, [&] { wanted = parameters(einsum_shape(formula.text)); });
        for (const std::string& parameter : wanted) {
            const auto exact = [&](Entry size) { return size.key->text == parameter; };
            const auto spelt = [&](Entry size) {
                return same_folded(size.key->text, parameter) &&
                       index_spelt(wanted, size.key->text) == index_spelt(wanted, parameter);
            };
            if (std::ranges::any_of(sizes, spelt)) continue;
            auto shared = std::ranges::find_if(sizes_, exact);
            if (shared == sizes_.end()) shared = std::ranges::find_if(sizes_, spelt);
            if (shared != sizes_.end()) {
                sizes.push_back(*shared);
            } else {
                reader_.error(
                    formula.at,
                    fmt::format("{} has no size; give it under 'sizes', or under this layer's 'instance'", parameter));
            }
        }
        return sizes;
    }

    std::optional<Problem> read_formula(Entry formula, const Field& instance) {
        const std::size_t before = reader_.errors();
        const Position at = formula.key->at;
        const Entry sizes{
            &reader_.keep({Node::Kind::scalar, at, "instance"}),
            &reader_.keep({.kind = Node::Kind::map, .at = at, .entries = sizes_for(*formula.value, instance)})};
        if (reader_.errors() > before) return std::nullopt;
        Problem problem = read_problem(reader_.open({formula, sizes}, at), scope_, reader_).problem;
        if (std::ranges::count(problem.tensors, true, &Tensor::output) > 1)
            reader_.error(formula.value->at, "a layer of a network has one output");
        if (reader_.errors() > before) return std::nullopt;
        return problem;
    }

    void read_layer(Entry item) {
        const auto fields = reader_.open_item(item, "{name: up, einsum: \"H[n,f] += X[n,d] * W[d,f]\"}");
        if (!fields) return;
        Layer layer{.name = name(fields->find({"name"}), reader_).value_or("")};
        const bool streamed = boolean(fields->find({"streamed"}), reader_).value_or(false);
        layer.kind = streamed ? Layer::Kind::streamed : Layer::Kind::mapped;
        layer.operation = name(fields->find({"operation"}), reader_).value_or(streamed ? "Stream" : "Einsum");
        const Field repeats = fields->find({"repeats"});
        std::set<std::string> used;
        if (repeats)
            layer.repeats =
                integer_from(1, evaluated({*repeats}, scope_, used, reader_).entries.front(), reader_).value_or(1);
        const NamedDimensions named{fields->find({"uncut"}), fields->find({"softmax"}), fields->find({"mask"})};
        if (named.softmax && !streamed)
            reader_.error(named.softmax->key->at, "a softmax is not a product; add 'streamed: true'");
        layer.unit = name(fields->find({"unit"}), reader_).value_or("");
        if (streamed) layer.operations = vector_operations(named.softmax ? "Softmax" : layer.operation);
        if (const Field operations = fields->find({"operations"})) {
            layer.operations = number(evaluated({*operations}, scope_, used, reader_).entries.front(), reader_);
            if (layer.operations < 0.0 && layer.operations) mismatch(*operations, "a number from 0", reader_);
        }
        const Field instance = fields->find({"instance"});
        fields->close();
        const Field formula = fields->require({"einsum"}, "this layer");
        auto problem = formula ? read_formula(*formula, instance) : std::nullopt;
        if (!formula || !problem) return;
        if (layer.name.empty()) layer.name = problem->tensors.front().name;
        if (const auto [other, fresh] = layers_.emplace(layer.name, fields->at()); !fresh)
            reader_.error(fields->at(),
                          fmt::format("another layer is called '{}', at {}", layer.name, other->second.brief()));
        if (!streamed && adds_tensors(formula->value->text))
            reader_.error(
                formula->value->at,
                "a sum of tensors cannot be mapped, as a product can; add 'streamed: true' to cost its traffic");
        problem->name = layer.name;
        layer.problem = std::move(*problem);
        connect(layer, formula->value->at, named);
        workload_.layers.push_back(std::move(layer));
    }

    void connect(Layer& layer, Position at, const NamedDimensions& named) {
        Problem& problem = layer.problem;
        const bool mapped = layer.kind == Layer::Kind::mapped;
        const auto computed = [&](const Tensor& tensor) {
            return uses_.contains(tensor.name) && uses_.at(tensor.name).written;
        };
        std::optional<std::size_t> weights = mapped ? weights_of(problem, computed) : std::nullopt;
        order_tensors(problem, weights);
        if (weights) weights = 0;
        for (const Tensor& tensor : problem.tensors)
            layer.operands.push_back({value_of(tensor, problem, weights && layer.operands.empty(), at)});

        const std::vector<std::string> dimensions = names_of(problem.dimensions);
        if (mapped) rename_dimensions(problem, weights);
        rename_tensors(problem, weights);
        const auto dimension = [&](const Field& field) {
            const auto written = name(field, reader_);
            const auto found = written ? index_spelt(dimensions, *written) : std::nullopt;
            if (written && !found) reader_.error(field->value->at, unknown_name("dimension", *written, dimensions));
            return found ? problem.dimensions[*found] : Dimension();
        };
        for (const Entry& item : one_or_list(named.uncut, reader_)) layer.uncut.push_back(dimension(item).name);
        layer.softmax = dimension(named.softmax).name;
        const auto mask =
            named.mask ? reader_.open_item(*named.mask, "{queries: n, keys: t, window: 4096}") : std::nullopt;
        if (!mask) return;
        mask->close();
        const Dimension queries = dimension(mask->require({"queries"}, "the mask"));
        const Dimension keys = dimension(mask->require({"keys"}, "the mask"));
        layer.mask = {queries.name, keys.name, keys.size - queries.size};
        std::set<std::string> used;
        if (const Field window = mask->find({"window"}))
            layer.mask->window = integer_from(1, evaluated({*window}, scope_, used, reader_).entries.front(), reader_);
        if (reader_.errors() == 0 && (keys.size < queries.size || keys.name == queries.name))
            reader_.error(mask->at(), "a mask needs two dimensions, with at least as many keys as queries");
    }

    std::size_t value_of(const Tensor& tensor, const Problem& problem, bool is_weights, Position at) {
        const auto [found, fresh] = uses_.try_emplace(tensor.name, Use{workload_.values.size(), at, tensor.output});
        Use& use = found->second;
        if (fresh)
            workload_.values.push_back({tensor.name, {}, is_weights ? Value::Kind::weight : Value::Kind::activation});
        if (tensor.output && !fresh) {
            reader_.error(at, fmt::format("{} is already {} at {}; one layer writes a tensor, before any reads it",
                                          tensor.name, use.written ? "written" : "read", use.at.brief()));
        }
        const bool exact = tensor.output || std::ranges::all_of(tensor.ranks, is_plain);
        if (fresh || (exact && !use.exact)) {
            workload_.values[use.value].shape = extents(tensor, problem);
            use.exact = exact;
            use.at = at;
        }
        use.read = use.read || !tensor.output;
        return use.value;
    }

    void find_axes(Layer& layer) {
        for (std::size_t i = 0; i < layer.operands.size(); ++i) {
            const Value& value = workload_.values[layer.operands[i].value];
            const Tensor& tensor = layer.problem.tensors[i];
            if (auto axes = axes_of(tensor, layer.problem, value.shape)) {
                layer.operands[i].axes = std::move(*axes);
            } else {
                reader_.error(layers_.at(layer.name),
                              fmt::format("{} has the shape {} here, but {} at {}", value.name,
                                          shape_text(extents(tensor, layer.problem)), shape_text(value.shape),
                                          uses_.at(value.name).at.brief()));
            }
        }
    }

    expr::Scope scope_;
    Reader& reader_;
    std::vector<Entry> sizes_;
    std::map<std::string, Use> uses_;
    std::map<std::string, Position> layers_;
    Workload workload_;
};

}  // namespace

std::set<std::string> size_names(Entry section) {
    std::set<std::string> names;
    for (const auto& [key, value] : section.value->entries) {
        if (!same_folded(key->text, "sizes")) continue;
        for (const Entry& size : value->entries) names.insert(size.key->text);
    }
    return names;
}

Workload read_einsum_list(Entry section, const Defines& defines, const expr::Scope& variables, Store& store,
                          Reader& reader) {
    return ListReader(variables, reader).run(section, defines, store);
}

}  // namespace tilebound::input
