#include "harness/worker/sampler.hpp"

#include <algorithm>
#include <array>

#include "harness/base/stopwatch.hpp"

namespace podium {
namespace {

constexpr std::size_t workspace_guard_bytes = 4096;
constexpr double least_warm_up_s = 0.5e-3;

}  // namespace

Sampler::Sampler(Executor& executor, Layout layout, std::byte* staged, std::byte* returned,
                 PlanMaker make_plan)
    : executor_(executor),
      make_plan_(std::move(make_plan)),
      layout_(std::move(layout)),
      staged_(layout_, staged),
      returned_(layout_, returned),
      live_(executor.allocate(layout_, returned)) {}

const Plan& Sampler::plan_for(const Request& request) {
  const std::pair key(request.variant, request.routine);
  auto found = plans_.find(key);
  if (found == plans_.end()) found = plans_.emplace(key, make_plan_(request, live_)).first;
  return found->second;
}

std::byte* Sampler::workspace_for(const Plan& plan) {
  return executor_.reserve_workspace(plan.workspace_bytes + workspace_guard_bytes);
}

void Sampler::warm_up(const Request& request) {
  const Plan& plan = plan_for(request);
  const Workspace workspace(workspace_for(plan));
  for (const Stopwatch clock; clock.elapsed_s() < least_warm_up_s;) {
    executor_.fill_uniform(live_, ~request.sampling.seed);
    if (request.sampling.device_wide) executor_.drain();
    plan.run(workspace, executor_.stream());
    executor_.drain();
  }
}

Operands Sampler::reserve_spare() { return {layout_, executor_.reserve_spare(layout_.bytes)}; }

void Sampler::upload() {
  copy_images(reserve_spare(), staged_);
  executor_.drain();
}

Reply Sampler::sample(const Request& request) {
  const Sampling& sampling = request.sampling;
  const Plan& plan = plan_for(request);
  std::byte* const workspace = workspace_for(plan);
  const Executor::Step run = [&] { plan.run(Workspace(workspace), executor_.stream()); };

  if (sampling.warm_up) warm_up(request);
  if (sampling.content != Content::kept) {
    stage(sampling);
    executor_.workspace_owner().fill_poison(workspace, plan.workspace_bytes + workspace_guard_bytes);
  }

  double seconds = 0;
  if (sampling.mode == Mode::warm || sampling.mode == Mode::sustained) {
    seconds = time_block(run, sampling);
  } else if (sampling.mode == Mode::host) {
    seconds = time_host_to_host(run, sampling.device_wide);
  } else {
    if (sampling.flush) flush_cache(sampling.device_wide);
    seconds = executor_.time_s(run, 1, {}, sampling.device_wide);
  }
  if (sampling.content == Content::uploaded) {
    copy_images(reserve_spare(), live_);
    executor_.drain();
  }
  return {.seconds = seconds, .workspace_bytes = plan.workspace_bytes, .route = plan.route};
}

Reply Sampler::fetch(const Request& request) {
  const Plan& plan = plan_for(request);
  std::byte* const workspace = workspace_for(plan);
  std::array<std::byte, workspace_guard_bytes> guard{};
  copy_images(returned_, request.sampling.content == Content::uploaded ? reserve_spare() : live_);
  executor_.workspace_owner().copy(guard.data(), workspace + plan.workspace_bytes, guard.size());
  executor_.finish();
  if (std::ranges::count(guard, static_cast<std::byte>(poison)) != std::ssize(guard)) {
    return {.verdict = Verdict::memory_error, .reason = "wrote past the end of its workspace"};
  }
  return {.route = plan.route_taken ? plan.route_taken(Workspace(workspace)) : plan.route};
}

Reply Sampler::time_transfers() {
  return {.seconds = time_host_to_host([] {}, false)};
}

void Sampler::stage(const Sampling& sampling) {
  if (sampling.content == Content::generated) {
    executor_.fill_uniform(live_, sampling.seed);
  } else {
    copy_images(live_, sampling.content == Content::uploaded ? reserve_spare() : staged_);
  }
}

void Sampler::flush_cache(bool device_wide) {
  // Persisting lines are released at once, not in the stream's order, and a copy under way could pin more.
  if (device_wide) executor_.drain();
  executor_.flush_cache();
}

double Sampler::time_host_to_host(const Executor::Step& run, bool device_wide) {
  // The inputs go home first, and their copies are spoiled, so that the timed upload is needed.
  copy_elements(returned_, live_, is_read);
  for (std::size_t i = 0; i < live_.size(); ++i) {
    if (live_.data(i) != returned_.data(i)) executor_.fill_poison(live_.data(i), live_[i].data_bytes);
  }
  flush_cache(device_wide);
  const Executor::Step round_trip = [&] {
    copy_elements(live_, returned_, is_read);
    run();
    if (device_wide) executor_.drain();
    copy_elements(returned_, live_, is_result);
  };
  return executor_.time_s(round_trip, 1, {}, device_wide);
}

double Sampler::time_block(const Executor::Step& run, const Sampling& sampling) {
  Executor::Step restore;
  if (std::ranges::any_of(layout_.operands, is_overwritten_input, &PlacedOperand::role)) {
    const Operands spare = reserve_spare();
    if (sampling.content != Content::kept) copy_elements(spare, live_, is_overwritten_input);
    restore = [this, spare] { copy_elements(live_, spare, is_overwritten_input); };
  }
  const auto time_s = [&](int calls) { return executor_.time_s(run, calls, restore, sampling.device_wide); };
  if (sampling.content != Content::kept) time_s(1);
  for (const Stopwatch clock; clock.elapsed_s() < sampling.settle_s;) time_s(sampling.calls);
  return time_s(sampling.calls) / sampling.calls;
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
