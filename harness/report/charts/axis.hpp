// The range of a chart's axis, and round values to label.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace podium {

struct Tick {
  double value = 0;
  std::string label;
};

/// To four significant digits at most.
std::string plain_label(double value);

/// "20 ms".
std::string seconds_label(double seconds);

/// "20×".
std::string ratio_label(double ratio);

struct Axis {
  using Label = std::string (*)(double);

  std::string title;
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  std::vector<Tick> ticks;

  /// From a round value that is at most `least` to one that is at least `most`.
  static Axis linear(std::string title, double least, double most, Label label = plain_label);

  /// From a little under the least of `values` to a little over the most.
  static Axis log(std::string title, std::span<const double> values, Label label = plain_label);

  /// The nearest value on the axis, whatever a results file holds.
  [[nodiscard]] double clamped(double value) const;

  /// Where the value lies, from 0 to 1.
  [[nodiscard]] double share(double value) const;

  /// The ticks without those whose label would run into the one before, on an axis `characters` long.
  [[nodiscard]] std::vector<Tick> spaced_ticks(double characters) const;
};

}  // namespace podium
