// Decides on the device how many moduli reach f64's accuracy for an input, if any do.
//
// A line is scaled to a 2-norm N and rounded to integers. That costs a product about 0.4·N, and at most
// √k·N, whatever its terms are; but f64 promises an error relative to Σ|a||b|. Let a line's *angle* be that
// between its magnitudes and (1, …, 1). Then Σ|a||b| >= N²·cos(angle of a + angle of b), and the guard
// demands that N times this cosine is 2^52 for the widest angles of A and of B. Uniform lines have 30°, and
// Gaussian ones 37°; sparse, triangular and heavy-tailed lines, and those graded along k, have more than 45°.
#pragma once

#include "kernels/gemm/ozaki/moduli.hpp"
#include "kernels/gemm/ozaki/settings.hpp"

namespace podium {

/// The two numbers of moduli among which the guard chooses.
struct Levels {
  int moduli;  ///< At level 0. Level 1 has one more.
  double norm_limits[2];
  float widest_angles[2];  ///< The most that the angles of A and B may add up to, in radians.
};

template <class T>
Levels make_levels(const OzakiSettings& settings) {
  Levels levels{.moduli = usual_moduli<T> - settings.missing_moduli};
  for (int level = 0; level < 2; ++level) {
    levels.norm_limits[level] = norm_limit<T>(levels.moduli + level);
    const double least_cosine = 0x1p52 / levels.norm_limits[level];
    if (!settings.guarded) {
      levels.widest_angles[level] = INFINITY;
    } else if (least_cosine >= 1 || (level == 0 && settings.most_accurate)) {
      levels.widest_angles[level] = -1;  // No input is taken.
    } else {
      levels.widest_angles[level] = static_cast<float>(std::acos(least_cosine));
    }
  }
  return levels;
}

struct OzakiGuard {
  static constexpr int no_level = -1;
  /// Stands for the angle of a line with Inf, NaN or an extreme scale.
  static constexpr float hopeless = 2;

  float widest_angles[2];  ///< Of A's lines, and of B's.
  int rejected;            ///< For the kernel that is the fallback.

  [[nodiscard]] PODIUM_HD int level(const Levels& levels) const {
    const float angle = widest_angles[0] + widest_angles[1];
    if (angle <= levels.widest_angles[0]) return 0;
    return angle <= levels.widest_angles[1] ? 1 : no_level;
  }
};

/// The largest power of two that keeps a line's norm within the limit.
PODIUM_HD double scale_of(double inverse_norm, double limit) {
  return same_bits<double>(same_bits<std::uint64_t>(inverse_norm * limit) & 0x7ff0000000000000ULL);
}

/// One over `scale_of`.
PODIUM_HD double unscale_of(double inverse_norm, double limit) {
  return same_bits<double>(0x7fe0000000000000ULL - same_bits<std::uint64_t>(scale_of(inverse_norm, limit)));
}

}  // namespace podium
