#include "harness/worker/serve.hpp"

#include <sys/prctl.h>

#include <csignal>
#include <optional>

#include "harness/core/problem.hpp"
#include "harness/core/registry.hpp"
#include "harness/worker/channel.hpp"
#include "harness/worker/sampler.hpp"
#include "harness/worker/shared_memory.hpp"

namespace podium {
namespace {

class Server {
 public:
  /// A negative device is the host.
  Server(int device, int max_arch) : device_(device), max_arch_(max_arch) {}

  Reply answer(const Request& request) {
    using enum Request::Verb;
    if (!executor_) executor_ = device_ < 0 ? make_host_executor() : make_cuda_executor(device_, max_arch_);
    switch (request.verb) {
      case sample:
        return sampler_for(request).sample(request);
      case fetch:
        return sampler_for(request).fetch(request);
      case transfer:
        return sampler_for(request).time_transfers();
      case reference:
        return compute_reference(request);
      default:
        return executor_->inspect(request.verb);
    }
  }

 private:
  void follow_shared_memory(const Request& request) {
    // Pinning would spare a host-to-host variant part of its work.
    const bool pins = !find_problem(request.task.problem).info.host_to_host;
    if (request.staged_bytes == staged_.bytes() && request.returned_bytes == returned_.bytes() &&
        pins == pinned_) {
      return;
    }
    sampler_.reset();
    executor_->unpin();
    staged_.map(request.staged_bytes);
    returned_.map(request.returned_bytes);
    pinned_ = pins;
    if (!pins) return;
    executor_->pin({staged_.data(), staged_.bytes()});
    executor_->pin({returned_.data(), returned_.bytes()});
  }

  Sampler& sampler_for(const Request& request) {
    follow_shared_memory(request);
    if (sampler_ && sampler_->task() == request.task) return *sampler_;
    sampler_.reset();
    host_side_ = pinned_ ? nullptr : make_host_executor(executor_.get());
    return sampler_.emplace(pinned_ ? *executor_ : *host_side_, request.task, staged_.data(),
                            returned_.data());
  }

  Reply compute_reference(const Request& request) {
    follow_shared_memory(request);
    const Task& task = request.task;
    for (const DeviceReference& reference : registered<DeviceReference>()) {
      if (reference.problem != task.problem) continue;
      const Layout layout(find_problem(task.problem).operands(task), task);
      reference.compute(task, Operands(layout, staged_.data()), returned_.data());
      return {};
    }
    throw Unsupported("the problem has no reference on the GPU");
  }

  int device_;
  int max_arch_;
  SharedMemory staged_{FileDescriptor(staged_descriptor)};
  SharedMemory returned_{FileDescriptor(returned_descriptor)};
  std::unique_ptr<Executor> executor_;
  std::unique_ptr<Executor> host_side_;  ///< For a host-to-host problem.
  bool pinned_ = false;
  std::optional<Sampler> sampler_;
};

}  // namespace

bool is_worker(std::span<char* const> arguments) {
  return arguments.size() >= 4 && arguments[1] == worker_command;
}

int serve(std::span<char* const> arguments) {
  // However the parent ends, a worker in the middle of an endless call must not outlive it.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "podium-worker");

  const Channel channel{FileDescriptor(channel_descriptor)};
  for (const char* plugin : arguments.subspan(4)) add_plugin(plugin);
  Server server(std::stoi(arguments[2]), std::stoi(arguments[3]));
  for (std::string message; channel.receive(message) == Channel::Outcome::message;) {
    Reply reply;
    try {
      reply = server.answer(decode_request(message));
    } catch (const Unsupported& error) {
      reply = {.verdict = Verdict::unsupported, .reason = error.what()};
    } catch (const OutOfMemory& error) {
      reply = {.verdict = Verdict::skipped, .reason = error.what()};
    } catch (const BadAccess& error) {
      reply = {.verdict = Verdict::memory_error, .reason = error.what()};
    } catch (const std::exception& error) {
      reply = {.verdict = Verdict::runtime_error, .reason = error.what()};
    }
    channel.send(encode(reply));
  }
  return 0;
}

}  // namespace podium
