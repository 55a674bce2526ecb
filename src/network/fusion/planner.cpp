#include "network/fusion/planner.hpp"

#include <cmath>

#include "mapper/run.hpp"

namespace tilebound::network {
namespace {

/// In the unit of `SearchOptions::work_limit`. The planner settles for the usual gap after the first, and gives up
/// after the second and as much as the layers alone took.
constexpr Count work_for_no_gap = 300'000;
constexpr Count least_work = 3'000'000;
/// Without a given gap, a search of a whole layer for its bound ends after the first, and one of a tile after the
/// second.
constexpr Count work_for_a_bound = 200'000;
constexpr Count work_for_a_tile = 60'000;

bool has_one_stage(const StageGraph::Arc& arc, const Graph& graph) {
    const Layer& layer = graph.layer(arc.search.plan().first);
    return arc.alone && (!layer.mask || layer.kind == Layer::Kind::streamed);
}

}  // namespace

FusionPlanner::FusionPlanner(const Buffers& buffers, StageSpace& space, const LastingValues& lasting_values,
                             Solver& solver, bool fuse)
    : buffers_(buffers),
      space_(space),
      solver_(solver),
      graph_(stage_graph(buffers, space, lasting_values, fuse)),
      for_tiles_(solver.options().search),
      most_work_(least_work + solver.work()) {
    std::set<std::pair<std::size_t, int>> needed;
    std::vector<Attempt> plain;
    for (StageGraph::Arc& arc : graph_.arcs) {
        const LoopPlan& plan = arc.search.plan();
        if (arc.alone) {
            FusedStage stage = arc.search.plain();
            plain.push_back(attempt_on(arc.search, {.layout = stage.layout, .depths = std::move(stage.depths)}, true));
        }
        for (std::size_t at = plan.first; at < plan.end && !has_one_stage(arc, buffers.graph()); ++at)
            needed.emplace(at, plan.level);
    }
    const bool may_hurry = !for_tiles_.gap && freedom_of(for_tiles_).remainders;
    if (may_hurry) for_tiles_.work_limit = std::min(work_for_a_bound, for_tiles_.work_limit.value_or(max_count));
    bound_.emplace(buffers, LayerBound(buffers, needed, solver, for_tiles_));
    price(std::move(plain), solver.options().search);
    for (StageGraph::Arc& arc : graph_.arcs) {
        if (!has_one_stage(arc, buffers.graph())) arc.search.open(*bound_);
    }
    if (!may_hurry) return;
    for_tiles_.gap = usual_gap;
    for_tiles_.work_limit = std::min(work_for_a_tile, *for_tiles_.work_limit);
}

std::vector<RouteArc> FusionPlanner::arcs(bool alone, bool priced) const {
    std::vector<RouteArc> arcs;
    arcs.reserve(graph_.arcs.size());
    for (const StageGraph::Arc& arc : graph_.arcs) {
        arcs.push_back({arc.from, arc.to});
        if (arc.alone || !alone) arcs.back().points = priced ? arc.search.figures() : arc.search.bounds();
    }
    return arcs;
}

// A bound that has often been missed says little about the next stage, so such an arc counts as nearly what was found.
StageRoute FusionPlanner::hopeful_route(const std::vector<RouteArc>& bounds, const Figures& weights) const {
    constexpr double hope_kept = 0.6;
    const auto surcharge = [&](std::size_t arc, double least) {
        const StageSearch& search = graph_.arcs[arc].search;
        double found = 2 * least;
        for (const Figures& point : search.figures()) found = std::min(found, weighed(point, weights));
        return search.tries() == 0 ? 0 : std::max(0.0, found - least) * (1 - std::pow(hope_kept, real(search.tries())));
    };
    return shortest_route(bounds, graph_.nodes, graph_.goal, weights, surcharge).value();
}

Count FusionPlanner::refine(const StageRoute& route) {
    Count boxes = 0;
    for (const auto [arc, point] : route.legs) {
        StageSearch& search = graph_.arcs[arc].search;
        if (point < search.open_corners()) boxes += search.refine(point, space_, *bound_);
    }
    return boxes;
}

// Most stages are ruled out by less than all their tiles: by the layers' rows alone, which many stages have in common,
// or by their largest tiles.
FusionPlanner::Attempt FusionPlanner::attempt_on(StageSearch& search, StageBox box, bool in_full) const {
    Attempt attempt{&search, nullptr, std::move(box)};
    const StageLayout& layout = *attempt.box.layout;
    const LoopPlan& plan = layout.plan();
    if (!in_full && attempt.box.known == StageBox::Known::layers && !plan.loops.empty() &&
        !plan.loops.back()->aligned) {
        attempt.box.known = StageBox::Known::rows;
        const SharedAxis& axis = *plan.loops.back();
        for (std::size_t at = plan.first; at < plan.end; ++at) {
            if (buffers_.graph().layer(at).kind == Layer::Kind::streamed || layout.skipping(at)) continue;
            Problem rows = buffers_.graph().layer(at).problem;
            const Count step = rows.dimensions[axis.dimension(at)].size =
                axis.step(at, attempt.box.most[plan.loops.size() - 1]);
            attempt.jobs.push_back(unlimited_job(buffers_.graph(), at, std::move(rows),
                                                 buffers_.layer(at, plan.level).may_keep, plan.level));
            attempt.tiles.emplace_back(at, real(axis.size(at) / step));
        }
        return attempt;
    }
    attempt.stage =
        std::make_unique<PricedStage>(FusedStage{&layout, attempt.box.most, attempt.box.depths, search.free_bits()});
    std::vector<Job> largest;
    bool has_others = false;
    for (const PricedStage::Part& part : attempt.stage->parts()) {
        attempt.jobs.push_back(part.job);
        if (part.job.kind == Layer::Kind::streamed) continue;
        if (!attempt.tiles.empty() && attempt.tiles.back().first == part.layer) {
            has_others = true;
            continue;
        }
        largest.push_back(part.job);
        attempt.tiles.emplace_back(part.layer, real(part.runs));
    }
    if (in_full || !has_others || attempt.box.known == StageBox::Known::tiles) return attempt;
    attempt.box.known = StageBox::Known::tiles;
    attempt.stage.reset();
    attempt.jobs = std::move(largest);
    return attempt;
}

// It works where the bound is furthest from what was found. The more stages an arc has tried, the less often it has a
// turn, and the more it takes at once.
void FusionPlanner::price_leaves(const StageRoute& route, const Figures& weights, bool hopeful) {
    constexpr Count largest_batch = 16;
    constexpr double usual_miss = 0.25;
    constexpr double worth_trying = 0.4;
    constexpr Count patience = 4;
    std::vector<double> misses;
    std::vector<bool> misses_far;
    for (const auto [arc, point] : route.legs) {
        const StageSearch& search = graph_.arcs[arc].search;
        const double least = point < search.open_corners() ? weighed(search.bounds()[point], weights) : 0;
        double miss = least * usual_miss;
        for (const Figures& found : search.figures()) miss = std::clamp(weighed(found, weights) - least, 0.0, miss);
        misses_far.push_back(miss >= least * usual_miss);
        misses.push_back(miss / (1 + real(search.tries()) / real(largest_batch)));
    }
    const double largest_miss = std::ranges::max(misses);
    const double pj_a_cycle = weights.cycles;
    std::vector<Attempt> attempts;
    for (std::size_t leg = 0; leg < misses.size(); ++leg) {
        const auto [arc, point] = route.legs[leg];
        StageSearch& search = graph_.arcs[arc].search;
        if (misses[leg] < worth_trying * largest_miss && !(hopeful && search.figures().empty())) continue;
        const auto batch = static_cast<std::size_t>(hopeful ? 1 : std::min(largest_batch, 1 + search.tries() / 4));
        std::vector<StageBox> boxes = search.take(point, pj_a_cycle, batch, *bound_);
        // The bounds do not see what thin tiles lose below the buffer, so they may offer those without end.
        if (!boxes.empty() && search.tries() >= patience && misses_far[leg]) {
            for (StageBox& box : search.coarser(boxes.front(), *bound_))
                attempts.push_back(attempt_on(search, std::move(box), true));
        }
        for (StageBox& box : boxes)
            attempts.push_back(attempt_on(search, std::move(box), hopeful && search.figures().empty()));
    }
    price(std::move(attempts), for_tiles_);
}

void FusionPlanner::price(std::vector<Attempt> attempts, const SearchOptions& options) {
    std::vector<Job> jobs;
    for (const Attempt& attempt : attempts) jobs.insert(jobs.end(), attempt.jobs.begin(), attempt.jobs.end());
    const std::vector<const Solution*> solutions = solver_.solve(jobs, options);
    const Solution* const* next = solutions.data();
    for (Attempt& attempt : attempts) {
        if (attempt.stage) {
            attempt.stage->set_solutions(next);
            attempt.search->record(std::move(attempt.stage), attempt.box.floor, bound_->prices());
        } else {
            const LoopPlan& plan = attempt.search->plan();
            std::vector<LayerBound::SearchedTiles> searched(plan.end - plan.first);
            for (std::size_t i = 0; i < attempt.tiles.size(); ++i)
                searched[attempt.tiles[i].first - plan.first] = {next[i], attempt.tiles[i].second};
            bound_->raise(attempt.box, attempt.search->free_bits(), searched);
            attempt.search->put_back(std::move(attempt.box));
        }
        next += attempt.jobs.size();
    }
    for (std::size_t i = 0; i < attempts.size(); ++i) {
        if (i == 0 || attempts[i].search != attempts[i - 1].search) attempts[i].search->update(bound_->prices());
    }
}

NetworkPlan FusionPlanner::search(bool alone) {
    constexpr double rounding_error = 1e-9;
    constexpr Count most_reroutes = 12;
    const SearchOptions& options = solver_.options().search;
    const Objective objective = buffers_.objective();
    const Budget clock(options);
    const Count work_before = solver_.work();
    NetworkPlan plan;
    std::optional<StageRoute> best;
    bool stale = true;
    for (Count round = 0, reroutes = 0;;) {
        if (std::exchange(stale, false)) best = best_route(arcs(alone, true), graph_.nodes, graph_.goal, objective);
        if (!best)
            throw MappingError("some layer has no mapping in the room that is left beside what stays on the chip");
        const std::vector<RouteArc> bounds = arcs(alone, false);
        const StageRoute lowest = best_route(bounds, graph_.nodes, graph_.goal, objective).value();
        plan.bound = std::max(plan.bound, Ranking::value(objective, lowest.total));

        const Count work = solver_.work() - work_before + plan.boxes;
        const bool settles = freedom_of(options).remainders && work > work_for_no_gap;
        const double gap = std::max(options.gap.value_or(settles ? usual_gap : 0), rounding_error);
        const auto is_open = [&](const StageRoute::Leg& leg) {
            return leg.point < graph_.arcs[leg.arc].search.open_corners();
        };
        if (plan.bound >= Ranking::value(objective, best->total) * (1 - gap) || solver_.interrupted()) break;
        // Without fusion only the masked layers are cut, which takes a smaller share.
        const bool out_of_work = !options.gap && work > most_work_ / (alone ? 4 : 1);
        plan.tired = round > 1 && (clock.seconds() > options.time_limit || out_of_work);
        if (plan.tired) break;

        const Figures weights = weights_at(best->total, objective);
        const bool bound_is_final = std::ranges::none_of(lowest.legs, is_open);
        bool hopeful = round % 2 == 0 || bound_is_final;
        StageRoute route = hopeful ? hopeful_route(bounds, weights) : lowest;
        if (std::ranges::none_of(route.legs, is_open) ||
            weighed(route.total, weights) >= weighed(best->total, weights) * (1 - gap / 2)) {
            if (bound_is_final) break;
            route = lowest;
            hopeful = false;
        }
        const Count boxes = refine(route);
        plan.boxes += boxes;
        if (boxes > 0 && ++reroutes < most_reroutes) continue;
        reroutes = 0;
        price_leaves(route, weights, hopeful);
        stale = true;
        ++round;
    }
    plan.total = best->total;
    for (const auto [arc, point] : best->legs) {
        const StageSearch& search = graph_.arcs[arc].search;
        plan.legs.push_back({search.found(point).stage, search.found(point).option, search.figures()});
    }
    return plan;
}

}  // namespace tilebound::network
