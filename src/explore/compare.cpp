#include "tilebound/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/designs.hpp"
#include "explore/standing.hpp"
#include "support/names.hpp"
#include "support/settings.hpp"

namespace tilebound {
namespace explore {
namespace {

using Defines = std::map<std::string, std::string>;

std::optional<double> ratio(double own, double baseline) {
    return baseline > 0 ? std::optional(own / baseline) : std::nullopt;
}

void relate(ComparedCost& cost, const ComparedCost& baseline) {
    cost.time_ratio = ratio(cost.seconds, baseline.seconds);
    cost.energy_ratio = ratio(cost.energy_pj, baseline.energy_pj);
}

/// The time that each bottleneck has.
class Limits {
public:
    void add(const std::string& bottleneck, double seconds) {
        seconds_[bottleneck] += seconds;
        all_ += seconds;
    }

    void name_in(ComparedCost& cost) const {
        const auto most = std::ranges::max_element(seconds_, {}, [](const auto& each) { return each.second; });
        cost.limit = most->first;
        cost.limit_share = all_ > 0 ? most->second / all_ : 0;
    }

private:
    std::map<std::string, double> seconds_;
    double all_ = 0;
};

std::string with_defines(std::string name, const Defines& defines) {
    for (const auto& [key, value] : defines) name += fmt::format(", {}={}", key, value);
    return name;
}

/// Two that have one name are told apart by their places.
template <class Item>
std::string distinct(const std::string& name, const std::vector<Item>& earlier) {
    const bool taken = std::ranges::any_of(earlier, [&](const Item& item) { return item.cost.name == name; });
    return taken ? fmt::format("{} #{}", name, earlier.size() + 1) : name;
}

std::string name_of(const NetworkResult& result, const WorkloadChoice& choice) {
    const WorkloadOptions usual;
    const WorkloadOptions& own = choice.options;
    std::string name = result.name;
    if (own.phase != usual.phase) name += own.phase == WorkloadOptions::Phases::decode ? ", decode" : ", prefill";
    if (own.batch != usual.batch) name += fmt::format(", batch {}", own.batch);
    if (own.context != usual.context) name += fmt::format(", context {}", own.context);
    if (own.generate != usual.generate) name += fmt::format(", {} new tokens", own.generate);
    if (own.precision) name += ", precision " + own.precision->name;
    if (own.weight_precision) name += ", weights " + own.weight_precision->name;
    if (own.kv_precision) name += ", KV cache " + own.kv_precision->name;
    return with_defines(name, choice.defines) + (result.complete() ? "" : " (incomplete)");
}

/// A chip lists a layer once for each way in which it is placed.
std::vector<ComparedCost> layers_of(const NetworkResult& result) {
    std::vector<ComparedCost> layers;
    std::map<std::string, std::size_t> places;
    for (const LayerResult& layer : result.layers) {
        const auto [place, fresh] = places.try_emplace(layer.name, layers.size());
        if (fresh) layers.push_back({.name = layer.name, .limit = layer.result.bottleneck, .limit_share = 1});
        layers[place->second].seconds += real(layer.result.cycles) * result.cycle_seconds;
        layers[place->second].energy_pj += layer.result.energy_pj;
    }
    return layers;
}

class Comparer {
public:
    explicit Comparer(const CompareSpec& spec) : spec_(spec), options_(spec.network) {
        if (spec.designs.size() < 2)
            throw InputError("a comparison needs two designs or more; name each with --design");
        if (spec.workloads.empty()) throw InputError("a comparison needs a workload");
        for (const WorkloadChoice& workload : spec.workloads) {
            if (!(workload.weight > 0) || !std::isfinite(workload.weight)) throw InputError("a weight must be above 0");
        }
        options_.search.capacity_curve.reset();
        options_.chip.scaling = false;
    }

    Comparison run() && {
        // All are loaded first, so that a mistake in the last does not wait for the searches of the others.
        std::vector<std::vector<NetworkSpec>> networks;
        for (const DesignChoice& design : spec_.designs) {
            networks.emplace_back();
            for (const WorkloadChoice& workload : spec_.workloads) networks.back().push_back(load(design, workload));
        }
        for (std::size_t i = 0; i < networks.size(); ++i) add(spec_.designs[i], networks[i]);
        made_.settings.defines = spec_.load.defines;
        return std::move(made_);
    }

private:
    void keep(const std::vector<Diagnostic>& warnings) {
        for (const Diagnostic& warning : warnings) {
            if (warned_.insert(to_text(warning)).second) made_.warnings.push_back(warning);
        }
    }

    NetworkSpec load(const DesignChoice& design, const WorkloadChoice& workload) {
        std::vector<std::string> files = design.files;
        files.insert(files.end(), workload.files.begin(), workload.files.end());
        LoadOptions options = spec_.load;
        for (const Defines* defines : {&design.defines, &workload.defines}) {
            for (const auto& [name, value] : *defines) options.defines[name] = value;
        }
        NetworkSpec network = load_network(files, options, workload.options);
        api::validate(network, options_for(network));
        keep(network.warnings);
        add_files(made_.settings, network.settings);
        return network;
    }

    /// The options of a chip are for those designs that are one, and all have the baseline's objective.
    [[nodiscard]] NetworkOptions options_for(const NetworkSpec& network) const {
        NetworkOptions options = options_;
        if (!network.chip) options.chip = {};
        if (!baseline_.empty()) options.search.objective = made_.objective;
        return options;
    }

    void add(const DesignChoice& choice, const std::vector<NetworkSpec>& networks) {
        ComparedDesign design{
            {distinct(with_defines(networks.front().settings.design, choice.defines), made_.designs)}};
        Limits all;
        for (std::size_t w = 0; w < networks.size(); ++w) {
            const NetworkResult result = api::map_for_best(networks[w], options_for(networks[w]));
            if (result.search.interrupted) throw Interrupted("the comparison was interrupted");
            keep(result.warnings);
            made_.objective = result.search.objective;
            if (made_.designs.empty()) baseline_.emplace_back(result);
            const Standing standing(result);
            ComparedWorkload own{
                {distinct(name_of(result, spec_.workloads[w]), design.workloads), seconds_of(result), result.energy_pj},
                spec_.workloads[w].weight,
                result.search.gap,
                standing.over(baseline_[w]),
                standing.differs_from(baseline_[w]),
                layers_of(result),
                result.settings.weight_bits};
            Limits limits;
            for (const ComparedCost& layer : own.layers) {
                limits.add(layer.limit, layer.seconds);
                all.add(layer.limit, layer.seconds * own.weight);
            }
            limits.name_in(own.cost);
            design.cost.seconds += own.weight * own.cost.seconds;
            design.cost.energy_pj += own.weight * own.cost.energy_pj;
            design.area_um2 = std::max(design.area_um2, result.area_um2);
            design.workloads.push_back(std::move(own));
        }
        all.name_in(design.cost);
        made_.designs.push_back(std::move(design));
        relate_to_baseline(made_.designs.back());
        warn_of_other_widths(made_.designs.back());
    }

    void warn_of_other_widths(const ComparedDesign& design) {
        const ComparedDesign& first = made_.designs.front();
        for (std::size_t w = 0; w < design.workloads.size(); ++w) {
            const auto own = design.workloads[w].weight_bits;
            const auto theirs = first.workloads[w].weight_bits;
            if (!own || !theirs || *own == *theirs) continue;
            keep({{Severity::warning,
                   {},
                   fmt::format("{} has weights of {:g} bits and {} of {:g}, each its own word; give --precision to "
                               "compare them at one width",
                               design.cost.name, *own, first.cost.name, *theirs)}});
        }
    }

    void relate_to_baseline(ComparedDesign& design) const {
        const ComparedDesign& first = made_.designs.front();
        relate(design.cost, first.cost);
        if (design.area_um2 > 0) design.area_ratio = ratio(design.area_um2, first.area_um2);
        for (std::size_t w = 0; w < design.workloads.size(); ++w) {
            relate(design.workloads[w].cost, first.workloads[w].cost);
            for (ComparedCost& layer : design.workloads[w].layers) {
                if (const auto same = index_named(first.workloads[w].layers, layer.name))
                    relate(layer, first.workloads[w].layers[*same]);
            }
        }
    }

    const CompareSpec& spec_;
    NetworkOptions options_;
    std::vector<Standing> baseline_;
    std::set<std::string> warned_;
    Comparison made_;
};

}  // namespace
}  // namespace explore

Comparison compare(const CompareSpec& spec) { return explore::Comparer(spec).run(); }

}  // namespace tilebound
