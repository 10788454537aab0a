#include "harness/measure/round.hpp"

#include <benchmark/benchmark.h>

#include <exception>
#include <string>

namespace podium {
namespace {

/// Podium keeps the samples themselves, so Google Benchmark's summaries are not needed.
class SilentReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

/// Flags take precedence over the BENCHMARK_* environment variables, which must not reach a measurement.
void initialise() {
  static std::vector<std::string> flags = {"podium",
                                           "--benchmark_enable_random_interleaving=true",
                                           "--benchmark_list_tests=false",
                                           "--benchmark_min_warmup_time=0",
                                           "--benchmark_out=",
                                           "--benchmark_perf_counters="};
  std::vector<char*> arguments;
  arguments.reserve(flags.size() + 1);
  for (std::string& flag : flags) arguments.push_back(flag.data());
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  benchmark::Initialize(&count, arguments.data());
}

}  // namespace

void run_round(const std::vector<Turn>& turns) {
  [[maybe_unused]] static const bool initialised = (initialise(), true);
  if (turns.empty()) return;

  std::exception_ptr failure;
  const auto take_turn = [&failure](benchmark::State& state, const Turn* turn) {
    bool going = true;
    int number = 0;
    for ([[maybe_unused]] const auto iteration : state) {
      if (!going || failure) continue;
      try {
        const std::optional<double> seconds = turn->sample_s(number++);
        going = seconds.has_value();
        state.SetIterationTime(seconds.value_or(0));
      } catch (...) {
        failure = std::current_exception();
      }
    }
  };
  for (const Turn& turn : turns) {
    benchmark::RegisterBenchmark("turn", take_turn, &turn)
        ->UseManualTime()
        ->Iterations(turn.samples)
        ->Repetitions(1);
  }
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "all");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace podium
