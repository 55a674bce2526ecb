// The transfers of a mapping with residuals (rule 7).
//
// A tensor falls into parts that the loops move independently: each window, and each other
// dimension. The words that a group of children needs in a step are a product over the parts, and
// so are the words that they all still hold. The steps in which one loop advances are a product
// too. So a flow is one product of sums, less two more for each loop: those of the steps whose jump
// is zero in every part, and of those whose jump is the slide in every part.
//
// The parts that no edge cuts are counted together, as even tiles are.
#pragma once

#include <vector>

#include "count/cut_window.hpp"
#include "count/transfers.hpp"

namespace tilebound {

class UnevenCounter {
public:
    explicit UnevenCounter(const Design& design);

    void count(const Tiling& tiling, Transfers& transfers);
    /// Of the tiling last counted, by dimension.
    [[nodiscard]] std::span<const DimensionEdge> edges() const { return edges_; }

private:
    using PerClass = std::array<Count, 2 * max_loops_of_a_dimension + 1>;

    /// One class's representative, and its figures for the flow being counted.
    struct Representative {
        PerDimension<std::uint8_t> kind{};  ///< Its class along each dimension.
        Count instances = 1;
        Count words = 0;
        Count distinct = 0;
        Retained retained;
    };

    void find_edges();
    void find_representatives(LevelId level);
    void count_level(LevelId level, Transfers& transfers);
    void count_entering(LevelId level, Transfers& transfers);
    /// Sets `words`, and for an output `distinct`, of each representative.
    void count_flow(TensorId tensor, LevelId parent, LevelId child);
    void divide_into_parts();
    void count_needed();
    /// `uncut` is what the uncut parts retain in the steps in which the loop advances, and `inside`
    /// holds the dimensions of that loop and those inside it.
    void subtract_retained(const TemporalLoop& advancing, const TemporalLoop* slider, Retained uncut, BitSet inside);
    /// For each class of representative along a cut dimension outside the windows: the words needed in all
    /// steps, or those retained in the steps in which a loop advances.
    void count_dimension(DimensionId dimension, const TemporalLoop* advancing, Count* words);
    void count_active_steps(DimensionId dimension, Count* words);
    /// Calls `apply` for each representative with a window's value, worked out once for each class along it.
    template <class Value, class Apply>
    void for_each_representative(BitSet dimensions, const Value& value, const Apply& apply);

    const Design& design_;
    const Tiling* tiling_ = nullptr;
    std::vector<DimensionEdge> edges_;
    std::vector<EdgeClasses> kinds_;  ///< Of the current level's instances, along each dimension.
    std::vector<Representative> representatives_;
    /// The indices of each cut dimension under an instance of each class, where `counted_indices_` has it.
    std::vector<PerClass> indices_;
    BitSet counted_indices_;

    // Of the flow being counted.
    const Shape* shape_ = nullptr;
    LevelId parent_ = 0;
    LevelId child_ = 0;
    BitSet cut_alone_;    ///< Cut dimensions outside the windows.
    BitSet cut_windows_;  ///< The windows that are counted by classes, by their number.
    BitSet uncut_;        ///< The dimensions of all other parts.
    BitSet separate_;     ///< The levels on the way whose fan-outs do not multicast.
    Count uncut_groups_ = 1;
    Count uncut_distinct_ = 1;
    Count uncut_plain_words_ = 1;
    Count uncut_window_words_ = 1;
    std::vector<PerClass> needed_;  ///< Along each dimension of `cut_alone_`.
    std::vector<CutWindow> windows_;

    EdgeClasses steps_;
    EdgeClasses children_;
    EdgeClasses apart_;
    std::vector<Retained> values_;
    FanOutCounter counter_;
};

}  // namespace tilebound
