#pragma once

#include <stdexcept>
#include <string>

#include "harness/core/verdict.hpp"

namespace podium {

/// Ends the compilation of one file, and becomes its Submission::status.
struct Refusal : std::runtime_error {
  Refusal(Verdict why, const std::string& reason, Cause behind = Cause::none)
      : std::runtime_error(reason), verdict(why), cause(behind) {}

  Verdict verdict;
  Cause cause;
};

}  // namespace podium
