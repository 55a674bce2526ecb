// Parallel loops. Only parallel.cpp sees oneTBB.
#pragma once

#include <cstddef>
#include <functional>

namespace tilebound {

/// Runs the work with at most this many threads for its loops, or one for each core if 0.
void with_threads(int threads, const std::function<void()>& work);

/// Those of the innermost `with_threads`.
[[nodiscard]] int thread_count();

/// Below `thread_count()`, and the same for no two threads that run at once.
[[nodiscard]] int thread_index();

/// Calls `body` with each number below `count`, and passes on the first exception. A thread that waits here takes on
/// nothing from an enclosing loop, which would keep the clock of its own search running.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace tilebound
