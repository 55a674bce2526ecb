#include "tilebound/search.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "energy/pricing.hpp"
#include "mapper/capacity_curve.hpp"
#include "mapper/conflict.hpp"
#include "mapper/feasibility.hpp"
#include "mapper/mapper.hpp"
#include "mapper/run.hpp"
#include "sparse/features.hpp"
#include "support/names.hpp"

namespace tilebound {
namespace {

std::optional<int> curve_level(const Architecture& architecture, const SearchOptions& options) {
    if (!options.capacity_curve) return std::nullopt;
    const int level = resolve("level", architecture.levels, *options.capacity_curve);
    if (level == 0) {
        throw InputError(
            fmt::format("'{}' is the outermost level, so there is no traffic above it; name one further in",
                        *options.capacity_curve));
    }
    return level;
}

class SearchRun {
public:
    SearchRun(const Spec& spec, const SearchOptions& options)
        : spec_(spec),
          options_(options),
          budget_(options),
          design_(sparse::design_of(spec, options.counting)),
          curve_level_(curve_level(spec.architecture, options)),
          ranking_(objectives_of(spec, options)),
          mapper_(design_, spec.constraints, ranking_, options, budget_) {}

    Result result() {
        report_.objective = ranking_.objectives().front();
        report_.mapspace = mapspace_text(options_) + free_dataflow_text(spec_);
        Result result;
        if (const auto best = mapper_.best()) {
            result = Model(design_, options_.forwarding, options_.counting)
                         .result(lower(design_, checked(design_, spec_.constraints, best->candidate.nest)));
            trace_prices(spec_, result);
            report_best(*best);
            budget_.end_progress();
            report_trade_offs(best->candidate);
            advise(best->candidate, result);
        } else {
            result.problem = spec_.problem;
            report_conflict();
        }
        record_effort(budget_, report_);
        result.search = report_;
        return result;
    }

private:
    void report_best(const Mapper::Best& best) {
        report_.status = best.proven ? SearchStatus::optimal : SearchStatus::feasible;
        report_.value = ranking_.value(best.candidate.figures);
        report_.bound = best.bound;
        report_.gap = gap_of(report_);
        if (!best.proven) report_.notes.push_back(why_unproven(design_, options_, budget_, report_));
        report_.seconds_to_best = budget_.seconds_to_best();
    }

    [[nodiscard]] Alternatives alternatives(const Mapper::List& list) const {
        Alternatives listed{list.proven};
        Model model(design_, options_.forwarding);
        for (const Candidate& candidate : list.candidates) {
            const Cost cost = model.cost(candidate.nest).value();
            listed.mappings.push_back(
                {cost.cycles.count(), cost.energy.count(), checked(design_, spec_.constraints, candidate.nest)});
        }
        return listed;
    }

    void report_trade_offs(const Candidate& best) {
        if (options_.top > 0) report_.top = alternatives(mapper_.top(best, options_.top));
        if (options_.pareto) report_.pareto = alternatives(mapper_.front(best));
        if (curve_level_)
            report_.capacity_curve = capacity_curve(design_, spec_.constraints, *curve_level_, options_, budget_);
    }

    void advise(const Candidate& best, const Result& result) {
        const Count built = design_.architecture.compute.instances;
        if (freedom_of(options_).remainders || result.compute.instances == built) return;
        const auto better = mapper_.try_uneven_tiles(best);
        const double gain = better ? 1 - ranking_.value(better->figures) / report_.value : 0;
        if (!(gain >= 0.01)) return;
        report_.notes.push_back(
            fmt::format("even tiles use {} of {} compute units; --mapspace full would lower the {} by at least {}%",
                        result.compute.instances, built, to_text(report_.objective), static_cast<int>(100 * gain)));
    }

    void report_conflict() {
        report_.status = SearchStatus::infeasible;
        report_.conflict = smallest_conflict(design_, spec_.constraints, freedom_of(options_), budget_);
        if (options_.mapspace != MapspaceKind::full &&
            find_legal(Mapspace(design_, spec_.constraints, {true, true}), budget_).nest)
            report_.notes.emplace_back("with --mapspace full, which allows uneven tiles, there is a legal mapping");
    }

    const Spec& spec_;
    const SearchOptions& options_;
    Budget budget_;
    Design design_;
    std::optional<int> curve_level_;
    Ranking ranking_;
    Mapper mapper_;
    SearchReport report_;
};

}  // namespace

Result search(const Spec& spec, const SearchOptions& options) {
    Result result;
    run_search(options, [&] { result = SearchRun(spec, with_mapspace_of(spec, options)).result(); });
    result.settings = spec.settings;
    return result;
}

}  // namespace tilebound
