#include "network/solver.hpp"

#include <mutex>

#include "support/parallel.hpp"

namespace tilebound::network {

std::vector<const Solution*> Solver::solve(const std::vector<Job>& jobs, SearchOptions options) {
    std::vector<std::unique_ptr<Solution>*> slots;
    std::vector<std::size_t> fresh;
    for (const Job& job : jobs) {
        const auto [slot, added] = solutions_.try_emplace(job.key());
        if (added) fresh.push_back(slots.size());
        slots.push_back(&slot->second);
    }
    options.progress = {};
    std::mutex mutex;
    const auto solve_one = [&](std::size_t i) {
        const Job& job = jobs[fresh[i]];
        std::unique_lock lock(mutex);
        Spec spec = design_(job.problem);
        lock.unlock();
        *slots[fresh[i]] = std::make_unique<Solution>(job, std::move(spec), options, lists_);
        lock.lock();
        ++done_;
        work_ += (*slots[fresh[i]])->report().work;
        if (options_.progress) options_.progress(done_, std::ssize(solutions_));
    };
    parallel_for(fresh.size(), solve_one);
    std::vector<const Solution*> solutions;
    solutions.reserve(slots.size());
    for (const auto* slot : slots) solutions.push_back(slot->get());
    return solutions;
}

const Solution* Solver::price(const Job& job, const Mapping& mapping) {
    return priced_.emplace_back(std::make_unique<Solution>(job, design_(job.problem), options_.search, mapping)).get();
}

void Solver::count_work(SearchReport& report) const {
    for (const auto& [key, solution] : solutions_) {
        report.evaluated += solution->report().evaluated;
        report.work += solution->report().work;
        report.nodes += solution->report().nodes;
    }
}

}  // namespace tilebound::network
