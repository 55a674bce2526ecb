#include "manycore/manycore.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "manycore/curves.hpp"
#include "manycore/memory.hpp"
#include "manycore/outcome.hpp"
#include "mapper/budget.hpp"
#include "mapper/run.hpp"
#include "network/balance.hpp"
#include "network/footprint.hpp"

namespace tilebound::manycore {
namespace {

/// Of the pass that has most.
double lasting_bytes(const Machine& machine) {
    double most = 0;
    std::size_t at = 0;
    for (const auto [end, runs] : machine.unrolled.passes) {
        double bits = 0;
        while (at < end) bits += lasting_bits(machine, at++);
        most = std::max(most, bits / 8);
    }
    return most;
}

/// The placements on one number of cores.
class ChipPlacement {
public:
    ChipPlacement(const network::Graph& graph, const Unrolled& unrolled, const Spec& core, const Chip& chip,
                  const NetworkOptions& options, network::Solver& solver, double stored, Count cores)
        : noc_(chip, cores),
          machine_{graph, unrolled, solver, core.architecture, options.chip, noc_, cores},
          objective_(objectives_of(core, options.search).front()),
          bytes_(lasting_bytes(machine_)),
          stored_(stored),
          in_memory_(stored),
          clock_(options.search) {
        for (const Curve curve : {Curve::rows, Curve::blocks}) {
            std::vector<Endpoint> order = along(noc_, curve, cores);
            if (orders_.empty() || (order != orders_.front() && noc_.chips() < many_chips))
                orders_.push_back(std::move(order));
        }
    }

    [[nodiscard]] bool fits() const { return chips_for_memory() <= noc_.chips() || cores_for_sram() <= cores(); }

    /// False if every schedule leaves more in the memory than that holds.
    [[nodiscard]] bool run() {
        const std::optional<Schedule> wanted = machine_.options.schedule;
        tried_.push_back(placed(Schedule::kernel, cores()));
        scale_ = total(tried_.front().segments);
        // On one core the other schedules would only be fusion, which has an option of its own.
        for (const Schedule schedule : {Schedule::bsp, Schedule::pipeline}) {
            if (wanted ? wanted == schedule : cores() > 1 && !stops()) tried_.push_back(placed(schedule, cores()));
        }
        if (wanted && wanted != Schedule::kernel) tried_.erase(tried_.begin());
        in_memory_ = bytes_in_memory(machine_, tried_.front().segments, stored_);
        std::erase_if(tried_, [&](const Tried& one) { return !fits_memory(one, noc_.chips()); });
        if (tried_.empty()) return false;
        auto chips = static_cast<Count>(std::bit_floor(static_cast<std::uint64_t>(noc_.chips() - 1)));
        for (; chips > 0 && !stops() && may_gain_on(chips); chips /= 2) try_on(chips);
        return true;
    }

    [[nodiscard]] ScheduleResult best_summary() const { return summary(best().schedule, best().segments, cores()); }

    [[nodiscard]] NetworkResult result() const {
        NetworkResult network = outcome(machine_, best().schedule, best().segments, best().order);
        ChipResult& chip = *network.chip;
        for (const Tried& one : tried_) chip.schedules.push_back(summary(one.schedule, one.segments, cores()));
        chip.cores_to_fit = cores_for_sram();
        chip.chips_to_fit = divide_up(chip.cores_to_fit, cores_of_one(noc_.chip()));

        report(network);
        return network;
    }

    [[nodiscard]] std::string why_it_does_not_fit() const {
        return fmt::format("the model does not fit the memory of {} chip{}: it needs {} chips, or --cores {}; {}",
                           noc_.chips(), noc_.chips() == 1 ? "" : "s", least_chips(),
                           (least_chips() - 1) * cores_of_one(noc_.chip()) + 1, sram_needs());
    }

private:
    /// From these on, the order within each chip matters little, and each further placement takes long.
    static constexpr Count many_chips = 16;

    struct Tried {
        Schedule schedule = Schedule::kernel;
        std::span<const Endpoint> order{};
        std::unique_ptr<Placer> placer{};  ///< It owns the segments' choices.
        Segments segments{};
    };

    /// The time limit holds for each distinct layer, so a placement has that of all of them.
    [[nodiscard]] bool stops() {
        const double layers = real(static_cast<Count>(std::ranges::max(machine_.unrolled.origin)) + 1);
        late_ = late_ || clock_.seconds() > layers * machine_.solver.options().search.time_limit;
        return late_ || machine_.solver.interrupted();
    }

    [[nodiscard]] Count cores() const { return std::ssize(orders_.front()); }
    [[nodiscard]] double value(const Tried& one) const { return Ranking::value(objective_, total(one.segments)); }
    [[nodiscard]] const Tried& best() const {
        return *std::ranges::min_element(tried_, {}, [&](const Tried& one) { return value(one); });
    }

    [[nodiscard]] static Count holders(double bytes, double each) {
        return static_cast<Count>(std::clamp(std::ceil(bytes / std::max(each, 1.0)), 1.0, 1e15));
    }
    [[nodiscard]] Count cores_for_sram() const {
        return holders(bytes_, lasting_share * static_cast<double>(machine_.sram_bits()) / 8);
    }
    [[nodiscard]] Count chips_for_memory() const {
        return holders(in_memory_, static_cast<double>(noc_.chip().memory_bytes.value_or(max_count)));
    }
    [[nodiscard]] Count least_chips() const {
        const Count for_sram = divide_up(cores_for_sram(), cores_of_one(noc_.chip()));
        return for_sram > noc_.chips() ? std::min(chips_for_memory(), for_sram) : chips_for_memory();
    }

    [[nodiscard]] std::string sram_needs() const {
        return fmt::format("to keep its {:.3g} GB of weights and cache in SRAM takes at least {} cores, on {} chips",
                           bytes_ / 1e9, cores_for_sram(), divide_up(cores_for_sram(), cores_of_one(noc_.chip())));
    }

    [[nodiscard]] bool fits_memory(const Tried& one, Count chips) const {
        return bytes_in_memory(machine_, one.segments, stored_) <=
               real(noc_.chip().memory_bytes.value_or(max_count)) * real(chips);
    }

    /// On the first so many cores, in the order that the static estimate finds better.
    [[nodiscard]] Tried placed(Schedule schedule, Count used) {
        const Cost cost = [&](const Figures& figures) { return network::marginal_cost(objective_, figures, scale_); };
        std::optional<Tried> kept;
        for (const std::vector<Endpoint>& order : orders_) {
            if (kept && stops()) break;
            Tried one{schedule, order, std::make_unique<Placer>(machine_)};
            const auto some = one.order.first(static_cast<std::size_t>(used));
            one.segments = schedule == Schedule::kernel ? kernel(machine_, *one.placer, some, objective_)
                           : schedule == Schedule::bsp  ? bsp(machine_, *one.placer, some, cost)
                                                        : pipeline(machine_, *one.placer, some, cost);
            if (!kept || value(one) < value(*kept)) kept = std::move(one);
        }
        replay(machine_, *kept.value().placer, kept->segments);
        return std::move(*kept);
    }

    /// Not if their cores or their memories would be too slow, or their SRAM would lose weights that all chips' hold.
    [[nodiscard]] bool may_gain_on(Count chips) const {
        if (cores_for_sram() <= cores() && cores_for_sram() > chips * cores_of_one(noc_.chip())) return false;
        const ScheduleResult now = best_summary();
        double ports = 0;
        for (const MemoryPort& port : noc_.chip().ports) ports += port.bandwidth;
        const double bytes = total(best().segments).accesses * real(machine_.core.levels.front().word_bits) / 8;
        const double computing = now.cycle_split.compute * real(cores()) / real(cores_of_one(noc_.chip()));
        return std::max(computing, bytes / ports) / real(chips) < real(now.cycles);
    }

    /// The links between chips are slow, so a small model may do better to leave some chips idle.
    void try_on(Count chips) {
        const Schedule leading = best().schedule;
        for (Tried& one : tried_) {
            if (one.schedule != leading && chips >= many_chips) continue;
            Tried fewer = placed(one.schedule, chips * cores_of_one(noc_.chip()));
            if (fits_memory(fewer, chips) && value(fewer) < value(one)) one = std::move(fewer);
        }
    }

    /// No placement beats all compute units at work, paying for nothing else.
    void report(NetworkResult& network) const {
        Figures ideal;
        for (const LayerResult& layer : network.layers) {
            const ComputeResult& units = layer.result.compute;
            ideal.energy_pj += units.energy_pj - units.leak_pj;
            ideal.cycles += real(layer.result.computes) / real(units.built) / units.rate;
        }
        SearchReport& search = network.search;
        search.objective = objective_;
        search.value = value(best());
        search.bound = Ranking::value(objective_, ideal);
        search.gap = gap_of(search);
        if (late_) search.notes.emplace_back("the time limit left some placements untried");
    }

    Noc noc_;
    Machine machine_;
    Objective objective_;
    double bytes_;      ///< That SRAM could keep.
    double stored_;     ///< All weights and cache.
    double in_memory_;  ///< What the first schedule needs there, once it is placed.
    Budget clock_;
    bool late_ = false;
    Figures scale_{};  ///< Of the kernel schedule.
    std::vector<std::vector<Endpoint>> orders_;
    std::vector<Tried> tried_;
};

void check(const NetworkOptions& options, const Spec& core) {
    if (options.chip.inputs < 1) throw InputError("the number of inputs must be at least 1");
    if (!(options.chip.expert_skew >= 1)) throw InputError("the skew of experts must be at least 1");
    if (!network::buffer_of(core.architecture))
        throw InputError("a core needs an SRAM: a bounded level with one instance, below the outermost");
    for (const KeepConstraint& rule : core.constraints.keeps) {
        if (!rule.keep && rule.level == core.architecture.levels.front().name)
            throw InputError(
                fmt::format("'{}' is the chip's memory, so it cannot bypass '{}'", rule.level, rule.tensor));
    }
}

}  // namespace

NetworkResult place_network(const network::Graph& given, const NetworkSpec& spec, const NetworkOptions& options,
                            network::Solver& solver) {
    const Spec core = spec.design(given.layer(0).problem);
    check(options, core);
    const Unrolled unrolled = unroll(given);
    const network::Graph graph(unrolled.workload);
    const Chip& chip = *spec.chip;
    const Count cores = options.chip.cores.value_or(faults(chip).empty() ? cores_of_one(chip) * chip.chips : 1);
    const MemoryFootprint footprint = network::footprint_of(given, spec, nullptr);
    const double stored = footprint.weight_bytes + footprint.cache_bytes * real(options.chip.inputs);
    NetworkResult network;
    ScheduleResult last;
    {
        ChipPlacement attempt(graph, unrolled, core, chip, options, solver, stored, cores);
        if (!attempt.fits() || !attempt.run()) throw MappingError(attempt.why_it_does_not_fit());
        network = attempt.result();
        last = attempt.best_summary();
    }
    if (!options.chip.scaling) return network;
    std::vector<ScheduleResult>& curve = network.chip->scaling = {last};
    const Count step = cores > 16 ? 4 : 2;
    for (Count fewer = cores; fewer > 1 && !solver.interrupted();) {
        fewer = std::max<Count>(1, fewer / (fewer >= cores / 2 ? 2 : step));
        ChipPlacement attempt(graph, unrolled, core, chip, options, solver, stored, fewer);
        if (!attempt.fits() || !attempt.run()) break;
        curve.insert(curve.begin(), attempt.best_summary());
    }
    // A model that does not fit on fewer cores gets its curve from more.
    constexpr std::size_t least_points = 2;
    const Count most = max_routers / std::max(chip.columns * chip.rows, std::ssize(chip.ports)) * cores_of_one(chip);
    for (Count more = 2 * cores; curve.size() < least_points && more <= most && !solver.interrupted(); more *= 2) {
        ChipPlacement attempt(graph, unrolled, core, chip, options, solver, stored, more);
        if (attempt.run()) curve.push_back(attempt.best_summary());
    }
    return network;
}

}  // namespace tilebound::manycore
