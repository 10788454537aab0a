// The kernel behind Matrix::apply, and so behind Matrix's four operators.
#include "harness/device/check.hpp"
#include "kernels/elementwise/apply.cuh"
#include "reference/elementwise/arguments.hpp"

namespace podium {
namespace {

const std::array<Register<Variant>, 4> registrations = register_for_all_four(
    {.name = "best", .summary = "16 bytes an access: the kernel of Matrix::apply", .rung = 60},
    [](const auto& x, auto operation) -> Plan {
      return {.run = [=](Workspace /*workspace*/, StreamHandle stream) {
        check(enqueue_apply(x.a, x.b, x.c, operation, stream));
      }};
    });

}  // namespace
}  // namespace podium
