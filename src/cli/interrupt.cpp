#include "cli/interrupt.hpp"

#include <semaphore.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <thread>

#include "cli/options.hpp"

namespace tilebound::cli {
namespace {

/// Wrappers such as `timeout` pass one Ctrl-C on twice. Signals this close together count as one.
constexpr std::int64_t echo_milliseconds = 100;
constexpr std::int64_t never = -1;

// A signal handler can reach only globals.
sem_t wake_relay;
std::atomic<std::int64_t> first_signal_at = never;
std::atomic<int> fatal_signal = 0;
std::atomic<int> deferrals = 0;

/// Never destroyed, since a signal may come while the program exits.
std::stop_source& stop_source() {
    static auto* const source = new std::stop_source;
    return *source;
}

void await_signal() {
    while (sem_wait(&wake_relay) != 0) continue;
}

/// A signal handler may not request a stop, which runs callbacks. Those end the plug-ins, so every exit comes after
/// them.
void relay() {
    await_signal();
    stop_source().request_stop();
    if (deferrals > 0 && fatal_signal == 0) await_signal();
    if (const int number = fatal_signal; number != 0) {
        (void)std::signal(number, SIG_DFL);
        (void)std::raise(number);
    }
    std::_Exit(static_cast<int>(Exit::interrupted));
}

void on_signal(int number) {
    const int saved_errno = errno;
    if (number != SIGINT) fatal_signal = number;
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    const std::int64_t now = time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
    std::int64_t first = never;
    if (first_signal_at.compare_exchange_strong(first, now) || number != SIGINT || now - first > echo_milliseconds)
        sem_post(&wake_relay);
    errno = saved_errno;
}

}  // namespace

void listen_for_ctrl_c() {
    sem_init(&wake_relay, 0, 0);
    std::thread(relay).detach();
    struct sigaction action {};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    for (const int number : {SIGTERM, SIGHUP}) {
        struct sigaction inherited {};
        sigaction(number, nullptr, &inherited);
        if (inherited.sa_handler != SIG_IGN) sigaction(number, &action, nullptr);  // As under nohup.
    }
}

std::stop_token ctrl_c() { return stop_source().get_token(); }

DeferredExit::DeferredExit() { ++deferrals; }

DeferredExit::~DeferredExit() { --deferrals; }

}  // namespace tilebound::cli
