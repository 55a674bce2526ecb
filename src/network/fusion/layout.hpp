// A *stage* is one layer, or several that take turns inside shared loops. Its *layout* is all of it but the loops'
// steps and the depths of its values:
//
//     for n                  loop 0
//       Q, A                 held at depth 1, so they take room in every layer below
//       for t                loop 1
//         S                  inner: written and read here, so it sits below all the loops around its uses
//         scores, softmax, context       each fetches for itself what is not held: K and V
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "network/fusion/buffers.hpp"
#include "network/fusion/halos.hpp"
#include "network/fusion/step_sizes.hpp"
#include "network/masks.hpp"
#include "network/stream.hpp"

namespace tilebound::network {

inline constexpr std::size_t most_shared_loops = 6;
/// More turns than this along an axis with windows take long to plan, and leave tiles too thin to be of use.
inline constexpr Count most_turns = 4096;
using Steps = std::array<Count, most_shared_loops>;

/// Where a value is: below so many loops, or one of these.
using Depth = std::int8_t;
inline constexpr Depth fetched = -1;    ///< By each tile's own mapping.
inline constexpr Depth undecided = -2;  ///< In a set of stages: at any of its choices.
inline constexpr Depth resident = -3;   ///< Whole, from its first use to its last, beyond this stage.
inline constexpr Depth lasting = -4;    ///< Whole, in every run. Its room is not the stage's concern.
inline constexpr Depth steady = -5;     ///< The same, but it is loaded before the first of the stage's repeats.
using Depths = std::vector<Depth>;

/// For as long as the schedule has it among its resident values.
[[nodiscard]] constexpr bool stays_whole(Depth depth) { return depth == resident || depth == steady; }

/// The loops of a stage.
struct LoopPlan {
    std::size_t first = 0;
    std::size_t end = 0;
    int level = 0;
    /// Outermost first, each within the layers of the one before. One with windows is last, and passes all layers.
    std::vector<const SharedAxis*> loops{};
    const SharedAxis* spread = nullptr;
    Count instances = 1;  ///< Along `spread`.
    bool even = false;    ///< The search takes only steps that divide their dimensions.
};

/// One value of a stage.
struct StageValue {
    std::size_t value = 0;
    std::vector<Use> uses{};  ///< The writer's comes first.
    bool written = false;
    bool inner = false;     ///< It passes between layers in the level.
    bool exported = false;  ///< If it is held, it must also reach the outermost level.
    bool split = false;     ///< A loop splits its sums.
    bool divided = false;   ///< Among the instances.
    BitSet cut_by{};        ///< Loops.
    Depth deepest = fetched;
    Depths choices{};  ///< The depths that no other beats in both room and traffic.
    double words = 0;
    double bits = 0;                        ///< Of a word, as it is held.
    double statistics = 0;                  ///< Words of a softmax's running maximum and sum, for each of its own.
    std::optional<std::size_t> softmax{};   ///< The layer whose statistics those are.
    std::vector<std::size_t> overwrites{};  ///< The values whose room it may take over word by word.
};

/// Tiles of one size.
struct TileClass {
    std::vector<Count> sizes{};
    Count runs = 1;
};

class StageLayout {
public:
    /// The buffers and the axes must outlive it.
    StageLayout(const Buffers& buffers, LoopPlan plan);

    [[nodiscard]] const Buffers& buffers() const { return buffers_; }
    [[nodiscard]] const LoopPlan& plan() const { return plan_; }
    /// In the order of their first uses, so alike for all layouts of these layers.
    [[nodiscard]] const std::vector<StageValue>& values() const { return values_; }
    [[nodiscard]] std::size_t value_of(Use use) const { return layers_[use.layer - plan_.first].values[use.tensor]; }
    /// The loops around a layer.
    [[nodiscard]] std::size_t depth(std::size_t layer) const { return layers_[layer - plan_.first].depth; }
    [[nodiscard]] Count trips(std::size_t loop, std::size_t layer, const Steps& steps) const {
        return divide_up(plan_.loops[loop]->size(layer), plan_.loops[loop]->step(layer, steps[loop]));
    }
    [[nodiscard]] const StepSizes& step_sizes(std::size_t loop) const { return step_sizes_[loop]; }
    /// Whether its streamed layers and its mapped ones work at once.
    [[nodiscard]] bool overlaps() const { return overlaps_; }

    /// The loops over the queries and the keys of a layer that skips masked tiles.
    struct Skipping {
        MaskShape mask;
        std::size_t queries = 0;
        std::size_t keys = 0;
    };
    [[nodiscard]] const std::optional<Skipping>& skipping(std::size_t layer) const {
        return layers_[layer - plan_.first].skipping;
    }
    /// That of its layers, if a value at this depth moves only for the tiles that they all run.
    [[nodiscard]] const Skipping* skipping(const StageValue& value, std::size_t depth) const;

    /// The tiles of a layer under its first so many loops. The largest come first.
    [[nodiscard]] std::vector<TileClass> tiles(std::size_t layer, std::size_t depth, const Steps& steps,
                                               const Skipping* skipped) const;

    /// The most that one instance holds of a value while a layer runs, whether or not it is live then.
    [[nodiscard]] double held_bits(const StageValue& value, Depth depth, const Steps& steps, std::size_t layer) const;
    /// For each layer, what the held and the resident values take together.
    void room(const Depths& depths, const Steps& steps, std::vector<double>& bits) const;

    /// Whether a value is written over one that dies in the same layer.
    [[nodiscard]] bool takes_over(std::size_t value, const Depths& depths) const;

    /// Whether a resident value comes in or goes out in this stage.
    [[nodiscard]] bool moves_whole(const StageValue& value) const;
    /// For a held, a resident or a steady value. Nothing if it never leaves the level.
    [[nodiscard]] std::optional<Moves> moves(const StageValue& value, Depth depth, const Steps& steps) const;

private:
    struct StageLayer {
        std::size_t depth = 0;
        std::vector<std::size_t> values{};
        std::optional<Skipping> skipping{};
    };

    void add_layer(std::size_t at);
    void place(StageValue& value) const;
    void find_statistics(std::size_t softmax);
    void find_overwrites(std::size_t layer);
    void list_choices(StageValue& value) const;
    /// Whether an axis cuts the value into disjoint tiles, or leaves it alone. Nothing if it does neither.
    [[nodiscard]] std::optional<bool> cuts(const SharedAxis& axis, const StageValue& value) const;
    /// The first layer during which it takes room, and the one after the last.
    [[nodiscard]] std::pair<std::size_t, std::size_t> live(const StageValue& value, Depth depth) const;
    [[nodiscard]] bool has_halos() const { return !plan_.loops.empty() && !plan_.loops.back()->aligned; }

    const Buffers& buffers_;
    const Graph& graph_;
    LoopPlan plan_;
    std::vector<StageLayer> layers_;
    std::vector<StageValue> values_;
    std::vector<StepSizes> step_sizes_;
    bool overlaps_ = false;
    mutable std::map<Count, LiveRows> live_rows_;  ///< By the step.
};

/// One stage in full.
struct FusedStage {
    const StageLayout* layout = nullptr;
    Steps steps{};
    Depths depths{};
    double free_bits = 0;  ///< Of the level, beside the whole values that it does not use and those that last.

    [[nodiscard]] bool is_tiled() const {
        const LoopPlan& plan = layout->plan();
        return !plan.loops.empty() || plan.end - plan.first > 1 || std::ranges::max(depths) >= 0;
    }
};

}  // namespace tilebound::network
