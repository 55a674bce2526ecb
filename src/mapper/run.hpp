// What stands before and after any search, of one problem or of many.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "mapper/budget.hpp"
#include "mapper/mapspace.hpp"
#include "mapping/nest.hpp"
#include "tilebound/search.hpp"

namespace tilebound {

/// With uneven tiles and no gap given, a search may stop at this one.
inline constexpr double usual_gap = 0.01;

[[nodiscard]] Freedom freedom_of(const SearchOptions& options);

/// Throws InputError.
void validate(const SearchOptions& options);

/// Checks the options, and runs the work on as many threads as they allow. Throws InputError.
void run_search(const SearchOptions& options, const std::function<void()>& work);

/// The user's, and then what keeps a mapping that ties in them from wasting energy or time.
[[nodiscard]] std::vector<Objective> objectives_of(const Spec& spec, const SearchOptions& options);

/// The options, with uneven tiles if the spec's constraints allow them.
[[nodiscard]] SearchOptions with_mapspace_of(const Spec& spec, SearchOptions options);

[[nodiscard]] std::string mapspace_text(const SearchOptions& options);
/// What to add to that, where nothing limits how an array is used.
[[nodiscard]] std::string free_dataflow_text(const Spec& spec);

/// From its value and its bound.
[[nodiscard]] inline double gap_of(const SearchReport& report) {
    return report.value > 0 ? 1 - report.bound / report.value : 0;
}

/// Of a search that has just ended without a proof.
[[nodiscard]] std::string why_unproven(const Design& design, const SearchOptions& options, const Budget& budget,
                                       const SearchReport& report);

void record_effort(const Budget& budget, SearchReport& report);

/// No mapping leaves a search before code that the search does not use has vouched for it. Throws InternalError.
[[nodiscard]] Mapping checked(const Design& design, const Constraints& constraints, const Nest& nest);

}  // namespace tilebound
