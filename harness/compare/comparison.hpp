// What changed between the two sides of each pair, and whether that should fail a build.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/compare/matching.hpp"

namespace podium::regression {

enum class Change : std::uint8_t {
  faster,
  slower,
  same,
  inconclusive,
  broken,  ///< Passed before, and does not now.
  fixed,
  not_timed,
  only_old,
  only_new,
};

struct ComparedPair {
  Pair records;
  Change change = Change::not_timed;
  std::optional<Estimate> ratio;  ///< The new time over the old: above 1 is slower.
  std::optional<double> p_value;  ///< Corrected for the number of pairs tested.
  bool over_limit = false;        ///< Surely slower by more than the limit.
};

/// Whether the two sides were timed in the same rounds, so that the machine treated them alike.
enum class Sides : std::uint8_t { separate_runs, interleaved };

struct Comparison {
  double limit_percent = 0;
  std::optional<double> cpu_drift;  ///< See estimate_drift(). The ratios' errors include it.
  std::optional<double> gpu_drift;
  std::vector<ComparedPair> pairs;
  std::optional<Estimate> geometric_mean;  ///< Of the ratios that exist.
};

/// `limit_percent` is the slowdown that is tolerated, and so the widest change that may be called the same.
Comparison compare(std::span<const Pair> pairs, double limit_percent, Sides sides = Sides::separate_runs);

/// Why a build should fail. Empty only if something was measured, nothing is lost and nothing is too slow.
std::vector<std::string> objections(const Comparison& comparison);

}  // namespace podium::regression
