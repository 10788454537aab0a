// OpenBLAS's copy and axpy on all cores. BLAS adds only in place, so the two take turns on pieces that stay
// in the cache: whole calls would move five matrices through memory instead of three.
#include <cblas.h>

#include "harness/base/parallel.hpp"
#include "reference/elementwise/loops.hpp"

namespace podium {
namespace {

constexpr Index piece = 2048;  // Too short for OpenBLAS to start threads of its own.

template <class T>
void add_multiple(const T* a, T factor, const T* b, T* c, Index count) {
  for (Index done = 0; done < count; done += piece) {
    const auto length = static_cast<int>(std::min(piece, count - done));
    if constexpr (std::is_same_v<T, float>) {
      cblas_scopy(length, a + done, 1, c + done, 1);
      cblas_saxpy(length, factor, b + done, 1, c + done, 1);
    } else {
      cblas_dcopy(length, a + done, 1, c + done, 1);
      cblas_daxpy(length, factor, b + done, 1, c + done, 1);
    }
  }
}

constexpr auto plan = []<class T>(const Elementwise<T>& x, auto operation) -> Plan {
  const T sign = operation(T{0}, T{1});
  return {.run = [=](Workspace /*workspace*/, StreamHandle /*stream*/) {
    parallel_for(x.count(), 1, [&](Index begin, Index end) {
      for_each_run(x, begin, end,
                   [sign](const T* a, const T* b, T* c, Index count) { add_multiple(a, sign, b, c, count); });
    });
  }};
};

const Variant variant{
    .name = "openblas", .summary = "OpenBLAS's copy and axpy on all cores", .rung = 2, .kind = Kind::cpu};
const Register<Variant> for_add = register_for("add", Add{}, Types<float, double>{}, variant, plan);
const Register<Variant> for_sub = register_for("sub", Subtract{}, Types<float, double>{}, variant, plan);

}  // namespace
}  // namespace podium
