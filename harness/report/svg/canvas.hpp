// A stand-alone SVG image that follows the reader's light or dark theme.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace podium::svg {

struct Point {
  double x = 0;
  double y = 0;
};

inline constexpr double width = 840;
inline constexpr double margin = 20;
inline constexpr double character_width = 7.2;  ///< A generous average for the 13-pixel text.

/// Cuts printable text to `characters`, with an ellipsis.
std::string shortened(std::string_view text, std::size_t characters);

/// A `style` is a list of the classes in chart.css.
class Canvas {
 public:
  Canvas(std::string_view title, std::string_view subtitle);

  void text(Point at, std::string_view content, std::string_view style = "");
  void line(std::span<const Point> points, std::string_view style);
  void line(Point from, Point to, std::string_view style);
  void rectangle(Point corner, Point opposite, std::string_view style);

  /// One of five shapes, by `shape` modulo five. Shape 0 is a circle and shape 1 a diamond.
  void marker(Point at, std::size_t shape, std::string_view style);

  /// Writes the warnings from `y` down, and returns the whole image.
  std::string finish(double y, std::span<const std::string> warnings);

 private:
  std::string title_;
  std::string body_;
};

}  // namespace podium::svg
