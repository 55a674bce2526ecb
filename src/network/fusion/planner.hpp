// The search for the best schedule. Start reading here, after docs/fusion.md.
//
// Each arc of the stage graph has a lower bound and the stages that it has priced. The best path by the bounds is the
// network's bound, and the best by the priced stages is its result. The planner works only on the arcs of the first
// path: it divides their boxes while that is cheap, and then maps their tiles, until the two paths meet.
#pragma once

#include "network/fusion/routes.hpp"
#include "network/fusion/stage_graph.hpp"

namespace tilebound::network {

struct NetworkPlan {
    struct Leg {
        const PricedStage* stage = nullptr;
        std::size_t option = 0;
        std::vector<Figures> alternatives{};  ///< Between the same resident values.
    };

    std::vector<Leg> legs{};
    Figures total{};
    double bound = 0;
    Count boxes = 0;     ///< Bounded on the way.
    bool tired = false;  ///< A limit on work or time ended the search.
};

class FusionPlanner {
public:
    /// It keeps references to these. With `fuse` it searches the relaxed layers at once.
    FusionPlanner(const Buffers& buffers, StageSpace& space, const LastingValues& lasting_values, Solver& solver,
                  bool fuse);

    /// A plan lasts as long as the planner. Throws MappingError if no schedule fits.
    [[nodiscard]] NetworkPlan layer_by_layer() { return search(true); }
    [[nodiscard]] NetworkPlan fused() { return search(false); }
    /// The bound of `fused` leaves out some schedules in which these are resident.
    [[nodiscard]] const std::vector<std::size_t>& crowded_out() const { return graph_.crowded_out; }

private:
    struct Attempt {
        StageSearch* search = nullptr;
        std::unique_ptr<PricedStage> stage{};  ///< Null while only some of its tiles are searched.
        StageBox box{};
        std::vector<Job> jobs{};
        std::vector<std::pair<std::size_t, double>> tiles{};  ///< Without a stage: each job's layer and runs.
    };

    [[nodiscard]] NetworkPlan search(bool alone);
    [[nodiscard]] std::vector<RouteArc> arcs(bool alone, bool priced) const;
    [[nodiscard]] StageRoute hopeful_route(const std::vector<RouteArc>& bounds, const Figures& weights) const;
    [[nodiscard]] Count refine(const StageRoute& route);
    [[nodiscard]] Attempt attempt_on(StageSearch& search, StageBox box, bool in_full) const;
    void price_leaves(const StageRoute& route, const Figures& weights, bool hopeful);
    void price(std::vector<Attempt> attempts, const SearchOptions& options);

    const Buffers& buffers_;
    StageSpace& space_;
    Solver& solver_;
    StageGraph graph_;
    std::optional<StageBound> bound_;
    SearchOptions for_tiles_;
    Count most_work_ = 0;
};

}  // namespace tilebound::network
