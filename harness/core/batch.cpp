#include "harness/core/batch.hpp"

#include <cblas.h>
#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <mutex>
#include <optional>

#include "harness/base/parallel.hpp"
#include "harness/core/registry.hpp"

namespace podium {
namespace {

/// About what a member's plan, verifier and finding take.
constexpr double bookkeeping_bytes = 2048;
/// Beyond this, one member's reference keeps all cores busy by itself.
constexpr double largest_small_member_flops = 3e7;

Task member_task(const Problem& problem, Task task, Index member) {
  const bool is_timed =
      has_data_kind(problem, task) || std::ranges::count(problem.info.timed_gates, task.pattern) > 0;
  if (task.batched() && !is_timed && member % 2 == 0) task.pattern = uniform_pattern;
  return task;
}

/// Calls body(member) for each, on all cores if they are small. It may throw.
void for_each_member(const Problem& problem, const Task& task, const std::function<void(Index)>& body) {
  constexpr Index least_cost = 1000;
  const double flops = problem.work(task).flops;
  const Index cost = flops > largest_small_member_flops ? 0 : least_cost + static_cast<Index>(flops);
  std::optional<SerialBlas> serial;
  if (cost > 0 && task.batch > 1) serial.emplace();
  std::exception_ptr failure;
  std::mutex mutex;
  parallel_for(task.batch, cost, [&](Index begin, Index end) {
    try {
      for (Index member = begin; member < end; ++member) body(member);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

/// The checker would compute the whole task, and not one member.
class HostOnly final : public Checker {
 public:
  [[nodiscard]] double f64_flops() const override { return 0; }
  const std::byte* compute(std::size_t /*result_bytes*/) override { return nullptr; }
};

double share_of_bound(const Finding& finding) {
  return finding.error && finding.bound > 0 ? *finding.error / finding.bound.value_or(1) : 0;
}

class BatchVerifier final : public Verifier {
 public:
  BatchVerifier(const Problem& problem, const Task& task, const Operands& inputs)
      : problem_(problem), task_(task), inputs_(task.batch), verifiers_(task.batch) {
    HostOnly checker;
    for_each_member(problem, task, [&](Index member) {
      inputs_[member] = inputs.member(member, task.batch);
      verifiers_[member] = problem.verifier(member_task(problem, task, member), inputs_[member], checker);
    });
  }

  /// A pass has the figures of the member that came closest to its bound.
  [[nodiscard]] Finding check(const Operands& results) const override {
    std::vector<Finding> findings(task_.batch);
    for_each_member(problem_, task_, [&](Index member) {
      findings[member] = verifiers_[member]->check(results.member(member, task_.batch));
    });
    const auto wrong = std::ranges::find_if_not(findings, &Finding::passed);
    if (wrong == findings.end()) return std::ranges::max(findings, {}, share_of_bound);
    Finding finding = *wrong;
    finding.reason = fmt::format("{} of {} members fail; in member {}, {}",
                                 task_.batch - std::ranges::count_if(findings, &Finding::passed), task_.batch,
                                 wrong - findings.begin(), wrong->reason);
    return finding;
  }

  [[nodiscard]] std::string method() const override {
    return verifiers_.front()->method() + ", for every member";
  }

 private:
  const Problem& problem_;
  Task task_;
  std::vector<Operands> inputs_;
  std::vector<std::unique_ptr<Verifier>> verifiers_;
};

}  // namespace

SerialBlas::SerialBlas() : threads_(openblas_get_num_threads()) { openblas_set_num_threads(1); }
SerialBlas::~SerialBlas() { openblas_set_num_threads(threads_); }

Work total_work(const Problem& problem, const Task& task) {
  const Work one = problem.work(task);
  if (!task.batched()) return one;
  const auto members = static_cast<double>(task.batch);
  return {members * one.flops, members * one.bytes, members * (one.reference_bytes + bookkeeping_bytes)};
}

void shape_members(const Problem& problem, const Task& task, std::uint64_t seed, const Operands& inputs) {
  for_each_member(problem, task, [&](Index member) {
    const Task one = member_task(problem, task, member);
    if (one.pattern != uniform_pattern)
      problem.shape_inputs(one, seed + member, inputs.member(member, task.batch));
  });
}

std::unique_ptr<Verifier> make_verifier(const Problem& problem, const Task& task, const Operands& inputs,
                                        Checker& checker) {
  if (!task.batched()) return problem.verifier(task, inputs, checker);
  return std::make_unique<BatchVerifier>(problem, task, inputs);
}

Plan plan_members(const Planner& planner, const Call& call, int most_threads) {
  // In the units of parallel_for.
  constexpr Index call_cost = 100;
  constexpr double flops_per_element = 16;
  const Index batch = call.task.batch;
  const auto steps = std::make_shared<std::vector<decltype(Plan::run)>>();
  steps->reserve(batch);
  Plan whole;
  std::size_t room_bytes = 0;
  for (Index member = 0; member < batch; ++member) {
    Plan plan = planner({call.task, call.operands.member(member, batch), call.routine});
    room_bytes = std::max(room_bytes, round_up(plan.workspace_bytes, Workspace::alignment));
    whole.route = plan.route;
    steps->push_back(std::move(plan.run));
  }

  // Each share of the members has a room of its own in the workspace.
  const Index shares = std::min<Index>(most_threads, batch);
  const double flops = find_problem(call.task.problem).work(call.task).flops;
  const Index share_cost = batch / shares * (call_cost + static_cast<Index>(flops / flops_per_element));
  whole.workspace_bytes = shares * room_bytes;
  whole.run = [=](Workspace workspace, StreamHandle stream) {
    auto* const rooms = workspace.take<std::byte>(0);
    parallel_for(shares, share_cost, [&](Index first, Index end) {
      for (Index member = batch * first / shares; member < batch * end / shares; ++member)
        (*steps)[member](Workspace(rooms + first * room_bytes), stream);
    });
  };
  return whole;
}

}  // namespace podium
