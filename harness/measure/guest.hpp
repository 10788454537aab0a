// The parent's side of one submission's worker. The worker runs only while it has a request to answer, and
// gets a timed call's inputs only after its warm-up.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/base/temporary_folder.hpp"
#include "harness/measure/clock_check.hpp"
#include "harness/measure/handover.hpp"
#include "harness/measure/submission.hpp"
#include "harness/worker/worker.hpp"

namespace podium {

class Guest {
 public:
  Guest(std::shared_ptr<const Submission> submission, int device, double time_limit_s);

  /// Times a call on `inputs`, which must stay as they are until `collect`.
  Reply sample(const Task& task, const Operands& inputs, const Sampling& sampling);
  /// The parent's view of that sample, if it was of a single call. `card` tells how long the card takes to
  /// stage it.
  [[nodiscard]] std::optional<Witness> witness(const Machine& card) const;

  /// Fetches what the last sample left, and looks for writes that it had no right to make. `room` is laid out
  /// for the task, and is used if the results need rearranging.
  Finding collect(const Operands& room, Operands& results);

  /// Its next sample starts a fresh process.
  void stop() { worker_.stop(); }
  [[nodiscard]] bool uses_card() const { return submission_->on_gpu && worker_.running(); }
  /// The start of what it printed, fit to print.
  [[nodiscard]] std::string output() const;

 private:
  Reply start();
  Reply prepare(const Task& task);
  void hand_over(const Operands& inputs);
  Reply ask(const Request& request, double timeout_s);
  [[nodiscard]] bool on_card() const { return submission_->on_gpu && !handover_->binding().host_to_host; }
  [[nodiscard]] Operands in_arena() const { return {handover_->binding().layout, arena_.data()}; }

  std::shared_ptr<const Submission> submission_;
  double time_limit_s_;
  TemporaryFolder home_;  ///< Outside a sandbox, where its files go unless it tries harder.
  SharedMemory arena_;
  Worker worker_;
  std::optional<Task> bound_;
  std::optional<Handover> handover_;
  std::vector<std::byte> rearranged_;
  Operands as_handed_;  ///< The parent's own copy of what went into the arena.
  Sampling sampling_;
  std::uint64_t glimpse_ = 0;
  double ping_s_ = 0;
  double witnessed_s_ = 0;
};

/// How long a sample may take if each call may take `call_limit_s`. It may make untimed calls too. It also
/// stages the operands, and may have to pin them.
double deadline_s(const Sampling& sampling, double call_limit_s, std::size_t staged_bytes);

}  // namespace podium
