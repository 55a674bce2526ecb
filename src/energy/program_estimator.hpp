// An estimator that is another program: a query goes to its input as JSON, and its output is the answer.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tilebound/estimator.hpp"

namespace tilebound {

class ProgramEstimator final : public Estimator {
public:
    /// Runs nothing yet. Throws InputError for an empty command or a time limit that is not above 0.
    ProgramEstimator(std::vector<std::string> command, double time_limit);

    [[nodiscard]] std::optional<Estimate> estimate(const EstimateQuery& query) const override;
    /// Any word of the command may name a file.
    [[nodiscard]] std::vector<std::string> files() const override { return command_; }

private:
    /// The program's output. Throws InputError.
    [[nodiscard]] std::string ask(const std::string& request) const;

    std::vector<std::string> command_;
    double time_limit_;
    mutable std::mutex mutex_;
    mutable std::map<std::string, std::string> answers_;  ///< By request.
    /// Set once the program has hung, so that a design does not wait again for each of its components.
    mutable std::optional<std::string> hang_;
};

}  // namespace tilebound
