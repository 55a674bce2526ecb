// What a mapping costs and what a search proved, as plain data. The names are those of the JSON.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tilebound/architecture.hpp"
#include "tilebound/component.hpp"
#include "tilebound/error.hpp"
#include "tilebound/mapping.hpp"
#include "tilebound/objective.hpp"
#include "tilebound/problem.hpp"
#include "tilebound/settings.hpp"

namespace tilebound {

/// How a level spares the one above it, by kind.
struct Reuse {
    double temporal = 1;         ///< Words served to the children for each word taken in.
    double multicast = 1;        ///< Words that reach the children for each word served.
    std::int64_t forwarded = 0;  ///< Words that this level's instances took from their neighbours.
};

struct AccessCounts {
    std::int64_t reads = 0;
    std::int64_t fills = 0;
    std::int64_t updates = 0;
};

/// The entries that one rank of a format has for a tile, on average.
struct RankEntries {
    double metadata = 0;  ///< Coordinates, gaps, or bits of a mask.
    double payloads = 0;  ///< Offsets.
};

/// What sparsity makes of one tensor at one level. Actual, gated and skipped words add up to the dense ones.
struct SparseTensorResult {
    double density = 1;
    std::string format{};  ///< Such as "UOP CP"; empty for none.
    std::int64_t dense_tile = 0;
    std::int64_t metadata_tile_bits = 0;
    AccessCounts gated{};
    AccessCounts skipped{};
    AccessCounts metadata_bits{};
    double metadata_pj = 0;            ///< Part of the tensor's energy.
    std::vector<RankEntries> ranks{};  ///< Outermost first.
};

/// Beside the actual computes.
struct SparseComputes {
    std::int64_t gated = 0;
    std::int64_t skipped = 0;
};

/// Traffic and room at their real widths, without a sparse format's metadata.
struct TensorBits {
    double reads = 0;
    double fills = 0;
    double updates = 0;
    double tile = 0;
};

/// An output's reads and fills are unfinished sums, and so are its updates except the `finished` ones.
struct SumCounts {
    double unfinished_bits = 0;  ///< The width of one.
    std::int64_t finished = 0;
};

/// One tensor at a level that keeps it. Traffic is in words, summed over instances.
struct TensorResult {
    std::string name{};
    std::int64_t tile = 0;       ///< The largest, in words.
    std::int64_t instances = 0;  ///< In use.
    std::int64_t reads = 0;
    std::int64_t fills = 0;
    std::int64_t updates = 0;
    double energy_pj = 0;
    Reuse reuse{};
    std::int64_t word_bits = 0;
    /// With it, the counts above are the expected actual ones, and the tile is what its format stores.
    std::optional<SparseTensorResult> sparse{};
    TensorBits bits{};
    std::optional<SumCounts> sums{};  ///< Of an output.
};

/// The accesses to whole blocks that a level pays for, over its tensors and instances. Where the instances
/// of a cluster share accesses, each pays a fraction.
struct BlockAccesses {
    double reads = 0;
    double fills = 0;
    double updates = 0;
};

struct LevelResult {
    std::string name{};
    std::vector<TensorResult> tensors{};
    std::int64_t instances = 0;  ///< In use.
    std::int64_t cycles = 0;     ///< That its ports, engines or intervals need, on their own; 0 when nothing limits it.
    double occupancy = 0;        ///< The share of the capacity that the tiles take; 0 when it is unbounded.
    double leak_pj = 0;
    double energy_pj = 0;  ///< The tensors', the leakage and that of the wires.
    double area_um2 = 0;
    std::optional<double> wires_pj{};  ///< Of the wires below; nothing where they are priced as free.
    BlockAccesses accesses{};
    std::string source{};                               ///< Of its prices; empty for prices set in code.
    std::map<std::string, TensorRules> tensor_rules{};  ///< The level's own, which a mapping file repeats.
    // As the level is built, for drawings and rooflines:
    std::int64_t built = 0;  ///< Instances.
    std::int64_t word_bits = 0;
    std::optional<std::int64_t> capacity{};  ///< Words an instance.
    std::optional<double> bandwidth{};       ///< The most words that an instance reads and writes in a cycle.
    double stall_cycles = 0;                 ///< For which the compute units wait for its tiles.
};

struct ComputeResult {
    std::string name{};
    std::int64_t instances = 0;  ///< In use.
    std::int64_t cycles = 0;     ///< That the temporal steps take, without stalls.
    double leak_pj = 0;
    double energy_pj = 0;  ///< The computes' and the leakage.
    double area_um2 = 0;
    std::string source{};  ///< As for a level.
    std::int64_t built = 0;
    double rate = 1;  ///< As in `Compute`.
};

/// Of one of `Architecture::others`.
struct OtherResult {
    std::string name{};
    double area_um2 = 0;
    double energy_pj = 0;  ///< That it takes over the run's cycles.
    std::string source{};  ///< As for a level.
};

/// The arithmetic of a network's layer beside its multiply-accumulates.
struct VectorWork {
    std::string unit{};  ///< A vector unit, or the compute units. The energy is part of that one's.
    std::int64_t operations = 0;
    std::int64_t cycles = 0;  ///< For which they hold the unit.
    double energy_pj = 0;
};

struct CountedAction {
    Action action{};
    double count = 0;  ///< Over all instances. For `leak`, instances in use times cycles.
};

struct ActionCounts {
    std::string component{};  ///< As in `Spec::components`.
    std::vector<CountedAction> actions{};
};

enum class SearchStatus {
    optimal,     ///< No mapping in the mapspace is better.
    feasible,    ///< The mapping is legal, and none in the mapspace is better than the bound.
    infeasible,  ///< The mapspace is empty, and the result holds no mapping.
};

struct Alternative {
    std::int64_t cycles = 0;
    double energy_pj = 0;
    Mapping mapping{};
    std::optional<std::int64_t> simulated_cycles{};  ///< Where the list was ranked by them.
};

struct Alternatives {
    bool proven = false;  ///< The list is complete: no other mapping of the mapspace belongs in it.
    std::vector<Alternative> mappings{};
};

struct CapacityPoint {
    std::int64_t capacity = 0;  ///< Words of one instance.
    std::int64_t accesses = 0;  ///< The fewest words read, filled and updated at the levels above.
    bool proven = false;
};

/// The least outer traffic against one level's capacity.
struct CapacityCurve {
    std::string level{};
    std::vector<CapacityPoint> points{};  ///< Smallest first. If the last is proven, more room saves nothing.
    double bytes_per_word = 0;  ///< That are built for a word of capacity: its width, times the level's buffers.
};

struct SearchReport {
    SearchStatus status = SearchStatus::feasible;
    Objective objective = Objective::edp;
    double value = 0;
    double bound = 0;
    double gap = 0;  ///< `1 - bound / value`.
    std::string mapspace{};
    double seconds = 0;
    double seconds_to_best = 0;
    std::int64_t evaluated = 0;  ///< Legal mappings priced.
    bool interrupted = false;    ///< Ended through the stop token.
    /// When infeasible: why, then each constraint that takes part.
    std::vector<Diagnostic> conflict{};
    std::int64_t work = 0;                 ///< In the unit of the work limit: moves tried and nodes visited.
    std::int64_t nodes = 0;                ///< The part of `work` that the proofs took.
    std::vector<std::string> notes{};      ///< Advice, such as an option that would find a better mapping.
    std::optional<Alternatives> top{};     ///< Best first.
    std::optional<Alternatives> pareto{};  ///< Fastest first.
    std::optional<CapacityCurve> capacity_curve{};
};

enum class Counting {
    exact,
    timeloop,  ///< What Timeloop prints by default, with its known errors.
};

struct Result {
    std::int64_t cycles = 0;
    std::int64_t computes = 0;
    double energy_pj = 0;
    double area_um2 = 0;
    double utilization = 0;             ///< Computes over cycles times the compute units built.
    std::string bottleneck{};           ///< The level or compute unit that sets the cycles.
    std::vector<LevelResult> levels{};  ///< Outermost first.
    ComputeResult compute{};
    Problem problem{};  ///< What was mapped. Reports name its dimensions and tensors.
    Mapping mapping{};  ///< Lists every level, outermost first, and no loop of one trip.
    std::optional<SearchReport> search{};
    std::vector<Diagnostic> warnings{};  ///< Such as a constraint that a given mapping breaks.
    /// At the components' prices these come to `energy_pj`, less that of the wires.
    std::vector<ActionCounts> action_counts{};
    Counting counting = Counting::exact;
    double cycle_seconds = 0;
    std::optional<SparseComputes> sparse{};  ///< Where the design makes use of zeros.
    Settings settings{};
    std::vector<OtherResult> others{};
    std::optional<VectorWork> vector{};
};

}  // namespace tilebound
