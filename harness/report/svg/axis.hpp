// Maps values to pixels, and picks round values to label.
#pragma once

#include <string>
#include <vector>

namespace podium::svg {

struct Tick {
  double value = 0;
  std::string label;
};

struct Axis {
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  std::vector<Tick> ticks;

  /// From a round value that is at most `least` to one that is at least `most`.
  static Axis linear(double least, double most);

  /// From a little under `least` to a little over `most`, both positive.
  static Axis log(double least, double most);

  /// Where `value` lies between the pixels of the axis's two ends. It never lies outside them.
  [[nodiscard]] double pixel(double value, double low_pixel, double high_pixel) const;
};

}  // namespace podium::svg
