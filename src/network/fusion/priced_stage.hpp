// The cost of one stage: its tiles' jobs, its moves, and how their times overlap (docs/fusion.md).
#pragma once

#include <vector>

#include "network/fusion/layout.hpp"

namespace tilebound::network {

class PricedStage {
public:
    /// Tiles of one size of one layer, or the rescaling that goes with them.
    struct Part {
        std::size_t layer = 0;
        Job job{};
        Count runs = 1;
        bool is_tile = true;
        const Solution* solution = nullptr;
    };

    /// Every depth is decided, and the held values fit.
    explicit PricedStage(FusedStage stage);

    [[nodiscard]] const FusedStage& stage() const { return stage_; }
    [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
    /// Takes one for each part. All that follows needs this.
    void set_solutions(const Solution* const* solutions);

    /// Over all its repeats. Empty if a tile has no mapping.
    [[nodiscard]] const std::vector<Figures>& options() const { return options_; }

    /// No mappings of its tiles lie below the hull of `corners`, or take less than `cycles`.
    struct Least {
        std::vector<Figures> corners{};
        double cycles = 0;
    };
    [[nodiscard]] Least least() const;

    /// One for each layer, over all its repeats.
    [[nodiscard]] std::vector<LayerResult> results(std::size_t option, Counting counting) const;
    [[nodiscard]] std::vector<TileMapping> mappings(std::size_t option) const;

private:
    /// Cycles, of a layer or of all.
    struct Busy {
        double mapped = 0;
        double streamed = 0;
        double stalls = 0;  ///< Of the moves.
        double vector = 0;  ///< A vector unit's.
        double outer = 0;   ///< The ports of the outermost level.
        double inner = 0;   ///< Those of the stage's.
    };
    struct LayerMoves {
        std::size_t layer = 0;
        Result result{};
    };

    void add_tiles(std::size_t layer);
    void add_rescaling(const StageValue& sums);
    [[nodiscard]] std::optional<Count> room_for(const Job& job, std::size_t layer) const;
    void add_busy(Busy& busy, const Result& result, double cycles, const Part* part) const;
    [[nodiscard]] Figures loading() const;
    [[nodiscard]] double turns() const;
    [[nodiscard]] double cycles(const Busy& busy) const;
    [[nodiscard]] std::vector<Count> shares_of_time(const std::vector<Busy>& layers, std::string& limit) const;
    [[nodiscard]] double repeats() const { return real(graph_.layer(plan_.first).repeats); }

    FusedStage stage_;
    const StageLayout& layout_;
    const LoopPlan& plan_;
    const Graph& graph_;
    std::vector<double> held_bits_;
    std::vector<Part> parts_;
    std::vector<LayerMoves> moves_;
    std::vector<LayerMoves> loads_;  ///< Before the first repeat. Nothing overlaps them.
    std::vector<Figures> options_;
    std::vector<std::vector<std::size_t>> choices_;  ///< For each option, that of each part.
};

}  // namespace tilebound::network
