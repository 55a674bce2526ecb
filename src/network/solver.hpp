// Maps jobs in parallel, and each distinct one once.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "network/solution.hpp"
#include "tilebound/network.hpp"

namespace tilebound::network {

/// It keeps references to its arguments. Call it within the task arena that is to run it.
class Solver {
public:
    Solver(const std::function<Spec(const Problem&)>& design, const NetworkOptions& options,
           Lists lists = Lists::fronts)
        : design_(design), options_(options), lists_(lists) {}

    /// One for each job, valid for as long as the solver is.
    [[nodiscard]] std::vector<const Solution*> solve(const std::vector<Job>& jobs) {
        return solve(jobs, options_.search);
    }
    /// With other limits for those that are new.
    [[nodiscard]] std::vector<const Solution*> solve(const std::vector<Job>& jobs, SearchOptions options);
    /// Throws InputError or MappingError.
    [[nodiscard]] const Solution* price(const Job& job, const Mapping& mapping);

    [[nodiscard]] const NetworkOptions& options() const { return options_; }
    [[nodiscard]] bool interrupted() const { return options_.search.stop.stop_requested(); }
    /// Of all its searches so far, in the unit of the work limit.
    [[nodiscard]] Count work() const { return work_; }
    /// Adds the work of every search so far to a report.
    void count_work(SearchReport& report) const;

private:
    const std::function<Spec(const Problem&)>& design_;
    const NetworkOptions& options_;
    Lists lists_;
    std::map<std::string, std::unique_ptr<Solution>> solutions_;
    std::vector<std::unique_ptr<Solution>> priced_;
    Count done_ = 0;
    Count work_ = 0;
};

}  // namespace tilebound::network
