// The cost of a nest: a counter fills the transfers, and the pricer prices them.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "count/even.hpp"
#include "count/tiles.hpp"
#include "count/uneven.hpp"
#include "model/pricer.hpp"

namespace tilebound {

namespace sparse {
class SparseCounter;
}

/// One for each thread. It reuses its memory, so after the first few nests it allocates no more.
class Model {
public:
    Model(const Design& design, bool forwarding, Counting counting = Counting::exact);
    ~Model();
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;

    /// Nothing when the tiles do not fit. The nest must cover the problem and fit the meshes.
    [[nodiscard]] std::optional<Cost> cost(const Nest& nest);

    /// Every figure of a legal nest, with a warning for each level that only its unfinished sums overflow. Throws
    /// MappingError where a sparse format lacks ranks, or compressed tiles do not fit.
    [[nodiscard]] Result result(const Nest& nest);

    /// Only the dense counts. False when the tiles do not fit, even as ordinary words.
    [[nodiscard]] bool count(const Nest& nest);
    /// How far the sparse formats are from allowing a nest that is otherwise legal: 0 if they do, and nothing if it is
    /// not.
    [[nodiscard]] std::optional<double> misfit(const Nest& nest);

    // Of the last nest that fitted.
    [[nodiscard]] const Tiling& tiling() const { return tiling_; }
    [[nodiscard]] const Transfers& transfers() const { return transfers_; }
    [[nodiscard]] const Pricer& pricer() const { return pricer_; }
    /// What a level's tiles take, unfinished sums at their width and compressed ones with their metadata.
    [[nodiscard]] Bits room_taken(LevelId level) const;
    /// The words read, filled and updated at the levels above this one.
    [[nodiscard]] double accesses_above(LevelId level) const;

private:
    [[nodiscard]] Bits unformatted_room(LevelId level) const;
    [[nodiscard]] bool sums_fit() const;
    double lay_out(const Nest& nest, std::vector<Diagnostic>* faults = nullptr);
    void add_tiles(LevelId level, LevelResult& result) const;

    const Design& design_;
    Counting counting_;
    bool forwarding_;
    Pricer pricer_;
    Tiling tiling_;
    Transfers transfers_;
    EvenCounter even_;
    UnevenCounter uneven_;
    TileCounter tiles_;
    std::unique_ptr<sparse::SparseCounter> sparse_;
    std::unique_ptr<sparse::SparseCounter> reported_;  ///< Only lays out, where the result is counted in another way.
};

}  // namespace tilebound
