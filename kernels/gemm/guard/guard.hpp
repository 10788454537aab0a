// Decides on the device whether an emulated product reaches its type's accuracy for an input.
//
// Both emulations scale each line, and then in effect round its entries to integers. That errs relative to
// the lines' sizes, and native arithmetic relative to Σ|a||b|. So each line gets a *score*, and if the worst
// scores of A and B are low enough, all elements are safe. If not, a *survey* bounds every element's Σ|a||b|
// from below. Where only a few are in doubt, those are *repaired* after the product; else a native kernel
// does it all.
#pragma once

#include <array>
#include <string>

#include "harness/core/scalar.hpp"

namespace podium {

/// An emulation may come in *levels*, of which the higher are slower and more accurate.
inline constexpr int most_levels = 3;
inline constexpr int no_level = -1;

struct GuardRules {
  int first_level = 0;
  int last_level = 0;
  /// What the worst scores of A and B may add up to.
  std::array<Index, most_levels> most_scores{};
  /// A survey demands so many times what an element's two LineWeights give.
  std::array<float, most_levels> needs{};
  /// A line is scaled by the largest power of two that keeps its norm within this.
  std::array<double, most_levels> norm_limits{};
};

/// It starts as zeros.
struct Guard {
  /// The score of a line with Inf, NaN or an extreme scale.
  static constexpr unsigned hopeless = 0xffffffffU;
  /// Bits of `findings`. A part is *strong* if in some line it is not tiny beside the other part.
  static constexpr unsigned inexact = 1;
  static constexpr unsigned has_real = 2;
  static constexpr unsigned has_imaginary = 4;
  static constexpr unsigned strong_real = 8;
  static constexpr unsigned strong_imaginary = 16;

  std::array<unsigned, 2> worst_scores;  ///< Of A's lines, and of B's.
  std::array<unsigned, 2> findings;
  int surveyed;
  unsigned most_repairs;
  /// The elements whose highest unsafe level is this one. Counting stops soon after `most_repairs`.
  std::array<unsigned, most_levels> doubts;
  unsigned repaired;
  // For the kernels that follow the decision.
  int planes;
  int accepted;
  int rejected;

  [[nodiscard]] PODIUM_HD int level(const GuardRules& rules) const {
    if (surveyed == 0) return level_by_scores(rules);
    // A level costs about as much as a quarter of the most repairs.
    int found = no_level;
    for (int level = rules.last_level; level >= rules.first_level; --level) {
      if (doubted(level) <= (level == rules.last_level ? most_repairs : most_repairs / 4)) found = level;
    }
    return found;
  }

  [[nodiscard]] PODIUM_HD bool wants_survey(const GuardRules& rules) const {
    return level_by_scores(rules) == no_level && !has_tiny_part() && worst_scores[0] != hopeless &&
           worst_scores[1] != hopeless;
  }

  [[nodiscard]] PODIUM_HD Index doubted(int level) const {
    Index count = 0;
    for (int higher = 0; higher < most_levels; ++higher) count += higher >= level ? doubts[higher] : 0;
    return count;
  }

  /// `level`, for a kernel of which one thread records the answer.
  PODIUM_HD int decide(const GuardRules& rules, bool records) {
    const int taken = level(rules);
    if (records) (taken == no_level ? rejected : accepted) = 1;
    return taken;
  }

  /// For a Route's name.
  [[nodiscard]] std::string describe() const {
    return surveyed == 0 ? "" : ", surveyed, " + std::to_string(repaired) + " elements repaired";
  }

 private:
  /// As in a complex-step derivative. A scale for both parts would lose it.
  [[nodiscard]] PODIUM_HD bool has_tiny_part() const {
    const auto lacks = [](unsigned found) {
      return (found & ~(found >> 2U) & (has_real | has_imaginary)) != 0;
    };
    return lacks(findings[0]) || lacks(findings[1]);
  }

  [[nodiscard]] PODIUM_HD int level_by_scores(const GuardRules& rules) const {
    if (has_tiny_part()) return no_level;
    if (((findings[0] | findings[1]) & inexact) == 0) return rules.first_level;
    for (int level = rules.first_level; level <= rules.last_level; ++level) {
      if (Index{worst_scores[0]} + worst_scores[1] <= rules.most_scores[level]) return level;
    }
    return no_level;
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
