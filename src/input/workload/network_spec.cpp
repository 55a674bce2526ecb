#include "input/workload/network_spec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "input/family/language_model.hpp"
#include "input/globals.hpp"
#include "input/hardware/chip.hpp"
#include "input/onnx/onnx.hpp"
#include "input/syntax/defines.hpp"
#include "input/syntax/sections.hpp"
#include "input/syntax/typing.hpp"
#include "input/workload/einsum_list.hpp"
#include "input/workload/layer_files.hpp"
#include "input/workload/model_files.hpp"
#include "input/workload/network_design.hpp"
#include "input/workload/network_mapping.hpp"
#include "support/number_format.hpp"

namespace tilebound::input {
namespace {

void check(const WorkloadOptions& options, const ModelFiles& files) {
    for (const auto& format : {options.precision, options.weight_precision, options.kv_precision}) {
        if (format) check_format(*format);
    }
    if (options.batch < 1 || options.context < 1) throw InputError("the batch and the context must be at least 1");
    if (options.generate < 0) throw InputError("the tokens to generate cannot be negative");
    if (options.generate > 0 && options.phase != WorkloadOptions::Phases::both)
        throw InputError("a request has both phases, so --generate does not go with --phase");
    if (options.skip_unknown && files.kind != ModelFiles::Kind::onnx)
        throw InputError("--skip-unknown is only for an ONNX model", {files.path});
    if (files.kind == ModelFiles::Kind::language_model) return;
    if (!files.families.empty())
        throw InputError("a 'family' is only for the config of a model", files.families.front().key->at.place());
    const auto refuse = [&](bool given, std::string_view option) {
        if (!given) return;
        throw InputError(fmt::format("--{} is only for the config of a language model; the sizes of this model are in "
                                     "its file, and -D binds those that it names",
                                     option),
                         {files.path});
    };
    const WorkloadOptions usual;
    refuse(options.phase != usual.phase, "phase");
    refuse(options.batch != usual.batch, "batch");
    refuse(options.context != usual.context, "context");
    refuse(options.generate != usual.generate, "generate");
}

/// The defines reach the design and the model alike, and one that neither uses is an error.
void apply_defines(ModelFiles& files, const Defines& defines, Store& store, Reader& reader) {
    std::vector<Entry> all;
    for (const LayerFile& file : files.parts) all.insert(all.end(), file.sections.begin(), file.sections.end());
    all.insert(all.end(), files.design.begin(), files.design.end());
    all = with_defines(std::move(all), defines, files.used_defines, store, reader);
    check_typing(all, reader);
    auto next = all.begin();
    for (LayerFile& file : files.parts) {
        for (Entry& section : file.sections) section = *next++;
    }
    files.design.assign(next, all.end());
}

void set_values(Workload& workload, const WorkloadOptions& options) {
    for (Value& value : workload.values) {
        if (options.weight_density && value.kind == Value::Kind::weight) value.density = options.weight_density;
        if (options.precision) value.bits = options.precision;
        if (options.weight_precision && value.kind == Value::Kind::weight) value.bits = options.weight_precision;
        if (options.kv_precision && value.kind == Value::Kind::cache) value.bits = options.kv_precision;
    }
    for (const Layer& layer : workload.layers) {
        for (std::size_t t = 0; options.activation_density && t < layer.operands.size(); ++t) {
            Value& value = workload.values[layer.operands[t].value];
            if (layer.problem.tensors[t].output && value.kind == Value::Kind::activation)
                value.density = options.activation_density;
        }
    }
}

/// The design refers to the nodes of its files, and to those that its reader made.
struct Loaded {
    explicit Loaded(bool strict) : reader(strict) {}

    Store store;
    Reader reader;
    std::optional<NetworkDesign> design;
    std::optional<Chip> chip;
    std::optional<NetworkMapping> mapping;
};

Workload lower(ModelFiles files, const LoadOptions& options, const WorkloadOptions& wanted, Loaded& loaded) {
    Reader& reader = loaded.reader;
    check(wanted, files);
    Workload workload;
    if (files.kind == ModelFiles::Kind::onnx)
        workload = read_onnx(files.path, options.defines, files.used_defines, wanted.skip_unknown, reader);
    if (files.kind == ModelFiles::Kind::einsums)
        files.used_defines.merge(size_names(files.parts.front().sections.front()));
    apply_defines(files, options.defines, loaded.store, reader);

    const Fields top = reader.open(files.design, {});
    read_globals(top, options, reader);
    settle_other_sections(top, reader);
    PriceSource prices(top, options, reader);
    if (files.kind == ModelFiles::Kind::language_model) {
        workload = read_language_model(*files.config, files.families, wanted, loaded.store, reader);
    } else if (files.kind == ModelFiles::Kind::einsums) {
        workload = read_einsum_list(files.parts.front().sections.front(), options.defines, prices.variables(),
                                    loaded.store, reader);
    } else if (files.kind == ModelFiles::Kind::layers) {
        workload = read_layer_files(files.parts, prices.variables(), reader);
    }
    if (workload.name.empty()) workload.name = files.name;
    set_values(workload, wanted);
    // Every name of a layer that could not be read would be reported as unknown.
    if (reader.errors() > 0) return {};
    if (wanted.kv_precision && std::ranges::count(workload.values, Value::Kind::cache, &Value::kind) == 0) {
        throw InputError(
            "--kv-precision is for a language model, or a list of Einsums with 'caches', and this model "
            "has no KV cache",
            {files.path});
    }
    const NetworkDesign& core = loaded.design.emplace(top, workload, prices, reader);
    loaded.chip = read_chip(top, prices.variables(), core.cycle_seconds(), reader);
    loaded.mapping = read_network_mapping(top, workload, core, reader);
    reader.report_unread_keys();
    return workload;
}

}  // namespace

NetworkSpec read_network_spec(const std::vector<std::string>& files, const LoadOptions& options,
                              const WorkloadOptions& workload, std::set<std::string>& opened) {
    const auto loaded = std::make_shared<Loaded>(options.strict);
    NetworkSpec spec;
    if (auto sorted = sort_files(files, options, loaded->store, loaded->reader)) {
        spec.settings.design = design_name(sorted->design);
        spec.workload = lower(std::move(*sorted), options, workload, *loaded);
    }
    opened.insert(loaded->reader.opened().begin(), loaded->reader.opened().end());
    spec.warnings = loaded->reader.finish();
    spec.chip = loaded->chip;
    spec.mapping = std::move(loaded->mapping);
    spec.design = [loaded](const Problem& problem) { return loaded->design.value().spec_for(problem); };
    return spec;
}

}  // namespace tilebound::input
