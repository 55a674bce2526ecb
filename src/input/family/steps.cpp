// A tensor's name is a variable: a step that writes it gives it a new value. A block's input and output are values of
// their own, since it repeats.
#include "input/family/steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <numeric>
#include <set>
#include <utility>

#include "problem/geometry.hpp"
#include "problem/roles.hpp"
#include "problem/validate.hpp"
#include "problem/walks.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

using Kind = FamilyStep::Kind;

constexpr Count most_blocks = 10'000;
constexpr int deepest_step = 64;
constexpr std::size_t most_steps = 100'000;

/// An index into the workload's values, once it has one.
using Variable = std::optional<std::size_t>;
using Variables = std::map<std::string, Variable*>;

/// What a step passes on to those within it.
struct StepFrame {
    const expr::Scope* sizes = nullptr;
    Variables* variables = nullptr;
    std::string prefix{};
    std::string name{};
    std::string operation{};
    std::string module{};
    bool quantised = true;
    std::set<const Variable*> gathered{};
    Count block = 0;  ///< The first of those that it stands for.
    Count blocks = 1;
    int depth = 0;
};

/// Blocks that are alike.
struct BlockKind {
    std::vector<std::string> words{};
    std::vector<std::string> exceptions{};
    Count first = 0;
    Count count = 0;
};

bool is_weights(const std::string& tensor) {
    return tensor[0] == 'W' && tensor.find_first_not_of("0123456789", 1) == std::string::npos;
}

class PassBuilder {
public:
    PassBuilder(const Family& family, FamilySizes& sizes, const Quantization& quantization, const ModelPass& pass,
                Workload& workload)
        : family_(family), sizes_(sizes), quantization_(quantization), pass_(pass), workload_(workload) {}

    PassWords run() {
        const std::size_t first_layer = workload_.layers.size();
        const expr::Scope none;
        Variables variables;
        run(family_.parts.at("model"), {&none, &variables, pass_.prefix});
        for (auto& [value, notes] : notes_) settle(workload_.values[value], notes);
        for (std::size_t at = first_layer; at < workload_.layers.size(); ++at) find_axes(at);
        if (words_.parameters == max_count || words_.cache == max_count)
            throw InputError("the model's parameters or its cache are beyond the limit of 2^63");
        return words_;
    }

private:
    struct ValueNotes {
        Count blocks = 1;
        std::optional<Count> stored{};  ///< By one block.
        bool written = false;
        bool read = false;
        bool gathered = false;  ///< By its writer, so no reader can follow its axes.
    };

    [[noreturn]] static void fail(const FamilyStep& step, const std::string& why) {
        throw InputError(why, step.at.place());
    }

    Variable& variable(const StepFrame& frame, const std::string& name) {
        Variable*& found = (*frame.variables)[name];
        if (found == nullptr) found = &variables_.emplace_back();
        return *found;
    }

    std::size_t written(const FamilyStep& step, const StepFrame& frame, const std::string& name) {
        const Variable& known = variable(frame, name);
        if (!known) fail(step, fmt::format("nothing has written {}; bring it in with 'input' or 'cache'", name));
        return *known;
    }

    std::size_t add_value(const StepFrame& frame, const std::string& name, Value::Kind kind) {
        workload_.values.push_back({frame.prefix + name, {}, kind});
        notes_[workload_.values.size() - 1].blocks = frame.blocks;
        return workload_.values.size() - 1;
    }

    std::optional<Count> count(const std::optional<SizeFormula>& formula, const StepFrame& frame) {
        return formula ? std::optional(sizes_.count(*formula, *frame.sizes)) : std::nullopt;
    }

    bool holds(const std::optional<SizeFormula>& condition, const StepFrame& frame) {
        return !condition || expr::is_true(sizes_.value(*condition, *frame.sizes));
    }

    void run(const std::vector<FamilyStep>& steps, const StepFrame& outer) {
        for (const FamilyStep& step : steps) {
            if (outer.depth > deepest_step || ++steps_taken_ > most_steps)
                fail(step, "the family's parts use each other without end");
            if (!holds(step.condition, outer)) continue;
            expr::Scope given{{}, outer.sizes};
            for (const auto& [name, formula] : step.sizes) given.names[name] = sizes_.value(formula, *outer.sizes);
            StepFrame frame = outer;
            frame.sizes = &given;
            frame.prefix += step.prefix;
            if (!step.name.empty()) frame.name = step.name;
            if (!step.operation.empty()) frame.operation = step.operation;
            if (!step.module.empty()) frame.module += step.module + ".";
            frame.quantised = outer.quantised && step.quantised;
            for (const std::string& tensor : step.gathered) frame.gathered.insert(&variable(frame, tensor));
            ++frame.depth;
            take(step, frame);
        }
    }

    void take(const FamilyStep& step, StepFrame& frame) {
        const Count parameters = saturating_product(count(step.parameters, frame).value_or(0), frame.blocks);
        words_.parameters = saturating_sum(words_.parameters, parameters);
        switch (step.kind) {
            case Kind::parameters:
                return;
            case Kind::einsum:
                return add_layer(step, frame);
            case Kind::use:
                return use(step, frame);
            case Kind::steps:
                return step.count ? repeat(step, frame) : run(step.steps, frame);
            case Kind::alias:
                for (const auto& [name, other] : step.links) variable(frame, name) = written(step, frame, other);
                return;
            case Kind::refuse:
                throw InputError(step.text, sizes_.place_of(step.key).place());
            default:
                for (const std::string& tensor : step.tensors) declare(step, frame, tensor);
        }
    }

    void declare(const FamilyStep& step, const StepFrame& frame, const std::string& tensor) {
        if (step.kind != Kind::keep)
            variable(frame, tensor) = add_value(frame, step.name.empty() ? tensor : step.name, Value::Kind::activation);
        if (step.kind == Kind::input) return;
        const std::size_t value = written(step, frame, tensor);
        workload_.values[value].kind = Value::Kind::cache;
        notes_[value].stored = count(step.stored, frame);
    }

    void use(const FamilyStep& step, StepFrame& frame) {
        const auto part = family_.parts.find(step.text);
        if (part == family_.parts.end()) {
            std::vector<std::string> known;
            known.reserve(family_.parts.size());
            for (const auto& each : family_.parts) known.push_back(each.first);
            fail(step, unknown_name("part", step.text, known));
        }
        Variables own;
        for (const auto& [formal, actual] : step.links) own[formal] = &variable(frame, actual);
        StepFrame inner = frame;
        inner.variables = &own;
        run(part->second, inner);
    }

    std::vector<BlockKind> kinds_of(const FamilyStep& step, const StepFrame& frame) {
        const Count blocks = count(step.count, frame).value_or(0);
        if (blocks > most_blocks) {
            throw InputError(fmt::format("the model has {} layers; the limit is {}", blocks, most_blocks),
                             sizes_.place_of("num_hidden_layers").place());
        }
        std::vector<BlockKind> kinds;
        for (Count i = 0; i < blocks; ++i) {
            const expr::Scope scope{{{"i", i}}, frame.sizes};
            BlockKind own{.exceptions = quantization_.exceptions_of(i), .first = i};
            for (const std::string& name : step.kinds)
                own.words.push_back(expr::to_text(sizes_.value(name, scope, step.at)));
            const auto found = std::ranges::find_if(kinds, [&](const BlockKind& kind) {
                return kind.words == own.words && kind.exceptions == own.exceptions;
            });
            ++(found == kinds.end() ? kinds.emplace_back(std::move(own)) : *found).count;
        }
        return kinds;
    }

    /// The words that tell the kinds apart become parts of their names.
    void repeat(const FamilyStep& step, const StepFrame& frame) {
        const std::vector<BlockKind> kinds = kinds_of(step, frame);
        for (const BlockKind& kind : kinds) {
            expr::Scope scope{{}, frame.sizes};
            Variables own;
            StepFrame inner = frame;
            for (std::size_t k = 0; k < step.kinds.size(); ++k) {
                scope.names[step.kinds[k]] = kind.words[k];
                if (std::ranges::any_of(kinds, [&](const BlockKind& other) { return other.words[k] != kind.words[k]; }))
                    inner.prefix += kind.words[k] + ".";
            }
            if (std::ranges::count(kinds, kind.words, &BlockKind::words) > 1)
                inner.prefix += fmt::format("like{}.", kind.first);
            inner.sizes = &scope;
            inner.variables = &own;
            inner.block = kind.first;
            inner.blocks = saturating_product(frame.blocks, kind.count);
            run(step.steps, inner);
        }
    }

    Problem problem_of(const FamilyStep& step, const StepFrame& frame) {
        ProblemShape shape = step.einsum.shape;
        std::erase_if(shape.tensors, [&](const ShapeTensor& tensor) {
            return std::ranges::count(step.einsum.optional, tensor.name) > 0 && !variable(frame, tensor.name);
        });
        std::map<std::string, Count> values;
        std::vector<std::string> order;
        for (const auto& [name, formula] : step.einsum.instance) {
            values[name] = sizes_.count(formula, *frame.sizes);
            if (std::ranges::count(shape.dimensions, name) > 0) add_once(order, name);
        }
        shape.dimensions = std::move(order);
        Problem problem = instantiate(shape, values);
        problem.name = frame.prefix + frame.name;
        if (const auto found = faults(problem); !found.empty())
            throw InputError(fmt::format("layer {}: {}", problem.name, found.front().message),
                             sizes_.place_of("").place());
        return problem;
    }

    std::size_t add_weights(const FamilyStep& step, const StepFrame& frame, const std::string& tensor) {
        const std::size_t value = add_value(frame, frame.name + ".weight" + tensor.substr(1), Value::Kind::weight);
        if (step.stored) notes_[value].stored = tensor == "W" ? count(step.stored, frame) : 0;
        workload_.values[value].bits = frame.quantised ? quantization_.format_of(frame.block, frame.module + frame.name)
                                       : frame.operation == "head" ? quantization_.head
                                                                   : std::nullopt;
        return value;
    }

    /// A value has the shape of the tensor that walks all of it with the most ranks.
    void connect(Layer& layer, const Tensor& tensor, std::size_t value, bool gathered) {
        ValueNotes& notes = notes_[value];
        std::vector<Count>& shape = workload_.values[value].shape;
        const std::vector<Count> spans = extents(tensor, layer.problem);
        if (tensor.output) notes.gathered = gathered;
        gathered = gathered || notes.gathered;
        if (shape.empty() || (!gathered && spans.size() > shape.size() && words_in(spans) == words_in(shape)))
            shape = spans;
        (tensor.output ? notes.written : notes.read) = true;
        if (gathered) gathered_.emplace(workload_.layers.size(), layer.operands.size());
        layer.operands.push_back({value});
    }

    void add_mask(const FamilyMask& mask, const StepFrame& frame, Layer& layer) {
        const auto size = [&](const std::string& name) {
            return layer.problem.dimensions[index_named(layer.problem.dimensions, name).value()].size;
        };
        const Count rows = std::max<Count>(1, count(mask.rows_per_query, frame).value_or(1));
        const Count queries = size(mask.queries) / rows;
        if (queries == 1 || !holds(mask.condition, frame)) return;
        layer.mask = {mask.queries, mask.keys, size(mask.keys) - queries, std::nullopt, rows};
        if (const Count window = count(mask.window, frame).value_or(0); window > 0) layer.mask->window = window;
    }

    void add_layer(const FamilyStep& step, const StepFrame& frame) {
        const FamilyEinsum& einsum = step.einsum;
        if (frame.name.empty()) fail(step, "this layer has no 'name', nor has the step that uses it");
        Layer layer{.name = frame.prefix + frame.name,
                    .operation = frame.operation.empty() ? frame.name : frame.operation,
                    .kind = einsum.mapped ? Layer::Kind::mapped : Layer::Kind::streamed,
                    .problem = problem_of(step, frame),
                    .uncut = einsum.uncut,
                    .repeats = saturating_product(frame.blocks, pass_.runs),
                    .phase = pass_.phase,
                    .softmax = einsum.softmax};
        if (index_named(workload_.layers, layer.name))
            fail(step, fmt::format("another layer is called '{}'; give this one a 'name' or a 'prefix'", layer.name));
        if (einsum.operations) layer.operations = sizes_.amount(*einsum.operations, *frame.sizes);
        if (einsum.mask) add_mask(*einsum.mask, frame, layer);
        for (const Tensor& tensor : layer.problem.tensors) {
            Variable& known = variable(frame, tensor.name);
            if (tensor.output) known = add_value(frame, frame.name, Value::Kind::activation);
            const bool own_weights = !tensor.output && is_weights(tensor.name);
            connect(layer, tensor,
                    own_weights ? add_weights(step, frame, tensor.name) : written(step, frame, tensor.name),
                    frame.gathered.contains(&known));
        }
        rename_tensors(layer.problem, einsum.mapped ? std::optional<std::size_t>(0) : std::nullopt);
        origins_[workload_.layers.size()] = &step;
        workload_.layers.push_back(std::move(layer));
    }

    void settle(Value& value, const ValueNotes& notes) {
        const bool is_cache = value.kind == Value::Kind::cache;
        value.result = notes.written && (is_cache || !notes.read);
        if (value.kind == Value::Kind::activation) return;
        value.stored = saturating_product(notes.stored.value_or(words_in(value.shape)), notes.blocks);
        if (is_cache) value.bits = quantization_.cache;
        Count& total = is_cache ? words_.cache : words_.parameters;
        total = saturating_sum(total, *value.stored);
    }

    /// A tensor may also read just the start of each axis.
    void find_axes(std::size_t at) {
        Layer& layer = workload_.layers[at];
        for (std::size_t t = 0; t < layer.operands.size(); ++t) {
            if (gathered_.contains({at, t})) continue;
            const Value& value = workload_.values[layer.operands[t].value];
            const std::vector<Count> spans = extents(layer.problem.tensors[t], layer.problem);
            auto axes = axes_of(layer.problem.tensors[t], layer.problem, value.shape);
            if (!axes && std::ranges::equal(spans, value.shape, std::less_equal())) {
                axes.emplace();
                for (int axis = 0; axis < std::ssize(spans); ++axis) axes->push_back({axis});
            }
            if (!axes) {
                fail(*origins_.at(at), fmt::format("{} reads {} as {}, but it has the shape {}; list it under 'gather' "
                                                   "if that is meant",
                                                   layer.name, value.name, shape_text(spans), shape_text(value.shape)));
            }
            layer.operands[t].axes = std::move(*axes);
        }
    }

    const Family& family_;
    FamilySizes& sizes_;
    const Quantization& quantization_;
    const ModelPass& pass_;
    Workload& workload_;
    std::deque<Variable> variables_;
    std::map<std::size_t, ValueNotes> notes_;
    std::set<std::pair<std::size_t, std::size_t>> gathered_;  ///< A layer, and one of its tensors.
    std::map<std::size_t, const FamilyStep*> origins_;
    std::size_t steps_taken_ = 0;
    PassWords words_;
};

}  // namespace

PassWords add_pass(const Family& family, FamilySizes& sizes, const Quantization& quantization, const ModelPass& pass,
                   Workload& workload) {
    return PassBuilder(family, sizes, quantization, pass, workload).run();
}

}  // namespace tilebound::input
