// Each transition has at most one planned firing. The earliest commits, and the transitions that take from a queue
// which it changed are planned again. docs/simulation.md gives the rules.
#include "sim/petri/engine.hpp"

#include <fmt/core.h>

#include <array>
#include <queue>
#include <utility>

#include "sim/petri/wiring.hpp"

namespace tilebound::petri {
namespace {

constexpr std::size_t max_cells = std::size_t{1} << 27;

struct Obstacle {
    std::size_t source = 0;
    Wait::Cause cause = Wait::Cause::tokens;
};

/// A transition during a run.
struct TransitionState {
    std::vector<Queue*> sources{};
    std::vector<Count> taken{};   ///< By source.
    std::vector<Count> needed{};  ///< By source.
    std::vector<Count> counts{};  ///< By output.
    std::vector<std::vector<Count>> values{};
    bool pending = false;
    bool stale = false;
    Count enabled = 0;
    Count commit = 0;
    Count interval = 0;
    Count free = 0;
    Count busy_until = 0;
    Obstacle obstacle{};  ///< Unless it is pending.
};

class Engine {
public:
    explicit Engine(const Net& net) : net_(net), wiring_(wire(net)), takers_(wiring_.place_of.size()) {
        queues_.reserve(wiring_.place_of.size());
        for (const Place& place : net.places) {
            Queue& queue = queues_.emplace_back(place.fields.size());
            for (const Token& token : place.tokens) queue.push(0, token.copies, token.values);
        }
        for (std::size_t i = 0; i < net.places.size(); ++i) {
            if (const auto capacity = net.places[i].capacity)
                queues_.emplace_back(0).push(0, *capacity - queues_[i].size(), {});
        }
        for (const WiredTransition& rule : wiring_.rules) {
            const std::size_t index = plans_.size();
            TransitionState& plan = plans_.emplace_back();
            for (const std::size_t queue : rule.sources) {
                takers_[queue].push_back({index, plan.sources.size()});
                plan.sources.push_back(&queues_[queue]);
            }
            plan.taken = plan.needed = std::vector<Count>(rule.sources.size());
            plan.counts.resize(rule.outputs.size());
            for (const Outlet& outlet : rule.outputs) plan.values.emplace_back(outlet.fields.size());
            outcome_.transitions.push_back({net.transitions[index].name});
        }
    }

    Outcome run(const RunOptions& options) {
        for (std::size_t index = 0; index < plans_.size(); ++index) examine(index);
        for (Count firings = 0; !agenda_.empty();) {
            const auto [time, index] = agenda_.top();
            agenda_.pop();
            if (!plans_[index].pending || plans_[index].commit != time) continue;
            if (options.stop.stop_requested()) throw Interrupted("the net was interrupted");
            if (++firings > options.max_firings) give_up(options.max_firings);
            fire(index);
        }
        take_stock();
        return std::move(outcome_);
    }

private:
    struct Taker {
        std::size_t transition = 0;
        std::size_t source = 0;
    };
    struct Rival {
        std::size_t transition = 0;
        std::size_t queue = 0;
    };

    /// Works out the next firing's tokens and delays, as far as the first thing that stops it.
    static std::optional<Obstacle> obstacle(const WiredTransition& rule, TransitionState& plan, Count& delay) {
        std::ranges::fill(plan.needed, 0);
        std::ranges::fill(plan.taken, 0);
        Heads heads{plan.sources, plan.needed};
        for (std::size_t i = 0; i < rule.inputs.size(); ++i) {
            const Intake& input = rule.inputs[i];
            const bool open = input.guard.value(heads) != 0;
            if (!open && !heads.missing) return Obstacle{i, Wait::Cause::guard};
            plan.taken[i] = input.weight.amount(heads);
            const Count threshold = input.threshold.amount(heads);
            if (heads.missing) return Obstacle{*heads.missing};
            plan.needed[i] = std::max({plan.needed[i], plan.taken[i], threshold});
            if (plan.sources[i]->size() < plan.needed[i]) return Obstacle{i};
            if (input.inhibitor && plan.sources[i]->size() > 0) return Obstacle{i, Wait::Cause::inhibitor};
        }
        for (std::size_t i = 0; i < rule.outputs.size(); ++i) plan_output(rule.outputs[i], i, plan, heads);
        delay = rule.delay.amount(heads);
        plan.interval = rule.interval ? rule.interval->amount(heads) : delay;
        if (heads.missing) return Obstacle{*heads.missing};
        for (std::size_t i = rule.inputs.size(); i < plan.sources.size(); ++i) {
            plan.needed[i] = plan.taken[i];
            if (plan.sources[i]->size() < plan.needed[i]) return Obstacle{i, Wait::Cause::room};
        }
        return std::nullopt;
    }

    static void plan_output(const Outlet& outlet, std::size_t index, TransitionState& plan, Heads& heads) {
        const Count offered = outlet.from ? plan.taken[*outlet.from] : 1;
        const Count count = plan.counts[index] = outlet.count ? outlet.count->amount(heads) : offered;
        if (count == 0 || heads.missing) return;
        if (outlet.from && outlet.count && count > offered)
            outlet.count->fail(fmt::format("it passes on {} tokens, but takes {}", count, offered));
        if (outlet.credits) plan.taken[*outlet.credits] = saturating_sum(plan.taken[*outlet.credits], count);
        for (std::size_t field = 0; field < outlet.fields.size(); ++field) {
            if (const auto& code = outlet.fields[field]) plan.values[index][field] = code->value(heads);
        }
    }

    void examine(std::size_t index) {
        const WiredTransition& rule = wiring_.rules[index];
        TransitionState& plan = plans_[index];
        Count delay = 0;
        const auto found = obstacle(rule, plan, delay);
        plan.stale = false;
        plan.pending = !found;
        plan.obstacle = found.value_or(Obstacle());
        if (found) return;
        plan.enabled = plan.free;
        for (std::size_t i = 0; i < plan.sources.size(); ++i) {
            const bool inhibits = i < rule.inputs.size() && rule.inputs[i].inhibitor;
            const Queue& queue = *plan.sources[i];
            plan.enabled = std::max(plan.enabled, inhibits ? queue.emptied() : queue.latest(plan.needed[i]));
        }
        plan.commit = saturating_sum(plan.enabled, delay);
        if (plan.commit == max_count) rule.delay.fail("time passes the limit of 2^63 cycles");
        agenda_.emplace(plan.commit, index);
    }

    void mark(std::size_t index) {
        if (!std::exchange(plans_[index].stale, true)) stale_.push_back(index);
    }

    void put(std::size_t queue, Count time, Count copies, std::span<const Count> values) {
        Queue& into = queues_[queue];
        const std::size_t before = into.cells();
        into.push(time, copies, values);
        added_cells_ += static_cast<Count>(into.cells() - before);
        if (added_cells_ > static_cast<Count>(max_cells) || into.size() == max_count) {
            const Place& place = net_.places[wiring_.place_of[queue]];
            throw InputError(fmt::format("tokens pile up past the limit of 1 GB or 2^63 tokens; '{}' has {}",
                                         place.name, into.size()),
                             place.at);
        }
        for (const Taker& taker : takers_[queue]) {
            if (!plans_[taker.transition].pending) mark(taker.transition);
        }
    }

    void emit(const Outlet& outlet, TransitionState& plan, std::size_t index) {
        std::vector<Count>& values = plan.values[index];
        if (!outlet.from) return put(outlet.place, plan.commit, plan.counts[index], values);
        plan.sources[*outlet.from]->visit(plan.counts[index], [&](Count copies, const auto& value_of) {
            for (std::size_t field = 0; field < values.size(); ++field) {
                if (!outlet.fields[field]) values[field] = value_of(outlet.copied[field]);
            }
            put(outlet.place, plan.commit, copies, values);
        });
    }

    void take(std::size_t queue, Count time, Count tokens) {
        const std::size_t before = queues_[queue].cells();
        queues_[queue].pop(time, tokens);
        added_cells_ -= static_cast<Count>(before - queues_[queue].cells());
        for (const auto& [index, source] : takers_[queue]) {
            const TransitionState& other = plans_[index];
            if (other.pending && other.needed[source] == 0) continue;
            if (other.pending) rivals_.emplace_back(Rival{index, queue}, other.commit);
            mark(index);
        }
        if (queue >= net_.places.size()) return;
        if (const auto credits = wiring_.credits[queue]) put(*credits, time, tokens, {});
    }

    void fire(std::size_t index) {
        const WiredTransition& rule = wiring_.rules[index];
        TransitionState& plan = plans_[index];
        const Count now = plan.commit;
        plan.pending = false;
        plan.free = saturating_sum(plan.enabled, plan.interval);
        Activity& activity = outcome_.transitions[index];
        ++activity.firings;
        activity.busy_cycles += std::max<Count>(0, now - std::max(plan.enabled, plan.busy_until));
        plan.busy_until = std::max(plan.busy_until, now);
        outcome_.cycles = std::max(outcome_.cycles, now);

        mark(index);
        for (std::size_t i = 0; i < rule.outputs.size(); ++i) {
            if (plan.counts[i] > 0) emit(rule.outputs[i], plan, i);
        }
        for (std::size_t i = 0; i < rule.sources.size(); ++i) {
            if (plan.taken[i] > 0) take(rule.sources[i], now, plan.taken[i]);
        }
        for (const std::size_t changed : stale_) examine(changed);
        stale_.clear();
        for (const auto& [rival, planned] : rivals_) {
            // Tokens without fields are all alike, so one that finds another in time has lost nothing.
            const TransitionState& loser = plans_[rival.transition];
            if (queues_[rival.queue].has_fields() || !loser.pending || loser.commit != planned)
                note_conflict(index, rival, now);
        }
        rivals_.clear();
    }

    void note_conflict(std::size_t winner, const Rival& loser, Count time) {
        const std::size_t place = wiring_.place_of[loser.queue];
        const auto [known, added] = conflicts_.try_emplace({place, winner, loser.transition}, conflicts_.size());
        if (added) {
            outcome_.conflicts.push_back({net_.places[place].name, net_.transitions[winner].name,
                                          net_.transitions[loser.transition].name, time});
        }
        ++outcome_.conflicts[known->second].times;
    }

    [[noreturn]] void give_up(Count limit) const {
        const auto busiest = std::ranges::max_element(outcome_.transitions, {}, &Activity::firings);
        throw InputError(fmt::format("the net has not ended at the limit of {} firings, at cycle {}; '{}' made {} of "
                                     "them. Raise the limit if it does end",
                                     limit, outcome_.cycles, busiest->transition, busiest->firings),
                         net_.transitions[busiest - outcome_.transitions.begin()].at);
    }

    void take_stock() {
        std::vector<bool> waits(plans_.size());
        for (std::size_t i = 0; i < net_.places.size(); ++i) {
            if (queues_[i].size() == 0) continue;
            const Place& place = net_.places[i];
            Leftover left{place.name, queues_[i].size()};
            for (std::size_t field = 0; field < place.fields.size(); ++field)
                left.head[place.fields[field]] = queues_[i].head(field);
            for (const auto& [index, source] : takers_[i]) {
                if (place.resource || wiring_.rules[index].inputs[source].inhibitor) continue;
                waits[index] = outcome_.deadlock = left.stuck = true;
            }
            outcome_.left.push_back(std::move(left));
        }
        for (std::size_t i = 0; i < plans_.size(); ++i) {
            if (!waits[i]) continue;
            const auto [source, cause] = plans_[i].obstacle;
            const Place& place = net_.places[wiring_.place_of[wiring_.rules[i].sources[source]]];
            outcome_.waits.push_back({net_.transitions[i].name, place.name, cause, plans_[i].needed[source],
                                      plans_[i].sources[source]->size()});
        }
    }

    using Due = std::pair<Count, std::size_t>;

    const Net& net_;
    Wiring wiring_;
    std::vector<std::vector<Taker>> takers_;  ///< By queue.
    std::vector<Queue> queues_;
    std::vector<TransitionState> plans_;
    /// Commits and their transitions. An entry whose plan has changed since is passed over.
    std::priority_queue<Due, std::vector<Due>, std::greater<>> agenda_;
    std::vector<std::size_t> stale_;
    std::vector<std::pair<Rival, Count>> rivals_;  ///< Of the firing at hand, with the commits that they had planned.
    std::map<std::array<std::size_t, 3>, std::size_t> conflicts_;
    Count added_cells_ = 0;
    Outcome outcome_;
};

}  // namespace

Outcome fire_to_end(const Net& net, const RunOptions& options) { return Engine(net).run(options); }

}  // namespace tilebound::petri
