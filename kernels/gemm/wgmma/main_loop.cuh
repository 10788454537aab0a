// The loop along k of a warpgroup that multiplies its 64 lines of X by all of Y.
#pragma once

#include "kernels/gemm/wgmma/instruction.cuh"

namespace podium {

// A barrier between the two consuming warpgroups.
__device__ __forceinline__ void await_turn() { asm volatile("bar.sync 1, 256;" ::: "memory"); }
__device__ __forceinline__ void pass_turn() { asm volatile("bar.arrive 1, 256;" ::: "memory"); }

/// Both operands come from shared memory. One stage's instructions are in flight while the next stage is
/// awaited. Unless it `adds`, the sums may start undefined.
template <class T, bool x_k_contiguous, bool y_k_contiguous, class Ring, class S, int count>
__device__ __forceinline__ void multiply_shared(S (&sums)[count], Ring& ring, int steps, bool adds = false) {
  const int x_offset = ring.warp() / 4 * 64 * row_bytes;
  const int turn_steps = Ring::turn_steps(steps);
  const int waits_at = ring.warp() >= 4 ? steps - turn_steps : steps;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    if (step == waits_at) await_turn();
    const unsigned char* const tiles = ring.acquire();
    const TileDescriptor<x_k_contiguous> x(tiles + x_offset);
    const TileDescriptor<y_k_contiguous> y(tiles + Ring::x_bytes);
    wgmma_fence();
#pragma unroll
    for (int slice = 0; slice < 4; ++slice) {
      wgmma<T, x_k_contiguous, y_k_contiguous>(sums, x.at(slice), y.at(slice), adds || step > 0 || slice > 0);
    }
    wgmma_commit();
    wgmma_wait<1>();
    if (step > 0) ring.release();
  }
  if (turn_steps > 0 && ring.warp() < 4) pass_turn();
  wgmma_wait<0>();
  pin_registers(sums);
  ring.release();
}

}  // namespace podium
