// A timeline in a result's JSON, and as a trace for Perfetto.
#include "report/json.hpp"
#include "tilebound/report.hpp"

namespace tilebound {

using namespace report;

Json report::timeline_json(const std::vector<Track>& timeline) {
    return list_json(timeline, [](const Track& track) {
        const auto span_json = [](const Span& span) {
            return Json{{"name", span.name}, {"start", span.start}, {"end", span.end}};
        };
        return Json{{"name", track.name}, {"complete", track.complete}, {"spans", list_json(track.spans, span_json)}};
    });
}

std::string to_chrome_trace(const std::vector<Track>& timeline, double cycle_seconds) {
    const double microseconds = cycle_seconds * 1e6;
    std::string events;
    for (std::size_t thread = 0; thread < timeline.size(); ++thread) {
        const auto add = [&](Json event) {
            event["pid"] = 1;
            event["tid"] = thread + 1;
            events += (events.empty() ? "\n" : ",\n") + one_line(event);
        };
        const Track& track = timeline[thread];
        add({{"ph", "M"},
             {"name", "thread_name"},
             {"args", {{"name", track.name + (track.complete ? "" : " (first steps)")}}}});
        for (const auto& [name, start, end] : track.spans) {
            add({{"ph", "X"},
                 {"name", name},
                 {"ts", start * microseconds},
                 {"dur", (end - start) * microseconds},
                 {"args", {{"cycle", start}, {"cycles", end - start}}}});
        }
    }
    return "{\"displayTimeUnit\": \"ns\", \"traceEvents\": [" + events + "\n]}\n";
}

}  // namespace tilebound
