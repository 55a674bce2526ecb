// Ordinary mistakes that would change a figure, and the keys of Timeloop's tools that change none.
#include "input/files.hpp"

using namespace tilebound;
using namespace tilebound::test;

namespace {

const std::string node_list = conv1d + R"(variables: {technology: 45nm, global_cycle_seconds: 2e-9}
architecture:
  version: 0.4
  nodes:
    - !Container {name: system, attributes: {datawidth: 8}}
    - !Component {name: DRAM, class: DRAM, attributes: {width: 64}}
    - !Container {name: PE, spatial: {meshX: 4}}
    - !Component {name: Buffer, class: SRAM, attributes: {depth: 64, width: 32}}
    - !Component {name: MAC, class: intmac}
)";

struct Mistyped {
    std::string text;
    std::string advice;
};

}  // namespace

TEST_CASE("a mistake with which Timeloop would run is an error, and a warning when lenient") {
    const auto in_buffer = [](const std::string& typed) { return edited(whole, "width: 32", typed); };
    const std::vector<Mistyped> mistakes{
        {edited(whole, "depth: 64", "depth: 12,800"), "'800' is cut off from '12'"},
        {in_buffer("width: 32, read_bandwidth: 1,5"), "'5' is cut off from '1'"},
        {edited(whole, "energy: 6}", "energy: 6,5}"), "'5' is cut off from '6'"},
        {whole + "constraints: [{target: Buffer, type: temporal, factors: K=2, R=3}]", "'R=3' is cut off"},
        {in_buffer("width:32"), "a space after the colon"},
        {in_buffer("width: "), "'width' is blank"},
        {whole + "variables:\n  global_cycle_seconds:  # to do\n", "'global_cycle_seconds' is blank"},
        {edited(whole, "P: 16", "P: 16, densities: {Inputs: }"), "'Inputs' is blank"},
        {in_buffer("widht: 32"), "did you mean 'width'?"},
        {in_buffer("width: &bits 32, shared_bandwith: *bits"), "did you mean 'shared_bandwidth'?"},
        {edited(node_list, "depth: 64", "depth: 64, n_bank: 4"), "did you mean 'n_banks'?"},
        {in_buffer("width: 32, clock: 2"), "as in 1 GHz"},
        {whole + "constraint: [{target: Buffer, type: bypass, keep: [Inputs]}]", "did you mean 'constraints'?"},
        {whole + "constraints: [{target: Buffer, type: temporal, factor: K=2}]", "did you mean 'factors'?"},
        {whole + "constraints: [{target: Buffer, type: temporal, bypass: [Inputs]}]", "of type 'bypass'"},
        {whole + "mapper: {optimisation_metrics: [delay]}", "did you mean 'optimization_metrics'?"},
        {whole + "mapper: {optimization_metric: delay, optimization_metrics: [energy]}", "given twice"},
        {whole + "global_cycle_seconds: 2e-9", "under 'variables'"},
        {whole + "globals: {environment_variables: {TIMELOOP_DISABLE_LINK_TRANSFERS: 1}}", "is not supported"},
        {edited(whole, "P: 16", "P: 16, Strid: 2"), "did you mean 'Stride'?"},
        {edited(whole, "P: 16", "P: 16, densties: {Inputs: 0.5}"), "did you mean 'densities'?"},
        {edited(whole, "class: SRAM,", "class: SRAM, read_bandwidth: 2,"), "under 'attributes'"},
        {edited(node_list, "global_cycle_seconds", "global_cycle_second"), "did you mean 'global_cycle_seconds'?"},
        {edited(node_list, "global_cycle_seconds", "cycle_time"), "did you mean 'global_cycle_seconds'?"},
        {edited(node_list, "spatial:", "fanout:"), "unknown key 'fanout'"},
        {edited(node_list, "meshX", "columns"), "unknown key 'columns'"},
        {in_buffer("width: 32, read_bw: 2"), "'read_bandwidth'"},
        {edited(node_list, "spatial:", "attributes:"), "write 'spatial: {meshX: 4}'"},
        {edited(node_list, "spatial: {meshX: 4}", "meshX: 4"), "under 'spatial'"},
        {edited(node_list, "depth: 64", "depth: 64, spatial: {meshY: 2}"), "beside 'attributes'"},
        {edited(node_list, "class: SRAM", "class: scratchpad"), "'subclass: scratchpad'"},
    };
    for (const auto& [text, advice] : mistakes) {
        INFO(text);
        CHECK_THAT(refusal(text), mentions(advice));
        CHECK_THAT(warnings(loaded(text, {.lenient = true})), mentions(advice));
    }
}

TEST_CASE("a misspelling that changes nothing is only a warning") {
    for (const std::string typed : {"n_bank: 4", "word_bits: 8, data_width: 8"})
        CHECK_THAT(warnings(loaded(edited(whole, "depth: 64", "depth: 64, " + typed))), mentions("did you mean"));
}

TEST_CASE("a caret is no power, and a size that an Einsum lacks is not dropped") {
    CHECK_THAT(refusal(edited(whole, "depth: 64", "depth: 2^6")), mentions("'**'"));
    CHECK_THAT(refusal(edited(whole, "K: 8", "K: 2 ^ 3")), mentions("'**'"));
    CHECK_THAT(refusal(design + tables + "problem: {einsum: 'Z[M] += A[M]', instance: {M: 4, N: 8}}"), mentions("'N'"));
}

TEST_CASE("a define that nothing uses is an error, even when lenient") {
    const std::string text = whole + "variables: {spare: 1, voltage: 0.8}";
    for (const std::string key : {"Buffer.dpeth", "Buffer.vendor", "Buffer.nports", "problem.instance.H", "spare"}) {
        CHECK_THROWS_WITH(loaded(text, {.defines = {{key, "2"}}, .lenient = true}), mentions("-D " + key));
    }
    CHECK_NOTHROW(loaded(text, {.strict = true, .defines = {{"voltage", "0.9"}}}));
}

TEST_CASE("what Timeloop's tutorials and front end write to no effect passes in silence") {
    const std::vector<std::string> texts{
        edited(whole, "depth: 64", "depth: 64, version: 0.4, nports: 2, update_fifo_depth: 2, sizeKB: null"),
        edited(whole, "depth: 64", "depth: 64, reduction_supported: false"),
        edited(whole, "depth: 64", "depth: 64, block_size: ") + "dumped_by_timeloop_front_end: true",
        edited(whole, "class: intmac", "class: intmac, attributes: {cluster_size: 1}"),
        edited(whole, "P: 16", "P: 16, H: 18, W: 1, Hpad: 0, Wpad: 0, Hstride: 1"),
        edited(whole, "name: conv1d", "name: ''"),
        edited(node_list, "depth: 64", "depth: 64, meshX: 4, meshY: 1"),
        whole + "mapper: {algorithm: random_pruned, timeout: 100, victory-condition: 5, log_oaves_mappings: false}",
    };
    for (const std::string& text : texts) {
        INFO(text);
        CHECK(warnings(loaded(text)).empty());
    }
}
