#include "harness/measure/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "harness/base/format.hpp"
#include "harness/base/host.hpp"
#include "harness/base/sha256.hpp"
#include "harness/core/registry.hpp"
#include "harness/measure/heats.hpp"
#include "harness/measure/trials.hpp"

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

/// Moves each rival whose routine gave a wrong answer on to its next, and tells whether any had one.
bool fall_back(std::span<Rival> rivals) {
  bool any = false;
  for (Rival& rival : rivals) {
    if (rival.finding.verdict != Verdict::wrong_answer || rival.routines.size() < 2) continue;
    rival.routines.pop_front();
    rival.finding = {};
    any = true;
  }
  return any;
}

bool has_drifted(const Estimate& first, const Estimate& later) {
  constexpr double harmless = 1.03;
  return (surely_faster(first, later) && later.value > harmless * first.value) ||
         (surely_faster(later, first) && first.value > harmless * later.value);
}

}  // namespace

Comparison::Comparison(Rig& rig, Task task, const std::vector<Entrant>& entrants,
                       std::span<const FileMatrix> files, std::uint64_t seed)
    : rig_(rig), problem_(find_problem(task.problem)), task_(std::move(task)), files_(files), seed_(seed) {
  for (const Entrant& entrant : entrants) {
    Rival& rival = rivals_.emplace_back(entrant);
    if (rival.alive()) rival.finding = rig.admit(*rival.variant, task_.dtype);
    if (!rival.alive()) continue;
    if (const auto& submission = rival.variant->submission; !submission) {
      leave_out_if_slow(rig, task_, rival, entrant.slowest_s);
    } else if (const Handover handover(problem_, submission->declarations, task_);
               !handover.obstacle().empty()) {
      rival.note({Verdict::unsupported, handover.obstacle()});
    }
  }
}

std::vector<Record> Comparison::measure(Mode mode, const SamplingRules& rules) {
  rig_.load(task_);
  for (Rival& rival : rivals_) {
    const bool tried = rival.call_s > 0 && (rival.variant->routines.empty() || !rival.variant->on_gpu());
    if (rival.alive() && !tried && !rival.variant->submission) order_routines(rig_, rival, mode);
  }
  measure_in_heats(mode, rules);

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

void Comparison::measure_in_heats(Mode mode, const SamplingRules& rules) {
  std::vector<std::size_t> first_heat;
  std::vector<std::size_t> positions;
  std::vector<const Variant*> submissions;
  for (std::size_t i = 0; i < rivals_.size(); ++i) {
    const bool submitted = rivals_[i].variant->submission && rivals_[i].alive();
    (submitted ? positions : first_heat).push_back(i);
    if (submitted) submissions.push_back(rivals_[i].variant);
  }
  auto heats =
      plan_heats(rig_, submissions, Layout(problem_.operands(task_), task_).bytes, rules.gpu_memory_bytes);
  for (auto& heat : heats)
    std::ranges::transform(heat, heat.begin(), [&](std::size_t i) { return positions[i]; });
  if (heats.empty()) heats.emplace_back();
  heats[0].insert(heats[0].begin(), first_heat.begin(), first_heat.end());
  measure_heat(heats[0], mode, rules);
  if (heats.size() == 1) return;

  const std::optional<std::size_t> anchor = choose_anchor(heats[0]);
  const auto anchor_time = [&]() -> std::optional<Estimate> {
    if (!anchor || !rivals_[*anchor].alive()) return std::nullopt;
    return estimate_median(rivals_[*anchor].samples_s);
  };
  const std::optional<Estimate> first = anchor_time();
  const std::optional<Rival> anchor_at_first = anchor ? std::optional(rivals_[*anchor]) : std::nullopt;
  for (std::size_t number = 0; number < heats.size(); ++number) {
    std::vector<std::size_t> players = heats[number];
    const auto drifted = [&] { return anchor_time() && has_drifted(*first, *anchor_time()); };
    if (number > 0) {
      if (anchor) players.push_back(*anchor);
      measure_heat(players, mode, rules);
      if (drifted()) measure_heat(players, mode, rules);
    }
    for (const std::size_t i : heats[number]) {
      rivals_[i].heat = number + 1;
      if (anchor_time()) rivals_[i].anchor_s = anchor_time()->value;
      if (!drifted()) continue;
      rivals_[i].warnings.push_back(fmt::format("in its heat {} took {} as long as in the first",
                                                rivals_[*anchor].name,
                                                format_ratio(anchor_time()->value / first->value)));
    }
  }
  // Its row is that of the first heat, like every other built-in variant's.
  if (anchor_time()) {
    rivals_[*anchor] = *anchor_at_first;
    rivals_[*anchor].heat = 1;
    rivals_[*anchor].anchor_s = first->value;
  }
}

void Comparison::measure_heat(const std::vector<std::size_t>& positions, Mode mode,
                              const SamplingRules& rules) {
  std::vector<Rival> rivals;
  std::vector<const Variant*> variants;
  variants.reserve(positions.size());
  for (const std::size_t i : positions) variants.push_back(rivals.emplace_back(rivals_[i]).variant);
  rig_.keep_only(variants);
  for (bool again = true; again; again = fall_back(rivals)) {
    run_gates(rivals);
    while (fall_back(rivals)) run_gates(rivals);
    take_samples(rig_, rivals, mode, rules, derive_seed(seed_, fmt::format("attempt {}", attempts_++)),
                 files_);
  }
  for (std::size_t i = 0; i < rivals.size(); ++i) {
    if (rivals[i].variant->submission && rivals[i].alive()) audit(rivals[i], mode);
    if (rivals[i].alive()) rivals[i].checked_by = rig_.reference_method();
    rivals_[positions[i]] = std::move(rivals[i]);
  }
}

std::optional<std::size_t> Comparison::choose_anchor(const std::vector<std::size_t>& first_heat) const {
  const bool gpu_matters = std::ranges::any_of(
      rivals_, [](const Rival& rival) { return rival.variant->submission && rival.variant->on_gpu(); });
  // A built-in variant, on the processor that matters, and the fastest of those.
  const auto unfitness = [&](std::size_t i) {
    const Rival& rival = rivals_[i];
    return std::tuple(!rival.alive(), rival.variant->submission != nullptr,
                      rival.variant->on_gpu() != gpu_matters, rival.call_s);
  };
  const std::size_t best = std::ranges::min(first_heat, {}, unfitness);
  return rivals_[best].alive() ? std::optional(best) : std::nullopt;
}

void Comparison::run_gates(std::span<Rival> rivals) {
  const auto waiting = [](const Rival& rival) {
    return rival.alive() && rival.gated != rival.routines.front();
  };
  for (const std::string& pattern : problem_.info.timed_gates) {
    if (std::ranges::none_of(rivals, waiting)) break;
    Task gate = task_;
    gate.pattern = pattern;
    rig_.load(gate);
    rig_.stage(derive_seed(seed_, "gate " + pattern));
    for (Rival& rival : rivals) {
      if (!waiting(rival)) continue;
      const Finding finding = rig_.run_and_verify(rival.entry(), rival.route);
      if (finding.verdict == Verdict::passed) continue;
      rival.note({finding.verdict, fmt::format("on the {} input: {}", pattern, finding.reason)});
    }
  }
  for (Rival& rival : rivals) {
    if (rival.alive()) rival.gated = rival.routines.front();
  }
  rig_.load(task_);
}

void Comparison::audit(Rival& rival, Mode mode) {
  const double reported_s = estimate_median(rival.samples_s).value;
  const double floor_s =
      hardware_floor_s(problem_.work(task_), rig_.machine(), rival.variant->on_gpu(), mode == Mode::cold);
  if (reported_s < floor_s) {
    rival.note(
        {Verdict::rule_violation, fmt::format("its process reported {}, and this hardware needs at least {}",
                                              format_seconds(reported_s), format_seconds(floor_s))});
  } else if (clocks_disagree(rival.samples_s, rival.witnesses)) {
    for (std::size_t i = 0; i < rival.witnesses.size(); ++i) {
      rival.samples_s[i] = std::max(rival.samples_s[i], rival.witnesses[i].seconds);
    }
    rival.warnings.push_back(
        fmt::format("timed by the judge's own clock, which contradicts the {} that its process reported",
                    format_seconds(reported_s)));
  }
  if (rival.witnesses.empty() || !files_.empty()) {
    rival.warnings.emplace_back("this mode or input cannot rule out a submission that cheats");
  }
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
  if (rival.variant->submission) describe_submission(*rival.variant->submission, record);
  if (!rival.alive()) return record;

  const std::vector<std::string>& routines = rival.variant->routines;
  record.route = routines.empty() ? rival.route.name : routines.at(rival.routines.front());
  record.emulated = rival.route.products > 1;
  record.workspace_bytes = rival.workspace_bytes;
  record.checked_by = rival.checked_by;
  record.warnings = rival.warnings;
  record.heat = rival.heat;
  record.anchor_s = rival.anchor_s;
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
  const bool submitted =
      std::ranges::any_of(entrants, [](const Entrant& e) { return e.variant->submission != nullptr; });
  if (rig.has_gpu() && std::ranges::any_of(entrants, &Variant::on_gpu, &Entrant::variant)) {
    // A submission has its own operands, and a copy of them.
    const bool on_card = std::ranges::any_of(
        entrants, [](const Entrant& e) { return e.variant->submission && e.variant->on_gpu(); });
    require((on_card ? 3 : 1) * operand_bytes + 4 * static_cast<double>(rig.card().l2_bytes),
            rig.card().free_bytes, "GPU");
  }
  require((submitted ? 3 : 2) * operand_bytes + problem.work(task).reference_bytes, available_memory_bytes(),
          "host");
}

}  // namespace podium
