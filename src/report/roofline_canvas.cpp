#include "report/roofline_canvas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "report/figures.hpp"

namespace tilebound::report {
namespace {

constexpr Colour grid{"grid", "#e9ecef"};
constexpr double half_line = 5.5;
constexpr double heading_pitch = 18;

double letter_width(char letter) {
    const auto is_among = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    const auto byte = static_cast<unsigned char>(letter);
    // In UTF-8 the first byte stands for the whole character, which may be as wide as it is tall.
    if (byte >= 0x80) return byte >= 0xC0 ? 12.2 : 0;
    if (is_among("MW@%m")) return 12.2;
    if (is_among(" !'(),-./:;I[]fijlrt|")) return 5;
    return (letter >= 'A' && letter <= 'Z') || is_among("w&") ? 9.5 : 7.7;
}

std::string power_text(int exponent) {
    if (exponent < -3 || exponent > 6) return fmt::format("1e{}", exponent);
    return exponent < 0 ? fmt::format("{:g}", std::pow(10.0, exponent)) : rounded(std::pow(10.0, exponent));
}

double along(Decades decades, double value) { return (std::log10(value) - decades.low) / (decades.high - decades.low); }

std::string outline(Mark shape, double r) {
    if (shape == Mark::square) return fmt::format("m{0:.2f} {0:.2f}h{1:.2f}v{1:.2f}h-{1:.2f}", -0.9 * r, 1.8 * r);
    if (shape == Mark::triangle)
        return fmt::format("m0 {:.2f}l{:.2f} {:.2f}h{:.2f}", -1.3 * r, 1.2 * r, 2.15 * r, -2.4 * r);
    if (shape == Mark::circle)
        return fmt::format("m-{0:.2f} 0a{0:.2f} {0:.2f} 0 1 0 {1:.2f} 0a{0:.2f} {0:.2f} 0 1 0 -{1:.2f} 0", r, 2 * r);
    return fmt::format("m0 -{0:.2f}l{0:.2f} {0:.2f}l-{0:.2f} {0:.2f}l-{0:.2f} -{0:.2f}", 1.3 * r);
}

}  // namespace

Decades Decades::around(const std::vector<double>& values) {
    if (values.empty()) return {-1, 3};
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    Decades decades{static_cast<int>(std::floor(std::log10(*least / 1.3))),
                    static_cast<int>(std::ceil(std::log10(*most * 1.3)))};
    decades.low = std::min(decades.low, decades.high - 2);
    return decades;
}

CanvasPoint LogCanvas::at(double x, double y) const {
    return {left + along(x_, x) * (right - left), bottom - along(y_, y) * (bottom - top)};
}

CanvasPoint LogCanvas::least() const { return {std::pow(10.0, x_.low), std::pow(10.0, y_.low)}; }
CanvasPoint LogCanvas::greatest() const { return {std::pow(10.0, x_.high), std::pow(10.0, y_.high)}; }

std::string LogCanvas::paint(Colour colour) const {
    return themed_ ? fmt::format("var(--{})", colour.name) : colour.light;
}

void LogCanvas::axes(std::string_view x_title, std::string_view y_title) {
    const auto each_tick = [](Decades decades, auto draw) {
        const int step = (decades.high - decades.low) / 12 + 1;
        for (int exponent = decades.low; exponent <= decades.high; exponent += step) {
            draw(std::pow(10.0, exponent), power_text(exponent));
            for (int times = 2; times < 10 && step == 1 && exponent < decades.high; ++times)
                draw(times * std::pow(10.0, exponent), std::string());
        }
    };
    each_tick(x_, [&](double value, const std::string& words) {
        const double x = at(value, 1).x;
        line({x, bottom}, {x, bottom + (words.empty() ? 2.5 : 5)}, muted, 0.7);
        if (words.empty()) return;
        line({x, top}, {x, bottom}, grid, 1);
        text({std::min(x, width - text_width(words) / 2 - 1), bottom + 15}, words, ink, "middle");
    });
    each_tick(y_, [&](double value, const std::string& words) {
        const double y = at(1, value).y;
        line({left - (words.empty() ? 2.5 : 5), y}, {left, y}, muted, 0.7);
        if (words.empty()) return;
        line({left, y}, {right, y}, grid, 1);
        text({left - 8, y}, words, ink, "end");
    });
    line({left, top}, {left, bottom}, muted, 1);
    line({left, bottom}, {right, bottom}, muted, 1);
    text({(left + right) / 2, bottom + 35}, x_title, ink, "middle");
    text({10, (top + bottom) / 2}, y_title, ink, "middle", -90);
}

void LogCanvas::line(CanvasPoint from, CanvasPoint to, Colour colour, double thickness, bool dashed) {
    body_ +=
        fmt::format(R"(<path d="M{:.2f} {:.2f}L{:.2f} {:.2f}" stroke="{}" stroke-width="{}"{}/>)"
                    "\n",
                    from.x, from.y, to.x, to.y, paint(colour), thickness, dashed ? R"( stroke-dasharray="5 3")" : "");
}

void LogCanvas::mark(CanvasPoint where, Mark shape, Colour colour, double radius, const std::vector<std::string>& tip) {
    const bool hollow = shape == Mark::ring;
    body_ += fmt::format(R"(<path d="M{:.2f} {:.2f}{}z" fill="{}" stroke="{}" stroke-width="{}">)", where.x, where.y,
                         outline(shape, radius), paint(hollow ? paper : colour), paint(hollow ? colour : paper),
                         hollow ? 1.4 : 0.7);
    for (std::size_t i = 0; i < tip.size(); ++i) body_ += (i == 0 ? "<title>" : "\n") + xml_text(tip[i]);
    body_ += tip.empty() ? "</path>\n" : "</title></path>\n";
}

void LogCanvas::text(CanvasPoint where, std::string_view words, Colour colour, std::string_view anchor,
                     double degrees) {
    body_ += fmt::format(
        R"svg(<text y="4" transform="translate({:.2f} {:.2f}) rotate({:.2f})" text-anchor="{}" fill="{}">{}</text>)svg"
        "\n",
        where.x, where.y, degrees, anchor, paint(colour), xml_text(words));
}

void LogCanvas::label(const std::vector<CanvasPoint>& places, std::string_view words, Colour colour, double degrees) {
    const double angle = degrees * std::numbers::pi / 180;
    const auto covered = [&](CanvasPoint middle) {
        std::vector<CanvasPoint> points;
        const int reach = static_cast<int>(text_width(words) / 12);
        for (int i = -reach; i <= reach; ++i)
            points.push_back({middle.x + 6 * i * std::cos(angle), middle.y + 6 * i * std::sin(angle)});
        return points;
    };
    const auto is_free = [&](CanvasPoint point) {
        return point.x > left + 5 && point.x < right && point.y < bottom - 6 && point.y > 6 &&
               std::none_of(taken_.begin(), taken_.end(), [&](const auto& other) {
                   return std::hypot(point.x - other.first.x, point.y - other.first.y) < other.second + half_line;
               });
    };
    const auto found = std::find_if(places.begin(), places.end(), [&](CanvasPoint place) {
        const std::vector<CanvasPoint> points = covered(place);
        return std::all_of(points.begin(), points.end(), is_free);
    });
    CanvasPoint place = found == places.end() ? places.front() : *found;
    // A label that is longer than its roof would leave the drawing.
    const double reach_x = std::abs(std::cos(angle)) * text_width(words) / 2 + half_line;
    const double reach_y = std::abs(std::sin(angle)) * text_width(words) / 2 + half_line;
    place = {std::max(reach_x, std::min(place.x, width - reach_x)), std::max(reach_y, place.y)};
    for (const CanvasPoint point : covered(place)) reserve(point);
    text(place, words, colour, "middle", degrees);
}

void LogCanvas::heading(std::string_view words, Colour colour) {
    above_ += heading_pitch;
    headings_ += fmt::format("<text x=\"{}\" y=\"{}\" fill=\"{}\">{}</text>\n", left, above_ - 4, paint(colour),
                             xml_text(words));
}

double LogCanvas::text_width(std::string_view words) {
    double all = 0;
    for (const char letter : words) all += letter_width(letter);
    return all;
}

std::string LogCanvas::finish(std::string_view title, double height) const {
    const std::string ground = themed_ ? ""
                                       : fmt::format(R"(<title>{}</title><rect width="100%" height="100%" fill="{}"/>)",
                                                     xml_text(title), paper.light);
    return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
                       R"(font-family="Helvetica, Arial, sans-serif" font-size="12">{2})"
                       "\n{3}<g transform=\"translate(0 {4})\">\n{5}</g></svg>\n",
                       static_cast<int>(width), static_cast<int>(height + above_), ground, headings_, above_, body_);
}

}  // namespace tilebound::report
