// --tune: what the tuner tells, and what it leaves in the run's folder.
#pragma once

#include <filesystem>
#include <vector>

#include "harness/judge/evaluate.hpp"

namespace podium {

/// Returns the jobs with only each file's finalists, which are examined. The screening goes to sweep.json in
/// the folder, and continues from what is there. `run` describes this one.
std::vector<Job> tune(Testbed& testbed, const std::vector<Job>& jobs, const EvaluationOptions& options,
                      const Run& run, const std::filesystem::path& folder);

}  // namespace podium
