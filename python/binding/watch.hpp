// Long work without the GIL, while the calling thread listens for Ctrl-C and passes on progress.
#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <functional>
#include <future>
#include <mutex>
#include <stop_token>
#include <utility>

namespace tilebound::python {

class Watch {
public:
    /// `progress` is a Python callable, or None.
    explicit Watch(pybind11::object progress = pybind11::none()) : progress_(std::move(progress)) {}

    [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

    /// From any thread. Only the latest is passed on.
    template <class... Arguments>
    void report(Arguments... arguments) {
        const std::lock_guard lock(mutex_);
        latest_ = [this, arguments...] { progress_(arguments...); };
    }

    /// An exception from a signal's handler or from `progress` stops the work, and is then passed on.
    template <class Work>
    auto run(Work work) {
        auto result = std::async(std::launch::async, std::move(work));
        try {
            for (bool done = false; !done;) {
                {
                    const pybind11::gil_scoped_release release;
                    done = result.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
                }
                if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
                pass_on_progress();
            }
        } catch (...) {
            const pybind11::gil_scoped_release release;
            stop_.request_stop();
            result.wait();
            throw;
        }
        return result.get();
    }

private:
    void pass_on_progress() {
        std::unique_lock lock(mutex_);
        const std::function<void()> call = std::exchange(latest_, {});
        lock.unlock();
        if (call && !progress_.is_none()) call();
    }

    pybind11::object progress_;
    std::stop_source stop_;
    std::mutex mutex_;
    std::function<void()> latest_;
};

}  // namespace tilebound::python
