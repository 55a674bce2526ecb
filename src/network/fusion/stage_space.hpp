// The layouts that the search considers for consecutive layers (docs/fusion.md gives the mapspace in words).
#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "network/fusion/layout.hpp"

namespace tilebound::network {

inline constexpr std::size_t most_tiled_layers = 8;

class StageSpace {
public:
    /// With `even`, steps divide their dimensions.
    StageSpace(const Buffers& buffers, bool even) : buffers_(buffers), even_(even) {}

    [[nodiscard]] const std::vector<SharedAxis>& axes(std::size_t first, std::size_t end);
    /// With no loops.
    [[nodiscard]] const StageLayout& whole(std::size_t first, std::size_t end, int level);
    /// For one layer: that without loops, and those that skip its masked tiles. For several: those with loops, or with
    /// a spread.
    [[nodiscard]] const std::vector<const StageLayout*>& layouts(std::size_t first, std::size_t end, int level);
    /// Valid for as long as this is.
    [[nodiscard]] const StageLayout& make(LoopPlan plan);

    /// The most instances of a level among which a dimension can be divided evenly.
    [[nodiscard]] Count instances_for(Count size, int level) const;
    /// Whether instances can divide the axis among them, with no sum or window across them.
    [[nodiscard]] bool may_spread(const SharedAxis& axis) const;

private:
    using Range = std::tuple<std::size_t, std::size_t, int>;

    [[nodiscard]] std::vector<const SharedAxis*> innermost_axes(std::size_t first, std::size_t end);
    [[nodiscard]] bool cuts_everything(const SharedAxis& axis) const;
    void add_orders(LoopPlan& plan, const std::vector<const SharedAxis*>& free, std::size_t more,
                    const std::vector<const SharedAxis*>& last, std::vector<const StageLayout*>& found);
    void offer(const LoopPlan& plan, std::vector<const StageLayout*>& found);

    const Buffers& buffers_;
    bool even_;
    std::map<std::pair<std::size_t, std::size_t>, std::vector<SharedAxis>> axes_;
    std::map<Range, const StageLayout*> wholes_;
    std::map<Range, std::vector<const StageLayout*>> layouts_;
    std::deque<StageLayout> made_;
};

}  // namespace tilebound::network
