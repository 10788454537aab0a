// What `podium run` and `podium judge` end in: tables on the terminal, and a folder of results and reports.
#pragma once

#include "bench/judge/submission_options.hpp"
#include "harness/judge/evaluate.hpp"

namespace podium {

/// Refuses what cannot be done, and then evaluates the jobs, printing each table and saving the results as it
/// goes. `command` repeats the run once the seed is added to it. Returns the exit status.
int run_and_record(Testbed& testbed, std::vector<Job> jobs, const RunOptions& options,
                   const SubmissionOptions& submissions, EvaluationOptions evaluation, CommandLine command);

}  // namespace podium
