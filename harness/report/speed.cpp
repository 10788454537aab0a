#include "harness/report/speed.hpp"

#include <algorithm>

#include "harness/base/format.hpp"
#include "harness/results/identity.hpp"
#include "harness/results/standings.hpp"

namespace podium {
namespace {

/// The time of a GPU record in host mode is not that of the card alone.
bool includes_copies(const Record& record) { return record.mode == "host" && !ran_on_cpu(record); }

}  // namespace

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

std::optional<double> bandwidth_for(const Record& record, const Machine& machine) {
  return ran_on_cpu(record) ? record.peak_bytes_per_s : machine.copy_bytes_per_s;
}

std::optional<double> share_of_peak(const Record& record) {
  const auto rate = rate_of(record);
  const double peak = (counts_bytes(record) ? record.peak_bytes_per_s : record.peak_flops).value_or(0);
  return rate && peak > 0 && !includes_copies(record) ? std::optional(*rate / peak) : std::nullopt;
}

std::optional<double> share_of_limit(const Record& record, const Machine& machine) {
  const auto rate = flops_per_s(record);
  if (!rate || !record.peak_flops || includes_copies(record)) return std::nullopt;
  double limit = *record.peak_flops;
  if (const auto bandwidth = bandwidth_for(record, machine); bandwidth && record.bytes > 0) {
    limit = std::min(limit, *bandwidth * record.flops / record.bytes);
  }
  return limit > 0 ? std::optional(*rate / limit) : std::nullopt;
}

}  // namespace podium
