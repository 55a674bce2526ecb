#include "input/family/language_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "input/family/steps.hpp"

namespace tilebound::input {
namespace {

using Phases = WorkloadOptions::Phases;

Count bits_of(const Field& dtype, Reader& reader) {
    const std::map<std::string, Count> widths{{"float32", 32}, {"float16", 16},      {"bfloat16", 16},
                                              {"float64", 64}, {"float8_e4m3fn", 8}, {"float8_e5m2", 8},
                                              {"int8", 8}};
    const auto found = widths.find(name(dtype, reader).value_or("float32"));
    if (found != widths.end()) return found->second;
    if (dtype) mismatch(*dtype, "a type such as bfloat16, float16 or float32", reader);
    return 0;
}

class ModelBuilder {
public:
    ModelBuilder(const Family& family, FamilySizes& sizes, Quantization quantization, const WorkloadOptions& options)
        : family_(family), sizes_(sizes), quantization_(std::move(quantization)), options_(options) {}

    Workload run(Count cache_bits, Log& log) {
        start(false, options_.batch, options_.context, 0);
        const bool decodes = sizes_.count("decodes", 1) != 0;
        if (!decodes && (options_.phase == Phases::decode || options_.generate > 0))
            throw InputError("this model is an encoder, so it has no decode phase and generates no tokens");
        const Count longest = saturating_sum(options_.context, options_.generate);
        if (const Count positions = sizes_.count("positions", 0); positions > 0 && longest > positions) {
            log.warn(sizes_.place_of(""),
                     fmt::format("a context of {} is longer than the model's {} positions", longest, positions));
        }
        const Count growth = decodes ? words_of(true, 1, 1, 2).cache - words_of(true, 1, 1, 1).cache : 0;
        workload_.language_model = {words_of(false, 1, 1, 0).parameters, saturating_product(growth, cache_bits) / 8};
        workload_.skipped = {
            {"biases and norm scales", "parameters", "one vector beside a matrix or a stream of rows"},
            {"rotary embeddings, and the norms of heads", "norm", "applied to a projection's output as it is written"}};

        if (options_.phase != Phases::decode) {
            start(false, options_.batch, options_.context, 0);
            add({"prefill", "prefill."});
        }
        if (options_.generate > 0) {
            add_request();
        } else if (decodes && options_.phase != Phases::prefill) {
            start(true, options_.batch, options_.context, 0);
            add({"decode", "decode."});
        }
        return std::move(workload_);
    }

private:
    /// A step that is no part of a request has nothing `generated`, and attends to the context as it stands.
    void start(bool decode, Count batch, Count prompt, Count generated) {
        sizes_.start({{"decode", Count{decode}},
                      {"batch", batch},
                      {"prompt", prompt},
                      {"context", saturating_sum(prompt, generated)},
                      {"generated", generated > 0 ? generated : prompt}});
    }

    PassWords words_of(bool decode, Count batch, Count prompt, Count generated) {
        Workload unused;
        start(decode, batch, prompt, generated);
        return add_pass(family_, sizes_, {}, {}, unused);
    }

    /// The passes share their memory: the weights count in the first, and the cache in the last.
    PassWords add(const ModelPass& pass) {
        const std::size_t first = workload_.values.size();
        const PassWords words = add_pass(family_, sizes_, quantization_, pass, workload_);
        for (std::size_t at = 0; at < workload_.values.size(); ++at) {
            Value& value = workload_.values[at];
            if (at < first ? value.kind == Value::Kind::cache : first > 0 && value.kind == Value::Kind::weight)
                value.stored = 0;
        }
        if (workload_.phases.empty() || workload_.phases.back().name != pass.phase)
            workload_.phases.push_back({pass.phase});
        Count& tokens = workload_.phases.back().tokens;
        tokens = saturating_sum(tokens, saturating_product(sizes_.count("tokens", options_.batch), pass.runs));
        return words;
    }

    /// The cost of a step is close to linear in its context, so a span of steps is costed at its middle.
    void add_request() {
        constexpr double most_spans = 4;
        const Count steps = options_.generate;
        const double growth = real(steps) / (real(steps) + real(options_.context));
        const Count spans = std::min(steps, static_cast<Count>(std::ceil(most_spans * growth)));
        PassWords last;
        GenerationRequest request{options_.batch, steps};
        for (Count span = 0, done = 0; span < spans; ++span) {
            const Count runs = (steps - done) / (spans - span);
            start(true, options_.batch, options_.context, done + (runs + 1) / 2);
            request.spans.push_back({workload_.layers.size(), runs});
            last = add({"decode", spans > 1 ? fmt::format("decode.span{}.", span + 1) : "decode.", runs});
            done += runs;
        }
        // One value stands for what the cache grows by in the second half of the last span.
        const auto cache = std::ranges::find_if(
            workload_.values, [](const Value& value) { return value.kind == Value::Kind::cache && value.stored > 0; });
        if (cache != workload_.values.end()) {
            cache->stored = saturating_sum(cache->stored.value_or(0),
                                           words_of(true, options_.batch, options_.context, steps).cache - last.cache);
        }
        workload_.request = std::move(request);
    }

    const Family& family_;
    FamilySizes& sizes_;
    Quantization quantization_;
    const WorkloadOptions& options_;
    Workload workload_;
};

}  // namespace

Workload read_language_model(const Node& config, const std::vector<Entry>& families, const WorkloadOptions& options,
                             Store& store, Reader& reader) {
    const std::size_t before = reader.errors();
    const Fields outer = open_config(config.entries, config.at, reader);
    const Field text = outer.given({"text_config"});
    const std::vector<Entry> own = text ? entries(text, reader) : config.entries;
    const Fields inner = text ? open_config(own, text->key->at, reader) : outer;
    if (text) reader.warn(text->key->at, "only the text model is costed, without the encoders beside it");
    const auto nearest = [&](Keys keys) { return inner.given(keys) ? inner.given(keys) : outer.given(keys); };

    std::map<std::string, const Node*> keys;
    for (const auto& [key, value] : own) {
        if (const auto [other, fresh] = keys.emplace(key->text, value); !fresh && !same_data(*other->second, *value))
            reader.error(key->at,
                         fmt::format("{} has another value at {}", quote(key->text), other->second->at.brief()));
    }
    for (const std::string_view key : {"tie_word_embeddings", "model_type"}) {
        if (const Field found = nearest({key})) keys[std::string(key)] = found->value;
    }
    const Field type = nearest({"model_type"}) ? nearest({"model_type"}) : inner.require({"model_type"}, "the config");
    const auto family = type ? find_family(*type, families, store, reader) : std::nullopt;
    const Count cache_bits = bits_of(nearest({"dtype", "torch_dtype"}), reader);
    const Quantization quantization =
        read_quantization(nearest({"quantization_config"}), options.weight_precision || options.precision, reader);
    Workload workload;
    if (!family || reader.errors() > before) return workload;
    reader.attempt({config.at.source}, [&] {
        FamilySizes sizes(*family, std::move(keys), inner.at());
        workload = ModelBuilder(*family, sizes, quantization, options).run(cache_bits, reader);
    });
    return workload;
}

}  // namespace tilebound::input
