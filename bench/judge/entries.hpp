// The submissions of one run: compiles them, enters them in its jobs, examines them and tells their authors.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bench/judge/submission_options.hpp"

namespace podium {

class Entries {
 public:
  /// Compiles the sources, and prints what the compilers said.
  Entries(Session& session, const SubmissionOptions& options, const std::vector<Source>& sources);

  /// The types of the problem that any of them exports.
  [[nodiscard]] std::vector<std::string> types_exported(const std::string& problem) const;

  /// Adds each to the jobs for which it exports a function. With `follow_orders`, one that declares other
  /// storage orders gets a copy of the job in which the built-in variants have them too. Throws UsageError if
  /// one fits no job, or has a rival's name.
  void enter(std::vector<Job>& jobs, bool follow_orders);

  /// Examines them on the awkward cases, and measures the jobs. Returns the exit status. With
  /// `for_them_alone`, built-in variants are left out of a job in which no submission can be timed.
  int measure(std::vector<Job>& jobs, std::span<const FileMatrix> files, bool for_them_alone = false);

 private:
  using Pointer = std::shared_ptr<const Submission>;

  void join(Job& job, const Pointer& submission, const Finding& finding = {});
  void examine_all(std::vector<Job>& jobs);
  std::vector<Finding> examine_type(const std::vector<const Variant*>& variants, DType dtype);
  std::string comment_on(const Job& job, std::span<const Record> records);

  Session& session_;
  const SubmissionOptions& options_;
  std::vector<Pointer> submissions_;
  std::map<std::pair<const Submission*, std::string>, Variant> variants_;  ///< By problem.
  /// What to say under the first table that shows a failure on the awkward cases.
  std::map<std::pair<const Variant*, DType>, std::vector<std::string>> advice_;
};

}  // namespace podium
