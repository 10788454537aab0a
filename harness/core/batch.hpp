// A batch is many independent members of one shape. A problem knows one member; this makes the batch of it.
#pragma once

#include "harness/core/problem.hpp"
#include "harness/core/variant.hpp"

namespace podium {

/// While it lives, OpenBLAS stays on each caller's thread. Callers on all cores would else queue for its
/// team.
class SerialBlas {
 public:
  SerialBlas();
  ~SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;

 private:
  int threads_;
};

/// Of all the task's members.
Work total_work(const Problem& problem, const Task& task);

/// Turns uniform inputs into the task's pattern. An awkward one goes to every second member of a batch, to
/// show that it spoils no neighbour.
void shape_members(const Problem& problem, const Task& task, std::uint64_t seed, const Operands& inputs);

/// Judges every member, and names the first that is wrong. `inputs` must outlive the result.
std::unique_ptr<Verifier> make_verifier(const Problem& problem, const Task& task, const Operands& inputs,
                                        Checker& checker);

/// Runs the members' plans on the host, shared out among at most so many threads.
Plan plan_members(const Planner& planner, const Call& call, int most_threads);

/// For Variant::batches: one member after the other.
inline Plan plan_in_turn(const Planner& planner, const Call& call) { return plan_members(planner, call, 1); }

}  // namespace podium
