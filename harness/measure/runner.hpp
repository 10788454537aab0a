// The parent's handle on the process that runs a rival, be that built in or submitted.
#pragma once

#include <optional>

#include "harness/core/problem.hpp"
#include "harness/worker/worker.hpp"

namespace podium {

/// For the harness's own requests, which only a broken machine fails to answer.
inline constexpr double housekeeping_limit_s = 600;

/// What a runner is to work on. It stays as it is from `sample` to `fetch`.
struct Assignment {
  const Variant& variant;
  const Task& task;
  Operands inputs;
  Operands room;  ///< Where results may be put.
};

/// One sample as the parent saw it.
struct Witness {
  double seconds = 0;           ///< From the request to the reply.
  double allowance_s = 0;       ///< How much of that may have gone on other things than the call.
  double busy_allowance_s = 0;  ///< The same on a busy host.
};

struct Sample {
  Finding finding;  ///< A failure to run. The answer is not yet checked.
  double seconds = 0;
  double host_s = 0;
  bool gate_expired = false;
  std::uint64_t workspace_bytes = 0;
  std::optional<Witness> witness;  ///< Of a single call of a submission.
};

struct Answer {
  Finding finding;  ///< A write that the call had no right to make, or a failure to fetch.
  Operands results;
  Route route;
};

class Runner {
 public:
  virtual ~Runner() = default;

  virtual Sample sample(const Assignment& assignment, const Sampling& sampling) = 0;
  /// What the last sample left.
  virtual Answer fetch(const Assignment& assignment) = 0;
  /// Ends a turn: whatever the worker does when idle stays off the next rival's clock.
  virtual void rest() = 0;
  virtual Worker& worker() = 0;
};

inline Finding finding_of(const Reply& reply) {
  return {.verdict = reply.verdict, .reason = reply.reason, .cause = reply.cause};
}

/// How long a sample may take if each call may take `call_limit_s`. It may make untimed calls too. It also
/// stages the operands, and may have to pin them.
inline double deadline_s(const Sampling& sampling, double call_limit_s, std::size_t staged_bytes) {
  constexpr double slowest_staging_bytes_per_s = 100e6;
  const bool in_blocks = sampling.mode == Mode::warm || sampling.mode == Mode::sustained;
  const int calls = 1 + sampling.warm_ups + (in_blocks ? 1 : 0) + (sampling.settle_s > 0 ? 1 : 0);
  return calls * call_limit_s + sampling.settle_s +
         static_cast<double>(staged_bytes) / slowest_staging_bytes_per_s;
}

}  // namespace podium
