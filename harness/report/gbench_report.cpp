#include <fmt/format.h>

#include <algorithm>

#include "harness/report/formats.hpp"
#include "harness/report/overview.hpp"
#include "harness/results/json_writer.hpp"
#include "harness/results/unicode.hpp"

namespace podium {
namespace {

std::string benchmark_name(const Record& record) {
  const Case timed_case = case_of(record);
  std::vector<std::string> parts = {timed_case.problem, timed_case.dtype, timed_case.shape,  timed_case.op,
                                    timed_case.mode,    timed_case.input, entry_name(record)};
  std::erase(parts, "");
  return printable(fmt::format("{}", fmt::join(parts, "/")));
}

/// Podium has one clock, but compare.py wants both of these.
void write_times(JsonWriter& json, double seconds) {
  json.field("iterations", 1);
  json.field("real_time", seconds * 1e9);
  json.field("cpu_time", seconds * 1e9);
  json.field("time_unit", "ns");
}

void write_record(JsonWriter& json, const Record& record, const std::string& name) {
  const auto entry = [&](const std::string& full_name, const char* run_type, const auto& write_rest) {
    json.object([&] {
      json.field("name", full_name);
      json.field("run_name", name);
      json.field("run_type", run_type);
      write_rest();
    });
  };
  const auto median = seconds_of(record);
  if (!median) {
    entry(name, "iteration", [&] {
      json.field("error_occurred", true);
      json.field("error_message", fmt::format("{}: {}", name_of(record.verdict), record.reason));
    });
    return;
  }
  for (std::size_t i = 0; i < record.samples_s.size(); ++i) {
    entry(name, "iteration", [&] {
      json.field("repetitions", record.samples_s.size());
      json.field("repetition_index", i);
      write_times(json, record.samples_s[i]);
    });
  }
  entry(name + "_median", "aggregate", [&] {
    json.field("repetitions", record.samples_s.size());
    json.field("aggregate_name", "median");
    json.field("aggregate_unit", "time");
    write_times(json, *median);
    json.field("flops_per_second", flops_per_s(record));
    json.field("speedup", record.speedup);
  });
}

}  // namespace

std::string gbench_report(std::span<const Run> runs) {
  const Overview overview(runs);
  JsonWriter json(2);
  json.object([&] {
    json.key("context").object([&] {
      json.field("executable", "podium");
      if (overview.runs.empty()) return;
      const Run& latest = *overview.runs.back();
      json.field("date", latest.started);
      json.field("num_cpus", latest.machine.cpu_threads);
      json.field("cpu", latest.machine.cpu);
      json.field("gpu", latest.machine.gpu);
      json.field("commit", latest.build.commit);
    });
    json.key("benchmarks").array(overview.cases, [&](const Measured& measured) {
      const std::string prefix = runs.size() > 1 ? fmt::format("run{}/", measured.run_index + 1) : "";
      for (const Record* record : measured.rivals.records)
        write_record(json, *record, prefix + benchmark_name(*record));
    });
  });
  return json.text();
}

}  // namespace podium
