// What a set of stages must cost, and whether any of them fits: its layers' bounds, its moves, and how those overlap.
#pragma once

#include "network/fusion/layer_bound.hpp"

namespace tilebound::network {

class StageBound {
public:
    StageBound(const Buffers& buffers, LayerBound layers)
        : buffers_(buffers), graph_(buffers.graph()), layers_(std::move(layers)) {}

    [[nodiscard]] const CyclePrices& prices() const { return layers_.prices(); }

    /// Drops the steps and the depths that cannot fit, and sets the floor. False if nothing is left.
    [[nodiscard]] bool narrow(StageBox& box, double free_bits) const;
    /// Whatever the loops. `layout` has none.
    [[nodiscard]] CostFloor for_any_loops(const StageLayout& layout, const Depths& depths) const;
    /// Raises a single stage's floor by what was found for some tiles of each layer.
    void raise(StageBox& box, double free_bits, const std::vector<LayerBound::SearchedTiles>& searched) const;

private:
    [[nodiscard]] bool fits(const StageBox& box, const Steps& steps, double free_bits) const;
    void drop_large_steps(StageBox& box, double free_bits) const;
    [[nodiscard]] static double held_words(const StageBox& box, const StageValue& value, Depth depth);
    void add_moves(const StageBox& box, std::size_t v, OuterTraffic& traffic) const;
    void add_undecided(const StageBox& box, std::size_t v, OuterTraffic& traffic) const;
    /// With no limit on the room, it is for any loops.
    [[nodiscard]] CostFloor floor_of(const StageBox& box, std::optional<double> free_bits,
                                     const std::vector<LayerBound::SearchedTiles>& searched = {}) const;

    const Buffers& buffers_;
    const Graph& graph_;
    LayerBound layers_;
    mutable std::vector<double> room_;
    mutable std::vector<double> other_room_;
    mutable std::vector<double> least_words_;  ///< Of each undecided value of the box in hand.
};

}  // namespace tilebound::network
