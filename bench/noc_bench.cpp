// Compares the NoC model with measured hardware, in Markdown, and fails above the targets. See docs/accuracy.md.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>

#include "input/syntax/csv.hpp"
#include "manycore/collectives.hpp"
#include "manycore/replay.hpp"
#include "support/names.hpp"

namespace tilebound::manycore {
namespace {

constexpr double trace_target = 15;       ///< Percent, on average.
constexpr double all_reduce_target = 15;  ///< Percent, at the median.

double percent_off(double predicted, double measured) { return 100 * (predicted / measured - 1); }

// Wormhole's figures are those of github.com/tenstorrent/tt-npe, device_models/wormhole_b0.hpp.
Chip wormhole() {
    Chip chip{
        .columns = 10, .rows = 12, .torus = true, .link = {30, 10}, .core_bandwidth = 28.1, .message_latency = 40};
    chip.one_way = true;
    chip.issue_interval = 124;  // The shortest time between two reads in the trace of one core.
    chip.packet_bytes = 2048;
    for (Count y = 0; y < chip.rows; ++y) chip.without_core.push_back({5, y});
    for (const Count y : {0, 1, 5, 6, 7, 11}) chip.without_core.push_back({0, y});
    for (const Site site : chip.without_core) chip.ports.push_back({site, 23.2});
    return chip;
}

/// From the start of a kernel, in that trace too. A schedule has this time in its `dispatch_cycles`.
constexpr double first_read = 310;

std::vector<PacketRate> wormhole_packets() { return {{128, 5.5}, {256, 10.1}, {512, 18}, {1024, 27.4}, {2048, 30}}; }

Count wormhole_read_latency(Site reader, Site holder) {
    if (reader.x == holder.x) return reader.y == holder.y ? 70 : 154;
    return reader.y == holder.y ? 170 : 270;
}

Endpoint endpoint_at(const Noc& noc, Site site) {
    for (Endpoint endpoint = 0; endpoint < noc.endpoints(); ++endpoint) {
        if (noc.site(endpoint) == site) return endpoint;
    }
    throw std::runtime_error(fmt::format("Wormhole has nothing at ({}, {})", site.x, site.y));
}

struct Trace {
    std::vector<Message> messages{};
    double cycles = 0;  ///< From the first event to the last.
};

Trace read_trace(const Noc& noc, const std::string& path) try {
    const auto events = nlohmann::json::parse(input::Source::open(path).text());
    Trace trace;
    double first = std::numeric_limits<double>::infinity();
    for (const auto& event : events) first = std::min(first, event.at("timestamp").get<double>());
    for (const auto& event : events) {
        const double time = event.at("timestamp").get<double>() - first;
        trace.cycles = std::max(trace.cycles, time);
        const double bytes = event.value("num_bytes", 0.0);
        if (bytes == 0) continue;
        if (event.at("type") != "READ")
            throw std::runtime_error("only READ is replayed, not " + event.at("type").dump());
        const Site reader{event.at("sx").get<Count>(), event.at("sy").get<Count>()};
        const Site holder{event.at("dx").get<Count>(), event.at("dy").get<Count>()};
        trace.messages.push_back({endpoint_at(noc, holder), endpoint_at(noc, reader), bytes, time,
                                  event.at("noc") == "NOC_0" ? Routing::forward : Routing::backward,
                                  wormhole_read_latency(reader, holder)});
    }
    if (trace.messages.empty() || trace.cycles == 0) throw std::runtime_error("it has no timed reads");
    return trace;
} catch (const std::exception& error) {
    throw std::runtime_error(path + ": " + error.what());
}

/// As a schedule has them: one stream for all the reads between two places, and no times.
NocLoad streams_of(Noc& noc, const std::vector<Message>& messages) {
    std::map<std::tuple<Endpoint, Endpoint, Routing>, double> bytes;
    for (const Message& message : messages) bytes[{message.from, message.to, message.routing}] += message.bytes;
    NocLoad load;
    noc.record(true);
    for (const auto& [way, size] : bytes) noc.send(load, std::get<0>(way), std::get<1>(way), size, std::get<2>(way));
    return load;
}

bool check_traces(const std::string& folder) {
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".json") paths.push_back(entry.path());
    }
    if (paths.empty()) throw std::runtime_error(folder + " has no .json traces");
    std::ranges::sort(paths);
    Noc noc(wormhole(), 1);
    std::array<double, 3> means{};
    fmt::print("| Trace | Measured cycles | As in schedules | Static | Timed, as recorded |\n|---|--:|--:|--:|--:|\n");
    for (const auto& path : paths) {
        const Trace trace = read_trace(noc, path.string());
        const NocLoad load = streams_of(noc, trace.messages);
        const std::array predicted{first_read + replayed_cycles(noc, load),
                                   first_read + noc.busiest(load) + real(load.latency),
                                   std::ranges::max(replay(noc, trace.messages, {true, wormhole_packets()}))};
        fmt::print("| {} | {:.0f} |", path.stem().string(), trace.cycles);
        for (std::size_t i = 0; i < means.size(); ++i) {
            const double error = percent_off(predicted[i], trace.cycles);
            means[i] += std::abs(error) / static_cast<double>(paths.size());
            fmt::print(" {:+.1f}% |", error);
        }
        fmt::print("\n");
    }
    fmt::print("| Mean absolute error | | {:.1f}% | {:.1f}% | {:.1f}% |\n\n", means[0], means[1], means[2]);
    if (means[0] > trace_target) fmt::print(stderr, "The schedules' mean error is above {}%.\n", trace_target);
    return means[0] <= trace_target;
}

struct AllReduce {
    double bytes = 0;
    double microseconds = 0;
};

std::vector<AllReduce> read_all_reduces(const std::string& path) {
    const auto source = input::Source::open(path);
    const input::Csv csv(source, "latency_us");
    const auto column = [&](const std::string& name) {
        for (std::size_t i = 0; i < csv.header().size(); ++i) {
            if (same_folded(csv.header()[i].text, name)) return i;
        }
        throw std::runtime_error(path + ": there is no column " + name);
    };
    const std::size_t size = column("bytes");
    const std::size_t time = column("latency_us");
    input::Log log(true);
    std::vector<AllReduce> runs;
    for (const input::CsvRow& row : csv.rows()) {
        runs.push_back({csv.count(row[size], log).value_or(1), csv.number(row[time], log).value_or(1)});
        if (runs.back().bytes <= 0 || runs.back().microseconds <= 0)
            log.error(row[0].at, "sizes and times must be above 0");
    }
    log.finish();
    if (runs.size() < 2) throw std::runtime_error(path + ": it needs a row to fit and a row to judge");
    return runs;
}

/// Four A100s in a ring, with cycles of 1 ns. Each has 12 links of 25 GB/s each way.
struct Gpus {
    Count latency = 0;
    double efficiency = 1;

    [[nodiscard]] std::vector<double> errors(const std::vector<AllReduce>& runs) const {
        Noc noc(
            {.columns = 4, .torus = true, .link = {12 * 25 * efficiency}, .message_latency = latency, .ports = {{}}},
            4);
        std::vector<double> found;
        for (const AllReduce& run : runs) {
            const Exchange sum = all_reduce(noc, Algorithm::ring, {{0, 1, 2, 3}}, run.bytes);
            found.push_back(percent_off(sum.cycles / 1000, run.microseconds));
        }
        return found;
    }
};

double mean_size(const std::vector<double>& errors) {
    double sum = 0;
    for (const double error : errors) sum += std::abs(error);
    return sum / static_cast<double>(errors.size());
}

Gpus fit(const std::vector<AllReduce>& runs) {
    Gpus best;
    double least = std::numeric_limits<double>::infinity();
    for (Count latency = 0; latency <= 5000; latency += 25) {
        for (int percent = 50; percent <= 100; ++percent) {
            const Gpus gpus{latency, percent / 100.0};
            const double error = mean_size(gpus.errors(runs));
            if (error < least) best = gpus;
            least = std::min(least, error);
        }
    }
    return best;
}

bool check_all_reduces(const std::string& path) {
    std::vector<AllReduce> fitted;
    std::vector<AllReduce> judged;
    for (const AllReduce& run : read_all_reduces(path))
        (fitted.size() == judged.size() ? fitted : judged).push_back(run);
    const Gpus gpus = fit(fitted);
    std::vector<double> errors = gpus.errors(judged);
    fmt::print("| Bytes | Measured µs | Error |\n|--:|--:|--:|\n");
    for (std::size_t i = 0; i < judged.size(); ++i) {
        fmt::print("| {:.0f} | {} | {:+.1f}% |\n", judged[i].bytes, judged[i].microseconds, errors[i]);
        errors[i] = std::abs(errors[i]);
    }
    std::ranges::sort(errors);
    const double median = (errors[errors.size() / 2] + errors[(errors.size() - 1) / 2]) / 2;
    fmt::print("\nFitted on {} rows: {} ns a step, and {:.0f}% of the links' bandwidth.\n", fitted.size(), gpus.latency,
               100 * gpus.efficiency);
    fmt::print("Absolute error on the other {}: median {:.1f}%, mean {:.1f}%, worst {:.1f}%.\n\n", judged.size(),
               median, mean_size(errors), errors.back());
    if (median > all_reduce_target) fmt::print(stderr, "The median error is above {}%.\n", all_reduce_target);
    return median <= all_reduce_target;
}

int run(const std::vector<std::string>& arguments) {
    const char* usage = "usage: noc_bench [--traces FOLDER] [--all-reduces FILE.csv]";
    if (arguments.empty() || arguments.size() % 2 != 0) throw std::runtime_error(usage);
    bool met = true;
    for (std::size_t i = 0; i < arguments.size(); i += 2) {
        if (arguments[i] != "--traces" && arguments[i] != "--all-reduces") throw std::runtime_error(usage);
        met &= (arguments[i] == "--traces" ? check_traces : check_all_reduces)(arguments[i + 1]);
    }
    return met ? 0 : 1;
}

}  // namespace
}  // namespace tilebound::manycore

int main(int count, char** arguments) try {
    return tilebound::manycore::run({arguments + 1, arguments + count});
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
