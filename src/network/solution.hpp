// The ways to run one job that may be part of the best network.
#pragma once

#include <optional>
#include <vector>

#include "mapper/mapper.hpp"
#include "network/job.hpp"

namespace tilebound::network {

/// The best EDP of several layers may take any mapping on a layer's front. That of a lone layer needs only its best,
/// and a capacity curve does not even need ties to be broken.
enum class Lists { fronts, best_alone, objective_alone };

/// The tensors that a level may keep: by the constraints, or for a streamed layer by where its vector unit is.
[[nodiscard]] BitSet keepable(const Job& job, const Design& design, const Constraints& constraints, int level);

class Solution {
public:
    /// Searches. Throws InputError.
    Solution(const Job& job, Spec spec, const SearchOptions& options, Lists lists);
    /// Prices one mapping. Throws InputError or MappingError.
    Solution(const Job& job, Spec spec, const SearchOptions& options, const Mapping& mapping);

    /// The front of energy against cycles when the objective is EDP, and otherwise the best alone. Empty if there is
    /// no legal mapping, for the reasons in `report().conflict`.
    [[nodiscard]] const std::vector<Figures>& options() const { return options_; }
    /// No mapping lies below the hull of these. A figure that the objective does not use may be 0.
    [[nodiscard]] const std::vector<Figures>& floor() const { return floor_; }
    [[nodiscard]] Result result(std::size_t option) const;

    /// It is `optimal` only if no option is missing.
    [[nodiscard]] const SearchReport& report() const { return report_; }
    [[nodiscard]] const Job& job() const { return job_; }
    [[nodiscard]] const Spec& spec() const { return spec_; }
    [[nodiscard]] const Design& design() const { return design_; }
    [[nodiscard]] const Architecture& architecture() const { return spec_.architecture; }
    /// The most that an unfinished sum takes at a level, over its word's width.
    [[nodiscard]] double widening(int level) const;
    [[nodiscard]] BitSet may_keep(int level) const { return keepable(job_, design_, spec_.constraints, level); }

private:
    Solution(const Job& job, Spec spec, const SearchOptions& options);

    [[nodiscard]] std::optional<Nest> first_legal(const SearchOptions& options);
    void search(const SearchOptions& options, Lists lists);
    void set_floor(const Mapper& mapper, const Mapper::Best& best, const Mapper::List& list, Lists lists);
    void add_vector_work_to_figures();
    [[nodiscard]] bool is_divided_evenly(const Nest& nest) const;
    [[nodiscard]] double cycles_with_vector_work(double cycles) const;

    Job job_;
    Spec spec_;
    Design design_;
    bool forwarding_;
    Counting counting_;
    std::vector<Figures> options_;
    std::vector<Nest> nests_;
    std::vector<Figures> floor_;
    SearchReport report_;
    std::vector<Diagnostic> warnings_;
};

}  // namespace tilebound::network
