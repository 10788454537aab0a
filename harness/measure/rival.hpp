// A variant or a submission that is entered in a case, and all that is learnt about it there.
#pragma once

#include <algorithm>
#include <deque>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/measure/card_monitor.hpp"
#include "harness/measure/runner.hpp"

namespace podium {

/// What casts doubt on a rival's times. Each comes with a number, and becomes a warning in the record.
enum class Doubt : std::uint8_t {
  drifted_heat,    ///< How many times as long the anchor took.
  forged_clock,    ///< The time that its process reported.
  unwitnessed,     ///< The parent could not check its times.
  busy_host,       ///< The processors that other work kept busy.
  shared_card,     ///< The other processes on it.
  throttled_time,  ///< How many times the median of its other samples its median is; 0 if too few are left.
  throttled_rank,
};

constexpr std::string_view name_of(Doubt doubt) {
  return std::array{"drifted_heat", "forged_clock",   "unwitnessed",   "busy_host",
                    "shared_card",  "throttled_time", "throttled_rank"}
      .at(static_cast<std::size_t>(doubt));
}

/// What one set of rounds gives.
struct Measurements {
  std::vector<double> samples_s;
  std::vector<double> host_s;
  std::vector<Witness> witnesses;     ///< Of a submission's samples.
  std::vector<CardReading> readings;  ///< Just after each sample on the card.
  std::map<Doubt, double> doubts;
  Clock clock = Clock::wall;
  double spent_s = 0;  ///< Wall-clock time of its turns.
  std::optional<double> transfer_s;
  std::optional<int> heat;
  std::optional<double> anchor_s;
};

struct Rival {
  [[nodiscard]] bool alive() const { return finding.passed(); }
  [[nodiscard]] bool is_submission() const { return variant->submission != nullptr; }

  /// Keeps the first failure, or the largest error so far.
  void note(const Finding& found) {
    if (!alive()) return;
    const std::optional<double> true_error = std::max(finding.true_error, found.true_error);
    if (!found.passed() || !finding.error || found.error > finding.error) finding = found;
    finding.true_error = true_error;
  }

  const Variant* variant = nullptr;
  std::string name;  ///< The variant's, with "#2" if it is entered a second time.
  /// It is left out if one call would take longer than this.
  double slowest_s = std::numeric_limits<double>::infinity();
  Finding finding;  ///< Unless this is a pass, it is not run any further.

  std::optional<Task> failed_on;    ///< If it failed while it was timed: the task, or one of its gates.
  std::vector<std::string> advice;  ///< For the author of a submission that failed.
  std::string output;               ///< The start of what such a one printed while it was timed.

  std::deque<std::size_t> routines{0};  ///< Those still in the running, the fastest first.
  std::optional<std::size_t> gated;     ///< The routine that has passed the gates at this size.
  double call_s = 0;                    ///< Roughly how long one call takes.
  bool on_default_stream = false;
  Answer answer;  ///< The latest that was verified. Its results last until the next call of any rival.
  std::string checked_by;
  std::uint64_t workspace_bytes = 0;
  Measurements measured;
};

/// The cases that share a task and rivals, and so their trials: one for each mode.
struct Job {
  Task task;
  std::vector<Mode> modes;
  std::vector<Rival> rivals;
  int threads = 0;  ///< For CPU variants and submissions; 0 is all.
};

}  // namespace podium
