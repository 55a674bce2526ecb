#include "support/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/partitioner.h>
#include <tbb/task_arena.h>

#include <algorithm>

#ifdef TILEBOUND_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace tilebound {
namespace {

/// ThreadSanitizer cannot see how an installed oneTBB orders its threads, so it is told.
struct Handover {
#ifdef TILEBOUND_THREAD_SANITIZER
    void give() { __tsan_release(this); }
    void take() { __tsan_acquire(this); }
#else
    void give() {}
    void take() {}
#endif
};

/// An exception also hands over.
template <void (Handover::*step)()>
struct OnLeaving {
    Handover& handover;
    ~OnLeaving() { (handover.*step)(); }
};

}  // namespace

void with_threads(int threads, const std::function<void()>& work) {
    // oneTBB prints a warning when it is asked for more threads than it may start.
    const auto most = static_cast<int>(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
    tbb::task_arena arena(threads > 0 ? std::min(threads, most) : tbb::task_arena::automatic);
    arena.execute(work);
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

int thread_index() { return tbb::this_task_arena::current_thread_index(); }

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    Handover start;
    Handover end;
    const auto run = [&](std::size_t i) {
        start.take();
        const OnLeaving<&Handover::give> giver{end};
        body(i);
    };
    start.give();
    const OnLeaving<&Handover::take> taker{end};
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, run, tbb::simple_partitioner()); });
}

}  // namespace tilebound
