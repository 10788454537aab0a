// Runs plans on the card inside the test's own process, on operands that the test can read and change.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "harness/base/error.hpp"
#include "harness/core/problem.hpp"
#include "harness/core/registry.hpp"
#include "harness/core/staging.hpp"
#include "harness/worker/executor.hpp"
#include "tests/card.hpp"
#include "tests/reference/staged_task.hpp"

namespace podium {

class OnCard : public testing::Test {
 protected:
  void SetUp() override {
    try {
      executor_ = make_cuda_executor(0, 0);
    } catch (const Unsupported& absent) {
      PODIUM_SKIP_WITHOUT_CARD(absent.what());
    }
  }

  /// Makes the task's inputs in `inputs`, and room for it in `device` and `results`.
  void load(const Task& task) {
    const Problem& problem = find_problem(task.problem);
    const Layout layout(problem.operands(task), task);
    input_memory_.resize(layout.bytes / sizeof(Complex64));
    result_memory_.resize(input_memory_.size());
    inputs = Operands(layout, reinterpret_cast<std::byte*>(input_memory_.data()));
    results = Operands(layout, reinterpret_cast<std::byte*>(result_memory_.data()));
    device = executor_->allocate(layout, nullptr);
    fill_inputs(problem, task, 1, {}, inputs);
    task_ = task;
  }

  [[nodiscard]] Plan plan_of(std::string_view variant) const {
    return find_variant(task_.problem, variant).plan({task_, device});
  }

  /// Uploads `inputs`, runs the plan, downloads `results`, and returns the route that it took.
  Route run(const Plan& plan) {
    std::byte* const workspace = executor_->reserve_workspace(plan.workspace_bytes + 1);
    copy(device, inputs);
    executor_->fill_poison(workspace, plan.workspace_bytes);
    plan.run(Workspace(workspace), executor_->stream());
    copy(results, device);
    executor_->drain();
    return plan.route_taken ? plan.route_taken(Workspace(workspace)) : plan.route;
  }

  /// The gates' opinion of `results`.
  [[nodiscard]] Finding judge() const {
    NoCard none;
    return make_verifier(find_problem(task_.problem), task_, inputs, none)->check(results);
  }

  /// How many of `repeats` further runs differ from the first in any bit.
  int runs_that_differ(const Plan& plan, int repeats) {
    run(plan);
    const std::vector<Complex64> first = result_memory_;
    int differing = 0;
    for (int i = 0; i < repeats; ++i) {
      run(plan);
      const auto* const expected = reinterpret_cast<const std::byte*>(first.data());
      if (!std::equal(expected, expected + first.size() * sizeof(Complex64), results.image(0))) ++differing;
    }
    return differing;
  }

  Operands inputs;
  Operands device;
  Operands results;

 private:
  void copy(const Operands& to, const Operands& from) {
    for (std::size_t i = 0; i < to.size(); ++i)
      executor_->copy(to.image(i), from.image(i), to[i].image_bytes);
  }

  std::unique_ptr<Executor> executor_;
  Task task_;
  std::vector<Complex64> input_memory_;
  std::vector<Complex64> result_memory_;
};

}  // namespace podium
