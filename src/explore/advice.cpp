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

void add_doublings(const Level& level, bool outermost, std::vector<Doubling>& all) {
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
}

/// Version 0.4 names a fan-out, as a level of this form.
std::optional<std::string> container_of(const Level& level) {
    constexpr std::string_view before = "inter_";
    constexpr std::string_view after = "_spatial";
    if (!level.name.starts_with(before) || !level.name.ends_with(after) ||
        level.name.size() <= before.size() + after.size())
        return std::nullopt;
    return level.name.substr(before.size(), level.name.size() - before.size() - after.size());
}

void add_wider_meshes(const Architecture& architecture, std::vector<Doubling>& all) {
    const std::vector<Level>& levels = architecture.levels;
    const std::vector<FanOut> fans = fan_outs(architecture);
    for (std::size_t at = 0; at < levels.size(); ++at) {
        for (const auto& [axis, count] : {std::pair{'X', fans[at].x}, {'Y', fans[at].y}}) {
            if (count == 1) continue;
            if (const auto node = container_of(levels[at])) {
                all.push_back({fmt::format("twice the mesh{} of {}", axis, *node),
                               {{fmt::format("{}.mesh{}", *node, axis), std::to_string(2 * count)}}});
                continue;
            }
            // The older dialects give each component its own instances and mesh.
            Doubling wider{fmt::format("twice the mesh{} below {}", axis, levels[at].name)};
            Count x = 1;
            Count y = 1;
            for (std::size_t below = 0; below < levels.size(); ++below) {
                x *= fans[below].x * (below == at && axis == 'X' ? 2 : 1);
                y *= fans[below].y * (below == at && axis == 'Y' ? 2 : 1);
                if (below < at) continue;
                const std::string& name =
                    below + 1 < levels.size() ? levels[below + 1].name : architecture.compute.name;
                for (const auto& [key, value] : {std::pair{".instances", x * y * levels.front().instances},
                                                 {".meshX", x},
                                                 {".meshY", y * levels.front().instances}})
                    wider.defines[name + key] = std::to_string(value);
            }
            all.push_back(std::move(wider));
        }
    }
}

std::vector<Doubling> doublings_of(const Architecture& architecture) {
    std::vector<Doubling> all;
    for (const Level& level : architecture.levels) add_doublings(level, &level == &architecture.levels.front(), all);
    add_wider_meshes(architecture, all);
    for (const VectorUnit& unit : architecture.vector_units) {
        const Count copies = architecture.levels[resolve("level", architecture.levels, unit.level)].instances;
        all.push_back({"twice the lanes of " + unit.name,
                       {{unit.name + ".lanes", std::to_string(2 * divide_up(unit.lanes, copies))}}});
    }
    return all;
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
    std::vector<Doubling> doublings = doublings_of(present.design(present.workload.layers.at(0).problem).architecture);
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
