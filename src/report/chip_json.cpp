// A chip's part of a network's JSON. Users' scripts read these keys: add to them, but never rename or redefine one.
#include <map>

#include "report/json.hpp"
#include "report/outcome.hpp"

namespace tilebound::report {
namespace {

Json site_json(Site site) { return Json::array({site.x, site.y}); }

Json split_json(const CycleSplit& split) {
    return {{"compute", split.compute}, {"communication", split.communication}, {"waiting", split.waiting}};
}

Json link_json(const LinkLoad& link) {
    return {{"from", site_json(link.from)},
            {"to", site_json(link.to)},
            {"bytes", link.bytes},
            {"utilization", link.utilization}};
}

Json schedule_json(const ScheduleResult& run) {
    return {{"schedule", name_of(run.schedule)},
            {"cores", run.cores},
            {"cycles", run.cycles},
            {"energy_pj", run.energy_pj},
            {"cycle_split", split_json(run.cycle_split)}};
}

/// The distinct sets of cores that layers run on, each as ranges of places in the chip's list of cores.
class CoreSets {
public:
    explicit CoreSets(const std::vector<Site>& cores) {
        for (std::size_t i = 0; i < cores.size(); ++i) places_[{cores[i].x, cores[i].y}] = i;
    }

    std::size_t index_of(const std::vector<Site>& cores) {
        Ranges ranges;
        for (const Site site : cores) {
            const std::size_t place = places_.at({site.x, site.y});
            if (ranges.empty() || ranges.back().second != place) ranges.emplace_back(place, place);
            ++ranges.back().second;
        }
        const auto [known, added] = indices_.try_emplace(std::move(ranges), indices_.size());
        if (added) sets_.push_back(known->first);
        return known->second;
    }

    [[nodiscard]] Json json() const { return sets_; }

private:
    using Ranges = std::vector<std::pair<std::size_t, std::size_t>>;

    std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> places_;
    std::map<Ranges, std::size_t> indices_;
    std::vector<Ranges> sets_;
};

}  // namespace

Json chip_json(const ChipResult& chip, Json& layers) {
    CoreSets sets(chip.core_sites);
    for (std::size_t i = 0; i < chip.placements.size(); ++i) {
        const Placement& placement = chip.placements[i];
        layers.at(i)["placement"] = {{"segment", placement.segment},
                                     {"stage", placement.stage},
                                     {"partition", placement.partition},
                                     {"all_reduce", placement.all_reduce.empty() ? Json() : Json(placement.all_reduce)},
                                     {"cores", placement.cores.size()},
                                     {"core_set", sets.index_of(placement.cores)},
                                     {"in_sram", placement.in_sram},
                                     {"occupancy", placement.occupancy}};
    }
    Json json;
    json["schedule"] = name_of(chip.schedule);
    json["chips"] = chip.chips;
    json["columns"] = chip.columns;
    json["rows"] = chip.rows;
    json["inputs"] = chip.inputs;
    json["cycle_split"] = split_json(chip.cycle_split);
    json["noc_bytes"] = chip.noc_bytes;
    json["noc_pj"] = chip.noc_pj;
    json["cores_to_fit"] = chip.cores_to_fit;
    json["chips_to_fit"] = chip.chips_to_fit;
    json["schedules"] = list_json(chip.schedules, schedule_json);
    json["scaling"] = list_json(chip.scaling, schedule_json);
    json["core_sites"] = list_json(chip.core_sites, site_json);
    json["port_sites"] = list_json(chip.port_sites, site_json);
    json["core_sets"] = sets.json();
    json["links"] = list_json(chip.links, link_json);
    json["timeline"] = timeline_json(chip.timeline);
    return json;
}

}  // namespace tilebound::report
