// Designs run in waves that grow, and each is held only against the front of the waves before its own. So the results
// do not depend on threads, machines or where a run was killed.
#include "tilebound/sweep.hpp"

#include <fmt/core.h>

#include <chrono>
#include <mutex>

#include "explore/sweep/checkpoint.hpp"
#include "explore/sweep/grid.hpp"
#include "explore/sweep/survey.hpp"
#include "explore/sweep/tasks.hpp"
#include "support/parallel.hpp"
#include "support/settings.hpp"
#include "tilebound/output.hpp"

namespace tilebound {
namespace explore {
namespace {

Record recorded(const SweepSpec& spec, const Trial& trial, Inputs& inputs) {
    std::set<std::string> opened;
    DesignResult design = run_trial(spec, trial, opened);
    return {std::move(design), inputs.checksums(std::move(opened))};
}

class Sweeper {
public:
    Sweeper(const SweepSpec& spec, const SweepOptions& options, const Executor& executor)
        : spec_(spec),
          options_(options),
          executor_(executor),
          order_(count_designs(spec.axes), options.shard, options.shards),
          survey_(survey(spec)),
          inputs_(spec.load) {}

    SweepResult run() {
        open_checkpoint();
        for (Count turn = 0; turn < order_.size(); ++turn) resumed_ += is_finished(order_[turn]) ? 1 : 0;
        report_progress();
        constexpr Count first_wave = 16;
        for (Count begin = 0; begin < order_.size() && !stopped(); begin = end_) {
            next_ = begin;
            end_ = spec_.prune ? std::min(order_.size(), begin + std::max(first_wave, begin / 2)) : order_.size();
            run_wave();
            for (Count turn = begin; turn < end_ && spec_.prune; ++turn) {
                if (checkpoint_->has(order_[turn])) add_to_front(checkpoint_->read(order_[turn]), rivals_);
            }
        }
        std::vector<Diagnostic> said = survey_.warnings;
        said.insert(said.end(), checkpoint_->warnings().begin(), checkpoint_->warnings().end());
        SweepResult result = Checkpoint::result(checkpoint_, std::move(said));
        result.total = order_.size();
        result.resumed = resumed_;
        std::set<std::string> opened = survey_.opened;
        for (const auto& file : checkpoint_->files()) opened.insert(file.first);
        result.settings = settings_of(std::move(opened), spec_.load);
        result.settings.design = survey_.common.design;
        add_sizes(result.settings, survey_.common);
        add_precisions(result.settings, spec_.workload);
        if (spec_.load.strict && !result.warnings.empty()) {
            for (Diagnostic& warning : result.warnings) warning.severity = Severity::error;
            throw InputError(std::move(result.warnings));
        }
        return result;
    }

private:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] bool stopped() const { return spec_.network.search.stop.stop_requested(); }

    void open_checkpoint() {
        if (options_.folder) check_keeps_inputs(*options_.folder, settings_of(survey_.opened, spec_.load));
        at_start_ = inputs_.checksums(survey_.opened);
        for (const auto& file : at_start_) files_.push_back(file.first);
        const std::string name = checkpoint_name(options_.shard, options_.shards);
        checkpoint_ = std::make_shared<Checkpoint>(
            options_.folder ? std::make_unique<Journal>(*options_.folder / name, Journal::Use::write)
                            : std::make_unique<Journal>());
        checkpoint_->claim(header_of(spec_, survey_.workloads, at_start_));
        for (const auto& [file, checksum] : checkpoint_->files()) {
            if (inputs_.checksum(file) != checksum)
                checkpoint_->refuse(fmt::format("'{}' is gone or has changed since its designs were run", file));
        }
    }

    /// A design may have failed to load for a passing cause, and trying again costs little.
    [[nodiscard]] bool is_finished(Count design) const {
        if (!checkpoint_->has(design)) return false;
        const DesignResult::Status status = checkpoint_->read(design).status;
        return status != DesignResult::Status::invalid && (spec_.prune || status != DesignResult::Status::dropped);
    }

    std::optional<Trial> take() {
        const std::lock_guard lock(mutex_);
        while (next_ < end_ && is_finished(order_[next_])) ++next_;
        if (next_ == end_ || stopped()) return std::nullopt;
        return Trial{order_[next_++], survey_.models, rivals_};
    }

    void finish(Record record) {
        const std::lock_guard lock(mutex_);
        for (const auto& [file, checksum] : at_start_) {
            if (inputs_.checksum(file) != checksum)
                throw InputError("this file changed during the sweep; undo that to resume it", {file});
        }
        const DesignResult& design = record.design.value();
        if (!checkpoint_->has(design.design) || checkpoint_->read(design.design).reason != design.reason)
            checkpoint_->add(std::move(record));
        ++run_;
        report_progress();
    }

    /// A design that does not load on another machine may only lack a file there.
    void finish_answer(const std::string& answer) {
        Record record = read_record(answer);
        if (!record.design || record.design->design >= checkpoint_->designs())
            throw InputError("this is no answer to a task of the sweep");
        if (record.design->status == DesignResult::Status::invalid)
            return finish(recorded(spec_, {record.design->design, survey_.models, rivals_}, inputs_));
        for (const auto& [file, checksum] : record.files) {
            if (!checkpoint_->knows(checksum) && inputs_.checksum(file) != checksum)
                throw InputError("a worker has another version of this file", {file});
        }
        finish(std::move(record));
    }

    void run_wave() {
        try {
            if (executor_) {
                const auto next = [&] {
                    const auto trial = take();
                    return trial ? std::optional(to_line(*trial)) : std::nullopt;
                };
                executor_({files_, next, [&](const std::string& answer) { finish_answer(answer); }});
            } else {
                with_threads(spec_.network.search.threads, [&] { run_on_threads(); });
            }
        } catch (const Interrupted&) {
            if (!stopped()) throw;
        }
    }

    void run_on_threads() {
        const Count workers = std::min<Count>(thread_count(), end_ - next_);
        const auto threads_each = static_cast<int>(thread_count() / workers);
        parallel_for(workers, [&](std::size_t) {
            try {
                while (auto trial = take()) {
                    trial->threads = threads_each;
                    finish(recorded(spec_, *trial, inputs_));
                }
            } catch (...) {
                const std::lock_guard lock(mutex_);
                next_ = end_;
                throw;
            }
        });
    }

    void report_progress() const {
        if (!options_.progress) return;
        SweepProgress progress{resumed_ + run_, order_.size()};
        const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
        if (run_ > 0)
            progress.seconds_left =
                seconds / static_cast<double>(run_) * static_cast<double>(progress.total - progress.done);
        options_.progress(progress);
    }

    const SweepSpec& spec_;
    const SweepOptions& options_;
    const Executor& executor_;
    Order order_;
    Survey survey_;
    Inputs inputs_;
    Checksums at_start_;
    std::vector<std::string> files_;
    std::shared_ptr<Checkpoint> checkpoint_;
    std::vector<DesignPoint> rivals_;
    std::mutex mutex_;
    Count next_ = 0;  ///< The turn, up to the `end_` of the wave.
    Count end_ = 0;
    Count resumed_ = 0;
    Count run_ = 0;
    Clock::time_point start_ = Clock::now();
};

}  // namespace

SweepResult sweep(const SweepSpec& spec, const SweepOptions& options, const Executor& executor) {
    return Sweeper(spec, options, executor).run();
}

std::string run_task(const SweepSpec& spec, const std::string& task) {
    const Trial trial = read_trial(task);
    if (trial.design >= count_designs(spec.axes)) throw InputError("this is no task of the sweep");
    Inputs inputs(spec.load);
    return to_line(recorded(spec, trial, inputs));
}

}  // namespace explore

SweepResult sweep(const SweepSpec& spec, const SweepOptions& options) { return explore::sweep(spec, options, {}); }

}  // namespace tilebound
