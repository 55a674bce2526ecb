// `load_network`: the design as it applies to any layer, and the models that are written in YAML.
#include "input/workloads.hpp"

#include <algorithm>

using namespace tilebound;
using namespace tilebound::test;

namespace {

const std::string chain = R"yaml(network:
  version: 1
  sizes: {tokens: 6, n: tokens, d: 4, f: 3 * d}
  layers:
    - {name: up, einsum: "H[n,f] += X[n,d] * U[d,f]", repeats: 2}
    - {name: soft, einsum: "P[n,f] = H[n,f]", streamed: true, uncut: [f]}
    - {name: down, einsum: "O[n,d] += D[d,f] * P[n,f]"}
    - {name: sum, einsum: "Y[n,d] = O[n,d] + X[n,d]", streamed: true}
)yaml";

Problem product(std::int64_t rows, std::int64_t sum) {
    return einsum("Outputs[N,M] += Weights[M,C] * Inputs[N,C]", {{"N", rows}, {"M", 4}, {"C", sum}});
}

std::int64_t fixed(const Spec& spec, const std::string& level, const std::string& dimension) {
    for (const FactorConstraint& factor : spec.constraints.factors) {
        if (factor.level == level && factor.dimension == dimension && factor.least == factor.most) return factor.least;
    }
    return 0;
}

struct Counter : Estimator {
    [[nodiscard]] std::optional<Estimate> estimate(const EstimateQuery& /*query*/) const override {
        ++asked;
        return {};
    }
    mutable int asked = 0;
};

}  // namespace

TEST_CASE("a tensor's name joins the layers of an Einsum list") {
    const Workload workload = network_of(chain, {.strict = true}).workload;
    const Layer& up = layer_named(workload, "up");
    CHECK(sizes_of(up) == Sizes{{"N", 6}, {"M", 12}, {"C", 4}});
    CHECK(up.repeats == 2);
    CHECK(up.problem.tensors[0].name == "Weights");
    CHECK(value_of(workload, up, 0).name == "U");
    CHECK(value_of(workload, up, 0).kind == Value::Kind::weight);
    CHECK(value_of(workload, layer_named(workload, "down"), 0).name == "D");
    CHECK(layer_named(workload, "soft").operands[0].value == up.operands[2].value);
    CHECK(layer_named(workload, "soft").uncut == std::vector<std::string>{"f"});
    const Layer& sum = layer_named(workload, "sum");
    CHECK(sum.kind == Layer::Kind::streamed);
    CHECK(sum.problem.tensors[1].name == "Inputs2");
    CHECK(sum.operands[1].value == up.operands[1].value);
    for (const Value& value : workload.values) CHECK(value.result == (value.name == "Y"));
}

TEST_CASE("a define replaces a shared size, and the sizes that follow from it") {
    const NetworkSpec spec = network_of(chain, {.strict = true, .defines = {{"d", "5"}}});
    CHECK(sizes_of(spec.workload.layers[0]) == Sizes{{"N", 6}, {"M", 15}, {"C", 5}});
    CHECK_THROWS_WITH(network_of(chain, {.defines = {{"depth", "5"}}}), mentions("uses 'depth'"));
}

TEST_CASE("a convolution in an Einsum list gets a convolution's names, and pads what it reads") {
    const Workload workload = network_of(R"(network:
  sizes: {k: 2, c: 2, y: 8, x: 6, i: 5, j: 3}
  layers:
    - einsum: A[k,y,x] += X[c,y+i,x+j] * F[k,c,i,j]
    - {einsum: "B[k,y,x] = A[k,y,x] + X[k,y,x]", streamed: true}
)")
                                  .workload;
    const Layer& conv = layer_named(workload, "A");
    CHECK(sizes_of(conv) == Sizes{{"M", 2}, {"C", 2}, {"Q", 8}, {"P", 6}, {"S", 5}, {"R", 3}});
    CHECK(value_of(workload, conv, 1).shape == std::vector<std::int64_t>{2, 8, 6});
    CHECK(conv.operands[1].axes.at(1).offset == -2);
    CHECK(conv.operands[1].axes.at(2).offset == -1);
}

TEST_CASE("a faulty Einsum list is refused with its cause") {
    const auto refused = [](const std::string& from, const std::string& to) {
        return network_refusal(edited(chain, from, to));
    };
    CHECK(holds(refused("version: 1", "version: 2"), "version must be 1"));
    CHECK(holds(refused("d: 4, f: 3 * d", "d: 4"), "f has no size"));
    CHECK(holds(refused("Y[n,d] =", "H[n,f] ="), "H is already written at"));
    CHECK(holds(refused("name: down,", "name: down, instance: {n: 7},"), "P has the shape [7, 12] here, but [6, 12]"));
    CHECK(holds(refused("name: down", "name: up"), "another layer is called 'up'"));
    CHECK(holds(refused("uncut: [f]", "uncut: [g]"), "unknown dimension 'g'"));
    CHECK(holds(refused("U[d,f]", "U[d,f"), "expected ',' or ']'"));
    CHECK(holds(refused("repeats: 2", "repeats: 0"), "repeats must be"));
    CHECK(holds(refused(", streamed: true}", "}"), "add 'streamed: true'"));
}

TEST_CASE("a folder's layers run in the natural order of their names, and share nothing") {
    const Folder layers;
    for (const char* name : {"layer10.yaml", "layer2.yml", "layer1.yaml"}) (void)layers.write(name, conv1d);
    (void)layers.write("notes.txt", "not a layer");
    const Workload workload = load_network({layers.path(), "eyeriss"}, {.strict = true}).workload;
    REQUIRE(workload.layers.size() == 3);
    CHECK(workload.layers[1].name == "layer2");
    CHECK(workload.layers[2].name == "layer10");
    CHECK(workload.values.size() == 9);
    CHECK(value_of(workload, workload.layers[0], 1).shape == std::vector<std::int64_t>{16 + 3 - 1});
}

TEST_CASE("no file of a folder of layers is left out, unless it is a part of another or of the design") {
    const auto layers_with = [](const std::string& name, const std::string& text, bool named = false) {
        const Folder folder;
        (void)folder.write("sizes.yaml", "{K: 8, R: 3, P: 16}");
        (void)folder.write("1.yaml", edited(conv1d, "{K: 8, R: 3, P: 16}", "!include sizes.yaml"));
        const std::string other = folder.write(name, text);
        return load_network({folder.path(), named ? other : "eyeriss"}).workload.layers.size();
    };
    CHECK(layers_with("2.yaml", conv1d) == 2);
    CHECK(layers_with("arch.yaml", design + tables, true) == 1);
    const std::vector<std::pair<std::string, std::string>> left_out{
        {"2.yaml", edited(conv1d, "problem", "probelm")}, {"2.yaml", ""}, {"2.yaml.txt", conv1d}, {"2.yam", conv1d}};
    for (const auto& [name, text] : left_out) CHECK_THROWS_WITH(layers_with(name, text), mentions("would be left out"));
}

TEST_CASE("a model that is quantised in an unknown way needs the width of its weights") {
    const std::string config = R"({"model_type": "gpt2", "n_layer": 1, "n_head": 2, "n_embd": 8, "vocab_size": 16,
                                   "quantization_config": {"quant_method": "aqlm"}})";
    CHECK(holds(network_refusal(config), "--weight-precision"));
    CHECK(network_refusal(config, {.weight_precision = 4}) == "no error");
}

TEST_CASE("a run takes exactly one model, and a problem beside the architecture is only a default") {
    CHECK(load_network({"eyeriss", "resnet18-conv2"}).workload.layers.size() == 1);
    CHECK(holds(message_of([] { (void)load_network({"eyeriss"}); }), "no file is a model"));
    CHECK(holds(message_of([] { (void)load_network({"eyeriss", "resnet18-conv2", "gpt2-ffn"}); }), "are both models"));
    const Folder folder;
    CHECK(holds(message_of([&] { (void)load_network({"eyeriss", folder.path()}); }), "has no layer files"));
    const std::string both = folder.write("both.yaml", whole);
    CHECK(load_network({both}).workload.layers.size() == 1);
    CHECK(load_network({both, folder.write("chain.yaml", chain)}).workload.layers.size() == 4);
}

TEST_CASE("a fixed factor falls to the largest divisor of what inner levels leave") {
    const NetworkSpec spec = network_of(chain + R"(constraints:
  - {target: DRAM, type: temporal, factors: C=4 P=7}
  - {target: Buffer, type: temporal, factors: C=8 N=16}
)",
                                        {.strict = true});
    CHECK(fixed(spec.design(product(32, 64)), "Buffer", "C") == 8);
    CHECK(fixed(spec.design(product(32, 64)), "DRAM", "C") == 4);
    const Spec odd = spec.design(product(5, 18));
    CHECK(fixed(odd, "Buffer", "N") == 5);
    CHECK(fixed(odd, "Buffer", "C") == 6);
    CHECK(fixed(odd, "DRAM", "C") == 3);
    CHECK_FALSE(odd.mapping);
}

TEST_CASE("the faults of a network's design are reported when it is loaded") {
    const auto constrained = [](const std::string& directive) { return chain + "constraints: [" + directive + "]\n"; };
    CHECK(holds(network_refusal(constrained("{target: Bufer, type: temporal}")), "did you mean 'Buffer'"));
    CHECK(holds(network_refusal(constrained("{target: Buffer, type: bypass, keep: [Wieghts]}")),
                "did you mean 'Weights'"));
    CHECK(holds(network_of(constrained("{target: Buffer, type: temporal, factors: Z=2}")).warnings.at(0).message,
                "skipping unknown dimension 'Z'"));
}

TEST_CASE("a design applies to a streamed layer, whose second input is no weight") {
    const Folder folder;
    const std::string widths =
        edited(design, "depth: 64,", "depth: 64, datawidth: {Weights: 4, Inputs: 16, default: 8},");
    const NetworkSpec spec = load_network({folder.write(
        "in.yaml", chain + widths + tables + "constraints: [{target: Buffer, type: bypass, bypass: [Weights]}]\n")});
    const Spec sum = spec.design(layer_named(spec.workload, "sum").problem);
    CHECK(sum.constraints.keeps.empty());
    CHECK(sum.architecture.levels[1].tensor_word_bits == Sizes{{"Inputs", 16}, {"Inputs2", 16}});
    CHECK(spec.design(product(2, 2)).architecture.levels[1].tensor_word_bits == Sizes{{"Inputs", 16}, {"Weights", 4}});
}

TEST_CASE("a network's design is priced once, as `load` prices it") {
    const auto counter = std::make_shared<Counter>();
    const NetworkSpec network = load_network({"eyeriss", "gpt2-ffn"}, {.estimators = {counter}});
    const int asked = counter->asked;
    REQUIRE(asked > 0);
    const Spec alone = load({"eyeriss", "resnet18-conv2"}, {.for_search = true});
    const Spec applied = network.design(alone.problem);
    CHECK(counter->asked == asked);
    CHECK(applied.architecture.levels[1].prices.read_pj == alone.architecture.levels[1].prices.read_pj);
    CHECK(applied.constraints.factors.size() == alone.constraints.factors.size());
}

TEST_CASE("a cycle is as long as the design says, and otherwise 1 ns") {
    CHECK(loaded(whole).architecture.cycle_seconds == 1e-9);
    CHECK(loaded(edited(whole, "technology: 45nm", "technology: 45nm, global_cycle_seconds: 4e-9"))
              .architecture.cycle_seconds == 4e-9);
    CHECK(loaded(whole + "variables: {global_cycle_seconds: 2ns}\n").architecture.cycle_seconds == 2e-9);
}

TEST_CASE("precisions hold for any model, and a language model's options for no other") {
    for (const Value& value : network_of(chain, {}, {.precision = 16, .weight_precision = 4}).workload.values)
        CHECK(value.bits == (value.name == "U" || value.name == "D" ? 4 : 16));
    CHECK_FALSE(network_of(chain).workload.values[0].bits);
    CHECK(holds(network_refusal(chain, {.batch = 2}), "--batch is only for"));
    CHECK(holds(network_refusal(chain, {.precision = 0}), "from 1 to 64 bits"));
}
