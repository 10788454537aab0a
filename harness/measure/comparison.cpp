#include "harness/measure/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/core/random.hpp"
#include "harness/core/registry.hpp"
#include "harness/measure/host.hpp"
#include "harness/measure/trials.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

std::optional<double> median_reading(const Rival& rival, std::optional<double> CardReading::* field) {
  std::vector<double> values;
  for (const CardReading& reading : rival.readings) {
    if (const auto value = reading.*field; value && *value > 0) values.push_back(*value);
  }
  if (values.empty()) return std::nullopt;
  return estimate_median(values).value;
}

}  // namespace

Comparison::Comparison(Rig& rig, Task task, const std::vector<Entrant>& entrants,
                       std::span<const FileMatrix> files, std::uint64_t seed)
    : rig_(rig), problem_(find_problem(task.problem)), task_(std::move(task)), files_(files), seed_(seed) {
  for (const Entrant& entrant : entrants) {
    Rival& rival = rivals_.emplace_back(entrant);
    if (const std::string obstacle = rig.obstacle(*rival.variant); !obstacle.empty()) {
      rival.note({Verdict::skipped, obstacle});
    } else if (!rival.variant->planners.contains(task_.dtype)) {
      rival.note({Verdict::unsupported, fmt::format("does not take {}", name_of(task_.dtype))});
    } else {
      leave_out_if_slow(rig, task_, rival, entrant.slowest_s);
    }
  }
}

std::vector<Record> Comparison::measure(Mode mode, const SamplingRules& rules) {
  rig_.load(task_);
  for (Rival& rival : rivals_) {
    const bool tried = rival.call_s > 0 && (rival.variant->routines.empty() || !rival.variant->on_gpu());
    if (rival.alive() && !tried) order_routines(rig_, rival, mode);
  }
  for (bool again = true; again; again = fall_back()) {
    run_gates();
    while (fall_back()) run_gates();
    take_samples(rig_, rivals_, mode, rules, RandomStream(seed_, 1).bits(static_cast<int>(mode)), files_);
  }

  const auto timed_on_gpu = [](const Rival& rival) { return rival.alive() && rival.variant->on_gpu(); };
  const bool used_gpu = std::ranges::any_of(rivals_, timed_on_gpu);
  const auto transfer_s = used_gpu && mode != Mode::host ? measure_transfers() : std::nullopt;
  const int strangers = used_gpu ? rig_.foreign_processes() : 0;
  std::vector<Record> records;
  for (const Rival& rival : rivals_) {
    Record& record = records.emplace_back(record_of(rival, mode));
    if (!timed_on_gpu(rival)) continue;
    record.transfer_s = transfer_s;
    if (strangers > 0) record.warnings.push_back(fmt::format("{} other process(es) used the GPU", strangers));
  }
  return records;
}

void Comparison::run_gates() {
  const auto waiting = [](const Rival& rival) {
    return rival.alive() && rival.gated != rival.routines.front();
  };
  for (const std::string& pattern : problem_.info.timed_gates) {
    if (std::ranges::none_of(rivals_, waiting)) break;
    Task gate = task_;
    gate.pattern = pattern;
    rig_.load(gate);
    rig_.stage(RandomStream(seed_, 2).bits(0));
    for (Rival& rival : rivals_) {
      if (!waiting(rival)) continue;
      const Finding finding = rig_.run_and_verify(rival.entry(), rival.route);
      if (finding.verdict == Verdict::passed) continue;
      rival.note({finding.verdict, fmt::format("on the {} input: {}", pattern, finding.reason)});
    }
  }
  for (Rival& rival : rivals_) {
    if (rival.alive()) rival.gated = rival.routines.front();
  }
  rig_.load(task_);
}

bool Comparison::fall_back() {
  bool any = false;
  for (Rival& rival : rivals_) {
    if (rival.finding.verdict != Verdict::wrong_answer || rival.routines.size() < 2) continue;
    rival.routines.pop_front();
    rival.finding = {};
    any = true;
  }
  return any;
}

std::optional<double> Comparison::measure_transfers() {
  constexpr int repeats = 3;
  std::vector<double> samples;
  for (int i = 0; i < repeats; ++i) {
    const Reply reply = rig_.time_transfers();
    if (reply.verdict != Verdict::passed) return std::nullopt;
    samples.push_back(reply.seconds);
  }
  return estimate_median(samples).value;
}

Record Comparison::record_of(const Rival& rival, Mode mode) {
  const Work work = problem_.work(task_);
  Record record{.problem = task_.problem,
                .dtype = std::string(name_of(task_.dtype)),
                .shape = problem_.shape_name(task_.shape),
                .op = task_.op,
                .mode = std::string(name_of(mode)),
                .variant = rival.name,
                .kind = std::string(name_of(rival.variant->kind)),
                .verdict = rival.finding.verdict,
                .reason = rival.finding.reason,
                .error = rival.finding.error,
                .error_bound = rival.finding.bound,
                .error_rms = rival.finding.rms,
                .true_error = rival.finding.true_error,
                .error_unit = rival.finding.error ? problem_.info.error_unit : "",
                .flops = work.flops,
                .bytes = work.bytes};
  if (problem_.info.rate_in_bytes) record.rate_in_bytes = true;
  for (const FileMatrix& file : files_) record.input += (record.input.empty() ? "" : " ") + file.name;
  if (!rival.alive()) return record;

  const std::vector<std::string>& routines = rival.variant->routines;
  record.route = routines.empty() ? rival.route.name : routines.at(rival.routines.front());
  record.emulated = rival.route.products > 1;
  record.workspace_bytes = rival.workspace_bytes;
  record.checked_by = rig_.reference_method();
  record.samples_s = rival.samples_s;
  const auto& peaks = rig_.machine().peak_flops;
  if (const auto peak = peaks.find(rival.route.ceiling); peak != peaks.end()) {
    record.ceiling = peak->first;
    record.peak_flops = peak->second / rival.route.products;
  }
  record.clock_mhz = median_reading(rival, &CardReading::clock_mhz);
  record.power_w = median_reading(rival, &CardReading::power_w);
  record.throttled_samples =
      static_cast<int>(std::ranges::count(rival.readings, true, &CardReading::throttled));
  return record;
}

void require_memory(const Rig& rig, const Task& task, const std::vector<Entrant>& entrants) {
  const Problem& problem = find_problem(task.problem);
  double operand_bytes = 0;
  for (const Operand& operand : problem.operands(task)) {
    operand_bytes += static_cast<double>(operand.rows) * static_cast<double>(operand.cols) *
                     static_cast<double>(size_of(operand.dtype));
  }
  const auto require = [&](double needed, std::uint64_t available, std::string_view where) {
    if (needed <= static_cast<double>(available)) return;
    throw UsageError(fmt::format("{} {} {} needs {} of {} memory, and {} is available", task.problem,
                                 name_of(task.dtype), problem.shape_name(task.shape), format_bytes(needed),
                                 where, format_bytes(static_cast<double>(available))));
  };
  if (rig.has_gpu() && std::ranges::any_of(entrants, &Variant::on_gpu, &Entrant::variant)) {
    require(operand_bytes + 4 * static_cast<double>(rig.card().l2_bytes), rig.card().free_bytes, "GPU");
  }
  require(2 * operand_bytes + problem.work(task).reference_bytes, available_memory_bytes(), "host");
}

}  // namespace podium
