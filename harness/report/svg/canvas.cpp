#include "harness/report/svg/canvas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/base/unicode.hpp"
#include "harness/report/assets.hpp"
#include "harness/report/markup.hpp"

namespace podium::svg {
namespace {

constexpr std::size_t line_characters = 125;
constexpr std::size_t most_warnings = 4;

constexpr std::array<std::string_view, 5> marker_paths = {
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m0-5.5 5.5 5.5-5.5 5.5-5.5-5.5z", "m-3.7-3.7h7.4v7.4h-7.4z",
    "m0-5 5 9h-10z", "m0 5 5-9h-10z"};

}  // namespace

std::string shortened(std::string_view text, std::size_t characters) {
  std::string line = printable(text);
  if (display_width(line) <= characters) return line;
  std::size_t end = std::min(line.size() - 1, 4 * characters);
  const auto inside_character = [&] { return (static_cast<unsigned char>(line[end]) & 0xC0U) == 0x80U; };
  while (inside_character() || display_width(line.substr(0, end)) >= characters) --end;
  return line.substr(0, end) + "…";
}

Canvas::Canvas(std::string_view title, std::string_view subtitle) : title_(title) {
  text({.x = margin, .y = 28}, shortened(title, 88), "title");
  text({.x = margin, .y = 50}, shortened(subtitle, line_characters), "muted");
}

void Canvas::text(Point at, std::string_view content, std::string_view style) {
  body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" class=\"{}\">{}</text>\n", at.x, at.y + 4.5, style,
                       markup_text(content));
}

void Canvas::line(std::span<const Point> points, std::string_view style) {
  body_ += "<polyline points=\"";
  for (const Point& point : points) body_ += fmt::format("{:.1f},{:.1f} ", point.x, point.y);
  body_ += fmt::format("\" class=\"{}\"/>\n", style);
}

void Canvas::line(Point from, Point to, std::string_view style) { line(std::array{from, to}, style); }

void Canvas::rectangle(Point corner, Point opposite, std::string_view style) {
  body_ += fmt::format("<path d=\"M{0:.1f} {1:.1f}H{2:.1f}V{3:.1f}H{0:.1f}z\" class=\"{4}\"/>\n", corner.x,
                       corner.y, opposite.x, opposite.y, style);
}

void Canvas::marker(Point at, std::size_t shape, std::string_view style) {
  body_ += fmt::format("<path d=\"M{:.1f} {:.1f}{}\" class=\"{}\"/>\n", at.x, at.y,
                       marker_paths.at(shape % marker_paths.size()), style);
}

std::string Canvas::finish(double y, std::span<const std::string> warnings) {
  for (std::size_t i = 0; i < std::min(warnings.size(), most_warnings); ++i) {
    const bool cut = i + 1 == most_warnings && warnings.size() > most_warnings;
    const std::string warning = cut ? fmt::format("and {} more warnings", warnings.size() - i) : warnings[i];
    text({.x = margin, .y = y}, shortened("† " + warning, line_characters), "warning");
    y += 18;
  }
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}" role="img">
<title>{2}</title>
<style>
{3}{4}</style>
<pattern id="hatch" width="6" height="6" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="2" height="6" class="paper"/></pattern>
<rect width="100%" height="100%" rx="8" class="paper"/>
{5}</svg>
)svg",
      width, y + 4, markup_text(title_), assets::palette_css, assets::chart_css, body_);
}

}  // namespace podium::svg
