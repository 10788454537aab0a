// The parent's side of the machine: shared memory, the workers and the card. It never starts CUDA itself.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "harness/core/problem.hpp"
#include "harness/measure/card_monitor.hpp"
#include "harness/measure/guest.hpp"
#include "harness/results/record.hpp"
#include "harness/worker/worker.hpp"

namespace podium {

struct RigOptions {
  int device = 0;
  int max_arch = 0;          ///< 0 hides nothing.
  double time_limit_s = 60;  ///< For one call of a variant.
};

/// One of a variant's routines.
struct Entry {
  const Variant* variant = nullptr;
  std::size_t routine = 0;
};

class Rig final : private Checker {
 public:
  /// Looks for the card. Throws MachineError if one is there but does not work.
  explicit Rig(const RigOptions& options);

  [[nodiscard]] const CardFacts& card() const { return card_; }
  [[nodiscard]] bool has_gpu() const { return card_.absence.empty(); }
  /// The card's compute capability times ten, less what RigOptions::max_arch hides; 0 without a card.
  [[nodiscard]] int usable_arch() const;
  [[nodiscard]] double time_limit_s() const { return options_.time_limit_s; }
  [[nodiscard]] const CardMonitor& monitor() const { return monitor_; }
  /// Why this machine cannot run the variant; empty if it can.
  [[nodiscard]] std::string obstacle(const Variant& variant) const;
  /// Why the variant cannot be run in this type, as a verdict; a pass if it can.
  [[nodiscard]] Finding admit(const Variant& variant, DType dtype) const;
  /// Processes on the card that are not this run's.
  [[nodiscard]] int foreign_processes() const;

  /// Describes the machine, and measures the card's ceilings on the first call.
  const Machine& machine();

  /// Makes `task` the current one.
  void load(const Task& task);
  /// Whether a built-in's worker can make the current task's inputs from their seed.
  [[nodiscard]] bool generates_in_place() const { return task_.pattern == uniform_pattern; }
  /// Whether uniform numbers are a fit input for the current task's problem.
  [[nodiscard]] bool takes_uniform() const;
  /// Puts inputs for untimed calls in shared memory, if workers cannot make them, and tells which they get.
  Content stage_for_trials();
  /// Makes the current task's inputs in shared memory, and their reference.
  void stage(std::uint64_t seed, std::span<const FileMatrix> files = {});
  /// Where the staged reference came from.
  [[nodiscard]] std::string reference_method() const { return verifier_->method(); }

  /// A submission always gets the staged inputs, and never the seed.
  Reply sample(const Entry& entry, const Sampling& sampling);
  /// The parent's own measure of a submission's last sample.
  [[nodiscard]] std::optional<Witness> witness(const Entry& entry);
  /// Judges what the entry's last sample left against the staged inputs, and learns which route it took.
  Finding verify(const Entry& entry, Route& route);
  /// Runs the entry once on the staged inputs, and verifies that.
  Finding run_and_verify(const Entry& entry, Route& route);
  /// The operands as the last `verify` fetched them.
  [[nodiscard]] const Operands& results() const { return results_; }
  [[nodiscard]] std::optional<WrongElements> locate_errors() const {
    return verifier_->locate_errors(results_);
  }
  /// One measurement of moving the current task's inputs to the card and its results back.
  Reply time_transfers();
  /// Ends a turn: whatever the entry's worker does when idle stays off the next rival's clock.
  void rest(const Entry& entry);

  /// Ends the workers of all submissions but these, and frees their memory.
  void keep_only(std::span<const Variant* const> variants);
  /// The submission's next sample starts a fresh process.
  void restart(const Variant& variant) { guest_for(variant).stop(); }
  /// The start of what the submission's latest worker printed.
  [[nodiscard]] std::string output_of(const Variant& variant) { return guest_for(variant).output(); }

 private:
  [[nodiscard]] double f64_flops() const override;
  const std::byte* compute(std::size_t result_bytes) override;

  CardFacts find_card();
  Worker& worker_for(const Variant& variant);
  Guest& guest_for(const Variant& variant);
  /// After a failure on the GPU, makes sure that the machine is not the cause.
  void rule_out_the_card(const Variant& variant, Verdict verdict);
  Finding verify_submission(const Variant& variant);
  /// Asks a built-in variant's worker.
  Reply ask(const Entry& entry, Request::Verb verb, const Sampling& sampling);

  RigOptions options_;
  SharedMemory staged_;
  SharedMemory returned_;
  SharedMemory references_;
  Worker gpu_worker_;
  Worker checker_;
  std::map<std::string, Worker> host_workers_;  ///< By variant name, so that each can be suspended alone.
  std::map<const Submission*, Guest> guests_;
  CardFacts card_;
  CardMonitor monitor_;
  std::optional<Machine> machine_;
  Task task_;
  Layout layout_;
  Operands inputs_;
  Operands results_;
  std::unique_ptr<Verifier> verifier_;
};

}  // namespace podium
