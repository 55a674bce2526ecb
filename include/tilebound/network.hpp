// The cost of a whole network on a design.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tilebound/chip.hpp"
#include "tilebound/network_mapping.hpp"
#include "tilebound/result.hpp"
#include "tilebound/search.hpp"
#include "tilebound/settings.hpp"
#include "tilebound/spec.hpp"
#include "tilebound/workload.hpp"

namespace tilebound {

struct NetworkSpec {
    Workload workload{};
    /// The design, with its constraints as they apply to one problem. A run calls it from one thread at a time.
    std::function<Spec(const Problem&)> design{};
    std::vector<Diagnostic> warnings{};  ///< From loading.
    std::optional<Chip> chip{};          ///< With one, the design is that of each core.
    Settings settings{};
    std::optional<NetworkMapping> mapping{};  ///< With one, it is priced in place of a search for groups.
};

/// What a model's file leaves open.
struct WorkloadOptions {
    enum class Phases { both, prefill, decode };

    std::optional<NumberFormat> precision{};         ///< Of every value; the design's word unless given.
    std::optional<NumberFormat> weight_precision{};  ///< Of the weights; `precision` unless given.
    std::optional<Density> weight_density{};
    std::optional<Density> activation_density{};  ///< Of the values that layers write.
    // For a language model:
    Phases phase = Phases::both;
    std::int64_t batch = 1;
    std::int64_t context =
        1024;  ///< Tokens of a sequence: those of its prompt, and those that a decode step attends to.
    std::optional<NumberFormat> kv_precision{};  ///< Of the KV cache; `precision` unless given.
    std::int64_t generate =
        0;  ///< Decode steps after the prompt, over a growing cache. With 0 there is one, at `context`.
    /// Leave out the ONNX operators that have no cost here, and mark the totals as incomplete.
    bool skip_unknown = false;
};

/// Reads a design as `load` does, and one model: an ONNX file, a Hugging Face config, a folder of layer
/// files or a list of Einsums. `defines` also bind symbolic sizes. Throws InputError.
[[nodiscard]] NetworkSpec load_network(const std::vector<std::string>& files, const LoadOptions& options = {},
                                       const WorkloadOptions& workload = {});

struct NetworkOptions {
    /// Its limits hold for each distinct layer. Of its lists only `capacity_curve` is used.
    SearchOptions search{};
    bool fuse = true;  ///< Keep values on the chip between layers, where that is better.
    /// Searches finished and searches known so far. Called from one thread at a time.
    std::function<void(std::int64_t done, std::int64_t total)> progress{};
    ChipOptions chip{};  ///< For a spec that has a chip.
    /// These stay in the buffer from one run to the next, so that a run never fetches them.
    bool keep_weights = false;
    bool keep_cache = false;
};

struct LayerResult {
    std::string name{};
    std::string operation{};
    Layer::Kind kind = Layer::Kind::mapped;
    std::string phase{};
    std::int64_t runs = 1;  ///< Its repeats, times its tiles where it is fused.
    /// The problem, the mapping and the tiles are those of its largest tile. Cycles, traffic and energy are those of
    /// all runs, and the cycles leave out what other layers hide.
    /// A streamed layer has no computes, no mapping and no `search`. A mapped one's `search` says whether its
    /// front was proven; its value, bound and gap are for one run.
    Result result{};
};

/// One line of a loop tree. The lines below a loop that are deeper than it run once in each of its trips.
struct TreeLine {
    enum class Kind { loop, value, layer };

    Kind kind = Kind::layer;
    std::int64_t depth = 0;
    std::string name{};    ///< Of the dimension, the value or the layer.
    std::string detail{};  ///< In words.
    double bytes = 0;      ///< The room of a value in one instance of its level.
};

/// Layers that take turns on the chip, and pass values through one buffer.
struct FusedGroup {
    std::vector<std::size_t> layers{};  ///< Indices into `NetworkResult::layers`.
    std::string level{};                ///< The buffer.
    std::vector<std::string> values{};  ///< Those that never leave the chip.
    std::string cut{};                  ///< In words: "whole", or the dimensions along which it runs tile by tile.
    double occupancy = 0;               ///< The largest share of the buffer that values and tiles take together.
    std::vector<TreeLine> tree{};
};

struct Totals {
    std::int64_t cycles = 0;
    double energy_pj = 0;
    double outer_bytes = 0;  ///< Read, filled and updated at the outermost level.
};

struct FusionResult {
    std::vector<FusedGroup> groups{};
    Totals unfused{};     ///< Layer by layer, for comparison.
    std::string proof{};  ///< In words: which part of the result is.
};

struct PhaseResult {
    std::string name{};
    std::int64_t tokens = 0;
    std::int64_t cycles = 0;
    double energy_pj = 0;
    double kv_bytes = 0;  ///< The traffic of the KV cache at the outermost level.
    double tokens_per_second = 0;
    double joules_per_token = 0;
};

struct RequestResult {
    std::int64_t sequences = 1;
    std::int64_t tokens = 0;  ///< Generated for each, after its first.
    double seconds_to_first_token = 0;
    double tokens_per_second_per_user = 0;  ///< While it decodes.
    double tokens_per_second = 0;           ///< Of all sequences, over the whole time.
    double joules_per_request = 0;          ///< For one sequence.
};

/// What the outermost level must hold, at the run's precision.
struct MemoryFootprint {
    double weight_bytes = 0;
    double cache_bytes = 0;
    double live_bytes = 0;  ///< The most that the other values take at one time.
    std::optional<double> capacity_bytes{};
};

/// What one change to the design would do, by a search of its own.
struct Advice {
    std::string change{};
    double gain = 0;       ///< The share by which the objective falls. Negative if it rises.
    double more_area = 0;  ///< The share by which the area grows.
    double seconds = 0;
    double energy_pj = 0;
    bool decided = false;  ///< The difference is larger than the searches' gaps.
};

struct FrontPoint {
    std::int64_t cycles = 0;
    double energy_pj = 0;
};

struct NetworkResult {
    std::string name{};
    std::int64_t cycles = 0;
    std::int64_t computes = 0;  ///< Multiply-accumulates only.
    double energy_pj = 0;
    double area_um2 = 0;
    double utilization = 0;
    double outer_bytes = 0;  ///< Read, filled and updated at the outermost level.
    double cycle_seconds = 0;
    std::vector<LayerResult> layers{};  ///< In the order in which they run. Their figures add up to the network's.
    std::vector<Skipped> skipped{};
    SearchReport search{};             ///< Of the network as a whole. It has no lists.
    std::int64_t distinct_layers = 0;  ///< The searches that its mapped layers needed.
    std::vector<FrontPoint> pareto{};  ///< The corners of the front of energy against cycles, fastest first.
    std::optional<FusionResult> fusion{};
    std::vector<PhaseResult> phases{};
    std::optional<LanguageModel> language_model{};
    std::vector<Diagnostic> warnings{};
    /// With it, a layer's problem and mapping are one core's part, its counts and energy those of all cores, and its
    /// cycles its own time, which in a pipeline overlaps that of others.
    std::optional<ChipResult> chip{};
    Settings settings{};
    std::optional<NetworkMapping> mapping{};  ///< Of one core. As a spec's `mapping` it gives these figures again.
    std::optional<RequestResult> request{};
    std::optional<MemoryFootprint> footprint{};
    std::vector<Advice> advice{};  ///< Set by `advise`, best first.

    /// Whether the totals have all of the model's work.
    [[nodiscard]] bool complete() const;
};

/// Maps every layer. Throws InputError for malformed values, and MappingError for a layer that has no mapping
/// or a model that does not fit the outermost level.
[[nodiscard]] NetworkResult map_network(const NetworkSpec& spec, const NetworkOptions& options = {});

}  // namespace tilebound
