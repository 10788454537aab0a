// What the authors of submissions are told as a run goes on.
#pragma once

#include "bench/judge/submission_options.hpp"
#include "harness/judge/examination.hpp"
#include "harness/judge/lineup.hpp"

namespace podium {

/// Prints what the compiler said, and each kernel's resources.
void print_build(const Submission& submission);

/// Compiles the sources, and prints what the compilers said.
Lineup compile_aloud(const std::vector<Source>& sources, const SubmissionOptions& options, int arch);

void print_examinations(std::span<const Examination> examinations);

/// What to print under a case's table: advice on failures, the command that repeats them, and the winner.
std::string comment_on(const Job& job, std::span<const Record> records, const std::string& command,
                       bool tuned);

}  // namespace podium
