// What one layer must cost in a set of stages, without mapping its tiles (docs/fusion.md).
//
// It costs at least its best mapping with all its tensors at hand in an unlimited buffer. To that comes what its tiles
// fetch, which has a closed form in the steps.
#pragma once

#include <set>

#include "network/fusion/cost_floor.hpp"
#include "network/fusion/layout.hpp"
#include "network/solver.hpp"

namespace tilebound::network {

/// The stages of one layout whose steps lie within ranges.
struct StageBox {
    /// What its floor rests on, beside the closed forms.
    enum class Known : std::uint8_t { layers, rows, tiles };

    const StageLayout* layout = nullptr;
    Steps least{};
    Steps most{};
    Depths depths{};
    CostFloor floor{};
    Known known = Known::layers;

    [[nodiscard]] bool is_single() const { return least == most && std::ranges::count(depths, undecided) == 0; }
    /// The least share of a masked layer's operations that its tiles do.
    [[nodiscard]] double covered(const StageLayout::Skipping& skipping) const;
    /// The fewest trips of a loop. Under a mask the short last tile counts by its size, as the covered share does.
    [[nodiscard]] double passes(std::size_t layer, std::size_t loop, const StageLayout::Skipping* skipping) const;
    /// The fewest words that the tiles of a layer touch of a tensor, each tile on its own.
    [[nodiscard]] double touched(Use use) const;
};

/// Words between the outermost level and a buffer.
struct OuterTraffic {
    WordCost cost{};
    double words = 0;

    void add(const WordCost& each, double count);
};

/// A layer, or a tile of it, with all that the level may keep resident.
[[nodiscard]] Job unlimited_job(const Graph& graph, std::size_t layer, Problem part, BitSet kept, int level);

class LayerBound {
public:
    /// Searches each of these layers at its level.
    LayerBound(const Buffers& buffers, const std::set<std::pair<std::size_t, int>>& needed, Solver& solver,
               const SearchOptions& options);

    [[nodiscard]] const CyclePrices& prices() const { return prices_; }
    /// The least time of the level's own ports.
    [[nodiscard]] double port_cycles(std::size_t layer, int level) const {
        return unlimited_[level][layer].port_cycles;
    }

    /// Some of a layer's tiles that have been searched.
    struct SearchedTiles {
        const Solution* solution = nullptr;
        double runs = 0;
    };

    /// The layer does this share of its operations, and has so many bits for what it fetches. Adds the time for which
    /// it holds the outermost level's ports.
    [[nodiscard]] CostFloor of(const StageBox& box, std::size_t layer, double share, double room,
                               const SearchedTiles& searched, PortTimes& ports) const;

private:
    struct Unlimited {
        CostFloor floor{};
        CostFloor inside{};  ///< Where the outermost level costs nothing.
        double port_cycles = 0;
    };

    [[nodiscard]] double least_steps(const StageBox& box, std::size_t layer) const;
    [[nodiscard]] double words_for_narrow_sums(const StageBox& box, std::size_t layer, double room) const;
    void add_refetching(const StageBox& box, std::size_t layer, double room, OuterTraffic& traffic) const;

    const Buffers& buffers_;
    const Graph& graph_;
    CyclePrices prices_{};
    std::vector<std::vector<Unlimited>> unlimited_;  ///< By level and layer.
};

}  // namespace tilebound::network
