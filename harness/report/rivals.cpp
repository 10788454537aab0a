#include "harness/report/rivals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "harness/report/text.hpp"
#include "harness/results/standings.hpp"

namespace podium {
namespace {

/// With fewer, even the range of the samples holds the median less than nine times in ten.
constexpr std::size_t enough_samples = 5;

const Record* first_timed(const std::vector<const Record*>& records, const auto& matches) {
  const auto found =
      std::ranges::find_if(records, [&](const Record* r) { return seconds_of(*r) && matches(*r); });
  return found == records.end() ? nullptr : *found;
}

const Record* named(const std::vector<const Record*>& records, std::string_view name) {
  return first_timed(records,
                     [&](const Record& r) { return name.starts_with(r.variant) && entry_name(r) == name; });
}

bool mentions(const std::vector<std::string>& warnings, std::string_view word) {
  return std::ranges::any_of(warnings,
                             [&](const std::string& w) { return w.find(word) != std::string::npos; });
}

}  // namespace

const Record* Rivals::find(std::string_view name) const { return named(records, name); }

const Record* Rivals::baseline() const {
  const Record* compared = first_timed(records, [](const Record& r) { return !r.baseline.empty(); });
  return compared != nullptr ? find(compared->baseline) : nullptr;
}

const Record* Rivals::vendor() const {
  const Record* compared = first_timed(records, [](const Record& r) { return !r.vendor.empty(); });
  if (compared != nullptr) return find(compared->vendor);
  return first_timed(records, [](const Record& r) { return r.kind == "vendor"; });
}

const Record* Rivals::champion() const {
  if (const Record* best = find("best")) return best;
  if (const Record* own = first_timed(records, [](const Record& r) { return r.kind.starts_with("own"); }))
    return own;
  return first_timed(records, [](const Record&) { return true; });
}

std::vector<Rivals> group_rivals(std::span<const Record> records) {
  std::vector<Rivals> groups;
  std::map<Case, std::size_t> positions;
  for (const Record& record : records) {
    const auto [position, is_new] = positions.try_emplace(case_of(record), groups.size());
    if (is_new) groups.push_back({.timed_case = position->first});
    groups[position->second].records.push_back(&record);
    if (record.clock == "gate" && seconds_of(record)) groups[position->second].gated = true;
  }
  for (Rivals& rivals : groups) {
    std::ranges::stable_sort(rivals.records, {}, [](const Record* record) {
      return seconds_of(*record).value_or(std::numeric_limits<double>::infinity());
    });
  }
  for (Rivals& rivals : groups) {
    Case on_host = rivals.timed_case;
    on_host.mode = "host";
    if (const auto found = positions.find(on_host); found != positions.end()) {
      rivals.host_records = groups[found->second].records;
    }
  }
  return groups;
}

std::optional<double> seconds_of(const Record& record) {
  return record.verdict == Verdict::passed ? record.median_s : std::nullopt;
}

std::optional<double> flops_per_s(const Record& record) {
  const auto seconds = seconds_of(record);
  if (!seconds || record.flops <= 0) return std::nullopt;
  return record.flops / *seconds;
}

std::string rate_unit(const Record& record) { return counts_bytes(record) ? "B/s" : "FLOP/s"; }

std::optional<double> rate_of(const Record& record) {
  if (!counts_bytes(record)) return flops_per_s(record);
  const auto seconds = seconds_of(record);
  return seconds && record.bytes > 0 ? std::optional(record.bytes / *seconds) : std::nullopt;
}

std::optional<std::string> rate_text(const Record& record) {
  const auto rate = rate_of(record);
  if (!rate) return std::nullopt;
  return counts_bytes(record) ? format_bandwidth(*rate) : format_rate(*rate);
}

std::optional<Ratio> ratio_to(const Record& record, const Record& rival) {
  if (!seconds_of(record) || !seconds_of(rival)) return std::nullopt;
  if (&record == &rival) return Ratio{.value = 1, .interval = std::nullopt};
  const std::string name = entry_name(rival);
  if (record.speedup && record.baseline == name)
    return {{.value = *record.speedup, .interval = record.speedup_interval}};
  if (record.vendor_ratio && record.vendor == name)
    return {{.value = *record.vendor_ratio, .interval = record.vendor_ratio_interval}};
  const auto ratio = speedup_over(record, rival);
  if (!ratio) return std::nullopt;
  return {{.value = ratio->value, .interval = ratio->interval()}};
}

std::optional<double> share_of_limit(const Record& record, const Machine& machine) {
  const auto rate = flops_per_s(record);
  if (!rate || !record.peak_flops || record.mode == "host") return std::nullopt;
  double limit = *record.peak_flops;
  if (machine.copy_bytes_per_s && record.bytes > 0) {
    limit = std::min(limit, *machine.copy_bytes_per_s * record.flops / record.bytes);
  }
  return limit > 0 ? std::optional(*rate / limit) : std::nullopt;
}

std::optional<TimeWithTransfers> time_with_transfers(const Record& record, const Rivals& rivals) {
  const auto seconds = seconds_of(record);
  if (!seconds || record.kind == "cpu" || record.mode == "host") return std::nullopt;
  const Record* on_host = named(rivals.host_records, entry_name(record));
  if (on_host != nullptr && on_host->median_s) return {{.seconds = *on_host->median_s, .measured = true}};
  if (record.transfer_s) return {{.seconds = *seconds + *record.transfer_s, .measured = false}};
  return std::nullopt;
}

std::optional<double> speedup_with_transfers(const Record& record, const Record& other,
                                             const Rivals& rivals) {
  const auto time = time_with_transfers(record, rivals);
  const auto other_seconds = seconds_of(other);
  if (!time || !other_seconds) return std::nullopt;
  const auto other_time = time_with_transfers(other, rivals);
  return (other_time ? other_time->seconds : *other_seconds) / time->seconds;
}

std::vector<std::string> doubts_about(const Record& record) {
  std::vector<std::string> doubts = record.warnings;
  const std::size_t samples = record.samples_s.size();
  // A record that names its clock has a warning of its own wherever throttling mattered.
  const bool mostly_throttled = 2 * static_cast<std::size_t>(record.throttled_samples) > samples;
  if (record.clock.empty() && mostly_throttled && !mentions(record.warnings, "throttl")) {
    doubts.push_back(
        fmt::format("the card throttled in {} of {}", record.throttled_samples, counted(samples, "sample")));
  }
  if (seconds_of(record) && samples < enough_samples && !mentions(record.warnings, "sample")) {
    doubts.push_back(samples == 0 ? "the file holds no samples" : "only " + counted(samples, "sample"));
  }
  return doubts;
}

std::vector<std::string> notes_about(const Record& record, const Rivals& rivals) {
  std::vector<std::string> notes;
  const auto seconds = seconds_of(record);
  if (!seconds || record.kind == "cpu") return notes;
  if (record.host_s > seconds) {
    notes.push_back(fmt::format(
        "bound by its launches: its host code takes {}, which would set the pace of calls in a row",
        format_seconds(*record.host_s)));
  }
  if (rivals.gated && record.clock != "gate") {
    notes.push_back(fmt::format("timed by {}, not behind the gate, so its time includes its host code",
                                describe_clock(record)));
  }
  return notes;
}

}  // namespace podium
