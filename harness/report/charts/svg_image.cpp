#include "harness/report/charts/svg_image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/base/unicode.hpp"
#include "harness/report/markup.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

constexpr double width = 840;
constexpr double margin = 20;
constexpr double character_width = 7.6;  // A generous average for the 13-pixel text.
constexpr double line_height = 17;
constexpr std::size_t line_characters = 122;

constexpr std::string_view paper = "#ffffff";
constexpr std::string_view ink = "#1c2128";
constexpr std::string_view muted = "#59636e";
constexpr std::string_view grid = "#e2e6ea";
constexpr std::string_view amber = "#8a4b00";

struct Pixel {
  double x = 0;
  double y = 0;
};

struct Type {
  std::string_view fill = ink;
  int size = 13;
  std::string_view anchor = "start";
  std::string_view weight = "normal";
};

constexpr Type small(std::string_view anchor = "start") {
  return {.fill = muted, .size = 12, .anchor = anchor};
}

std::string code_of(Colour colour) {
  return fmt::format("#{}", colour_codes.at(static_cast<std::size_t>(colour)));
}

double width_of(std::string_view text) { return character_width * static_cast<double>(display_width(text)); }

/// Paints from the top down.
class Painter {
 public:
  std::string body;
  double top = 28;  ///< Of what is still free.

  void text(Pixel at, std::string_view content, const Type& type = {}) {
    if (content.empty()) return;
    body += fmt::format(
        R"(<text x="{:.1f}" y="{:.1f}" fill="{}" font-size="{}" text-anchor="{}" font-weight="{}">{}</text>)"
        "\n",
        at.x, at.y + 4.5, type.fill, type.size, type.anchor, type.weight, markup_text(content));
  }

  /// Up to three lines, broken at spaces.
  void paragraph(const std::string& content, const Type& type) {
    const std::string all = printable(content);
    std::string_view rest = all;
    for (int lines = 1; !rest.empty(); ++lines) {
      const bool last = lines == 3 || display_width(rest) <= line_characters;
      const std::size_t end = std::min(last ? rest.size() : rest.rfind(' ', line_characters), rest.size());
      text({margin, top}, shortened(rest.substr(0, end), line_characters), type);
      rest.remove_prefix(std::min(end + 1, rest.size()));
      top += line_height;
    }
  }

  void operator()(const RowChart& chart) {
    constexpr double row_height = 28;
    double names = 0;
    bool rates = false;
    for (const auto& row : chart.rows) {
      names = std::max(names, width_of(shortened(row.name, 34)));
      rates = rates || !row.rate.empty();
    }
    const double left = margin + 10 + names;
    const double right = width - (rates ? 334 : 234);
    const double bottom = top + (row_height * static_cast<double>(chart.rows.size()));
    const auto place = [&](double value) { return std::lerp(left, right, chart.axis.share(value)); };
    for (const Tick& tick : chart.axis.spaced_ticks((right - left) / character_width)) {
      line({{place(tick.value), top}, {place(tick.value), bottom}}, grid);
      text({place(tick.value), bottom + 12}, tick.label, small("middle"));
    }
    if (chart.origin) line({{place(*chart.origin), top}, {place(*chart.origin), bottom}}, muted);
    for (const auto& row : chart.rows) {
      const double y = top + (row_height / 2);
      text({left - 10, y}, shortened(row.name, 34), {.anchor = "end"});
      for (Mark mark : row.marks) {
        std::ranges::transform(mark.at, mark.at.begin(), place);
        paint(mark, y);
      }
      text({right + 80, y}, row.value, {.anchor = "end", .weight = "bold"});
      text({right + 86, y}, shortened(row.aside, 22), small());
      text({width - margin, y}, row.rate, {.anchor = "end"});
      top += row_height;
    }
    top += 40;
    if (!chart.legend.empty()) legend(chart.legend);
  }

  void operator()(const Plot& plot) {
    constexpr double left = 76;
    constexpr double right = width - 210;
    text({margin, top + 4}, plot.y.title, small());
    top += 26;
    const double bottom = top + 280;
    const auto place = [&](const Plot::Point& point) {
      return Pixel{std::lerp(left, right, plot.x.share(point.x)),
                   std::lerp(bottom, top, plot.y.share(point.y))};
    };
    const auto place_all = [&](const std::vector<Plot::Point>& points) {
      std::vector<Pixel> pixels(points.size());
      std::ranges::transform(points, pixels.begin(), place);
      return pixels;
    };
    for (const Tick& tick : plot.y.ticks) {
      const double y = place({.y = tick.value}).y;
      line({{left, y}, {right, y}}, grid);
      text({left - 8, y}, tick.label, small("end"));
    }
    for (const Tick& tick : plot.x.spaced_ticks((right - left) / character_width)) {
      const double x = place({.x = tick.value}).x;
      line({{x, top}, {x, bottom + 4}}, grid);
      text({x, bottom + 15}, tick.label, small("middle"));
    }
    line({{left, bottom}, {right, bottom}}, muted);
    text({(left + right) / 2, bottom + 34}, plot.x.title, small("middle"));
    for (const Plot::Guide& guide : plot.guides) {
      line(place_all(guide.points), ink, 1.2, plot.joined ? "2 3" : "none");
      const Pixel end = place(guide.points.back());
      text({end.x - 4, end.y - 10}, shortened(guide.name, 40), {.size = 12, .anchor = "end"});
    }

    std::vector<double> label_ys;
    label_ys.reserve(plot.series.size());
    for (const Plot::Series& series : plot.series) label_ys.push_back(place(series.points.back()).y);
    spread_out(label_ys, top, bottom);
    for (std::size_t i = plot.series.size(); i-- > 0;) {
      const Plot::Series& series = plot.series[i];
      const std::string colour = code_of(series.colour);
      std::vector<Pixel> pixels = place_all(series.points);
      if (plot.joined) line(pixels, colour, series.minor ? 1.2 : 2.2, series.emulated ? "6 4" : "none");
      pixels.push_back({right + 18, label_ys[i]});
      for (const Pixel& pixel : pixels)
        marker(pixel, series.marker, series.emulated ? paper : colour, colour);
      text({right + 30, label_ys[i]}, shortened(series.name, 22), {.fill = series.minor ? muted : ink});
    }
    top = bottom + 58;
  }

 private:
  /// Moves labels just so far that none covers another.
  static void spread_out(std::vector<double>& ys, double least, double most) {
    std::vector<std::size_t> order(ys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return ys[i]; });
    for (const std::size_t i : order) least = (ys[i] = std::max(ys[i], least)) + line_height;
    std::ranges::reverse(order);
    for (const std::size_t i : order) most = (ys[i] = std::min(ys[i], most)) - line_height;
  }

  void line(const std::vector<Pixel>& pixels, std::string_view stroke, double thickness = 1,
            std::string_view dashes = "none") {
    body += "<polyline points=\"";
    for (const Pixel& pixel : pixels) body += fmt::format("{:.1f},{:.1f} ", pixel.x, pixel.y);
    body += fmt::format("\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" stroke-dasharray=\"{}\"/>\n",
                        stroke, thickness, dashes);
  }

  void marker(Pixel at, std::size_t shape, std::string_view fill, std::string_view stroke,
              double opacity = 1) {
    body += fmt::format(
        "<path d=\"M{:.1f} {:.1f}{}\" fill=\"{}\" stroke=\"{}\" stroke-width=\"1.3\" opacity=\"{}\"/>\n",
        at.x, at.y, marker_paths.at(shape), fill, stroke, opacity);
  }

  /// The mark's values are pixels by now.
  void paint(const Mark& mark, double y, double bar_height = 18) {
    using enum Mark::Shape;
    const std::string colour = code_of(mark.colour);
    const double from = mark.at.front();
    const double to = mark.at.back();
    if (mark.shape == whisker) {
      line({{from, y - 4}, {from, y + 4}, {from, y}, {to, y}, {to, y - 4}, {to, y + 4}}, ink, 1.3);
    } else if (mark.shape == diamond) {
      marker({from, y}, 1, paper, ink);
    } else if (mark.shape == dot || mark.shape == speck) {
      for (const double x : mark.at) marker({x, y}, 0, colour, "none", mark.shape == speck ? 0.5 : 1);
    } else {
      line({{to, y}, {from, y}}, colour, mark.shape == link ? 3 : bar_height,
           mark.shape == hatched_bar ? "7 1.5" : "none");
    }
  }

  void legend(std::span<const RowChart::Key> keys) {
    double x = margin;
    for (auto [mark, label] : keys) {
      const double needed = 34 + (0.85 * width_of(label));
      if (x + needed > width) {
        x = margin;
        top += line_height;
      }
      mark.at = mark.shape < Mark::Shape::dot ? std::vector{x, x + 13} : std::vector{x + 6};
      paint(mark, top, 12);
      text({x + 18, top}, label, small());
      x += needed;
    }
    top += 22;
  }
};

/// Browsers repaint the paper and what is written on it. Other renderers skip the rule.
std::string dark_theme() {
  std::string rules;
  for (const auto& [light, dark] : {std::pair(paper, "#0d1117"),
                                    {ink, "#e6edf3"},
                                    {muted, "#9da7b1"},
                                    {grid, "#2a313a"},
                                    {amber, "#f2c069"}}) {
    rules +=
        fmt::format("[fill=\"{0}\"] {{ fill: {1}; }} [stroke=\"{0}\"] {{ stroke: {1}; }}\n", light, dark);
  }
  return fmt::format("<style>@media screen and (prefers-color-scheme: dark) {{\n{}}}</style>\n", rules);
}

}  // namespace

std::string svg_image(const Chart& chart, Theme theme) {
  const std::string title = printable(chart.title + ": " + chart.scope);
  Painter painter;
  const bool fits = display_width(title) <= 84;
  painter.text({margin, painter.top}, shortened(fits ? title : chart.title, 84),
               {.size = 16, .weight = "bold"});
  painter.top += 22;
  painter.paragraph(fits ? chart.caption : chart.scope + ". " + chart.caption, small());
  painter.top += 6;
  std::visit(painter, chart.body);
  for (const std::string& warning : abridged(chart.warnings, 4))
    painter.paragraph("† " + warning, {.fill = amber, .size = 12});
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" font-family="Helvetica, Arial, sans-serif">
<title>{2}</title>
{3}<rect width="{0}" height="{1}" fill="{4}"/>
{5}</svg>
)",
      width, painter.top, markup_text(title), theme == Theme::readers ? dark_theme() : "", paper,
      painter.body);
}

}  // namespace podium
