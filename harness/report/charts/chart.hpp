// A chart with everything decided but its medium. The page, SVG and pgfplots each paint it as it is.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "harness/report/charts/axis.hpp"
#include "harness/report/table.hpp"

namespace podium {

enum class Colour : std::uint8_t { blue, orange, green, red, pink, sky, grey };

/// For paper, and for any background. Blue, grey and orange, which tell kinds of bar apart, differ in
/// lightness too.
inline constexpr std::array<std::string_view, 7> colour_codes = {"1f6bb0", "f0b030", "009e73", "d55e00",
                                                                 "cc79a7", "56b4e9", "959da6"};

/// Relative SVG paths of a circle, a diamond, a square and two triangles.
inline constexpr std::array<std::string_view, 5> marker_paths = {
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m0-5.5 5.5 5.5-5.5 5.5-5.5-5.5z", "m-3.7-3.7h7.4v7.4h-7.4z",
    "m0-5 5 9h-10z", "m0 5 5-9h-10z"};

struct Mark {
  /// The first four reach from one value to another, and the rest stand at each of their values.
  enum class Shape : std::uint8_t { bar, hatched_bar, link, whisker, dot, speck, diamond };

  Shape shape = Shape::bar;
  Colour colour = Colour::grey;
  std::vector<double> at;
  std::string tip;
};

/// A row for each rival, over one axis.
struct RowChart {
  struct Row {
    std::string name;
    std::vector<Mark> marks;
    std::string value;
    std::string aside;
    std::string rate;    ///< For a chart that stands without its table.
    int importance = 0;  ///< Decides which rows stay, where not all fit.
  };

  struct Key {
    Mark mark;
    std::string text;
  };

  Axis axis;
  std::optional<double> origin;
  std::vector<Row> rows;
  std::vector<Key> legend;
};

/// Points on two axes.
struct Plot {
  struct Point {
    double x = 0;
    double y = 0;
    std::string tip;
  };

  struct Series {
    std::string name;
    Colour colour = Colour::grey;
    std::size_t marker = 0;
    bool emulated = false;  ///< Hollow and dashed.
    bool minor = false;     ///< Thin: a built-in variant among submissions.
    std::vector<Point> points;
  };

  /// A line to hold the points against, named at its end.
  struct Guide {
    std::string name;
    std::vector<Point> points;
  };

  Axis x;
  Axis y;
  bool joined = false;
  std::vector<Series> series;  ///< The most important first.
  std::vector<Guide> guides;
};

struct Chart {
  std::string title;
  std::string scope;  ///< The cases shown, which a page has in its heading.
  std::string caption;
  std::vector<std::string> warnings;
  std::variant<RowChart, Plot> body;
  CaptionedTable figures;  ///< For a page to show beneath it.
};

}  // namespace podium
