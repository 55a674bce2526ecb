#include "support/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <functional>
#include <mutex>
#include <optional>
#include <system_error>
#include <tuple>
#include <utility>

#include "tilebound/error.hpp"

namespace tilebound {
namespace {

// A plug-in is called through an interface that users implement, so the token cannot travel as an argument.
thread_local std::stop_token thread_stop;

void check_stop() {
    if (thread_stop.stop_requested()) throw Interrupted("the run was interrupted");
}

void check(int error) {
    if (error != 0) throw std::system_error(error, std::generic_category());
}

class Pipe {
public:
    enum End { reading, writing };

    /// Our end never blocks.
    explicit Pipe(End ours) {
        check(pipe2(ends_.data(), O_CLOEXEC) == 0 ? 0 : errno);
        fcntl(ends_[ours], F_SETFL, O_NONBLOCK);
    }
    ~Pipe() {
        close(reading);
        close(writing);
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    /// Negative once closed, which `poll` skips.
    [[nodiscard]] int operator[](End end) const { return ends_[end]; }

    void close(End end) {
        if (ends_[end] >= 0) ::close(ends_[end]);
        ends_[end] = -1;
    }

    /// Writes what fits, and closes after the last byte.
    void feed(std::string_view& rest) {
        if (ends_[writing] < 0) return;
        const ssize_t taken = write(ends_[writing], rest.data(), rest.size());
        if (taken > 0) rest.remove_prefix(static_cast<std::size_t>(taken));
        if (rest.empty()) close(writing);
    }

    /// Appends one block, and says whether there was any.
    bool drain(std::string& text) {
        if (ends_[reading] < 0) return false;
        std::array<char, 16384> block{};
        const ssize_t got = read(ends_[reading], block.data(), block.size());
        if (got == 0) close(reading);
        if (got > 0) text.append(block.data(), static_cast<std::size_t>(got));
        return got > 0;
    }

private:
    std::array<int, 2> ends_{-1, -1};
};

/// Leads a process group of its own, so that what it starts can be ended with it. The stop watches it from before
/// its start until after its end, since the program may exit as soon as `request_stop` returns.
class Child {
public:
    Child(std::vector<std::string> words, const std::array<int, 3>& streams) {
        on_stop_.emplace(thread_stop, [this] { end(); });
        const std::lock_guard starting(mutex_);
        check_stop();
        std::vector<char*> arguments;
        arguments.reserve(words.size() + 1);
        for (std::string& word : words) arguments.push_back(word.data());
        arguments.push_back(nullptr);

        posix_spawn_file_actions_t files;
        posix_spawn_file_actions_init(&files);
        for (int stream = 0; stream < 3; ++stream) posix_spawn_file_actions_adddup2(&files, streams[stream], stream);
        // A child would inherit the signals that this process ignores or blocks.
        posix_spawnattr_t settings;
        posix_spawnattr_init(&settings);
        sigset_t signals;
        sigfillset(&signals);
        posix_spawnattr_setsigdefault(&settings, &signals);
        sigemptyset(&signals);
        posix_spawnattr_setsigmask(&settings, &signals);
        posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
        pid_t id = 0;
        const int error = posix_spawnp(&id, arguments.front(), &files, &settings, arguments.data(), environ);
        posix_spawnattr_destroy(&settings);
        posix_spawn_file_actions_destroy(&files);
        check(error);
        id_ = id;
    }
    ~Child() {
        end();
        on_stop_.reset();
        while (id_ != 0 && waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    /// Nothing while it runs, and then how it failed. It is not reaped yet, so that its id cannot be reused.
    std::optional<std::string> ending() {
        if (id_ == 0) return "";
        siginfo_t info{};
        if (waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
            // A host that ignores SIGCHLD leaves no status to read.
            const std::lock_guard lock(mutex_);
            id_ = 0;
            return "";
        }
        if (info.si_pid == 0) return std::nullopt;
        if (info.si_code != CLD_EXITED) return fmt::format("was killed by signal {}", info.si_status);
        return info.si_status == 0 ? "" : fmt::format("exited with status {}", info.si_status);
    }

private:
    void end() {
        const std::lock_guard lock(mutex_);
        if (id_ == 0) return;
        kill(-id_, SIGKILL);
        kill(id_, SIGKILL);
    }

    std::mutex mutex_;
    pid_t id_ = 0;  ///< Zero while there is no process of ours to end.
    std::optional<std::stop_callback<std::function<void()>>> on_stop_;
};

using Ending = std::pair<ProcessEnd, std::string>;

Ending converse(const std::vector<std::string>& words, std::string_view input, const ProcessLimits& limits,
                ProcessOutcome& outcome) {
    const auto start = std::chrono::steady_clock::now();
    Pipe in(Pipe::writing);
    Pipe out(Pipe::reading);
    Pipe err(Pipe::reading);
    Child child(words, {in[Pipe::reading], out[Pipe::writing], err[Pipe::writing]});
    // The input's reading end stays open here, so that a child that does not read raises no SIGPIPE.
    out.close(Pipe::writing);
    err.close(Pipe::writing);
    while (true) {
        // Asked before the pipes are drained, so that its last words are not missed.
        const auto ending = child.ending();
        check_stop();
        in.feed(input);
        const bool wrote = out.drain(outcome.out);
        const bool complained = err.drain(outcome.err);
        if (outcome.out.size() + outcome.err.size() > limits.output_bytes)
            return {ProcessEnd::too_much_output,
                    fmt::format("wrote more than the limit of {} bytes", limits.output_bytes)};
        if (ending && !wrote && !complained)
            return {ending->empty() ? ProcessEnd::succeeded : ProcessEnd::failed, *ending};
        if (std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() > limits.seconds)
            return {ProcessEnd::out_of_time, fmt::format("was stopped at the time limit of {:g} s", limits.seconds)};

        // An exit has no descriptor to wait on, but follows closely on the end of the output.
        std::array<pollfd, 3> waits{
            {{in[Pipe::writing], POLLOUT, 0}, {out[Pipe::reading], POLLIN, 0}, {err[Pipe::reading], POLLIN, 0}}};
        poll(waits.data(), waits.size(), out[Pipe::reading] < 0 ? 1 : 20);
    }
}

}  // namespace

ProcessStop::ProcessStop(std::stop_token stop) : outer_(thread_stop) {
    // A load inside another one, as of a table's runs, keeps the outer token unless it has its own.
    if (stop.stop_possible()) thread_stop = std::move(stop);
}

ProcessStop::~ProcessStop() { thread_stop = outer_; }

ProcessOutcome run_process(const std::vector<std::string>& words, std::string_view input, const ProcessLimits& limits) {
    check_stop();
    ProcessOutcome outcome;
    try {
        check(words.empty() ? ENOENT : 0);
        std::tie(outcome.end, outcome.failure) = converse(words, input, limits, outcome);
    } catch (const std::system_error& error) {
        outcome.end = ProcessEnd::not_started;
        outcome.failure = "could not be started: " + error.code().message();
    }
    return outcome;
}

}  // namespace tilebound
