// The levels at which a design can fuse, and what each means for each tensor of each layer.
#pragma once

#include <array>
#include <map>
#include <vector>

#include "arch/timing.hpp"
#include "network/solution.hpp"

namespace tilebound::network {

using PortTimes = std::array<double, all_ports.size()>;

/// The least that one word costs on its way between the outermost level and a buffer.
struct WordCost {
    double energy_pj = 0;
    double stall = 0;   ///< Cycles.
    PortTimes ports{};  ///< Of the outermost level.
};

[[nodiscard]] WordCost cheaper(const WordCost& a, const WordCost& b);

/// One direction of a tensor's traffic.
struct WordCosts {
    WordCost held{};
    WordCost fetched{};     ///< By a tile's own mapping, beyond what that would pay if the tensor were resident.
    double outside_pj = 0;  ///< Of the outermost level alone.
};

struct TensorAtLevel {
    bool may_keep = false;
    bool must_keep = false;
    bool from_outermost = false;  ///< Every word that the layer uses passes there, unless it is held.
    double bits = 0;              ///< Of a word in the level.
    double sum_bits = 0;          ///< Of an unfinished sum there.
    double spill = 1;             ///< The least width of an unfinished sum in the outermost level, over a word's.
    double least_widening = 0;    ///< The bits that an unfinished sum surely takes here beyond a word's.
    double bypassing_stall = 0;   ///< Cycles that the compute units surely wait for a word that bypasses the level.
    double touched = 0;           ///< The words that the layer uses.
    WordCosts down{};
    WordCosts up{};
};

struct LayerAtLevel {
    std::vector<TensorAtLevel> tensors{};
    BitSet may_keep{};
    SumWidths sums{};
    std::vector<Count> reach{};  ///< The most compute units along each dimension.
    double step_cycles = 1;
    double words_below = 0;     ///< That the levels below and the compute units can hold, at most.
    double fixed_cycles = 0;    ///< That each tile adds.
    double rescale_pj = 0;      ///< To read an unfinished sum of the output, and update it.
    double rescale_cycles = 0;  ///< For which that holds a port.
};

/// The bounded levels below the outermost, above which each level has one instance.
[[nodiscard]] std::vector<int> fusing_levels(const Architecture& architecture);

class Buffers {
public:
    /// `alone` has each layer's solution on its own. It keeps a reference to the graph.
    Buffers(const Graph& graph, std::vector<const Solution*> alone);

    [[nodiscard]] const Graph& graph() const { return graph_; }
    [[nodiscard]] const Solution& alone(std::size_t layer) const { return *alone_[layer]; }
    [[nodiscard]] const Architecture& architecture() const { return alone(0).architecture(); }
    [[nodiscard]] Objective objective() const { return alone(0).report().objective; }

    [[nodiscard]] const std::vector<int>& levels() const { return levels_; }
    /// That of `buffer_of`. Without one it is 0, the outermost level, where nothing is held.
    [[nodiscard]] int main() const { return main_; }
    /// Of one instance.
    [[nodiscard]] double capacity_bits(int level) const;

    [[nodiscard]] const LayerAtLevel& layer(std::size_t at, int level) const { return *layers_[level][at]; }
    [[nodiscard]] const TensorAtLevel& tensor(Use use, int level) const {
        return layer(use.layer, level).tensors[use.tensor];
    }
    /// The room of a whole value in the main buffer. Infinite if a layer that uses it cannot keep it there.
    [[nodiscard]] double whole_bits(std::size_t value) const;

    /// Whether a vector unit can work on one tile while the compute units work on another.
    [[nodiscard]] bool overlaps(int level) const {
        return !architecture().vector_units.empty() && architecture().levels[level].buffers > 1;
    }
    /// Whether words can move between the outermost level and a buffer outside the tiles' mappings. Those of a sparse
    /// design cannot, as their format depends on a mapping.
    [[nodiscard]] bool moves_words() const { return dense_; }

private:
    const Graph& graph_;
    std::vector<const Solution*> alone_;
    std::vector<int> levels_;
    int main_ = 0;
    bool dense_ = true;
    std::map<std::pair<const Solution*, int>, LayerAtLevel> known_;
    std::vector<std::vector<const LayerAtLevel*>> layers_;
};

}  // namespace tilebound::network
