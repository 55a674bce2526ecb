// A change is made as a user would make it, by defines, so that the estimators price the new design.
#include <fmt/core.h>

#include <algorithm>

#include "api/designs.hpp"
#include "arch/mesh.hpp"
#include "explore/standing.hpp"
#include "support/names.hpp"
#include "tilebound/compare.hpp"

namespace tilebound {
namespace explore {
namespace {

struct Doubling {
    std::string change{};
    std::map<std::string, std::string> defines{};
    std::vector<std::string> replaced{};  ///< Other defines that say the same.
};

void add_doublings(const Level& level, bool outermost, FanOut fan_out, std::vector<Doubling>& all) {
    const auto key = [&](std::string_view attribute) { return fmt::format("{}.{}", level.name, attribute); };
    Doubling ports{"twice the bandwidth of " + level.name, {}, {key("bandwidth")}};
    for (const auto& [name, rate] : {std::pair{"read_bandwidth", level.read_bandwidth},
                                     {"write_bandwidth", level.write_bandwidth},
                                     {"shared_bandwidth", level.shared_bandwidth}}) {
        if (rate) ports.defines[key(name)] = fmt::format("{}", 2 * *rate);
    }
    if (!ports.defines.empty()) all.push_back(std::move(ports));
    if (!outermost && level.capacity > 0) {
        const double kib = 2 * real(level.capacity.value_or(0)) * real(level.buffers) * real(level.word_bits) / 8192;
        all.push_back({"twice the size of " + level.name,
                       {{key("sizeKB"), fmt::format("{}", kib)}},
                       {key("size"), key("depth"), key("entries"), key("memory_depth")}});
    }
    // Only version 0.4 names its fan-outs, each as a level of this form.
    constexpr std::string_view before = "inter_";
    constexpr std::string_view after = "_spatial";
    if (!level.name.starts_with(before) || !level.name.ends_with(after) ||
        level.name.size() <= before.size() + after.size())
        return;
    const std::string node = level.name.substr(before.size(), level.name.size() - before.size() - after.size());
    for (const auto& [axis, count] : {std::pair{'X', fan_out.x}, {'Y', fan_out.y}}) {
        if (count == 1) continue;
        all.push_back({fmt::format("twice as many {} along {}", node, axis),
                       {{fmt::format("{}.mesh{}", node, axis), std::to_string(2 * count)}}});
    }
}

/// A gain that takes no area comes first, and what gains nothing comes last.
std::pair<double, double> worth_of(const Advice& one) {
    constexpr double no_area = 1e-6;
    return {one.gain > 0 && one.decided ? one.gain / std::max(one.more_area, no_area) : 0, one.gain};
}

}  // namespace
}  // namespace explore

void advise(NetworkResult& result, const std::vector<std::string>& files, const LoadOptions& load,
            const WorkloadOptions& workload, const NetworkOptions& options) {
    using namespace explore;
    const NetworkSpec present = load_network(files, load, workload);
    if (present.mapping) throw InputError("advice needs searches, so it does not go with a given schedule");
    const Architecture architecture = present.design(present.workload.layers.at(0).problem).architecture;
    const std::vector<FanOut> fans = fan_outs(architecture);
    std::vector<Doubling> doublings;
    for (std::size_t level = 0; level < architecture.levels.size(); ++level)
        add_doublings(architecture.levels[level], level == 0, fans[level], doublings);
    NetworkOptions quiet = options;
    quiet.search.capacity_curve.reset();
    quiet.chip.scaling = false;
    const Standing before(result);
    for (Doubling& doubling : doublings) {
        LoadOptions changed = load;
        changed.strict = false;
        for (const std::string& name : doubling.replaced) changed.defines.erase(name);
        for (auto& [name, value] : doubling.defines) changed.defines[name] = std::move(value);
        try {
            const NetworkResult other = api::map_for_best(load_network(files, changed, workload), quiet);
            if (other.search.interrupted) break;
            const Standing after(other);
            result.advice.push_back({doubling.change, 1 - after.over(before),
                                     result.area_um2 > 0 ? other.area_um2 / result.area_um2 - 1 : 0, seconds_of(other),
                                     other.energy_pj, after.differs_from(before)});
        } catch (const Interrupted&) {
            break;
        } catch (const InternalError&) {
            throw;
        } catch (const Error& error) {
            result.warnings.push_back(
                {Severity::warning,
                 {},
                 fmt::format("{} was not tried: {}", doubling.change, error.diagnostics().front().message)});
        }
    }
    std::ranges::stable_sort(result.advice, std::greater(), worth_of);
}

}  // namespace tilebound
