// The 64-bit tensor-core instruction.
#pragma once

#include "harness/device/launch.cuh"

namespace podium {

/// c (16x8) += a (16x8) · b (8x8), spread over a warp. With g = lane/4 and t = lane%4, a lane holds
///   a at (g, t), (g+8, t), (g, t+4), (g+8, t+4);  b at (t, g), (t+4, g);  c at (g, 2t), (g, 2t+1), (g+8,
///   2t), (g+8, 2t+1).
/// Hopper does it in one `wide` instruction, and Ampere in four that take the same registers.
template <bool wide>
__device__ __forceinline__ void mma_f64(double (&c)[4], const double (&a)[4], const double (&b)[2]) {
  if constexpr (wide && compiled_arch >= 90) {
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
        : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
  } else if constexpr (compiled_arch >= 80) {
#pragma unroll
    for (int part = 0; part < 4; ++part) {
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
          : "+d"(c[part % 2 * 2]), "+d"(c[part % 2 * 2 + 1])
          : "d"(a[part]), "d"(b[part / 2]));
    }
  }
}

}  // namespace podium
