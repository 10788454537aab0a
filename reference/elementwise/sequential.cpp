// One loop on one core.
#include "reference/elementwise/loops.hpp"

namespace podium {
namespace {

const std::array<Register<Variant>, 4> registrations = register_for_all_four(
    {.name = "sequential", .summary = "one loop on one core", .rung = 1, .kind = Kind::cpu},
    [](const auto& x, auto operation) -> Plan {
      return {.run = [=](Workspace /*workspace*/, StreamHandle /*stream*/) {
        apply_to_range(x, operation, 0, x.count());
      }};
    });

}  // namespace
}  // namespace podium
