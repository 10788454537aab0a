// One thread for each element. Its accesses coalesce, but with only two short loads a thread too few bytes
// are in flight to keep the memory busy.
#include "harness/device/launch.cuh"
#include "reference/elementwise/arguments.hpp"

namespace podium {
namespace {

constexpr int threads = 256;

template <class T, class Operation>
__global__ void naive_kernel(Elementwise<T> x, Operation operation) {
  const Index element = grid_thread();
  if (element >= x.count()) return;
  const Index i = element / x.c.cols;
  const Index j = element % x.c.cols;
  x.c(i, j) = operation(x.a(i, j), x.b(i, j));
}

template <class T, class Operation>
Plan plan_naive(const Elementwise<T>& x, Operation operation) {
  return {.run = [=](Workspace /*workspace*/, StreamHandle stream) {
    launch(naive_kernel<T, Operation>, {ceil_div(x.count(), threads), threads, stream}, x, operation);
  }};
}

const std::array<Register<Variant>, 4> registrations =
    register_for_all_four({.name = "naive", .summary = "a thread an element", .rung = 10},
                          [](const auto& x, auto operation) { return plan_naive(x, operation); });

}  // namespace
}  // namespace podium
