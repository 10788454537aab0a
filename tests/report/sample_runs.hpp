// Records and runs with invented times, and a directory to write them in.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/results/record.hpp"

namespace podium::testing {

/// A record of gemm f32 at order `n` that passed, with nine samples within 0.4% of `median_s`.
Record timed_record(const std::string& variant, const std::string& kind, double median_s, int n = 1000);

Record failed_record(const std::string& variant, Verdict verdict, const std::string& reason, int n = 1000);

/// Six ranked rivals. At n = 1000: sequential 2 s, openblas 100 ms, naive 20 ms, split_f16 4 ms, best 2.5 ms
/// and cublas 2 ms, with 3 ms of transfers on the GPU.
std::vector<Record> ladder(int n = 1000);

/// The ladder at orders 250, 500 and 1000, with a machine and a build.
Run sample_run();

/// Three versions of a CPU submission and openblas, at orders 500 and 1000 on 1, 2 and 4 threads. At n = 1000
/// on one thread: plain 1 s, wholly serial; tiled 400 ms, a fifth of it serial; packed 100 ms; openblas 50
/// ms.
Run contestant_run();

/// Markup for every format that a report has.
inline const std::string hostile_text =
    "=</script><img src=x onerror=alert(1)>|[a](b) `c` \"d\" & --> \x1b[2J\xff\n# e";

/// A run with `hostile_text` in every field that holds text.
Run hostile_run();

class ScratchDirectory {
 public:
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory(ScratchDirectory&&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(ScratchDirectory&&) = delete;
  ~ScratchDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

std::string contents_of(const std::filesystem::path& path);

}  // namespace podium::testing
