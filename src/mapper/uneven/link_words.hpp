// The fewest words that a tensor moves into one level, over the mappings of a region in which nothing is forwarded.
//
// They are a product of three parts. The plain ranks give each index once, and each window gives the sides of its
// tiles. The dimensions that the tensor lacks repeat all that, for each trip of their loops outside the first that
// moves the tile.
#pragma once

#include <optional>
#include <vector>

#include "mapper/uneven/slide.hpp"

namespace tilebound::uneven {

/// Whose words are counted: those that all the instances of a level take or serve, or only the first, which has most.
struct Viewer {
    LevelId level;
    bool first = false;
};

struct LinkFlow {
    double words = 0;
    /// How often the viewers together meet each word of the tensor, for the dimensions that it lacks.
    double visits = 1;
};

class LinkWords {
public:
    LinkWords(const Slots& slots, Indices& indices, Passes& passes, TensorId tensor);

    void set(const Region& region, LevelId child);

    /// After `set` for the compute units. A register takes a word whenever they do, if the innermost loop moves it.
    /// False if the region does not show that, and otherwise this stands for a link into a register.
    [[nodiscard]] bool set_register();

    /// A *case* is what the first loop above the child does to the tile. This one holds whatever that loop is.
    static constexpr int any_case = 0;
    [[nodiscard]] int case_of(int slot, DimensionId d) const;
    [[nodiscard]] int cases() const { return static_cast<int>(moves_.size()) + 1; }

    [[nodiscard]] LinkFlow flow(int of_case, Viewer viewer);
    /// The steps in which a child gets a new tile, or part of one.
    [[nodiscard]] double tiles(int of_case);

private:
    /// A loop that may be the first to move the tile.
    struct FirstMove {
        int slot = 0;
        BitSet dimensions;  ///< Loops that do the same share an entry.
        /// The share of the words in a pass of one trip: among all instances, and at the first.
        std::array<double, 2> lone{};
        double lone_steps = 0;  ///< The same, of the steps.
        int window = 0;
        std::optional<Slide> slide{};
    };

    struct Parts {
        BitSet counted;
        double plain = 1;
        double corners = 1;  ///< The share of the children that the windows do not join.
        double multicast = 1;
        double sharers = 1;                     ///< Of one read, by both.
        std::array<double, max_ranks> whole{};  ///< By window, where every tile is fetched whole.
        double windows = 1;
        std::array<double, max_ranks> touched_in{};  ///< By window, where each word is fetched once.
        double touched = 1;
        // The repeats: in every step; outside the first move; outside the first that no lone trip evades; and outside
        // the first such along a plain rank.
        double always = 1;
        double near = 1;
        double far = 1;
        double swept = 1;
    };

    [[nodiscard]] LinkFlow whole_flow(int of_case, Viewer viewer);
    void list_moves();
    void add_move(int slot, DimensionId d);
    [[nodiscard]] const Parts& parts(Viewer viewer);
    void count_windows(Viewer viewer, Parts& parts);
    void count_sharing(BitSet merged, Parts& parts) const;
    [[nodiscard]] double repeats(BitSet counted, const Reach& run);
    /// Of `repeats`, with the share `lone` in passes of one trip, which repeat only `far` times.
    [[nodiscard]] double visits(const FirstMove& move, double lone, double repeats, double far) const;
    /// For a tensor without windows, whichever loop moves it first: the most that `lone` can be.
    template <class Lone>
    [[nodiscard]] double most_lone(const Lone& lone) const;
    [[nodiscard]] LinkFlow after(const FirstMove& move, const Parts& parts, double repeats, bool first);

    const Slots& slots_;
    Indices& indices_;
    Passes& passes_;
    TensorId tensor_;
    const Shape& shape_;
    BitSet lacking_;
    bool simple_ = true;  ///< Each window is one rank of two terms with one sign.
    std::vector<double> touched_;
    BitSet separate_;  ///< The fan-outs that do not multicast it.

    const Region* region_ = nullptr;
    LevelId child_;
    bool reuses_ = true;
    double share_ = 1;  ///< Of the compute units' words, that a register takes.
    Reach near_;
    Reach far_;
    Reach swept_;
    bool cancels_ = false;  ///< One dimension of a window may undo the other's move.
    std::vector<FirstMove> moves_;
    std::array<BitSet, 2> known_;
    std::vector<Parts> parts_;
};

}  // namespace tilebound::uneven
