// The cost of what the mapper does not schedule: streamed layers, vector operations, and moves into and out of a
// buffer.
#pragma once

#include "network/job.hpp"
#include "tilebound/result.hpp"

namespace tilebound::network {

/// What runs a job's vector operations.
struct VectorLanes {
    std::string name{};
    double rate = 1;  ///< Operations a cycle.
    double operation_pj = 0;
    std::optional<int> level{};  ///< That a vector unit reads. Nothing for the compute units.

    [[nodiscard]] Count cycles(Count operations) const;
};

/// Throws InputError for a unit that the design lacks.
[[nodiscard]] VectorLanes lanes_of(const Job& job, const Architecture& architecture);

/// Adds their energy and their record, but not their time.
void add_vector_work(Result& result, const VectorLanes& lanes, Count operations);

/// Each word passes once through the buffer and the vector unit's level. `design` is the job's, from `apply`.
[[nodiscard]] Result stream(const Job& job, const Design& design);

/// The traffic of one tensor between the outermost level and a buffer, in words.
struct Moves {
    std::size_t tensor = 0;
    Count down = 0;
    Count up = 0;
    Count finished = 0;  ///< Of those that go up.
    Count tiles = 1;
    std::vector<Count> extents{};  ///< Of the operations that the largest tile serves.
    Count instances = 1;           ///< Of the buffer, which either divide the words among them or all take them.
    bool divided = false;
};

/// `sums` are the widths of unfinished sums.
[[nodiscard]] Result moved(const Moves& moves, const Design& design, int buffer, const SumWidths& sums);

}  // namespace tilebound::network
