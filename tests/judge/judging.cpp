#include "tests/judge/judging.hpp"

#include <sstream>

namespace podium::driver {

Outcome Bench::podium(const std::string& arguments, const std::string& variables) {
  return run(R"(env PODIUM_CACHE_DIR="$PWD/cache" )" + variables + R"( "$podium" )" + arguments);
}

void Bench::fetch(const std::string& folder) const {
  std::filesystem::copy(std::filesystem::path(environment("PODIUM_SOURCES")) / folder, path());
}

void Bench::write_gemm(const std::string& name, const std::string& before, const std::string& first) const {
  std::filesystem::create_directories((path() / name).parent_path());
  write(name, before + R"(
void gemm_f32(const float* a, const float* b, float* c, long m, long n, long k, long lda, long ldb, long ldc) {
  )" + first + R"(
  for (long i = 0; i < m * n; ++i) {
    volatile float sum = 0;
    for (long p = 0; p < k; ++p) sum = sum + a[i / n * lda + p] * b[p * ldb + i % n];
    c[i / n * ldc + i % n] = sum;
  }
}
)");
}

bool has_sandbox() {
  static const bool usable = occurrences(Bench().podium("doctor").out, "no sandbox") == 0;
  return usable;
}

std::string remarks_on(const Outcome& outcome, const std::string& name) {
  std::string remarks;
  std::istringstream lines(outcome.out);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(name + ": ") || line.starts_with("  " + name + ": ")) remarks += line + "\n";
  }
  return remarks;
}

void expect_verdict(const Record& record, Verdict verdict, const std::string& reason) {
  EXPECT_EQ(record.verdict, verdict) << record.variant << ": " << record.reason;
  EXPECT_THAT(record.reason, testing::HasSubstr(reason)) << record.variant;
  EXPECT_EQ(record.median_s.has_value(), verdict == Verdict::passed) << record.variant;
}

}  // namespace podium::driver
