#include "harness/report/charts/pgfplots_picture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/report/latex_text.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

constexpr std::array<std::string_view, marker_paths.size()> markers = {
    "mark=*", "mark=diamond*, mark size=2.6pt", "mark=square*, mark size=1.8pt",
    "mark=triangle*, mark size=2.6pt",
    "mark=triangle*, mark size=2.6pt, every mark/.append style={rotate=180}"};

std::string name_of(Colour colour) { return fmt::format("podium{}", static_cast<int>(colour)); }

std::string label(std::string_view text, std::size_t characters = 60) {
  return '{' + latex_text(shortened(text, characters)) + '}';
}

std::string axis_keys(char letter, const Axis& axis, const std::vector<Tick>& ticks) {
  std::vector<std::string> values;
  std::vector<std::string> labels;
  for (const Tick& tick : ticks) {
    values.push_back(fmt::format("{:.9g}", tick.value));
    labels.push_back(label(tick.label));
  }
  return fmt::format(
      "  {0}mode={1}, {0}min={2:.9g}, {0}max={3:.9g}, {0}label={4},\n  {0}tick={{{5}}}, "
      "{0}ticklabels={{{6}}},\n",
      letter, axis.logarithmic ? "log" : "normal", axis.low, axis.high, label(axis.title),
      fmt::join(values, ","), fmt::join(labels, ","));
}

std::string add_plot(std::string_view style, const Axis& x, const Axis& y,
                     std::span<const Plot::Point> points, std::string_view trailer = "") {
  std::string out = fmt::format("\\addplot[{}, forget plot] coordinates {{", style);
  for (const Plot::Point& point : points)
    out += fmt::format("({:.6g},{:.6g}) ", x.clamped(point.x), y.clamped(point.y));
  return fmt::format("{}}}{};\n", out, trailer);
}

std::string add_key(std::string_view style, std::string_view text) {
  return fmt::format("\\addlegendimage{{{}}}\\addlegendentry{}\n", style, label(text));
}

std::string style_of(const Mark& mark) {
  constexpr std::array<std::string_view, 7> styles = {
      "line width=8pt",
      "line width=8pt, dash pattern=on 4pt off 0.8pt",
      "line width=1.5pt",
      "black, mark=|",
      "only marks, mark=*",
      "only marks, mark=*, mark size=1.5pt, opacity=0.5",
      "black, only marks, mark=diamond*, mark size=2.6pt, mark options={fill=white}"};
  return fmt::format("{}, {}", name_of(mark.colour), styles.at(static_cast<std::size_t>(mark.shape)));
}

/// The keys of the axis environment, and its body.
std::pair<std::string, std::string> paint(const RowChart& chart) {
  Axis y{.low = -0.6, .high = static_cast<double>(chart.rows.size()) - 0.4};
  std::string body;
  if (chart.origin)
    body += add_plot("gray", chart.axis, y, {{{*chart.origin, y.low}, {*chart.origin, y.high}}});
  for (const auto& row : chart.rows) {
    const auto position = static_cast<double>(y.ticks.size());
    y.ticks.push_back({position, shortened(row.name, 30)});
    for (const Mark& mark : row.marks) {
      std::vector<Plot::Point> points;
      points.reserve(mark.at.size());
      for (const double value : mark.at) points.push_back({value, position});
      body += add_plot(style_of(mark), chart.axis, y, points);
    }
    body +=
        fmt::format("\\node[right, font=\\footnotesize] at (axis cs:{:.9g},{}) {{\\makebox[4em][r]{} {}}};\n",
                    chart.axis.high, position, label(row.value), label(row.aside, 22));
  }
  for (const auto& [mark, text] : chart.legend) body += add_key(style_of(mark), text);
  return {axis_keys('x', chart.axis, chart.axis.spaced_ticks(38)) + axis_keys('y', y, y.ticks) +
              "  width=0.42\\linewidth, y=14pt, y dir=reverse, xmajorgrids, y axis line style={draw=none},\n"
              "  ytick style={draw=none}, legend columns=2,\n"
              "  legend style={at={(0.5,0)}, anchor=north, yshift=-18pt, /tikz/column sep=4pt},\n",
          body};
}

std::pair<std::string, std::string> paint(const Plot& plot) {
  std::string body;
  for (const Plot::Guide& guide : plot.guides) {
    body += add_plot(plot.joined ? "black, densely dotted" : "black", plot.x, plot.y, guide.points,
                     " node[above left, inner sep=2pt, font=\\footnotesize] " + label(guide.name));
  }
  std::string lines;
  for (const Plot::Series& series : plot.series) {
    const std::string colour = name_of(series.colour);
    const std::string style =
        fmt::format("{}, {}, {}, mark options={{solid, thin, fill={}}}, {}", colour,
                    series.minor ? "thin" : "thick", series.emulated ? "dashed" : "solid",
                    series.emulated ? "white" : colour, markers.at(series.marker)) +
        (plot.joined ? "" : ", only marks");
    lines.insert(0, add_plot(style, plot.x, plot.y, series.points));
    body += add_key(style, shortened(series.name, 22));
  }
  return {axis_keys('x', plot.x, plot.x.spaced_ticks(52)) + axis_keys('y', plot.y, plot.y.ticks) +
              "  width=0.58\\linewidth, height=0.33\\linewidth, grid=major, legend pos=outer north east,\n",
          body + lines};
}

}  // namespace

std::string pgfplots_picture(const Chart& chart) {
  std::string out = "\\begin{tikzpicture}\n";
  for (std::size_t i = 0; i < colour_codes.size(); ++i)
    out += fmt::format("\\definecolor{{{}}}{{HTML}}{{{}}}\n", name_of(static_cast<Colour>(i)),
                       colour_codes.at(i));
  const auto [keys, body] = std::visit([](const auto& drawn) { return paint(drawn); }, chart.body);
  return out + fmt::format(R"(\begin{{axis}}[
  scale only axis, clip=false, axis lines*=left, scaled ticks=false, xminorticks=false, yminorticks=false,
  xlabel near ticks, ylabel near ticks, font=\footnotesize, grid style={{black!12}},
  legend cell align=left, legend style={{draw=none, fill=none}},
{}]
{}\end{{axis}}
\end{{tikzpicture}}
)",
                           keys, body);
}

}  // namespace podium
