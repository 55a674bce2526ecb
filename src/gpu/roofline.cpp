#include "gpu/roofline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/names.hpp"

namespace tilebound::gpu {
namespace {

/// Counters come from different passes, so a kernel at its ceiling may read a little above it.
constexpr double plausible_share = 1.05;

void accumulate(Figure& sum, Figure more, double times) {
    if (more) sum = sum.value_or(0) + *more * times;
}

std::string device_of(const std::string& name, int capability) {
    if (!name.empty() || capability == 0) return name;
    return fmt::format("compute capability {}.{}", capability / 10, capability % 10);
}

std::vector<std::string_view> metrics_in(BitSet set) {
    std::vector<std::string_view> names;
    for (const int index : set) names.push_back(needed_metrics.at(static_cast<std::size_t>(index)));
    return names;
}

std::string listed(const std::vector<std::string_view>& names) { return joined({names.begin(), names.end()}); }

/// Also adds to `roofless` what the kernel uses and has no ceiling for.
void find_bound(RooflineKernel& kernel, BitSet& roofless) {
    for (std::size_t i = 0; i < roof_names.size(); ++i) {
        const Figure amount = positive(kernel.amounts.at(i));
        if (amount && !kernel.ceilings.at(i)) roofless.add(static_cast<int>(i));
        const Figure share = quotient(amount, product(kernel.ceilings.at(i), kernel.seconds));
        if (share <= kernel.share) continue;
        kernel.share = share;
        kernel.bottleneck = static_cast<Roof>(i);
    }
}

}  // namespace

void RooflineBuilder::assume(std::string_view assumption) {
    auto& all = roofline_.assumptions;
    if (!assumption.empty() && std::find(all.begin(), all.end(), assumption) == all.end()) all.emplace_back(assumption);
}

void RooflineBuilder::note(const Profiled& launch, const Measured& measured) {
    missing_ = missing_ | measured.missing;
    factor_unknown_ = factor_unknown_ || measured.tensor.factor_unknown;
    any_measured_ = any_measured_ || measured.seconds || measured.flops ||
                    std::any_of(measured.amounts.begin() + static_cast<int>(Roof::l1), measured.amounts.end(),
                                [](Figure bytes) { return bytes.has_value(); });
    if (measured.tensor.factor) factors_.emplace(*measured.tensor.factor, measured.tensor.basis);
    assume(measured.tensor.remark);
    if (measured.returned_bytes)
        assume("L1 or L2 counts only the bytes that loads return, as the roofline sections of ncu do.");
    if (devices_.emplace(launch.device, measured.capability).second && measured.spec != nullptr && !options_.device) {
        assume(fmt::format(
            "Ceilings that the file lacks are those of the spec {}, recognised from {}; --device names another.",
            measured.spec->name, device_of(launch.device, measured.capability)));
    }
}

void RooflineBuilder::add(const Profiled& launch) {
    if (launch.failed) {
        failed_ = saturating_sum(failed_, launch.launches);
        return;
    }
    const Measured measured = measure(launch, options_, shipped_);
    note(launch, measured);
    std::size_t index = roofline_.kernels.size();
    if (!options_.per_launch) {
        const std::string key = fmt::format("{} {} {} {}\n{}", measured.missing.bits(), measured.tensor.factor_unknown,
                                            measured.capability, launch.device, launch.kernel);
        index = by_key_.try_emplace(key, index).first->second;
    }
    if (index == roofline_.kernels.size()) {
        const bool complete =
            !measured.tensor.guessed &&
            std::all_of(measured.amounts.begin(), measured.amounts.begin() + static_cast<int>(Roof::l1),
                        [](Figure flops) { return flops.has_value(); });
        roofline_.kernels.push_back(
            {.name = launch.kernel, .flops_complete = complete, .missing = metrics_in(measured.missing)});
    }
    RooflineKernel& kernel = roofline_.kernels[index];
    const auto runs = static_cast<double>(launch.launches);
    kernel.launches = saturating_sum(kernel.launches, launch.launches);
    kernel.tensor_factor = either(kernel.tensor_factor, measured.tensor.factor);
    accumulate(kernel.seconds, measured.seconds, runs);
    accumulate(kernel.flops, kernel.flops_complete ? measured.flops : positive(measured.flops), runs);
    const double weight = quotient(product(measured.seconds, runs), kernel.seconds).value_or(1);
    for (std::size_t i = 0; i < roof_names.size(); ++i) {
        accumulate(kernel.amounts.at(i), measured.amounts.at(i), runs);
        const Figure ceiling = measured.ceilings.at(i);
        if (!ceiling) continue;
        const double mean = kernel.ceilings.at(i).value_or(*ceiling);
        kernel.ceilings.at(i) = mean + (*ceiling - mean) * weight;
        std::optional<Ceiling>& highest = roofline_.ceilings.at(i);
        if (!highest || *ceiling > highest->per_second) highest = {*ceiling, std::string(measured.sources.at(i))};
    }
}

Roofline RooflineBuilder::finish(std::vector<Diagnostic> warnings, const Place& file) {
    const auto warn = [&](std::string message) { warnings.push_back({Severity::warning, file, std::move(message)}); };
    if (failed_ > 0) {
        warn(roofline_.kernels.empty()
                 ? "the profile failed: every launch has 'nan' for its time; check that the program runs alone, and "
                   "profile it again"
                 : fmt::format("launches that failed, with 'nan' for their time, are left out: {}", failed_));
    }
    if (!missing_.empty()) {
        warn(fmt::format("the profile is incomplete, and lacks {}; --ncu-command shows how to collect them",
                         listed(metrics_in(missing_))));
    }
    if (!any_measured_) {
        warnings.back().severity = Severity::error;
        throw InputError(std::move(warnings));
    }
    if (factor_unknown_)
        warn(
            "tensor instructions are left out where neither the device nor the kernel's name shows their size; give "
            "--device or --tensor-factor");

    BitSet roofless;
    for (RooflineKernel& kernel : roofline_.kernels) find_bound(kernel, roofless);
    std::vector<std::string_view> roofs;
    for (const int index : roofless) roofs.push_back(roof_names.at(static_cast<std::size_t>(index)));
    if (!roofs.empty()) {
        warn(fmt::format("no ceiling is known for {}; give --device or --ceiling, or profile as --ncu-command shows",
                         listed(roofs)));
    }
    if (std::any_of(roofline_.kernels.begin(), roofline_.kernels.end(),
                    [](const auto& one) { return one.share > plausible_share; }))
        warn("a kernel passes its ceiling, so the device or the tensor factor may be wrong");

    std::vector<std::string> devices;
    for (const auto& [name, capability] : devices_) devices.push_back(device_of(name, capability));
    std::erase(devices, "");
    if (devices.size() > 1)
        warn("the profiles are of several devices, and the chart has the highest of their ceilings");
    roofline_.device = devices.empty() && options_.device ? options_.device->name : joined(devices);
    for (const auto& [factor, basis] : factors_)
        assume(fmt::format("A tensor instruction is assumed to do {:g} FLOPs, {}.", factor, basis));
    roofline_.warnings = std::move(warnings);
    return std::move(roofline_);
}

}  // namespace tilebound::gpu
