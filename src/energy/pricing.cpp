#include "energy/pricing.hpp"

#include <cmath>
#include <string_view>

#include "energy/actions.hpp"
#include "support/names.hpp"
#include "support/paths.hpp"

namespace tilebound {
namespace {

/// The counts of one level, of the compute units or of another component.
class ActionCounter {
public:
    ActionCounter(const Spec& spec, const std::string& name) : counts_{.component = name} {
        for (const ComponentPrices& component : spec.components) {
            if (!path_ends_with(without_ranges(component.name), name)) continue;
            component_ = &component;
            counts_.component = component.name;
            break;
        }
    }

    /// Counts the action that has this price and one of these names, of which the last is the usual one.
    void add(energy::ActionNames names, double price, double times) {
        const Action* action = priced_at(names, price);
        // An action that no table lists, as `leak` may be, costs nothing.
        if (action == nullptr && price == 0) return;
        traced_ = traced_ && action != nullptr;
        if (times == 0) return;
        const Action counted = action != nullptr ? *action : Action{std::string(names.back())};
        for (CountedAction& earlier : counts_.actions) {
            if (earlier.action != counted) continue;
            earlier.count += times;
            return;
        }
        counts_.actions.push_back({counted, times});
    }

    /// Counts the cycles of leakage, over all instances, that come to this energy.
    void add_leakage(double energy_pj) {
        if (component_ == nullptr) return;
        const double price = energy::energy_of(component_->actions, energy::leak_names).value_or(0);
        if (price > 0) add(energy::leak_names, price, std::round(energy_pj / price));
    }

    /// Empty where a price was changed after loading, since the component's source no longer holds.
    [[nodiscard]] std::string source() const { return component_ != nullptr && traced_ ? component_->source : ""; }
    [[nodiscard]] const ActionCounts& counts() const { return counts_; }

private:
    [[nodiscard]] const Action* priced_at(energy::ActionNames names, double price) const {
        if (component_ == nullptr) return nullptr;
        if (names.back() != "leak" && !energy::energy_of(component_->actions, names)) {
            const PricedAction* other = energy::substitute(component_->actions);
            return other != nullptr && other->energy_pj == price ? &other->action : nullptr;
        }
        for (const std::string_view name : names) {
            for (const PricedAction& priced : component_->actions) {
                if (priced.energy_pj == price && same_folded(priced.action.name, name)) return &priced.action;
            }
        }
        return nullptr;
    }

    const ComponentPrices* component_ = nullptr;
    ActionCounts counts_;
    bool traced_ = true;
};

}  // namespace

void trace_prices(const Spec& spec, Result& result) {
    const auto keep = [&](const ActionCounter& ledger, auto& part) {
        part.source = ledger.source();
        // A sparse run also pays for metadata and for gated and skipped actions, which a ledger does not count.
        if (!result.sparse && !ledger.counts().actions.empty()) result.action_counts.push_back(ledger.counts());
    };
    const auto close = [&](ActionCounter& ledger, auto& part, double leak_pj) {
        // A shared power gate makes more instances leak than are in use.
        const double in_use = static_cast<double>(part.instances) * static_cast<double>(result.cycles);
        ledger.add(energy::leak_names, leak_pj, leak_pj > 0 ? std::round(part.leak_pj / leak_pj) : in_use);
        keep(ledger, part);
    };
    for (std::size_t i = 0; i < result.levels.size(); ++i) {
        LevelResult& level = result.levels[i];
        const StoragePrices& prices = spec.architecture.levels[i].prices;
        ActionCounter ledger(spec, level.name);
        ledger.add(energy::read_names, prices.read_pj, level.accesses.reads);
        ledger.add(energy::write_names, prices.write_pj, level.accesses.fills);
        if (prices.update_pj) {
            ledger.add(energy::update_names, *prices.update_pj, level.accesses.updates);
        } else {
            ledger.add(energy::write_names, prices.write_pj, level.accesses.updates);
        }
        close(ledger, level, prices.leak_pj);
    }
    const Compute& compute = spec.architecture.compute;
    ActionCounter ledger(spec, compute.name);
    const auto vector_work = [&](const std::string& unit) {
        return result.vector && result.vector->unit == unit ? static_cast<double>(result.vector->operations) : 0;
    };
    ledger.add(energy::compute_names, compute.compute_pj,
               static_cast<double>(result.computes) + vector_work(compute.name));
    close(ledger, result.compute, compute.leak_pj);
    for (OtherResult& other : result.others) {
        ActionCounter actions(spec, other.name);
        double leak_pj = other.energy_pj;
        if (const auto unit = index_named(spec.architecture.vector_units, other.name)) {
            const double price = spec.architecture.vector_units[*unit].operation_pj;
            actions.add(energy::compute_names, price, vector_work(other.name));
            leak_pj -= price * vector_work(other.name);
        }
        actions.add_leakage(leak_pj);
        keep(actions, other);
    }
}

}  // namespace tilebound
