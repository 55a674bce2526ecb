// The hierarchical roofline: each kernel is a row of marks, one for each level, under that level's roof.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "report/figures.hpp"
#include "report/roofline.hpp"
#include "report/roofline_canvas.hpp"

namespace tilebound::report {
namespace {

constexpr double giga = 1e9;
constexpr std::size_t most_numbered = 12;
constexpr std::size_t most_drawn = 300;
constexpr double legend_pitch = 17;

constexpr std::array<Colour, 3> level_colours{{{"series3", "#d55e00"}, {"series2", "#009e73"}, {"series0", "#0072b2"}}};
constexpr std::array level_marks{Mark::circle, Mark::square, Mark::triangle};
constexpr std::array<Colour, 4> overlay_colours{
    {{"part5", "#aa4499"}, {"part0", "#332288"}, {"part4", "#999933"}, {"compute", "#cc6677"}}};

/// A kernel that has a rate and an intensity.
struct PlottedKernel {
    const RooflineKernel* kernel = nullptr;
    std::size_t number = 0;
    double rate = 0;
    std::vector<std::pair<std::size_t, double>> intensities{};  ///< By index into `memory_roofs`.
};

std::vector<PlottedKernel> rows_of(const Roofline& roofline) {
    std::vector<PlottedKernel> rows;
    std::size_t number = 0;
    for (const std::size_t index : by_time(roofline)) {
        const RooflineKernel& kernel = roofline.kernels[index];
        PlottedKernel row{&kernel, ++number, per(kernel.flops, kernel.seconds).value_or(0)};
        for (std::size_t level = 0; level < memory_roofs.size(); ++level) {
            if (const auto ratio = per(kernel.flops, kernel.amounts.of(memory_roofs.at(level))))
                row.intensities.emplace_back(level, *ratio);
        }
        if (row.rate > 0 && !row.intensities.empty()) rows.push_back(std::move(row));
        if (rows.size() == most_drawn) break;
    }
    return rows;
}

/// Shortened until it takes no more than `room` of the drawing's width.
std::string cut_to_width(std::string_view name, double room) {
    std::size_t most = 120;
    while (most > 4 && LogCanvas::text_width(short_name(name, most)) > room) --most;
    return short_name(name, most);
}

class Chart {
public:
    Chart(const Roofline& roofline, bool themed)
        : roofline_(roofline), themed_(themed), rows_(rows_of(roofline)), canvas_(framed(themed)) {}

    std::string draw() {
        draw_headings();
        canvas_.axes("Arithmetic intensity (FLOP/byte)", "Performance (GFLOP/s)");
        for (const PlottedKernel& row : rows_) {
            for (const auto& [level, intensity] : row.intensities) canvas_.reserve(at(intensity, row.rate));
        }
        for (const RooflineOverlay& overlay : roofline_.overlays) {
            for (const auto& level : overlay.levels)
                canvas_.reserve(at(overlay.flops / level.bytes, overlay.flops / overlay.seconds));
        }
        draw_roofs();
        for (std::size_t i = 0; i < roofline_.overlays.size(); ++i)
            draw_overlay(roofline_.overlays[i], overlay_colour(i));
        for (std::size_t i = rows_.size(); i-- > 0;) draw_row(rows_[i], i < most_numbered);
        for (std::size_t i = 0; i < std::min(rows_.size(), most_numbered); ++i) number_row(rows_[i]);
        if (rows_.empty()) {
            canvas_.text({(LogCanvas::left + LogCanvas::right) / 2, LogCanvas::bottom - 24},
                         "No kernel has a time, FLOPs and bytes to draw", muted, "middle");
        }
        const double height = draw_legend();
        return canvas_.finish("Roofline of " + roofline_.name, height);
    }

private:
    static Colour overlay_colour(std::size_t index) { return overlay_colours.at(index % overlay_colours.size()); }

    /// 0 where none is known.
    [[nodiscard]] double ceiling(Roof roof) const {
        const std::optional<Ceiling>& known = roofline_.ceilings.of(roof);
        return known ? known->per_second : 0;
    }

    template <class Roofs>
    [[nodiscard]] double highest(const Roofs& roofs) const {
        double most = 0;
        for (const Roof roof : roofs) most = std::max(most, ceiling(roof));
        return most;
    }

    /// Holds every mark and every ridge, with room for the labels of the roofs.
    [[nodiscard]] LogCanvas framed(bool themed) const {
        std::vector<double> xs;
        std::vector<double> ys;
        const auto hold_roof = [&](double flops, double bytes) {
            if (flops > 0) ys.insert(ys.end(), {flops / giga * 1.2, flops / giga / 3});
            if (flops > 0 && bytes > 0) xs.insert(xs.end(), {flops / bytes * 3, flops / bytes / 10});
        };
        for (const PlottedKernel& row : rows_) {
            ys.push_back(row.rate / giga);
            for (const auto& [level, intensity] : row.intensities) xs.push_back(intensity);
        }
        for (const Roof work : work_roofs) hold_roof(ceiling(work), 0);
        for (const Roof memory : memory_roofs) hold_roof(highest(work_roofs), ceiling(memory));
        for (const RooflineOverlay& overlay : roofline_.overlays) {
            ys.push_back(overlay.flops / overlay.seconds / giga);
            for (const auto& level : overlay.levels) xs.push_back(overlay.flops / level.bytes);
            hold_roof(overlay.peak_flops,
                      overlay.levels.empty() ? 0 : overlay.levels.front().bytes_per_second.value_or(0));
        }
        return {Decades::around(xs), Decades::around(ys), themed};
    }

    [[nodiscard]] CanvasPoint at(double intensity, double rate) const { return canvas_.at(intensity, rate / giga); }

    void draw_headings() {
        constexpr double room = LogCanvas::right - LogCanvas::left;
        // A page has its own heading, and gives one to the charts that it saves.
        if (!themed_) {
            canvas_.heading(cut_to_width("Roofline of " + roofline_.name, room), ink);
            std::string defines;
            for (const auto& [name, value] : roofline_.settings.defines) defines += fmt::format("{}={} ", name, value);
            if (!defines.empty()) canvas_.heading(cut_to_width(defines, room), muted);
        }
        if (highest(work_roofs) == 0 && highest(memory_roofs) == 0)
            canvas_.heading("No ceilings are known, so the GPU has no roofs here. Give --device or --ceiling.", ink);
    }

    /// With its label above it, as near to one end as is free.
    void roof(CanvasPoint from, CanvasPoint to, const std::string& words, Colour colour, bool dashed) {
        canvas_.line(from, to, colour, 1.6, dashed);
        const bool flat = from.y == to.y;
        const double length = std::hypot(to.x - from.x, to.y - from.y);
        const double angle = std::atan2(to.y - from.y, to.x - from.x);
        const double half = LogCanvas::text_width(words) / 2 + 4;
        for (int step = 0; 8 * step < length; ++step)
            canvas_.reserve({from.x + 8 * step * std::cos(angle), from.y + 8 * step * std::sin(angle)}, 1.5);
        std::vector<CanvasPoint> places;
        for (const double lift : {9.0, -10.0}) {
            for (int step = 0; step == 0 || 2 * half + 8 * step < length; ++step) {
                const double along = flat ? length - half - 8 * step : half + 12 + 8 * step;
                places.push_back({from.x + along * std::cos(angle) + lift * std::sin(angle),
                                  from.y + along * std::sin(angle) - lift * std::cos(angle)});
            }
        }
        labels_.push_back({std::move(places), words, colour, angle * 180 / std::numbers::pi});
    }

    void slope(double bytes, double peak, std::string_view name, Colour colour, bool dashed) {
        const double from = std::max(canvas_.least().x, canvas_.least().y * giga / bytes);
        const double to = std::min(canvas_.greatest().x, (peak > 0 ? peak : canvas_.greatest().y * giga) / bytes);
        if (from < to)
            roof(at(from, from * bytes), at(to, to * bytes), fmt::format("{} {}", name, in_unit(bytes, "B/s")), colour,
                 dashed);
    }

    void flat(double flops, double bytes, std::string_view name, Colour colour, bool dashed) {
        const double from = std::max(canvas_.least().x, bytes > 0 ? flops / bytes : 0);
        roof(at(from, flops), at(canvas_.greatest().x, flops), fmt::format("{} {}", name, in_unit(flops, "FLOP/s")),
             colour, dashed);
    }

    void draw_roofs() {
        for (std::size_t level = 0; level < memory_roofs.size(); ++level) {
            const Roof memory = memory_roofs.at(level);
            if (ceiling(memory) > 0)
                slope(ceiling(memory), highest(work_roofs), roof_labels.of(memory), level_colours.at(level), false);
        }
        for (const Roof work : work_roofs) {
            if (ceiling(work) > 0) flat(ceiling(work), highest(memory_roofs), roof_labels.of(work), ink, false);
        }
        for (std::size_t i = 0; i < roofline_.overlays.size(); ++i) {
            const RooflineOverlay& overlay = roofline_.overlays[i];
            const double bytes = overlay.levels.empty() ? 0 : overlay.levels.front().bytes_per_second.value_or(0);
            if (bytes > 0)
                slope(bytes, overlay.peak_flops, short_name(overlay.levels.front().name, 16), overlay_colour(i), true);
            if (overlay.peak_flops > 0) flat(overlay.peak_flops, bytes, "Peak", overlay_colour(i), true);
        }
        for (const Label& label : labels_) canvas_.label(label.places, label.words, label.colour, label.degrees);
    }

    static std::vector<std::string> tip(const std::string& name, const std::string& level, double intensity,
                                        double rate) {
        return {name, fmt::format("{:.4g} FLOPs a byte at {}", intensity, level), in_unit(rate, "FLOP/s")};
    }

    [[nodiscard]] std::pair<CanvasPoint, CanvasPoint> ends(const PlottedKernel& row) const {
        const auto [least, most] =
            std::minmax_element(row.intensities.begin(), row.intensities.end(),
                                [](const auto& a, const auto& b) { return a.second < b.second; });
        return {at(least->second, row.rate), at(most->second, row.rate)};
    }

    void draw_row(const PlottedKernel& row, bool numbered) {
        if (numbered) canvas_.line(ends(row).first, ends(row).second, faint, 1);
        const std::string name = fmt::format("{}: {}", row.number, short_name(row.kernel->name, 80));
        for (const auto& [level, intensity] : row.intensities) {
            canvas_.mark(at(intensity, row.rate), level_marks.at(level), level_colours.at(level), numbered ? 4.5 : 2.2,
                         tip(name, roof_labels.of(memory_roofs.at(level)), intensity, row.rate));
        }
    }

    void number_row(const PlottedKernel& row) {
        const auto [first, last] = ends(row);
        const std::string number = std::to_string(row.number);
        const double gap = 9 + LogCanvas::text_width(number) / 2;
        canvas_.label({{last.x + gap, last.y},
                       {first.x - gap, first.y},
                       {last.x, last.y + 13},
                       {last.x, last.y - 13},
                       {first.x, first.y + 13},
                       {first.x, first.y - 13},
                       {last.x + gap + 12, last.y}},
                      number, ink);
    }

    void draw_overlay(const RooflineOverlay& overlay, Colour colour) {
        const double rate = overlay.flops / overlay.seconds;
        for (const auto& level : overlay.levels)
            canvas_.line(at(overlay.flops / level.bytes, rate), at(overlay.flops / overlay.levels.front().bytes, rate),
                         faint, 1);
        for (std::size_t i = overlay.levels.size(); i-- > 0;) {
            const double intensity = overlay.flops / overlay.levels[i].bytes;
            canvas_.mark(at(intensity, rate), i == 0 ? Mark::diamond : Mark::ring, colour, i == 0 ? 5.5 : 3,
                         tip(overlay.name, overlay.levels[i].name, intensity, rate));
        }
    }

    /// Returns the height of the whole.
    double draw_legend() {
        constexpr double column = (LogCanvas::right - LogCanvas::left) / 2;
        CanvasPoint next{LogCanvas::left, LogCanvas::bottom + 60};
        for (std::size_t level = 0; level < memory_roofs.size(); ++level) {
            const double x = next.x + 52 * static_cast<double>(level);
            canvas_.mark({x + 7, next.y}, level_marks.at(level), level_colours.at(level), 4.5);
            canvas_.text({x + 20, next.y}, roof_labels.of(memory_roofs.at(level)), ink);
        }
        if (!roofline_.device.empty())
            canvas_.text({next.x + 180, next.y}, cut_to_width("measured on " + roofline_.device, 2 * column - 180),
                         muted);
        for (std::size_t i = 0; i < roofline_.overlays.size(); ++i) {
            next.y += legend_pitch;
            canvas_.mark({next.x + 7, next.y}, Mark::diamond, overlay_colour(i), 4.5);
            canvas_.text(
                {next.x + 20, next.y},
                cut_to_width(roofline_.overlays[i].name, column + 40) + ", modelled (hollow: its inner levels)", ink);
        }
        const std::size_t count = std::min(rows_.size(), most_numbered);
        const std::size_t lines = (count + 1) / 2;
        for (std::size_t i = 0; i < count; ++i) {
            const CanvasPoint place{next.x + (i < lines ? 0 : column),
                                    next.y + 4 + legend_pitch * static_cast<double>(i % lines + 1)};
            canvas_.text({place.x + 12, place.y}, std::to_string(rows_[i].number), muted, "end");
            canvas_.text({place.x + 20, place.y},
                         cut_to_width(rows_[i].kernel->name, (count == 1 ? 2 : 1) * column - 26), ink);
        }
        return next.y + legend_pitch * static_cast<double>(lines + 1);
    }

    struct Label {
        std::vector<CanvasPoint> places{};
        std::string words{};
        Colour colour{};
        double degrees = 0;
    };

    const Roofline& roofline_;
    bool themed_;
    std::vector<PlottedKernel> rows_;
    LogCanvas canvas_;
    std::vector<Label> labels_;
};

}  // namespace

std::string roofline_svg(const Roofline& roofline, bool themed) { return Chart(roofline, themed).draw(); }

}  // namespace tilebound::report
