#include "harness/worker/sampler.hpp"

#include <algorithm>
#include <array>

#include "harness/core/problem.hpp"
#include "harness/core/registry.hpp"
#include "harness/core/stopwatch.hpp"

namespace podium {
namespace {

constexpr std::size_t workspace_guard_bytes = 4096;
constexpr double least_warm_up_s = 0.5e-3;

}  // namespace

Sampler::Sampler(Executor& executor, const Task& task, std::byte* staged, std::byte* returned)
    : executor_(executor),
      task_(task),
      layout_(find_problem(task.problem).operands(task), task),
      staged_(layout_, staged),
      returned_(layout_, returned),
      live_(executor.allocate(layout_, returned)) {}

const Plan& Sampler::plan_for(const Request& request) {
  const std::pair key(request.variant, request.routine);
  auto found = plans_.find(key);
  if (found == plans_.end()) {
    const Planner& planner = find_variant(task_.problem, request.variant).planners.at(task_.dtype);
    found =
        plans_.emplace(key, planner({.task = task_, .operands = live_, .routine = request.routine})).first;
  }
  return found->second;
}

Reply Sampler::sample(const Request& request) {
  const Sampling& sampling = request.sampling;
  const Plan& plan = plan_for(request);
  const std::size_t guarded_bytes = plan.workspace_bytes + workspace_guard_bytes;
  std::byte* const workspace = executor_.reserve_workspace(guarded_bytes);
  const Executor::Step run = [&] { plan.run(Workspace(workspace), executor_.stream()); };

  if (sampling.warm_up) warm_up(run, ~sampling.seed);
  if (sampling.content != Content::kept) {
    stage(sampling);
    executor_.workspace_owner().fill_poison(workspace, guarded_bytes);
  }

  double seconds = 0;
  if (sampling.mode == Mode::warm || sampling.mode == Mode::sustained) {
    seconds = time_block(run, sampling);
  } else if (sampling.mode == Mode::host) {
    seconds = time_host_to_host(run);
  } else {
    if (sampling.flush) executor_.flush_cache();
    seconds = executor_.time_s(run, 1, {});
  }
  return {.seconds = seconds, .workspace_bytes = plan.workspace_bytes, .route = plan.route};
}

Reply Sampler::fetch(const Request& request) {
  const Plan& plan = plan_for(request);
  std::byte* const workspace = executor_.reserve_workspace(plan.workspace_bytes + workspace_guard_bytes);
  std::array<std::byte, workspace_guard_bytes> guard{};
  copy_images(returned_, live_);
  executor_.workspace_owner().copy(guard.data(), workspace + plan.workspace_bytes, guard.size());
  executor_.finish();
  if (std::ranges::count(guard, static_cast<std::byte>(poison)) != std::ssize(guard)) {
    return {.verdict = Verdict::memory_error, .reason = "wrote past the end of its workspace"};
  }
  return {.route = plan.route_taken ? plan.route_taken(Workspace(workspace)) : plan.route};
}

Reply Sampler::time_transfers() {
  return {.seconds = time_host_to_host([] {})};
}

void Sampler::warm_up(const Executor::Step& run, std::uint64_t seed) {
  const Stopwatch clock;
  while (clock.elapsed_s() < least_warm_up_s) {
    executor_.fill_uniform(live_, seed);
    run();
    executor_.finish();
  }
}

void Sampler::stage(const Sampling& sampling) {
  if (sampling.content == Content::generated) {
    executor_.fill_uniform(live_, sampling.seed);
  } else {
    copy_images(live_, staged_);
  }
}

double Sampler::time_host_to_host(const Executor::Step& run) {
  // The inputs go home first, and their copies are spoiled, so that the timed upload is needed.
  copy_elements(returned_, live_, is_read);
  for (std::size_t i = 0; i < live_.size(); ++i) {
    if (live_.data(i) != returned_.data(i)) executor_.fill_poison(live_.data(i), live_[i].data_bytes);
  }
  executor_.flush_cache();
  const Executor::Step round_trip = [&] {
    copy_elements(live_, returned_, is_read);
    run();
    copy_elements(returned_, live_, is_result);
  };
  return executor_.time_s(round_trip, 1, {});
}

double Sampler::time_block(const Executor::Step& run, const Sampling& sampling) {
  Executor::Step restore;
  if (std::ranges::any_of(layout_.operands, is_overwritten_input, &PlacedOperand::role)) {
    const Operands spare(layout_, executor_.reserve_spare(layout_.bytes));
    if (sampling.content != Content::kept) copy_elements(spare, live_, is_overwritten_input);
    restore = [this, spare] { copy_elements(live_, spare, is_overwritten_input); };
  }
  if (sampling.content != Content::kept) executor_.time_s(run, 1, restore);
  for (const Stopwatch clock; clock.elapsed_s() < sampling.settle_s;)
    executor_.time_s(run, sampling.calls, restore);
  return executor_.time_s(run, sampling.calls, restore) / sampling.calls;
}

void Sampler::copy_images(const Operands& to, const Operands& from) {
  for (std::size_t i = 0; i < to.size(); ++i) executor_.copy(to.image(i), from.image(i), to[i].image_bytes);
}

void Sampler::copy_elements(const Operands& to, const Operands& from, Selection selected) {
  for (std::size_t i = 0; i < to.size(); ++i) {
    if (selected(to[i].role)) executor_.copy(to.data(i), from.data(i), to[i].data_bytes);
  }
}

}  // namespace podium
