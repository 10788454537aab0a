// What the judge's tests share: a scratch folder with a cache of its own, and small submissions to put in it.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/program/driver.hpp"

namespace podium::driver {

/// Keeps a run short: few awkward cases, the least sampling, and results in "out".
inline const std::string briefly = " --max-flops 1e3 --budget 0 --size 8 --out out";

class Bench : public Sandbox {
 public:
  using Sandbox::Sandbox;

  /// Runs podium with these arguments. `variables` are NAME=VALUE, for its environment.
  Outcome podium(const std::string& arguments, const std::string& variables = "");
  /// Copies the files of a folder of the repository here.
  void fetch(const std::string& folder) const;
  /// Writes a correct gemm_f32 in C. `before` stands above it, and `first` runs at the start of each call.
  void write_gemm(const std::string& name, const std::string& before = "",
                  const std::string& first = "") const;
  /// The one record of this variant in "out".
  [[nodiscard]] Record record(const std::string& variant) const { return row(results(), variant); }
};

/// Whether podium finds bubblewrap usable.
bool has_sandbox();

/// The lines of the output that are about this submission.
std::string remarks_on(const Outcome& outcome, const std::string& name);

void expect_verdict(const Record& record, Verdict verdict, const std::string& reason = "");

}  // namespace podium::driver
