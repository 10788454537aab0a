#include "harness/measure/trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/base/stopwatch.hpp"
#include "harness/core/registry.hpp"
#include "harness/measure/sampling.hpp"

namespace podium {
namespace {

constexpr double long_enough_s = 0.05;

/// The median of a few samples. The first call loads code and warms up, and counts only if it was a slow one.
Reply try_out(Rig& rig, const Entry& entry, Mode mode, std::size_t most_samples) {
  constexpr double slow_s = 1;
  const Content content = rig.stage_for_trials();
  Reply reply = rig.sample(entry, {.content = content});
  std::vector<double> samples;
  const bool slow = reply.seconds > slow_s;
  for (const Stopwatch clock; !slow && reply.verdict == Verdict::passed && samples.size() < most_samples &&
                              clock.elapsed_s() < long_enough_s;) {
    const int calls = samples.empty() ? 1 : calls_per_sample(mode, reply.seconds);
    reply = rig.sample(entry, {.mode = mode, .content = content, .seed = samples.size(), .calls = calls});
    samples.push_back(reply.seconds);
  }
  rig.rest(entry);
  if (reply.verdict == Verdict::passed && !samples.empty()) reply.seconds = estimate_median(samples).value;
  return reply;
}

}  // namespace

void leave_out_if_slow(Rig& rig, const Task& task, Rival& rival, double slowest_s) {
  const double least_flops_per_s = rival.variant->on_gpu() ? 50e9 : 0.5e9;
  const Problem& problem = find_problem(task.problem);
  const double flops = problem.work(task).flops;
  if (flops / least_flops_per_s <= slowest_s) return;

  // Small tasks run at a lower rate, so an estimate is believed only if it is acceptable or took a while.
  for (Index cap = 256; cap < std::ranges::max(task.shape); cap *= 2) {
    Task smaller = task;
    for (Index& extent : smaller.shape) extent = std::min(extent, cap);
    if (!is_valid_shape(problem, smaller.shape)) continue;
    rig.load(smaller);
    const Reply reply = try_out(rig, rival.entry(), Mode::cold, 1);
    if (reply.verdict != Verdict::passed) {
      if (is_failure(reply.verdict)) {
        const std::string shape = problem.shape_name(smaller.shape);
        rival.note({reply.verdict, fmt::format("in a trial at {}: {}", shape, reply.reason)});
      }
      return;
    }
    const double estimate_s = reply.seconds * flops / problem.work(smaller).flops;
    if (estimate_s <= slowest_s) return;
    if (reply.seconds > long_enough_s) {
      rival.note(
          {Verdict::skipped,
           fmt::format("a call would take over {:g} s; name it in --variants to time it anyway", slowest_s)});
      return;
    }
  }
}

void order_routines(Rig& rig, Rival& rival, Mode mode) {
  const std::size_t routines = std::max<std::size_t>(rival.variant->routines.size(), 1);
  const Mode trial_mode = mode == Mode::cold || mode == Mode::host ? Mode::cold : Mode::warm;
  std::multimap<double, std::size_t> by_time;
  std::optional<Finding> first_failure;
  for (std::size_t routine = 0; routine < routines; ++routine) {
    const Reply reply = try_out(rig, {rival.variant, routine}, trial_mode, routines > 1 ? 9 : 1);
    if (reply.verdict == Verdict::passed) {
      by_time.emplace(reply.seconds, routine);
    } else if (!first_failure) {
      first_failure = {reply.verdict, reply.reason};
    }
  }
  if (by_time.empty()) {
    rival.note(first_failure.value_or(Finding{}));
    return;
  }
  rival.call_s = by_time.begin()->first;
  rival.routines.clear();
  for (const auto& [seconds, routine] : by_time) rival.routines.push_back(routine);
}

}  // namespace podium
