// The parent's handle on a worker process. The process starts when it is first needed, and again after it
// died.
#pragma once

#include <sys/types.h>

#include <string>

#include "harness/worker/channel.hpp"
#include "harness/worker/protocol.hpp"
#include "harness/worker/shared_memory.hpp"

namespace podium {

class Worker {
 public:
  static constexpr int host = -1;

  /// `device` is a card's number, or `host`.
  Worker(int device, int max_arch, const SharedMemory& staged, const SharedMemory& returned)
      : device_(device), max_arch_(max_arch), staged_(staged), returned_(returned) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// A crash or a missed deadline comes back as a verdict. Any failure ends the process, since a CUDA fault
  /// poisons its context.
  Reply ask(Request request, double timeout_s);

  /// Stops the process until the next request, so that its idle threads cannot spin on a rival's clock.
  void suspend();

  [[nodiscard]] bool running() const { return pid_ > 0; }

 private:
  void start();
  /// Closes the channel, kills the process if it has not left after `patience_s`, and returns its wait
  /// status.
  int end(double patience_s);

  int device_;
  int max_arch_;
  const SharedMemory& staged_;
  const SharedMemory& returned_;
  Channel channel_;
  pid_t pid_ = 0;
  bool suspended_ = false;
  bool busy_ = false;
};

}  // namespace podium
