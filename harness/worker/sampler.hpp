// Inside a worker: stages a task's operands, times variants on them and hands the results back.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "harness/worker/executor.hpp"

namespace podium {

class Sampler {
 public:
  using PlanMaker = std::function<Plan(const Request&, const Operands& live)>;

  /// `staged` and `returned` are the two shared blocks, or twice the same.
  Sampler(Executor& executor, Layout layout, std::byte* staged, std::byte* returned, PlanMaker make_plan);

  /// Runs the variant for a moment on other numbers than the sample's.
  void warm_up(const Request& request);
  Operands reserve_spare();
  void upload();
  Reply sample(const Request& request);
  Reply fetch(const Request& request);
  Reply time_transfers();

 private:
  using Selection = bool (*)(Role);

  const Plan& plan_for(const Request& request);
  std::byte* workspace_for(const Plan& plan);
  void stage(const Sampling& sampling);
  double time_host_to_host(const Executor::Step& run, bool device_wide);
  double time_block(const Executor::Step& run, const Sampling& sampling);
  void flush_cache(bool device_wide);
  void copy_images(const Operands& to, const Operands& from);
  void copy_elements(const Operands& to, const Operands& from, Selection selected);

  Executor& executor_;
  PlanMaker make_plan_;
  Layout layout_;
  Operands staged_;
  Operands returned_;
  Operands live_;  ///< Where the variants work.
  std::map<std::pair<std::string, std::size_t>, Plan> plans_;
};

}  // namespace podium
