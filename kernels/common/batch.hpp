// Independent members of one shape, as kernels take them: the first member, and how far apart the others lie.
#pragma once

#include <algorithm>
#include <array>

#include "reference/gemm/arguments.hpp"
#include "reference/svd/arguments.hpp"

namespace podium {

/// Elements from one member to the next, for each operand in the problem's order.
using Strides = std::array<Index, 5>;

template <class T>
PODIUM_HD Gemm<T> moved(Gemm<T> gemm, const Strides& strides, Index member) {
  gemm.a.data += member * strides[0];
  gemm.b.data += member * strides[1];
  gemm.c.data += member * strides[2];
  return gemm;
}

template <class T>
PODIUM_HD Solve<T> moved(Solve<T> system, const Strides& strides, Index member) {
  system.a.data += member * strides[0];
  system.b.data += member * strides[1];
  system.info += member * strides[2];
  return system;
}

template <class T>
PODIUM_HD Svd<T> moved(Svd<T> svd, const Strides& strides, Index member) {
  svd.a.data += member * strides[0];
  svd.s += member * strides[1];
  svd.u.data += member * strides[2];
  svd.vh.data += member * strides[3];
  svd.info += member * strides[4];
  return svd;
}

template <class Member>
struct Batch {
  Member first;
  Index count = 1;
  Strides strides{};

  PODIUM_HD Member operator[](Index member) const { return moved(first, strides, member); }
};

/// One operand of all the members.
template <class T>
struct Members {
  MatrixView<T> first;
  Index count = 1;
  Index stride = 0;

  PODIUM_HD MatrixView<T> operator[](Index member) const {
    return {first.data + member * stride, first.rows, first.cols, first.ld};
  }
};

/// What a copy does to a matrix.
struct Turn {
  bool transposed = false;
  bool conjugated = false;
};

/// `member_of` reads one member's arguments from its operands.
template <class MemberOf>
auto batch_of(const Call& call, const MemberOf& member_of) {
  const Operands first = call.operands.member(0, call.task.batch);
  Batch<decltype(member_of(first))> batch{member_of(first), call.task.batch};
  for (std::size_t i = 0; call.task.batched() && i < first.size(); ++i)
    batch.strides.at(i) = first[i].rows * first[i].ld;
  return batch;
}

template <class T>
Batch<Gemm<T>> gemm_batch_of(const Call& call) {
  return batch_of(call, [&](const Operands& operands) { return gemm_of<T>(call.task, operands); });
}

/// For Variant::batches, from a template lambda that plans a whole batch.
template <class... Ts, class Function>
auto batches_for(Types<Ts...> types, const Function& function) {
  return [planners = for_types(types, function)](const Planner& /*for_one*/, const Call& call) {
    return planners.at(call.task.dtype)(call);
  };
}

/// Runs the plans on several streams at once, as far as their workspaces are small.
Plan side_by_side(std::vector<Plan> plans);

/// For members that are too large for the kernels of batches.
template <class Member, class PlanOne>
Plan plan_side_by_side(const Batch<Member>& batch, const PlanOne& plan_one) {
  std::vector<Plan> plans;
  plans.reserve(batch.count);
  for (Index member = 0; member < batch.count; ++member) plans.push_back(plan_one(batch[member]));
  return side_by_side(std::move(plans));
}

/// For a vendor's routine that has a sibling for batches. Trying it in a long loop could take minutes.
void require_short_loop(const Call& call);

}  // namespace podium
