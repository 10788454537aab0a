// How many moduli reach the type's accuracy for an input.
//
// A line is scaled to a 2-norm N and rounded to integers. That costs a product about 0.4·N, and at most
// √k·N, whatever its terms are. Let a line's *angle* be that between its magnitudes and (1, …, 1). Then
// Σ|a||b| >= N²·cos(angle of a + angle of b), and the guard demands that N times this cosine is 1/2u for the
// widest angles of A and of B. Uniform lines have 30°, and Gaussian ones 37°; sparse, triangular and
// heavy-tailed lines, and those graded along k, have more than 45°, and need a survey.
#pragma once

#include "kernels/gemm/guard/guard.hpp"
#include "kernels/gemm/ozaki/moduli.hpp"
#include "kernels/gemm/ozaki/settings.hpp"

namespace podium {

static_assert(most_moduli < double > -usual_moduli<double> + 1 == most_levels);

/// A line's score is its angle.
inline constexpr float score_of_a_radian = 0x1p24F;

struct Levels {
  int moduli;  ///< At level 0. Each level adds one.
  GuardRules rules;
};

template <class T>
Levels make_levels(const OzakiSettings& settings) {
  Levels levels{usual_moduli<T> - settings.missing_moduli,
                {.first_level = settings.most_accurate ? 1 : 0, .last_level = most_levels - 1}};
  GuardRules& rules = levels.rules;
  for (int level = 0; level < most_levels; ++level) {
    rules.norm_limits.at(level) = norm_limit<T>(levels.moduli + level);
    const double least_cosine = 1 / (2 * unit_roundoff<T> * rules.norm_limits.at(level));
    rules.most_scores.at(level) = !settings.guarded ? INT64_MAX
                                  : least_cosine >= 1
                                      ? -1
                                      : static_cast<Index>(std::acos(least_cosine) * score_of_a_radian);
    // A survey's bounds are close, and most elements may lie near them. So it asks for more. But what only
    // the last level takes are sums that a few terms dominate, of which the bytes miss much.
    rules.needs.at(level) = static_cast<float>((level == rules.last_level ? 1.0 / 3 : 2) * least_cosine);
  }
  return levels;
}

}  // namespace podium
