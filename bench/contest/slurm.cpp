#include "bench/contest/slurm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "harness/base/atomic_file.hpp"
#include "harness/base/process.hpp"
#include "harness/base/unicode.hpp"
#include "harness/contest/shares.hpp"

namespace podium::contest {
namespace {

namespace fs = std::filesystem;

/// With --parsable, sbatch prints "JOB" or "JOB;CLUSTER" on a line, perhaps among warnings.
std::string job_number(const std::string& output) {
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    std::string number = line.substr(0, line.find(';'));
    if (!number.empty() && number.find_first_not_of("0123456789") == std::string::npos) return number;
  }
  return "";
}

/// Slurm expands % in the name of a log.
std::string log_folder(const fs::path& folder) {
  std::string escaped;
  for (const char c : folder.string()) escaped.append(c == '%' ? 2 : 1, c);
  return escaped;
}

/// The user's options, after each default that they leave open: sbatch refuses some pairs.
std::vector<std::string> resource_options(const SlurmRequest& request) {
  const auto given = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(request.sbatch_options, [&](std::string_view option) {
      const std::string_view name = option.substr(0, option.starts_with("--") ? option.find('=') : 2);
      return std::ranges::count(names, name) > 0;
    });
  };
  std::vector<std::string> options;
  if (!given({"--exclusive", "--oversubscribe", "-s"})) options.emplace_back("--exclusive");
  // A whole node comes with all its processors, but only with the memory that is asked for. 0 is all.
  const bool whole_node = !options.empty() || std::ranges::count(request.sbatch_options, "--exclusive") > 0;
  if (whole_node && !given({"--mem", "--mem-per-cpu", "--mem-per-gpu"})) options.emplace_back("--mem=0");
  if (request.gpus > 0 &&
      !given({"--gres", "--gpus", "-G", "--gpus-per-node", "--gpus-per-socket", "--gpus-per-task"}))
    options.push_back(fmt::format("--gres=gpu:{}", request.gpus));
  options.insert(options.end(), request.sbatch_options.begin(), request.sbatch_options.end());
  return options;
}

/// `last_words` end the job's command, and are shell text.
std::string submit(const SlurmRequest& request, const std::string& name,
                   const std::vector<std::string>& options, const std::string& last_words) {
  std::string command = shell_word(fs::read_symlink("/proc/self/exe")) + " contest";
  for (const std::string& argument : request.arguments) command += " " + shell_word(argument);
  const fs::path script = request.out / "slurm" / (name + ".sh");
  write_atomically(script, fmt::format("#!/bin/sh\nexec {} {}\n", command, last_words));

  Invocation sbatch{.words = {"sbatch", "--parsable", "--job-name=podium-" + name}};
  std::ranges::copy(resource_options(request), std::back_inserter(sbatch.words));
  sbatch.words.insert(sbatch.words.end(), options.begin(), options.end());
  sbatch.words.push_back(script);
  const Completion done = run_process(sbatch);
  std::string job = job_number(done.output);
  if (!done.succeeded() || job.empty()) {
    throw MachineError(
        fmt::format("sbatch did not take the {} job: {}", name,
                    printable_lines(done.output.substr(0, done.output.find_last_not_of('\n') + 1))));
  }
  return job;
}

}  // namespace

void submit_to_slurm(const SlurmRequest& request) {
  if (find_program("sbatch").empty()) throw MachineError("--slurm needs sbatch, which is not in PATH");
  const std::string logs = log_folder(request.out / "slurm");
  const std::string array = submit(
      request, "shard", {fmt::format("--array=1-{}", request.shares), "--output=" + logs + "/shard-%a.log"},
      fmt::format("--shard \"$SLURM_ARRAY_TASK_ID/{}\"", request.shares));

  std::string merge_words = "--merge";
  for (int index = 1; index <= request.shares; ++index)
    merge_words += " " + shell_word(share_folder(request.out, {index, request.shares}));
  try {
    const std::string merge = submit(
        request, "merge",
        {"--dependency=afterok:" + array, "--kill-on-invalid-dep=yes", "--output=" + logs + "/merge.log"},
        merge_words);
    fmt::print("Submitted the job array {} with {} shards, and the merge {}. Their logs go to {}\n", array,
               request.shares, merge, (request.out / "slurm").string());
  } catch (const MachineError& error) {
    throw MachineError(
        fmt::format("{}\nThe job array {} stands: when it has finished, run --merge", error.what(), array));
  }
}

}  // namespace podium::contest
