// A network of two mapped layers with a streamed one between them. Its totals are the sums of its layers'.
#pragma once

#include "report/sample.hpp"
#include "tilebound/network.hpp"

inline tilebound::NetworkResult sample_network() {
    using namespace tilebound;
    Result first = sample_result();
    first.levels[0].built = 1;
    first.levels[0].word_bits = 16;
    first.levels[0].bandwidth = 1000;
    for (TensorResult& tensor : first.levels[0].tensors) tensor.word_bits = 16;
    count_bits(first);

    Result streamed = first;
    streamed.mapping = {};
    streamed.search.reset();
    streamed.computes = 0;
    streamed.cycles = 64;
    streamed.energy_pj = 3000;
    streamed.levels[1].tensors.clear();

    Result last = first;
    last.cycles = 400;
    last.energy_pj = 13000;
    last.bottleneck = "MAC";
    last.search = {.status = SearchStatus::optimal};

    const std::vector<TreeLine> tree{{TreeLine::Kind::loop, 0, "P", "2 tiles of 8"},
                                     {TreeLine::Kind::value, 1, "x", "stays", 64}};
    return {.name = "tiny",
            .cycles = 2000,
            .computes = 468,
            .energy_pj = 20000,
            .area_um2 = 2500,
            .utilization = 0.25,
            .outer_bytes = 3000,
            .cycle_seconds = 0.5e-9,
            .layers = {{"conv10", "Conv", Layer::Kind::mapped, "prefill", 1, first},
                       {"pool", "MaxPool", Layer::Kind::streamed, "prefill", 1, streamed},
                       {"conv9", "Conv", Layer::Kind::mapped, "decode", 2, last}},
            .skipped = {{"view", "Reshape", "moves no data"},
                        {"top", "TopK", "unknown"},
                        {"flat", "Flatten", "moves no data"}},
            .search = {.value = 4e7, .bound = 3.6e7, .gap = 0.1},
            .distinct_layers = 2,
            .pareto = {{1800, 30000}, {2000, 20000}},
            .fusion = FusionResult{{{{0, 1}, "RF", {"x"}, "along P", 0.5, tree}}, {2500, 40000, 12000}, "each group"},
            .phases = {{"prefill", 8, 1600, 7000, 512, 1e7, 8.75e-10}, {"decode", 1, 400, 13000, 64, 5e6, 1.3e-8}},
            .language_model = LanguageModel{1234567, 96}};
}
