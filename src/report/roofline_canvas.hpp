// An SVG drawing with two logarithmic axes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tilebound::report {

/// A colour of html/colours.css.
struct Colour {
    const char* name = "";
    const char* light = "";
};

inline constexpr Colour ink{"ink", "#1b1f24"};
inline constexpr Colour muted{"muted", "#59626d"};
inline constexpr Colour faint{"faint", "#cdd2d8"};
inline constexpr Colour paper{"card", "#ffffff"};

enum class Mark : std::uint8_t { circle, square, triangle, diamond, ring };

struct CanvasPoint {
    double x = 0;
    double y = 0;
};

/// Whole decades, by their exponents.
struct Decades {
    int low = 0;
    int high = 0;

    [[nodiscard]] static Decades around(const std::vector<double>& values);
};

class LogCanvas {
public:
    static constexpr double width = 720;
    static constexpr double left = 80;
    static constexpr double right = 706;
    static constexpr double top = 14;
    static constexpr double bottom = 414;

    LogCanvas(Decades x, Decades y, bool themed) : x_(x), y_(y), themed_(themed) {}

    /// From values to the drawing's own coordinates, which all else takes.
    [[nodiscard]] CanvasPoint at(double x, double y) const;
    [[nodiscard]] CanvasPoint least() const;
    [[nodiscard]] CanvasPoint greatest() const;

    void axes(std::string_view x_title, std::string_view y_title);
    void line(CanvasPoint from, CanvasPoint to, Colour colour, double thickness, bool dashed = false);
    /// Each line of `tip` is one of the tooltip.
    void mark(CanvasPoint where, Mark shape, Colour colour, double radius, const std::vector<std::string>& tip = {});
    /// `where` is on the middle of the line.
    void text(CanvasPoint where, std::string_view words, Colour colour, std::string_view anchor = "start",
              double degrees = 0);
    /// Centred on the first of the places that is free of marks and other labels, or else on the first.
    void label(const std::vector<CanvasPoint>& places, std::string_view words, Colour colour, double degrees = 0);
    void reserve(CanvasPoint where, double radius = 5.5) { taken_.emplace_back(where, radius); }

    /// A line of text above the chart, under any earlier ones.
    void heading(std::string_view words, Colour colour);

    /// On the wide side, since no font is at hand to measure and a viewer may substitute another.
    [[nodiscard]] static double text_width(std::string_view words);
    /// `height` leaves out the headings.
    [[nodiscard]] std::string finish(std::string_view title, double height) const;

private:
    [[nodiscard]] std::string paint(Colour colour) const;

    Decades x_;
    Decades y_;
    bool themed_;
    std::string body_;
    double above_ = 0;  ///< The height of the headings.
    std::string headings_;
    std::vector<std::pair<CanvasPoint, double>> taken_;
};

}  // namespace tilebound::report
