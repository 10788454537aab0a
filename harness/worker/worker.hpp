// The parent's handle on a worker process. The process starts when it is first needed, and again after it
// died.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "harness/base/process.hpp"
#include "harness/base/shared_memory.hpp"
#include "harness/worker/channel.hpp"
#include "harness/worker/protocol.hpp"

namespace podium {

class Worker {
 public:
  static constexpr int host = -1;

  /// A worker for built-in variants. `device` is a card's number, or `host`.
  Worker(int device, int max_arch, const SharedMemory& staged, const SharedMemory& returned);
  /// A submission's worker, of which nothing is believed. What it prints is kept, not shown.
  Worker(Invocation invocation, const SharedMemory& arena, const Limits& limits);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  /// Its next process gets only so many processors, which OpenMP and OpenBLAS follow. 0 is all.
  void confine(int threads) { threads_ = threads; }

  /// A crash, a missed deadline or a broken limit comes back as a verdict. Any failure ends the process,
  /// since a CUDA fault poisons its context.
  Reply ask(Request request, double timeout_s);

  /// Stops the process until the next request, so that its idle threads cannot spin on a rival's clock.
  void suspend();
  /// Ends the process. The next request starts another.
  void stop();

  [[nodiscard]] bool running() const { return pid_ > 0; }
  /// From just before the last request woke the process until its reply arrived.
  [[nodiscard]] double round_trip_s() const { return round_trip_s_; }
  /// The processor time of all its processes so far, as the kernel counts it.
  [[nodiscard]] double cpu_s() const;
  /// The start of what a submission's latest process printed.
  [[nodiscard]] std::string output(std::uint64_t most_bytes) const;
  /// A shorter start of that, fit to print.
  [[nodiscard]] std::string printed() const;

 private:
  void start();
  /// Closes the channel, kills the process if it has not left after `patience_s`, and returns its wait
  /// status.
  int end(double patience_s);
  [[nodiscard]] std::optional<Reply> broken_limit() const;
  [[nodiscard]] Reply read_reply(const std::string& message) const;
  [[nodiscard]] Reply describe_death(int status) const;

  Invocation invocation_;
  const SharedMemory& staged_;
  const SharedMemory& returned_;
  std::optional<Limits> limits_;
  std::optional<CapturedOutput> output_;
  Channel channel_;
  pid_t pid_ = 0;
  pid_t server_ = 0;  ///< The process that answers. Under a sandbox it is a descendant of pid_.
  std::uint64_t idle_bytes_ = 0;
  double round_trip_s_ = 0;
  double ended_cpu_s_ = 0;
  int threads_ = 0;
  bool suspended_ = false;
  bool busy_ = false;
};

}  // namespace podium
