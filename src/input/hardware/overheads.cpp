#include "input/hardware/overheads.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "energy/builtin/overheads.hpp"
#include "energy/inherited.hpp"
#include "input/hardware/attributes.hpp"
#include "input/hardware/estimated.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

struct OverheadEstimates {
    energy::ChipOverheads chip{};
    energy::DramInterface dram{};
};

/// The DRAM's peak rate over all its instances, or 0 if nothing limits it.
double bits_per_second(const Component& dram, double cycle_seconds) {
    // The level's faults are reported where it is read for the model.
    Reader unreported(false);
    const Level level = read_level(dram, {.of_network = true}, cycle_seconds, unreported);
    const double one_way = std::max(level.read_bandwidth.value_or(0), level.write_bandwidth.value_or(0));
    return level.shared_bandwidth.value_or(one_way) * real(level.word_bits) * real(level.instances) / cycle_seconds;
}

/// A cluster's instances share one area.
double area_of_all(const Component& component, const ComponentPrices& priced) {
    const auto cluster = component.values.find("cluster_size");
    const bool shares =
        role_of(component) == Role::storage && cluster != component.values.end() && expr::is_number(cluster->second);
    return priced.area_um2 * real(priced.instances) / (shares ? std::max(1.0, expr::real(cluster->second)) : 1);
}

/// Of the components that the built-in estimators priced, or of `all`. Throws InputError.
OverheadEstimates estimate(const std::vector<Component>& components, const PriceSource& prices, bool all,
                           double cycle_seconds) {
    OverheadEstimates found;
    for (const Component& component : components) {
        const auto priced = std::ranges::find(prices.so_far(), component.path, &ComponentPrices::name);
        if (priced == prices.so_far().end() || !(all || prices.is_built_in(component))) continue;
        expr::Bindings values = component.values;
        energy::inherit(values, prices.variables());
        if (!class_has(component, {"dram"})) {
            if (priced->area_um2 > 0) found.chip.add(energy::plain(values), area_of_all(component, *priced));
        } else if (prices.is_built_in(component) && same_folded(component.priced_as, "DRAM") && !prices.is_core()) {
            const auto one = energy::dram_interface(energy::plain(values), bits_per_second(component, cycle_seconds));
            if (one.area_um2 > 0) found.dram = {found.dram.area_um2 + one.area_um2, one.source};
        }
    }
    return found;
}

void add_rows(const std::vector<Component>& components, const Component& compute, PriceSource& prices, Log& log) {
    const double cycle_seconds = cycle_of(compute, prices.variables());
    const std::optional<bool> wanted = boolean(compute.attributes.find({"overheads"}), log);
    OverheadEstimates found;
    if (wanted.value_or(!prices.follows_accelergy()))
        found = estimate(components, prices, wanted.has_value(), cycle_seconds);

    const auto origin = [](const Field& field) {
        return field ? fmt::format("'{}' at {}", field->key->text, field->key->at.brief()) : "";
    };
    const auto add_area = [&](const char* name, std::string_view key, double area_um2, const std::string& source) {
        const Field given = compute.attributes.find({key});
        prices.add_row(name, {area_um2, std::nullopt, source}, {amount(given, log), std::nullopt, origin(given)});
    };
    const double pj_per_mw = cycle_seconds * 1e9;
    const std::string fitted = "built-in: fitted to published chips; the attribute 'overheads: false' leaves it out";
    const auto add_power = [&](const char* name, std::string_view key, double cycle_pj) {
        const Field given = compute.attributes.find({key});
        std::optional<double> given_pj = amount(given, log);
        if (given_pj) *given_pj *= pj_per_mw;
        prices.add_row(name, {std::nullopt, cycle_pj, fitted}, {std::nullopt, given_pj, origin(given)});
    };
    add_area("control_overhead", "control_area", found.chip.control_um2, fitted);
    add_area("wiring_overhead", "wiring_area", found.chip.wiring_um2, fitted);
    add_power("clock_overhead", "clock_power_mw", found.chip.clock_pj);
    add_power("static_overhead", "static_power_mw", found.chip.static_mw * pj_per_mw);
    add_area("dram_interface", "dram_interface_area", found.dram.area_um2, found.dram.source);
}

}  // namespace

std::vector<ComponentPrices> price_overheads(const std::vector<Component>& components, PriceSource& prices,
                                             Reader& reader) {
    const auto compute = std::ranges::find(components, Role::compute, role_of);
    if (compute == components.end()) return {};
    const std::ptrdiff_t before = std::ssize(prices.so_far());
    reader.attempt(compute->at, [&] { add_rows(components, *compute, prices, reader); });
    return {prices.so_far().begin() + before, prices.so_far().end()};
}

}  // namespace tilebound::input
