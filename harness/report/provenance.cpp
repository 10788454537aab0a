#include "harness/report/provenance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "harness/report/groups.hpp"
#include "harness/report/text.hpp"

namespace podium {
namespace {

std::string joined(std::vector<std::string> parts) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, ", "));
}

template <class Value, class Format>
std::string listed(const std::map<std::string, Value>& entries, const Format& format) {
  std::vector<std::string> parts;
  parts.reserve(entries.size());
  for (const auto& [name, value] : entries) parts.push_back(format(name, value));
  return joined(parts);
}

std::string memory(std::uint64_t bytes, std::string_view suffix = "") {
  return bytes == 0 ? "" : fmt::format("{}{}", format_bytes(static_cast<double>(bytes)), suffix);
}

std::string describe_gpu(const Machine& machine) {
  if (machine.gpu.empty()) return "none";
  return joined(
      {machine_name(machine), machine.gpu_arch > 0 ? fmt::format("sm_{}", machine.gpu_arch) : "",
       machine.multiprocessors > 0 ? fmt::format("{} multiprocessors", machine.multiprocessors) : "",
       memory(machine.gpu_memory_bytes), memory(machine.l2_bytes, " of L2"),
       machine.power_limit_w ? format_number(*machine.power_limit_w) + " W" : ""});
}

std::string describe_ceilings(std::optional<double> bandwidth, const std::map<std::string, double>& peaks) {
  return joined(
      {bandwidth ? "copy " + format_bandwidth(*bandwidth) : "",
       listed(peaks, [](const std::string& unit, double rate) { return unit + ' ' + format_rate(rate); })});
}

/// Each one's file, the start of its hash, and how it was built.
std::string describe_submissions(const Run& run) {
  std::vector<std::string> submissions;
  for (const Record& record : run.records) {
    if (!is_submission(record)) continue;
    submissions.push_back(fmt::format(
        "{} ({})", record.variant,
        joined({record.source,
                record.source_sha256.empty() ? "" : "SHA-256 " + record.source_sha256.substr(0, 12),
                fmt::to_string(fmt::join(record.build_options, " "))})));
  }
  return some_of(distinct(submissions), 16);
}

/// By the words of describe_mode().
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> mode_meanings = {{
    {"cold cache",
     "Cold cache: the operands are already where the variant runs, and the GPU's cache is flushed before "
     "each call."},
    {"fresh inputs", "Fresh inputs: on the CPU, each round has new operands, and no cache is flushed."},
    {"warm cache", "Warm cache: calls repeat on one input, with no flush between them."},
    {"sustained load", "Sustained load: calls run back to back on one input, so that the clocks settle."},
    {"host to host", "Host to host: the time includes copying the operands to the GPU and the result back."},
}};

}  // namespace

Table run_facts(const Run& run) {
  const Machine& machine = run.machine;
  Table facts{.columns = {{.title = "item", .align = Align::left}, {.title = "value", .align = Align::left}}};
  facts.rows = {
      {"GPU", describe_gpu(machine)},
      {"Measured ceilings", describe_ceilings(machine.copy_bytes_per_s, machine.peak_flops)},
      {"CPU", joined({machine.cpu, machine.cpu_threads > 0 ? counted(machine.cpu_threads, "thread") : "",
                      memory(machine.host_memory_bytes)})},
      {"Measured CPU ceilings", describe_ceilings(machine.cpu_bytes_per_s, machine.cpu_peak_flops)},
      {"System", machine.os},
      {"Libraries",
       listed(machine.libraries, [](const auto& name, const auto& version) { return name + ' ' + version; })},
      {"Podium", joined({run.build.version, run.build.commit})},
      {"Compilers", joined({run.build.compiler, run.build.cuda_compiler})},
      {"Flags", run.build.flags},
      {"Submissions", describe_submissions(run)},
      {"Started", run.started},
      {"Labels", listed(run.labels, [](const auto& key, const auto& value) { return key + '=' + value; })},
  };
  std::erase_if(facts.rows, [](const auto& row) { return row.back().empty(); });
  return facts;
}

std::vector<std::string> method(const Overview& overview) {
  std::vector<std::string> points = {
      "The rivals of a case are timed in shuffled order in one run, and their outputs are verified. Only a "
      "variant that passed has a time.",
      "A time is the median of the samples. A speed-up is a ratio of medians with a 95% interval, and above "
      "1 is "
      "faster. Rivals tie when the interval of their ratio overlaps 0.99 to 1.01."};
  std::set<std::string> modes;
  std::set<std::string> references;
  bool cpu_peaks = false;
  for (const Run* run : overview.runs) {
    for (const Record& record : run->records) {
      if (seconds_of(record)) modes.insert(describe_mode(record.mode, met_flushed_cache(record)));
      references.insert(record.checked_by);
      cpu_peaks = cpu_peaks || (ran_on_cpu(record) && record.peak_flops);
    }
  }
  for (const auto& [mode, meaning] : mode_meanings) {
    if (modes.contains(std::string(mode))) points.emplace_back(meaning);
  }
  if (cpu_peaks) {
    points.emplace_back(
        "The CPU's peak is the measured rate of multiply-adds in its widest vectors, on as many threads as "
        "the "
        "case allows.");
  }
  references.erase("");
  if (!references.empty()) points.push_back(fmt::format("Checked by: {}.", fmt::join(references, "; ")));
  return points;
}

}  // namespace podium
