// One row of a comparison while it is being measured.
#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "harness/measure/rig.hpp"

namespace podium {

struct Entrant {
  const Variant* variant = nullptr;
  std::string name;      ///< The variant's name, with "#2" for a second entry.
  double slowest_s = 0;  ///< It is left out if one call would take longer than this.
  Finding finding;       ///< Unless this is a pass, it is not run, and its record says so.
};

struct Rival {
  explicit Rival(const Entrant& entrant)
      : variant(entrant.variant), name(entrant.name), finding(entrant.finding) {}

  [[nodiscard]] Entry entry() const { return {variant, routines.front()}; }
  [[nodiscard]] bool alive() const { return finding.verdict == Verdict::passed; }

  /// Keeps the first failure, or the largest error so far.
  void note(const Finding& found) {
    if (!alive()) return;
    const std::optional<double> true_error = std::max(finding.true_error, found.true_error);
    if (found.verdict != Verdict::passed || !finding.error || found.error > finding.error) finding = found;
    finding.true_error = true_error;
  }

  const Variant* variant;
  std::string name;
  std::deque<std::size_t> routines{0};  ///< Those still in the running, the fastest first.
  std::optional<std::size_t> gated;     ///< The routine that has passed the gates at this size.
  double call_s = 0;                    ///< Roughly how long one call takes.
  Finding finding;
  std::string checked_by;
  Route route;
  std::uint64_t workspace_bytes = 0;
  std::vector<double> samples_s;
  std::vector<Witness> witnesses;  ///< Of a submission's samples.
  std::vector<std::string> warnings;
  std::optional<int> heat;
  std::optional<double> anchor_s;
  std::vector<CardReading> readings;
  double spent_s = 0;  ///< Wall-clock time of its turns.
};

}  // namespace podium
