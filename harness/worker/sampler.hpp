// Inside a worker: stages a task's operands, times variants on them and hands the results back.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "harness/worker/executor.hpp"

namespace podium {

class Sampler {
 public:
  /// `staged` and `returned` are the two shared blocks, both laid out for `task`.
  Sampler(Executor& executor, const Task& task, std::byte* staged, std::byte* returned);

  Reply sample(const Request& request);
  Reply fetch(const Request& request);
  Reply time_transfers();

  [[nodiscard]] const Task& task() const { return task_; }

 private:
  using Selection = bool (*)(Role);

  const Plan& plan_for(const Request& request);
  void warm_up(const Executor::Step& run, std::uint64_t seed);
  void stage(const Sampling& sampling);
  double time_host_to_host(const Executor::Step& run);
  double time_block(const Executor::Step& run, const Sampling& sampling);
  void copy_images(const Operands& to, const Operands& from);
  void copy_elements(const Operands& to, const Operands& from, Selection selected);

  Executor& executor_;
  Task task_;
  Layout layout_;
  Operands staged_;
  Operands returned_;
  Operands live_;  ///< Where the variants work.
  std::map<std::pair<std::string, std::size_t>, Plan> plans_;
};

}  // namespace podium
