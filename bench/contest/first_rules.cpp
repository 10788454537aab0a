#include "bench/contest/first_rules.hpp"

#include <fmt/format.h>

#include "harness/base/atomic_file.hpp"
#include "harness/base/error.hpp"
#include "harness/base/process.hpp"

namespace podium::contest {
namespace {

constexpr std::string_view first_rules = R"({
  "schema": 1,
  "name": "Matrix multiplication contest",
  "problems": [
    {
      "letter": "A",
      "problem": "gemm",
      "types": ["f32"],
      "public": ["256"],
      "hidden": ["320", "384x200x272"],
      "baseline": "sequential"
    }
  ],
  "limits": {"call_s": 10, "compile_s": 120, "sampling_s": 1, "source_kib": 1024, "output_kib": 1024, "memory_mib": 4096},
  "flags": {"host": [], "cuda": []},
  "libraries": [],
  "require_sandbox": false,
  "scoring": {"method": "geomean"},
  "counts": "last",
  "deadline": null,
  "teams": {}
}
)";

}  // namespace

void write_first_rules(const std::filesystem::path& folder) {
  const std::filesystem::path rules = folder / "contest.json";
  std::error_code error;
  if (std::filesystem::exists(rules, error)) throw UsageError(rules.string() + " is there already");
  std::filesystem::create_directories(folder / "submissions", error);
  if (error)
    throw UsageError(fmt::format("cannot make {}: {}", (folder / "submissions").string(), error.message()));
  write_atomically(rules, first_rules);
  fmt::print("Wrote {}. To try it with one team:\n  mkdir {}\n  podium new gemm {}\n  podium contest {}\n",
             rules.string(), shell_word(folder / "submissions/first"),
             shell_word(folder / "submissions/first/gemm.cpp"), shell_word(folder));
}

}  // namespace podium::contest
