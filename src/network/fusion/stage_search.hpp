// The ways to run some consecutive layers as one stage, between two given sets of resident values. It divides boxes of
// steps and depths, lowest floor first, and hands out single stages to be priced.
#pragma once

#include <memory>

#include "network/fusion/priced_stage.hpp"
#include "network/fusion/stage_bound.hpp"
#include "network/fusion/stage_space.hpp"

namespace tilebound::network {

/// The boxes that a stage's layouts start from. One has a single step along an axis with windows.
[[nodiscard]] std::vector<StageBox> first_boxes(const StageLayout& layout, const Depths& given);
/// Empty for a single stage.
[[nodiscard]] std::vector<StageBox> parts_of(const StageBox& box);

class StageSearch {
public:
    struct Found {
        const PricedStage* stage = nullptr;
        std::size_t option = 0;
    };

    /// `whole` is the layout without loops. The depths are `resident`, `lasting` or else `undecided`.
    StageSearch(const StageLayout& whole, Depths depths, double free_bits)
        : whole_(&whole), depths_(std::move(depths)), free_bits_(free_bits) {}

    [[nodiscard]] const LoopPlan& plan() const { return whole_->plan(); }
    [[nodiscard]] const Depths& depths() const { return depths_; }
    [[nodiscard]] double free_bits() const { return free_bits_; }

    /// The one layer with no loops, and nothing held but what is resident.
    [[nodiscard]] FusedStage plain() const;
    /// There are more stages than the plain one.
    void open(const StageBound& bound);

    /// No stage lies below the hull of these. The first `open_corners()` are those of the stages not yet priced.
    [[nodiscard]] const std::vector<Figures>& bounds() const { return bounds_; }
    [[nodiscard]] std::size_t open_corners() const { return corners_.size(); }
    /// The hull of those priced.
    [[nodiscard]] const std::vector<Figures>& figures() const { return figures_; }
    [[nodiscard]] const Found& found(std::size_t i) const { return found_[i]; }
    [[nodiscard]] Count tries() const { return tries_; }

    /// Divides boxes until single stages set a corner, or for a while. Returns the boxes that it bounded.
    Count refine(std::size_t corner, StageSpace& space, const StageBound& bound);
    /// Removes the lowest single stages at a corner. Each is to be put back or recorded, and then `update` follows.
    [[nodiscard]] std::vector<StageBox> take(std::size_t corner, double pj_a_cycle, std::size_t most,
                                             const StageBound& bound);
    /// A few stages like this one with ever larger tiles, where they fit. Only the first call gives any.
    [[nodiscard]] std::vector<StageBox> coarser(const StageBox& single, const StageBound& bound);
    void put_back(StageBox box);
    void record(std::unique_ptr<PricedStage> stage, const CostFloor& floor, const CyclePrices& prices);
    void update(const CyclePrices& prices);

private:
    [[nodiscard]] Objective objective() const { return whole_->buffers().objective(); }
    Count expand(StageSpace& space, const StageBound& bound);
    Count divide(std::size_t key, const StageBound& bound);
    void order_by(std::size_t key);

    const StageLayout* whole_;
    Depths depths_;
    double free_bits_;
    std::optional<CostFloor> unexpanded_;
    std::vector<StageBox> boxes_;
    std::optional<std::size_t> heap_key_;
    std::vector<FloorCorner> corners_;
    std::vector<Figures> priced_floor_;
    std::vector<Figures> bounds_;
    std::vector<Figures> figures_;
    std::vector<Found> found_;
    std::vector<std::unique_ptr<PricedStage>> priced_;
    Count tries_ = 0;
    bool tried_coarser_ = false;
    Count divided_ = 0;  ///< Boxes that `refine` has yet to report.
};

}  // namespace tilebound::network
