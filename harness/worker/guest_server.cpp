#include "harness/worker/guest_server.hpp"

#include <dlfcn.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <tuple>

#include "harness/worker/lockdown.hpp"

namespace podium {
namespace {

using Words = std::array<std::intptr_t, most_parameters>;

/// Pointers and 64-bit integers travel alike on every 64-bit Linux, and a function ignores extra arguments.
template <class... Word>
void call_with(void* function, Word... words) {
  reinterpret_cast<void (*)(Word...)>(function)(words...);
}

Plan plan_call(void* function, const Binding& binding, const Operands& live, Executor& executor) {
  Words words{};
  for (std::size_t i = 0; i < binding.arguments.size(); ++i) {
    const auto [is, value] = binding.arguments[i];
    words.at(i) = is == Parameter::Is::operand  ? reinterpret_cast<std::intptr_t>(live.data(value))
                  : is == Parameter::Is::stream ? reinterpret_cast<std::intptr_t>(executor.stream())
                                                : value;
  }
  return {.run = [=, zeroed = binding.zeroed, &executor](Workspace /*workspace*/, StreamHandle /*stream*/) {
    for (const std::size_t operand : zeroed) executor.fill_zero(live[operand], live.data(operand));
    std::apply([function](auto... word) { call_with(function, word...); }, words);
  }};
}

}  // namespace

Reply GuestServer::answer(const Request& request) {
  using enum Request::Verb;
  if (!executor_) executor_ = device_ < 0 ? make_host_executor() : make_cuda_executor(device_, 0, true);
  if ((request.verb == warm_up || request.verb == upload) && !free_at_turn_)
    free_at_turn_ = executor_->free_bytes();
  switch (request.verb) {
    case load:
      return this->load(request);
    case bind:
      return this->bind(request);
    case warm_up:
      return sampler_->warm_up(request);
    case upload:
      if (request.sampling.content == Content::uploaded) sampler_->upload();
      return {};
    case sample:
      return this->sample(request);
    case fetch:
      return this->fetch(request);
    default:
      return {};
  }
}

Reply GuestServer::load(const Request& request) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  for (const int signal : {SIGSEGV, SIGBUS}) std::signal(signal, SIG_DFL);  // A sanitizer would hide them.
  if (request.locks_down) lock_down(request.confined);
  handle_ = dlopen(library_.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle_ != nullptr) return {};
  return {.verdict = Verdict::runtime_error, .reason = std::string("cannot be loaded: ") + dlerror()};
}

Reply GuestServer::bind(const Request& request) {
  const Binding& binding = request.binding;
  void* const function = dlsym(handle_, binding.symbol.c_str());
  if (function == nullptr)
    return {.verdict = Verdict::runtime_error, .reason = "exports no " + binding.symbol};

  sampler_.reset();
  const bool on_host = device_ < 0 || binding.host_to_host;
  if (request.returned_bytes != arena_.bytes() || on_host != in_place_.has_value()) {
    executor_->unpin();
    arena_.map(request.returned_bytes);
    if (!on_host) executor_->pin({arena_.data(), arena_.bytes()});
  }
  host_side_ = device_ >= 0 && on_host ? make_host_executor(executor_.get()) : nullptr;
  Executor& executor = host_side_ ? *host_side_ : *executor_;
  in_place_ = on_host ? std::optional(Operands(binding.layout, arena_.data())) : std::nullopt;
  sampler_.emplace(executor, binding.layout, arena_.data() + binding.inbox, arena_.data(),
                   [function, binding, &executor](const Request& /*request*/, const Operands& live) {
                     return plan_call(function, binding, live, executor);
                   });
  if (!on_host) sampler_->reserve_spare();
  prepare(binding, executor);
  return {};
}

/// The parent hands over no input until this has returned. What it allocates counts as a call's would.
void GuestServer::prepare(Binding binding, Executor& executor) {
  void* const function = dlsym(handle_, (binding.symbol + "_prepare").c_str());
  if (function == nullptr) return;
  const Operands& live = sampler_->live();
  for (std::size_t i = 0; i < live.size(); ++i) executor.fill_poison(live.image(i), live[i].image_bytes);
  executor.drain();
  if (!free_at_turn_) free_at_turn_ = executor_->free_bytes();
  binding.zeroed.clear();
  plan_call(function, binding, live, executor).run(Workspace(nullptr), executor.stream());
  executor.drain();
}

Reply GuestServer::sample(const Request& request) {
  Reply reply = sampler_->sample(request);
  if (in_place_) reply.glimpse = glimpse_results(*in_place_);
  return reply;
}

Reply GuestServer::fetch(const Request& request) {
  Reply reply = sampler_->fetch(request);
  executor_->drain();
  if (free_at_turn_) kept_on_card_ += *std::exchange(free_at_turn_, std::nullopt) - executor_->free_bytes();
  kept_on_card_ = std::max<std::int64_t>(kept_on_card_, 0);
  reply.workspace_bytes = kept_on_card_;
  return reply;
}

}  // namespace podium
