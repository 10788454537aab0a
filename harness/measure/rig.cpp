#include "harness/measure/rig.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/base/host.hpp"
#include "harness/base/interrupt.hpp"
#include "harness/base/parallel.hpp"
#include "harness/core/registry.hpp"
#include "harness/core/staging.hpp"

namespace podium {
namespace {

using Verb = Request::Verb;

/// For the harness's own requests, which only a broken machine fails to answer.
constexpr double housekeeping_limit_s = 600;

Reply require_success(Reply reply, std::string_view what) {
  if (reply.verdict != Verdict::passed) throw MachineError(fmt::format("{}: {}", what, reply.reason));
  return reply;
}

}  // namespace

Rig::Rig(const RigOptions& options)
    : options_(options),
      gpu_worker_(options.device, options.max_arch, staged_, returned_),
      checker_(options.device, 0, staged_, references_),
      card_(find_card()),
      monitor_(card_.uuid) {}

CardFacts Rig::find_card() {
  Reply reply = gpu_worker_.ask({.verb = Verb::describe}, housekeeping_limit_s);
  if (reply.verdict == Verdict::unsupported) return {.absence = reply.reason};
  return require_success(std::move(reply), "the GPU does not start").card;
}

int Rig::usable_arch() const {
  return options_.max_arch > 0 ? std::min(card_.arch, options_.max_arch) : card_.arch;
}

std::string Rig::obstacle(const Variant& variant) const {
  if (!variant.on_gpu()) return "";
  if (!has_gpu()) return card_.absence;
  const int arch = usable_arch();
  if (arch >= variant.min_arch) return "";
  return fmt::format("needs compute capability {:.1f}, and {} {:.1f}", variant.min_arch / 10.0,
                     arch < card_.arch ? "--max-arch allows" : "the card has", arch / 10.0);
}

Finding Rig::admit(const Variant& variant, DType dtype) const {
  if (variant.submission && variant.submission->status.verdict != Verdict::passed)
    return variant.submission->status;
  if (const std::string why = obstacle(variant); !why.empty()) return {Verdict::skipped, why};
  if (variant.planners.contains(dtype)) return {};
  return {Verdict::unsupported, variant.submission ? "exports no " + symbol_of(variant.problem, dtype)
                                                   : fmt::format("does not take {}", name_of(dtype))};
}

int Rig::foreign_processes() const {
  // A container sees other process numbers than NVML does, so the workers can only be counted.
  int own = (gpu_worker_.running() ? 1 : 0) + (checker_.running() ? 1 : 0);
  for (const auto& [submission, guest] : guests_) own += guest.uses_card() ? 1 : 0;
  return std::max(0, monitor_.processes() - own);
}

const Machine& Rig::machine() {
  if (machine_) return *machine_;
  Machine found{.gpu = card_.name,
                .gpu_arch = card_.arch,
                .max_arch = options_.max_arch,
                .multiprocessors = card_.multiprocessors,
                .gpu_memory_bytes = card_.memory_bytes,
                .l2_bytes = card_.l2_bytes,
                .power_limit_w = monitor_.power_limit_w(),
                .cpu = cpu_name(),
                .cpu_threads = usable_threads(),
                .host_memory_bytes = total_memory_bytes(),
                .os = os_name(),
                .libraries = card_.libraries};
  if (monitor_.available()) found.libraries["driver"] = monitor_.driver_version();
  if (has_gpu()) {
    const Reply ceilings = require_success(gpu_worker_.ask({.verb = Verb::ceilings}, housekeeping_limit_s),
                                           "the GPU's ceilings cannot be measured");
    found.copy_bytes_per_s = ceilings.copy_bytes_per_s;
    found.peak_flops = ceilings.peak_flops;
  }
  return machine_.emplace(std::move(found));
}

void Rig::load(const Task& task) {
  constexpr std::size_t least_bytes = std::size_t{16} << 20U;  // Small tasks then never move the memory.
  verifier_.reset();
  task_ = task;
  layout_ = Layout(find_problem(task.problem).operands(task), task);
  staged_.reserve(std::max(layout_.bytes, least_bytes));
  returned_.reserve(staged_.bytes());
  inputs_ = Operands(layout_, staged_.data());
}

bool Rig::takes_uniform() const { return find_problem(task_.problem).info.timed_pattern == uniform_pattern; }

Content Rig::stage_for_trials() {
  if (takes_uniform()) return Content::generated;
  const Problem& problem = find_problem(task_.problem);
  verifier_.reset();
  fill_inputs(problem, timed_task(problem, task_.dtype, task_.shape), 0, {}, inputs_);
  return Content::staged;
}

void Rig::stage(std::uint64_t seed, std::span<const FileMatrix> files) {
  throw_if_interrupted();
  const Problem& problem = find_problem(task_.problem);
  verifier_.reset();
  fill_inputs(problem, task_, seed, files, inputs_);
  verifier_ = problem.verifier(task_, inputs_, *this);
}

Reply Rig::sample(const Entry& entry, const Sampling& sampling) {
  if (!entry.variant->submission) return ask(entry, Verb::sample, sampling);
  Reply reply = guest_for(*entry.variant).sample(task_, inputs_, sampling);
  rule_out_the_card(*entry.variant, reply.verdict);
  return reply;
}

std::optional<Witness> Rig::witness(const Entry& entry) {
  return guest_for(*entry.variant).witness(machine());
}

Finding Rig::verify(const Entry& entry, Route& route) {
  if (entry.variant->submission) return verify_submission(*entry.variant);
  const Reply reply = ask(entry, Verb::fetch, {});
  rest(entry);
  if (reply.verdict != Verdict::passed) return {reply.verdict, reply.reason};
  route = reply.route;
  results_ = Operands(layout_, returned_.data());
  const Finding stray = find_stray_writes(inputs_, results_);
  return stray.verdict != Verdict::passed ? stray : verifier_->check(results_);
}

Finding Rig::verify_submission(const Variant& variant) {
  Guest& guest = guest_for(variant);
  Finding finding = guest.collect(Operands(layout_, returned_.data()), results_);
  if (finding.verdict == Verdict::passed) finding = verifier_->check(results_);
  if (finding.verdict != Verdict::wrong_answer) rule_out_the_card(variant, finding.verdict);
  return finding;
}

Finding Rig::run_and_verify(const Entry& entry, Route& route) {
  const Reply reply = sample(entry, {.flush = false});
  return reply.verdict == Verdict::passed ? verify(entry, route) : Finding{reply.verdict, reply.reason};
}

Reply Rig::time_transfers() {
  return gpu_worker_.ask({.verb = Verb::transfer, .task = task_}, housekeeping_limit_s);
}

void Rig::rest(const Entry& entry) {
  if (!entry.variant->on_gpu() && !entry.variant->submission) worker_for(*entry.variant).suspend();
}

void Rig::keep_only(std::span<const Variant* const> variants) {
  std::erase_if(guests_, [&](const auto& guest) {
    return std::ranges::none_of(variants,
                                [&](const Variant* kept) { return kept->submission.get() == guest.first; });
  });
}

double Rig::f64_flops() const {
  if (!machine_) return 0;
  const auto peak = machine_->peak_flops.find("f64");
  return peak == machine_->peak_flops.end() ? 0 : peak->second;
}

const std::byte* Rig::compute(std::size_t result_bytes) {
  references_.reserve(result_bytes);
  const Reply reply = checker_.ask({.verb = Verb::reference, .task = task_}, housekeeping_limit_s);
  if (is_failure(reply.verdict)) throw MachineError("the reference failed on the GPU: " + reply.reason);
  return reply.verdict == Verdict::passed ? references_.data() : nullptr;
}

Worker& Rig::worker_for(const Variant& variant) {
  if (variant.on_gpu()) return gpu_worker_;
  return host_workers_.try_emplace(variant.name, Worker::host, 0, staged_, returned_).first->second;
}

Guest& Rig::guest_for(const Variant& variant) {
  return guests_
      .try_emplace(variant.submission.get(), variant.submission, options_.device, options_.time_limit_s)
      .first->second;
}

void Rig::rule_out_the_card(const Variant& variant, Verdict verdict) {
  if (!is_failure(verdict) || !variant.on_gpu()) return;
  require_success(gpu_worker_.ask({.verb = Verb::self_test}, housekeeping_limit_s),
                  "the GPU no longer works");
}

Reply Rig::ask(const Entry& entry, Verb verb, const Sampling& sampling) {
  Worker& worker = worker_for(*entry.variant);
  if (!worker.running()) {
    require_success(worker.ask({.verb = Verb::describe}, housekeeping_limit_s), "a worker does not start");
  }
  const double limit_s = verb == Verb::fetch ? housekeeping_limit_s
                                             : deadline_s(sampling, options_.time_limit_s, staged_.bytes());
  Reply reply = worker.ask({.verb = verb,
                            .task = task_,
                            .variant = entry.variant->name,
                            .routine = entry.routine,
                            .sampling = sampling},
                           limit_s);
  rule_out_the_card(*entry.variant, reply.verdict);
  return reply;
}

}  // namespace podium
