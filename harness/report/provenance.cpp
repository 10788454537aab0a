#include "harness/report/provenance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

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

std::string describe_ceilings(const Machine& machine) {
  return joined(
      {machine.copy_bytes_per_s ? fmt::format("copy {} GB/s", format_number(*machine.copy_bytes_per_s / 1e9))
                                : "",
       listed(machine.peak_flops,
              [](const std::string& unit, double rate) { return unit + ' ' + format_rate(rate); })});
}

constexpr std::array<std::pair<std::string_view, std::string_view>, 4> mode_meanings = {{
    {"cold",
     "Cold cache: the operands are already where the variant runs, and the GPU's cache is flushed before "
     "each call."},
    {"warm", "Warm cache: calls repeat on one input, with no flush between them."},
    {"sustained", "Sustained load: calls run back to back on one input, so that the clocks settle."},
    {"host", "Host to host: the time includes copying the operands to the GPU and the result back."},
}};

}  // namespace

Table run_facts(const Run& run) {
  const Machine& machine = run.machine;
  Table facts{.columns = {{.title = "item", .align = Align::left}, {.title = "value", .align = Align::left}}};
  facts.rows = {
      {"GPU", describe_gpu(machine)},
      {"Measured ceilings", describe_ceilings(machine)},
      {"CPU", joined({machine.cpu, machine.cpu_threads > 0 ? counted(machine.cpu_threads, "thread") : "",
                      memory(machine.host_memory_bytes)})},
      {"System", machine.os},
      {"Libraries",
       listed(machine.libraries, [](const auto& name, const auto& version) { return name + ' ' + version; })},
      {"Podium", joined({run.build.version, run.build.commit})},
      {"Compilers", joined({run.build.compiler, run.build.cuda_compiler})},
      {"Flags", run.build.flags},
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
  for (const auto& meaning : mode_meanings) {
    const auto in_mode = [&](const Measured& measured) {
      return measured.rivals.timed_case.mode == meaning.first;
    };
    if (std::ranges::any_of(overview.cases, in_mode)) points.emplace_back(meaning.second);
  }

  std::set<std::string> references;
  for (const Run* run : overview.runs) {
    for (const Record& record : run->records) references.insert(record.checked_by);
  }
  references.erase("");
  if (!references.empty()) points.push_back(fmt::format("Checked by: {}.", fmt::join(references, "; ")));
  return points;
}

}  // namespace podium
