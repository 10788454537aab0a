// The same loop on all cores. It stands first, so that it is the baseline where OpenBLAS has no routine.
#include "harness/base/parallel.hpp"
#include "reference/elementwise/loops.hpp"

namespace podium {
namespace {

const std::array<Register<Variant>, 4> registrations = register_for_all_four(
    {.name = "threaded", .summary = "one loop on all cores", .rung = 0, .kind = Kind::cpu},
    [](const auto& x, auto operation) -> Plan {
      return {.run = [=](Workspace /*workspace*/, StreamHandle /*stream*/) {
        parallel_for(x.count(), 1, [&](Index begin, Index end) { apply_to_range(x, operation, begin, end); });
      }};
    });

}  // namespace
}  // namespace podium
