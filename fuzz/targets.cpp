#include "targets.hpp"

#include <fstream>

#include "expr/expression.hpp"
#include "input/problem/tensor_files.hpp"
#include "input/syntax/jinja.hpp"
#include "input/syntax/source.hpp"
#include "tilebound/tilebound.hpp"

namespace tilebound::fuzz {
namespace {

namespace fs = std::filesystem;

const std::string design = R"(
variables: {rows: 4}
architecture:
  version: 0.4
  nodes:
    - {name: DRAM, class: DRAM, attributes: {width: 8, datawidth: 8}}
    - {name: RF, class: regfile, attributes: {width: 8, datawidth: 8, depth: 64}}
    - {name: MAC, class: intmac, attributes: {datawidth: 8}}
ERT:
  tables:
    - {name: DRAM, actions: [{name: read, energy: 100}, {name: write, energy: 100}]}
    - {name: RF, actions: [{name: read, energy: 2}, {name: write, energy: 2}]}
    - {name: MAC, actions: [{name: compute, energy: 1}]}
)";
const std::string layer = "einsum: Outputs[P] += Weights[R] * Inputs[P+R]\ninstance: {P: 16, R: 3}\n";
const std::string loops = "mapping: [{target: DRAM, type: temporal, factors: P=16 R=3}]\n";

std::string written(const fs::path& file, const std::string& bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
    return file.string();
}

bool holds(const std::string& bytes, const char* text) { return bytes.find(text) != std::string::npos; }

/// Jinja parses those, in a process of its own.
bool is_template(const std::string& bytes) { return input::is_template(input::Source("in", bytes).text()); }

void price(const Spec& spec) {
    // An uneven or sparse mapping of a huge problem takes long by its nature.
    constexpr double most_operations = 1e6;
    double operations = 1;
    for (const Dimension& dimension : spec.problem.dimensions) operations *= static_cast<double>(dimension.size);
    if (spec.mapping && operations <= most_operations) static_cast<void>(to_json(evaluate(spec, *spec.mapping)));
}

void specs(const std::string& bytes, const fs::path& /*folder*/) {
    const std::string name = holds(bytes, "};") ? "in.cfg" : "in.yaml";
    const LoadOptions options{.texts = {{name, bytes}, {"layer", layer}}};
    if (is_template(bytes)) return;
    if (holds(bytes, "action_counts")) return static_cast<void>(estimate_energy({name}, options));
    if (holds(bytes, "gpu:")) return static_cast<void>(load_gpu({name}, options));
    if (holds(bytes, "chip:")) return static_cast<void>(load_network({name, "layer"}, options));
    price(holds(bytes, "instance") ? load({name}, options) : load({name, "layer"}, options));
}

void workloads(const std::string& bytes, const fs::path& /*folder*/) {
    if (is_template(bytes)) return;
    const std::string config = R"({"model_type": "llama", "hidden_size": 8, "intermediate_size": 8,
        "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": 8})";
    const LoadOptions options{.texts = {{"design", design}, {"in", bytes}, {"config.json", config}}};
    const bool adds_to_a_model = holds(bytes, "family") || holds(bytes, "network_mapping");
    static_cast<void>(adds_to_a_model ? load_network({"design", "config.json", "in"}, options)
                                      : load_network({"design", "in"}, options));
}

void formulas(const std::string& bytes, const fs::path& /*folder*/) {
    std::map<std::string, std::int64_t> sizes;
    for (const char* name : {"m", "n", "k", "p", "r", "stride"}) {
        if (holds(bytes, name)) sizes[name] = 3;
    }
    static_cast<void>(einsum(bytes, sizes));
}

void factors(const std::string& bytes, const fs::path& /*folder*/) {
    if (is_template(bytes)) return;
    const std::string directive = "\n  - target: DRAM\n    type: temporal\n    factors: " + bytes;
    const std::string section = bytes.size() % 2 == 0 ? "mapping:" : "constraints:";
    price(load({"design", "in"}, {.texts = {{"design", design + layer}, {"in", section + directive}}}));
}

void expressions(const std::string& bytes, const fs::path& /*folder*/) {
    const std::map<std::string, expr::Value> values{{"a", Count{7}},
                                                    {"big", max_count},
                                                    {"x", 0.5},
                                                    {"s", std::string("45nm")},
                                                    {"l", expr::make_list({Count{1}, 2.0}, {"meshX", "meshY"})}};
    const auto lookup = [&](const std::string& name) { return values.contains(name) ? &values.at(name) : nullptr; };
    try {
        static_cast<void>(expr::to_text(expr::evaluate(expr::parse(bytes), lookup)));
    } catch (const expr::Fault& fault) {
        throw InputError(fault.what());
    }
}

void tables(const std::string& bytes, const fs::path& folder) {
    const std::string file = written(folder / "in.csv", bytes);
    if (holds(bytes, "Kernel Name")) return static_cast<void>(to_svg(roofline({file})));
    if (holds(bytes, "class")) return static_cast<void>(table_estimator(file));
    if (holds(bytes, "cycles"))
        return static_cast<void>(load_measurements(file, {"spec"}, {.texts = {{"spec", design + layer + loops}}}));
    static_cast<void>(petri::load(written(folder / "net.yaml",
                                          "petri:\n  version: 1\n  places: {p: {fields: [x, y], file: in.csv}}\n"
                                          "  transitions: {t: {inputs: [p]}}\n")));
}

void traces(const std::string& bytes, const fs::path& folder) {
    static const Gpu device = load_gpu({"v100"}).gpu;
    for (const GpuKernel& kernel : load_gpu_traces(written(folder / "kernel-1.traceg", bytes)).kernels)
        static_cast<void>(predict(kernel, device));
}

void nets(const std::string& bytes, const fs::path& folder) {
    static_cast<void>(
        petri::to_json(petri::run(petri::load(written(folder / "net.yaml", bytes)), {.max_firings = 200})));
}

void tensors(const std::string& bytes, const fs::path& folder) {
    const std::string file = written(folder / "tensor", bytes);
    if (input::read_nonzeros(file).shape != std::vector<Count>{4, 4}) return;
    const std::string problem =
        "problem:\n  einsum: Z[M] += A[M,K]\n  instance: {M: 4, K: 4, densities: {A: {file: '" + file + "'}}}\n";
    static_cast<void>(load({"spec"}, {.texts = {{"spec", design + problem}}}));
}

void models(const std::string& bytes, const fs::path& folder) {
    static_cast<void>(load_network({"design", written(folder / "in.onnx", bytes)},
                                   {.defines = {{"batch", "2"}}, .texts = {{"design", design}}}));
}

void checkpoints(const std::string& bytes, const fs::path& folder) {
    const SweepResult merged = merge_sweeps({written(folder / "checkpoint.jsonl", bytes)});
    static_cast<void>(to_text(merged) + to_json(merged));
}

Target refusing(void (*read)(const std::string&, const fs::path&)) {
    return [read](const std::string& bytes, const fs::path& folder) {
        try {
            read(bytes, folder);
        } catch (const InputError&) {
        } catch (const MappingError&) {
        }
    };
}

}  // namespace

const std::map<std::string, Target>& targets() {
    static const std::map<std::string, Target> all{
        {"specs", refusing(specs)},     {"workloads", refusing(workloads)},
        {"einsum", refusing(formulas)}, {"factors", refusing(factors)},
        {"csv", refusing(tables)},      {"expressions", refusing(expressions)},
        {"traces", refusing(traces)},   {"nets", refusing(nets)},
        {"tensors", refusing(tensors)}, {"checkpoints", refusing(checkpoints)},
        {"onnx", refusing(models)}};
    return all;
}

}  // namespace tilebound::fuzz
